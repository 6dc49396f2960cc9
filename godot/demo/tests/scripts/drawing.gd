## Needs a display: it looks at the pixels that Godot draws.
extends "suite.gd"

## A picture of 6 by 4 whose only pixels are 3 by 2, at (1, 0). Each letter is a colour.
const PICTURE: Array[String] = [
	".rgb..",
	".cmy..",
	"......",
	"......",
]
const COLORS: Dictionary[String, Color] = {
	"r": Color.RED, "g": Color.GREEN, "b": Color.BLUE,
	"c": Color.CYAN, "m": Color.MAGENTA, "y": Color.YELLOW,
}
## It holds those pixels upright, and then turned a quarter clockwise.
const PAGE: Array[String] = [
	"rgb.cr",
	"cmy.mg",
	"....yb",
]


## A sprite at (3, 2) in a viewport of 6 by 4, which shows one trimmed TexturePacker frame.
func sprite_of(extras: Dictionary) -> Sprite2D:
	var page: Image = Image.create(6, 3, false, Image.FORMAT_RGBA8)
	for y: int in 3:
		for x: int in 6:
			page.set_pixel(x, y, COLORS.get(PAGE[y][x], Color.TRANSPARENT))
	var frame: Dictionary = {
		"frame": {"x": 0, "y": 0, "w": 3, "h": 2},
		"trimmed": true,
		"spriteSourceSize": {"x": 1, "y": 0, "w": 3, "h": 2},
		"sourceSize": {"w": 6, "h": 4},
	}
	var player: NpcAnimPlayer = NpcAnimPlayer.new()
	player.sheet = "res://tests/drawn.json"
	var file: String = JSON.stringify({"frames": {"pose1": frame.merged(extras, true)}})
	FileAccess.open(player.sheet, FileAccess.WRITE).store_string(file)
	player.texture = ImageTexture.create_from_image(page)
	player.autoplay = "pose"

	var viewport: SubViewport = add(self, SubViewport.new())
	viewport.size = Vector2i(6, 4)
	viewport.transparent_bg = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var sprite: Sprite2D = add(viewport, Sprite2D.new())
	sprite.position = Vector2(3, 2)
	sprite.texture_filter = TEXTURE_FILTER_NEAREST
	add(sprite, player)
	return sprite


func drawn(sprite: Sprite2D) -> Array[String]:
	await RenderingServer.frame_post_draw
	var image: Image = sprite.get_viewport().get_texture().get_image()
	var rows: Array[String] = []
	for y: int in 4:
		rows.append("")
		for x: int in 6:
			var letter: Variant = COLORS.find_key(image.get_pixel(x, y))
			rows[y] += letter if letter else "."
	return rows


func test_a_trimmed_frame_is_drawn_where_it_lay() -> void:
	expect(await drawn(sprite_of({})), PICTURE)


func test_a_rotated_frame_is_drawn_upright() -> void:
	expect(await drawn(sprite_of({"rotated": true, "frame": {"x": 4, "y": 0, "w": 3, "h": 2}})), PICTURE)


func test_the_sprites_own_flip_mirrors_the_untrimmed_picture() -> void:
	var sprite: Sprite2D = sprite_of({})
	sprite.flip_h = true
	expect(await drawn(sprite), ["..bgr.", "..ymc.", "......", "......"])


func test_a_frame_that_the_file_flips_is_drawn_flipped() -> void:
	expect(await drawn(sprite_of({"flipY": true})), ["......", "......", ".cmy..", ".rgb.."])


func test_the_pivot_is_at_the_sprites_position() -> void:
	var sprite: Sprite2D = sprite_of({"pivot": {"x": 1.0 / 3.0, "y": 0.0}})
	expect(await drawn(sprite), ["......", "......", "..rgb.", "..cmy."])
