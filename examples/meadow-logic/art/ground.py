"""The background: grass, a road, and scenery around the edge, which is solid."""

import math
import random

from canvas import Canvas

WIDTH, HEIGHT = 320, 180
TILE = 4
GRASS, LIGHT, TUFT, SHADE = 0x6DB356, 0x76BB5A, 0x5BA04E, 0x4C8A48
ROAD, RUT = 0xD9BC84, 0xC4A26E
WOOD = {"w": 0xB98454, "W": 0x80543A}


def road_middle(x: int) -> float:
    return 101 + 4 * math.sin(x / 38) + max(0, x - 200) ** 2 / 420


def grass(dice: random.Random) -> Canvas:
    canvas = Canvas(WIDTH, HEIGHT, GRASS)
    for _ in range(22):
        x, y = dice.randrange(WIDTH), dice.randrange(HEIGHT)
        for _ in range(4):
            canvas.oval(x + dice.randint(-12, 12), y + dice.randint(-5, 5), dice.randint(7, 15), dice.randint(3, 6), LIGHT)
    for _ in range(120):
        canvas.stamp(dice.randrange(WIDTH), dice.randrange(HEIGHT), dice.choice(["t.t .t.", "t..t .tt.", ".t t."]), {"t": TUFT})
    for _ in range(16):
        x, y, petal = dice.randrange(WIDTH), dice.randrange(HEIGHT), dice.choice([0xFFF6E8, 0xF29BB2, 0xFFE9A8])
        for _ in range(dice.randint(1, 3)):
            canvas.stamp(x + dice.randint(-7, 7), y + dice.randint(-5, 5), ".p. pgp .p. .t.", {"p": petal, "g": 0xF2C14E, "t": SHADE})
    return canvas


def road(canvas: Canvas, dice: random.Random) -> None:
    for x in range(0, WIDTH, 2):
        top = round(road_middle(x)) - 6 - (dice.random() < 0.3)
        bottom = round(road_middle(x)) + 6 + (dice.random() < 0.3)
        canvas.box(x, top - 1, 2, 1, TUFT)
        canvas.box(x, top, 2, 1, RUT)
        canvas.box(x, top + 1, 2, bottom - top, ROAD)
        if dice.random() < 0.3:
            canvas.box(x, dice.randint(top + 3, bottom - 2), 2, 1, RUT)


def pond(canvas: Canvas) -> None:
    for grow, lift, colour in ((3, 0, ROAD), (0, 0, 0x3F86B8), (-1, 1, 0x58A8D8)):
        canvas.oval(262, 171 + lift, 30 + grow, 15 + grow, colour)
        canvas.oval(296, 178 + lift, 30 + grow, 16 + grow, colour)
    for x, y in ((246, 168), (268, 163), (276, 173), (298, 170), (254, 176)):
        canvas.stamp(x, y, "www..w", {"w": 0xB4E2F4})
    canvas.stamp(258, 167, ".gpg. ggg.. .gggg", {"g": TUFT, "p": 0xF29BB2})


def tree() -> Canvas:
    canvas = Canvas(30, 34)
    canvas.stamp(12, 24, ".wwWW. .wwWW. .wwWW. .wwWW. .wwWW. wwwWWW", WOOD)
    for lift, shrink, colour in ((0, 0, 0x2F6E48), (2, 1.5, 0x3F8C4C), (4, 4.5, 0x5FAE54)):
        for x, y, radius in ((9, 18, 7), (21, 18, 7), (15, 11, 9), (15, 19, 7)):
            canvas.oval(x - lift / 2, y - lift, radius - shrink, radius - shrink, colour)
    canvas.outline(0x24483C)
    return canvas


def cottage(roof: int, roof_shade: int) -> Canvas:
    canvas = Canvas(42, 34)
    canvas.box(4, 18, 34, 14, 0xF3EAD3)
    canvas.box(4, 18, 34, 2, 0xCBBB9A)
    for x in (4, 37):
        canvas.box(x, 18, 1, 14, WOOD["W"])
    canvas.box(29, 1, 4, 5, 0x8F9BB3)
    for row in range(14):
        inset = max(0, 4 - row // 3)
        for x in range(1 + inset, 41 - inset):
            is_seam = row % 4 == 1 or (x + (row + 2) // 4 * 3) % 6 == 0
            canvas.put(x, 4 + row, roof_shade if is_seam else roof)
    canvas.stamp(17, 22, ".WWWWWW. " + "WwwWwwwW " * 4 + "WwwWwgwW " + "WwwWwwwW " * 4, WOOD | {"g": 0xFFE9A8})
    for x in (8, 29):
        canvas.stamp(x, 22, "WWWWW WbWbW WWWWW WbWbW wwwww", WOOD | {"b": 0xB4E2F4})
    canvas.outline()
    return canvas


def tower() -> Canvas:
    canvas = Canvas(38, 46)
    for y in range(6, 44):
        inset = 1 if y < 16 else 4
        for x in range(inset, 38 - inset):
            if y < 9 and (x - 1) // 4 % 2:
                continue
            is_seam = y % 5 == 0 or (x + y // 5 * 4) % 8 == 0
            canvas.put(x, y, 0x7C88A4 if is_seam or y in (16, 17) else 0xA9B3C6 if x > 27 else 0xC2CCDC)
    canvas.stamp(14, 32, "..WWWWWW.. .WwwWWwwW. " + "WwwwWWwwwW " * 10, WOOD)
    canvas.stamp(16, 17, "rrrrrr rrrrrr rrggrr rggggr rrggrr rrrrrr rrrrrr rr..rr r....r", {"r": 0xD23F48, "g": 0xF2C14E})
    canvas.outline()
    return canvas


def fence(posts: int) -> Canvas:
    canvas = Canvas(posts * 7 + 2, 9)
    canvas.box(1, 3, posts * 7 - 6, 2, WOOD["W"])
    for post in range(posts):
        canvas.box(1 + post * 7, 1, 2, 7, WOOD["w"])
    canvas.outline(0x4A3430)
    return canvas


def scenery() -> list[tuple[Canvas, int, int]]:
    """Each thing with the middle of its foot, from back to front."""
    things = [(cottage(0xD2603F, 0xA8452F), 70, 35), (cottage(0x5C86B8, 0x44648F), 148, 35), (tower(), 256, 44)]
    things += [(fence(5), 110, 32), (fence(4), 186, 32)]
    trees = ((4, 22), (26, 26), (8, 48), (108, 16), (190, 14), (214, 28), (294, 22), (316, 34), (312, 62), (6, 170), (26, 186), (-2, 192), (206, 198))
    things += [(tree(), x, y) for x, y in trees]
    return sorted(things, key=lambda item: item[2])


def ground() -> Canvas:
    dice = random.Random(3)
    canvas = grass(dice)
    road(canvas, dice)
    pond(canvas)
    for thing, x, y in scenery():
        if thing.height > 9:
            canvas.oval(x + 1, y - 3, thing.width / 2 - (4 if thing.width == 30 else -1), 4, SHADE)
        canvas.paste(x - thing.width // 2, y - thing.height, thing)
    return canvas


def walls() -> str:
    """A `#` for each tile that the pond or some scenery reaches into."""
    solid = Canvas(WIDTH, HEIGHT)
    pond(solid)
    for thing, x, y in scenery():
        solid.paste(x - thing.width // 2, y - thing.height, thing)

    def tile(left: int, top: int) -> str:
        pixels = (solid.get(left + x, top + y) for y in range(TILE) for x in range(TILE))
        return "." if all(pixel is None for pixel in pixels) else "#"

    return "".join("".join(tile(x, y) for x in range(0, WIDTH, TILE)) + "\n" for y in range(0, HEIGHT, TILE))
