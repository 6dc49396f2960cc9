extends "suite.gd"

const FOLK: String = "res://art/folk.json"
const SIGNALS: Array[String] = [
	"clip_started", "frame_changed", "marker_reached", "clip_looped", "clip_finished", "clip_stopped",
]
const STARLING: String = """<TextureAtlas imagePath="C:\\art\\strip.png">
	<SubTexture name="run2" x="4" y="0" width="4" height="4"/>
	<SubTexture name="run1" x="0" y="0" width="4" height="4"/>
</TextureAtlas>"""


func player_of(sheet: String) -> NpcAnimPlayer:
	var player: NpcAnimPlayer = NpcAnimPlayer.new()
	player.process_callback = NpcAnimPlayer.CALLBACK_MANUAL
	player.sheet = sheet
	return add(add(self, Sprite2D.new()), player)


func picture(player: NpcAnimPlayer) -> AtlasTexture:
	return (player.get_parent() as Sprite2D).texture


## Writes a file beside `strip.png`, an image of 8 by 4 that Godot has not imported.
func write(file_name: String, text: String) -> String:
	Image.create(8, 4, false, Image.FORMAT_RGB8).save_png("res://tests/strip.png")
	var path: String = "res://tests/" + file_name
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func test_it_plays_by_being_attached() -> void:
	var player: NpcAnimPlayer = NpcAnimPlayer.new()
	var id: int = ResourceUID.create_id()
	ResourceUID.add_id(id, FOLK)
	player.sheet = ResourceUID.id_to_text(id)
	player.autoplay = "walk_up"
	add(add(self, Sprite2D.new()), player)
	expect(picture(player).region, Rect2(64, 32, 32, 32))
	expect(picture(player).atlas.resource_path, "res://art/hero.png")
	await frames(15)
	expect([player.get_clip(), player.get_frame()], [&"walk_up", 1])


func test_signals_tell_of_frames_markers_and_ends_in_order() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	var heard: Array[String] = listen(player, SIGNALS)
	player.play(&"attack_down")
	player.chain(&"hurt_down")
	player.advance(0.6)
	player.stop()
	player.advance(0.0)
	expect(heard.slice(0, 7), [
		"clip_started attack_down", "frame_changed 1", "frame_changed 2", "marker_reached hit",
		"frame_changed 3", "clip_finished attack_down", "clip_started hurt_down",
	])
	expect([heard[-1], player.is_playing()], ["clip_stopped hurt_down", false])


func test_a_clip_that_a_handler_plays_gets_the_rest_of_the_time() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	player.clip_finished.connect(func(_clip: StringName) -> void: player.play(&"hurt_up"))
	var seen: Array[int] = []
	var sprite: Sprite2D = player.get_parent()
	sprite.texture_changed.connect(func() -> void: seen.append(player.get_frame()))
	player.play(&"hurt_down")
	# The clip takes 0.38 s, and the first frame of the next 0.12 s.
	player.advance(0.51)
	expect([player.get_clip(), seen], [&"hurt_up", [0, 1, 0, 1]])


func test_play_goes_on_with_the_same_clip_and_can_keep_the_phase_in_another() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	player.play(&"hurt_down")
	player.advance(0.2)
	player.play(&"hurt_down")
	player.play(&"hurt_up", true)
	expect(player.get_frame(), 1)
	player.play(&"hurt_left")
	expect(player.get_frame(), 0)


func test_pause_speed_and_loop_mode_set_the_pace() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	var heard: Array[String] = listen(player, ["clip_looped", "clip_finished"])
	player.loop_mode = NpcAnimPlayer.LOOP_FOREVER
	player.speed_scale = 2.0
	player.play(&"hurt_down")
	player.pause()
	player.advance(5.0)
	player.resume()
	player.advance(0.2)
	player.loop_mode = NpcAnimPlayer.LOOP_ONCE
	player.play(&"walk_down")
	player.advance(5.0)
	expect(heard, ["clip_looped hurt_down", "clip_finished walk_down"])


func test_another_texture_keeps_the_place_and_equal_players_share_textures() -> void:
	var pair: Array[NpcAnimPlayer] = [player_of(FOLK), player_of(FOLK)]
	for player: NpcAnimPlayer in pair:
		player.play(&"hurt_down")
		player.advance(0.2)
	expect(picture(pair[0]), picture(pair[1]))
	pair[0].texture = load("res://art/guard.png")
	pair[0].advance(0.0)
	expect([picture(pair[0]).atlas, picture(pair[0]).region], [pair[0].texture, picture(pair[1]).region])


func test_autoplay_waits_for_a_sheet_and_takes_over_if_the_next_lacks_the_clip() -> void:
	var player: NpcAnimPlayer = player_of("")
	player.autoplay = "walk_up"
	player.sheet = FOLK
	player.advance(0.0)
	expect(player.get_clip(), &"walk_up")
	player.sheet = "res://tests/scripts/dots.aseprite"
	player.advance(0.0)
	player.advance(0.0)
	expect_complaint("`autoplay`: there is no clip `walk_up`")
	expect([player.get_clip(), player.get_frame(), picture(player).region], [&"", -1, Rect2(64, 32, 32, 32)])
	player.autoplay = "blink"
	player.advance(0.0)
	expect(player.get_clip(), &"blink")


func test_a_player_that_has_stopped_leaves_the_sprite_alone() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	var sprite: Sprite2D = player.get_parent()
	player.play(&"walk_up")
	player.stop()
	sprite.texture = null
	player.advance(1.0)
	expect(sprite.texture, null)
	player.play(&"walk_up")
	expect(picture(player).region, Rect2(64, 32, 32, 32))


func test_an_image_of_another_size_gets_a_warning() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	player.texture = ImageTexture.create_from_image(Image.create(1024, 256, false, Image.FORMAT_RGB8))
	player.advance(0.1)
	player.advance(0.1)
	expect_complaint("an image of 512 by 128, but the image is 1024 by 256")


func test_an_aseprite_file_brings_its_own_pixels() -> void:
	var player: NpcAnimPlayer = player_of("res://tests/scripts/dots.aseprite")
	player.play(&"blink")
	for color: Color in [Color.RED, Color.BLUE]:
		expect(picture(player).get_image().get_pixel(0, 0), color)
		player.advance(0.1)


func test_an_atlas_without_clips_gets_them_from_its_names() -> void:
	var player: NpcAnimPlayer = player_of(write("strip.xml", STARLING))
	player.play(&"run")
	expect(picture(player).region, Rect2(0, 0, 4, 4))
	player.advance(0.05)
	expect(picture(player).region, Rect2(4, 0, 4, 4))


func test_a_clip_may_span_the_files_of_a_multi_pack() -> void:
	var pack: String = """{"frames": {"%s": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}},
		"meta": {"image": "%s", "related_multi_packs": ["%s"]}}"""
	write("second.json", pack % ["run2", "../art/guard.png", "first.json"])
	var player: NpcAnimPlayer = player_of(write("first.json", pack % ["run1", "../art/hero.png", "second.json"]))
	player.play(&"run")
	for image: String in ["res://art/hero.png", "res://art/guard.png"]:
		expect(picture(player).atlas.resource_path, image)
		player.advance(0.05)


func test_phaser_animations_are_bound_to_the_sheet_and_can_hide_the_sprite() -> void:
	var player: NpcAnimPlayer = player_of(write("strip.xml", STARLING))
	player.phaser_animations = write("anims.json", """{"anims": [{"key": "vanish",
		"hideOnComplete": true, "frames": [{"key": "strip", "frame": "run2"}]}]}""")
	player.play(&"vanish")
	expect([picture(player).region, player.is_visible_in_tree()], [Rect2(4, 0, 4, 4), true])
	player.advance(1.0)
	expect(player.is_visible_in_tree(), false)
	player_of(player.phaser_animations).advance(0.0)
	expect_complaint("put it in `phaser_animations`")


func test_handlers_that_never_settle_are_cut_off() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	var swap: Callable = func(clip: StringName) -> void:
		player.play(&"idle_up" if clip == &"idle_down" else &"idle_down")
	player.clip_started.connect(swap)
	player.play(&"idle_down")
	player.advance(0.1)
	expect_complaint("16384 events")
	player.clip_started.disconnect(swap)
	player.frame_changed.connect(player.advance, CONNECT_ONE_SHOT)
	player.advance(2.0)
	expect_complaint("cannot advance from one of its own signals")


func test_a_bad_file_is_reported_once_with_its_cause() -> void:
	var causes: Dictionary[String, String] = {
		"": "set `sheet`",
		"res://nothing.json": "res://nothing.json: there is no such file",
		"uid://nothing": "there is no such file",
		write("broken.json", '{"frames": [\n{'): "line 2",
		write("lost.xml", STARLING.replace("strip", "lost")): "res://tests/lost.png is missing",
		write("wide.xml", STARLING.replace('x="4"', 'x="6"')): "`run2` lies outside its image",
	}
	for path: String in causes:
		var player: NpcAnimPlayer = player_of(path)
		player.advance(0.1)
		player.advance(0.1)
		expect_complaint(causes[path])


func test_bad_input_is_an_error_that_names_the_cause() -> void:
	var player: NpcAnimPlayer = player_of(FOLK)
	player.play(&"wlak_up")
	expect_complaint("`walk_up`")
	expect([player.get_clip(), player.get_frame()], [&"", -1])
	player.speed_scale = -1.0
	player.advance(0.1)
	expect_complaint("`speed_scale`")
	player.speed_scale = 1.0
	player.reparent(self)
	player.advance(0.1)
	expect_complaint("must be a Sprite2D")
	var sprite: Sprite2D = add(self, Sprite2D.new())
	sprite.hframes = 4
	player.request_ready()
	player.reparent(sprite)
	expect_complaint("`hframes`")
