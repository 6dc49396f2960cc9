"""The characters: one layout of frames, painted once for each skin."""

import json
from dataclasses import dataclass

from canvas import INK, Canvas

CELL = 32
DIRECTIONS = ("right", "up", "left", "down")
SHADOW = 0xB8_1E2A30
STEEL = {"W": 0xFFFFFF, "m": 0xDCE4EE, "n": 0x8F9BB3, "g": 0xF2C14E}

# h, H, i: hair, its shade and its shine. s, S: skin. e: eye. r: cheek. a, A, b: hat.
HEADS = {
    "down": "..hhhhhh.. .hhiihhhh. hhihhhhhhh hhhhshhhhH HhssssshhH HsessssesH .sessssesS .rssssssr. ..SssssS..",
    "up": "..hhhhhh.. .hhiihhhh. hhihhhhhhh hhhhhhhhhH hhhhhhhhhH HhhhhhhhHH .HhhhhhHH. .HHHHHHHH. ..SSSSSS..",
    "right": "..hhhhhh.. .hhiihhhh. hhihhhhhhh hhhhhhhshh hhhhhssss. Hhhshsses. HHhSsssess .HHSssrss. ...SSsss..",
}
# c, C: clothes. t: trim. k: belt.
TORSOS = {"down": "ccttcc cccccC kkttkk cccCCC", "up": "cccccc cccccC kkkkkk cccCCC", "right": ".cctt. .Cccc. .kkkt. .CCcc."}

HELMET = "......bb...... .....bbb...... ....aabaaa.... ...aWaaaaaA... ..aaWaaaaaaA.. ..aaaaaaaaAA.. ..AAAAAAAAAA.. "
STRAW = ".............. .............. ....aaaaaa.... ...aaaaaaaA... ...bbbbbbbb... aaaaaaaaaaaaaA .AAAAAAAAAAAA."
SCARF = ".............. .............. ....aaaaaa.... ...aaabaaaa... ..aabaaaabaA.. ..AaaaaaaaAA.. "
CAP = "...b.......... ...bb......... ....baaaa..... ...aabaaaaa... ..aaaaaaaaaA.. ..AAAAAAAAAAA."
BUN = "......hh...... .....hihH..... .....bbbb....."


@dataclass(frozen=True)
class Skin:
    colours: dict[str, int]
    hat: str
    has_sword: bool = False


def colours(letters: str, *values: int) -> dict[str, int]:
    return {"e": INK, "r": 0xF09A8A, "s": 0xFAD0A8, "S": 0xDDA07E, "k": 0x5C3A2E, "W": 0xFFFFFF} | dict(zip(letters, values))


SKINS = {
    "hero": Skin(colours("hHicCtpaAb", 0xF0A040, 0xC06C30, 0xFFD080, 0x3F7FE0, 0x2C55A8, 0xFFE9A8, 0xEFE6D2, 0x3F7FE0, 0x2C55A8, 0xFFFFFF), CAP),
    "guard": Skin(colours("hHicCtpaAb", 0x8F9BB3, 0x6A7490, 0xDCE4EE, 0xD23F48, 0x962C40, 0xF2C14E, 0x6A7490, 0xC2CCDC, 0x7C88A4, 0xE8484E), HELMET, True),
    "farmer": Skin(colours("hHicCtpaAb", 0x7A4A30, 0x58341F, 0x96623E, 0xF3EAD3, 0xCBBB9A, 0xD2603F, 0x4A6A9A, 0xF4D470, 0xC99E48, 0xB8483A), STRAW),
    "baker": Skin(colours("hHicCtpaAbsSr", 0x3E2C34, 0x33242E, 0x5A4048, 0xF29BB2, 0xC86A8E, 0xFFFFFF, 0xC86A8E, 0xFFF6E8, 0xD8C8C0, 0xE8484E, 0xC98A5E, 0xA56A48, 0xD0705A), SCARF),
    "elder": Skin(colours("hHicCtpb", 0xE2E0EA, 0xADA8C0, 0xFFFFFF, 0x9268C8, 0x68489C, 0xF2C14E, 0x68489C, 0x9268C8), BUN),
}


@dataclass(frozen=True)
class Frame:
    milliseconds: int
    stride: int = 0  # which foot leads, and how far
    bob: int = 0  # downwards
    lean: int = 0  # forwards
    sword: str = "rest"
    is_flashing: bool = False
    marker: str = ""


# The name, whether it loops, and the frames.
POSES: list[tuple[str, bool, list[Frame]]] = [
    ("idle", True, [Frame(500), Frame(400, bob=1)]),
    ("walk", True, [Frame(150, 1, 1), Frame(150), Frame(150, -1, 1), Frame(150)]),
    ("run", True, [Frame(100, 2, -1, 1), Frame(80, 0, 1, 1), Frame(100, -2, -1, 1), Frame(80, 0, 1, 1)]),
    ("attack", False, [Frame(120, sword="raised"), Frame(160, 0, 1, -1, "raised"), Frame(110, 2, 1, 2, "slash", marker="hit"), Frame(160, 1, 1, 1, "thrust")]),
    ("hurt", False, [Frame(120, 1, -1, -2, is_flashing=True), Frame(260, 1, 1, -1)]),
]
COLUMNS = sum(len(frames) for _, _, frames in POSES)

UPRIGHT = ".m. .mn .mn .mn .mn .mn ggg .n."
DOWNWARD = "ggg .mn .mn .mn .mn .mn .m."
LEVEL = ".g....... ngmmmmmmm .gnnnnnn."
# By view: where the sword goes, at rest, raised, and thrust out.
SWORDS = {
    "down": {"rest": (8, 12, UPRIGHT), "raised": (8, 5, UPRIGHT), "thrust": (13, 19, DOWNWARD)},
    "up": {"rest": (21, 12, UPRIGHT), "raised": (21, 15, DOWNWARD), "thrust": (18, 3, UPRIGHT)},
    "right": {"rest": (20, 12, UPRIGHT), "raised": (8, 6, UPRIGHT), "thrust": (19, 17, LEVEL)},
}
# The centre and radii of the streak that a slash leaves, and how its hollow is shifted.
STREAKS = {"down": (16, 23, 11, 8, 0, -3), "up": (16, 10, 11, 9, 0, 3), "right": (22, 16, 9, 10, -3, 0)}


def streak(view: str) -> Canvas:
    cx, cy, rx, ry, dx, dy = STREAKS[view]
    canvas = Canvas(CELL, CELL)
    canvas.oval(cx, cy, rx, ry, 0xFFFFFF)
    canvas.oval(cx + dx, cy + dy, rx, ry, INK)
    canvas.rows = [[None if colour == INK else colour for colour in row] for row in canvas.rows]
    return canvas


def figure(skin: Skin, view: str, frame: Frame) -> Canvas:
    canvas, palette, stride = Canvas(CELL, CELL), skin.colours, frame.stride
    x = frame.lean if view == "right" else 0
    y = frame.bob
    hop = min(y, 0)

    if view == "right":
        for side in (-1, 1):
            canvas.stamp(15 + side * stride * 3 // 2, 21 + hop, "pp. pp. kkk" if side > 0 else "pp pp kk", palette)
    else:
        for left, side in ((13, 1), (17, -1)):
            canvas.stamp(left, 21 + hop, "pp kk" if side * stride > 0 else "pp pp kk", palette)
    canvas.stamp(13 + x // 2, 17 + y, TORSOS[view], palette)
    if view == "right":
        canvas.stamp(15 - stride + x // 2, 18 + y, "CC ss", palette)
    else:
        for left, side in ((12, -1), (19, 1)):
            canvas.stamp(left, 17 + y, "C s" if side * stride > 0 else "C C s", palette)
    canvas.stamp(11 + x, 8 + y, HEADS[view], palette)
    canvas.stamp(9 + x, 6 + y, skin.hat, palette)
    if skin.has_sword:
        left, top, art = SWORDS[view]["thrust" if frame.sword == "slash" else frame.sword]
        canvas.stamp(left + x, top + y, art, STEEL)

    if frame.is_flashing:
        canvas.rows = [[colour if colour in (None, INK) else 0xFFFFFF for colour in row] for row in canvas.rows]
    canvas.outline(0xE8484E if frame.is_flashing else INK)
    return canvas


def sheet(skin: Skin) -> Canvas:
    """A row for each direction, and in it the frames of every pose."""
    page = Canvas(COLUMNS * CELL, len(DIRECTIONS) * CELL)
    for row, direction in enumerate(DIRECTIONS):
        view = "right" if direction == "left" else direction
        for column, frame in enumerate(frame for _, _, frames in POSES for frame in frames):
            cell = Canvas(CELL, CELL)
            cell.oval(16, 24.5, 6, 2.5, SHADOW)
            if skin.has_sword and frame.sword == "slash":
                cell.paste(0, 0, streak(view))
            cell.paste(0, 0, figure(skin, view, frame))
            if direction == "left":
                cell.mirror()
            page.paste(column * CELL, row * CELL, cell)
    return page


def layout() -> str:
    """The sheet in the format of Aseprite's JSON export."""
    frames: list[dict[str, object]] = []
    tags: list[dict[str, object]] = []
    cels: list[dict[str, object]] = []
    for direction in DIRECTIONS:
        for pose, loops, timed in POSES:
            name, first = f"{pose}_{direction}", len(frames)
            tag = {"name": name, "from": first, "to": first + len(timed) - 1, "direction": "forward"}
            tags.append(tag if loops else tag | {"repeat": "1"})
            for index, frame in enumerate(timed):
                if frame.marker:
                    cels.append({"frame": len(frames), "data": frame.marker})
                row, column = divmod(len(frames), COLUMNS)
                box = {"x": column * CELL, "y": row * CELL, "w": CELL, "h": CELL}
                frames.append({"filename": f"{name}_{index}", "frame": box, "duration": frame.milliseconds})

    def lines(items: list[dict[str, object]]) -> str:
        return "[\n" + ",\n".join("  " + json.dumps(item) for item in items) + "\n]"

    size = json.dumps({"w": COLUMNS * CELL, "h": len(DIRECTIONS) * CELL})
    layers = f'[{{"name": "folk", "cels": {lines(cels)}}}]'
    return f'{{"frames": {lines(frames)},\n"meta": {{"image": "hero.png", "size": {size}, "frameTags": {lines(tags)},\n"layers": {layers}}}}}\n'
