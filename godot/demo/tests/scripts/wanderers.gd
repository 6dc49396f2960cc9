extends "suite.gd"

const SIGNALS: Array[String] = ["departed", "arrived", "blocked", "gave_up", "unreachable"]
const STEP: float = 1.0 / 60.0
const FLOOR: Vector2i = Vector2i(1, 0)


## It moves at once at 100 pixels a second, lands on its targets, and only moves on `advance`.
func legs_of(body: Node, at: Vector2 = Vector2.ZERO) -> NpcWanderer:
	if body is Node2D:
		body.position = at
	var legs: NpcWanderer = NpcWanderer.new()
	legs.process_callback = NpcWanderer.CALLBACK_MANUAL
	legs.speed = 100.0
	legs.acceleration = 1.0
	legs.arrive_radius = 0.0
	legs.random_seed = 7
	add(body, legs)
	if not body.is_inside_tree():
		add(self, body)
	return legs


## A wall of 16-pixel tiles in column 0, from row -3 to row 3. Only its tile has collision.
func wall() -> TileMapLayer:
	var source: TileSetAtlasSource = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_RGB8))
	var layer: TileMapLayer = TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(source)
	source.create_tile(Vector2i.ZERO)
	source.create_tile(FLOOR)
	var stone: TileData = source.get_tile_data(Vector2i.ZERO, 0)
	stone.add_collision_polygon(0)
	stone.set_collision_polygon_points(0, 0, [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)])
	for row: int in range(-3, 4):
		layer.set_cell(Vector2i(0, row), 0, Vector2i.ZERO)
	return add(self, layer)


## The box around where the parent goes in that time.
func trail(legs: NpcWanderer, seconds: float) -> Rect2:
	var body: Node2D = legs.get_parent()
	var box: Rect2 = Rect2(body.global_position, Vector2.ZERO)
	for _step: int in roundi(seconds / STEP):
		legs.advance(STEP)
		box = box.expand(body.global_position)
	return box


func test_it_walks_by_being_attached_and_each_copy_takes_its_own_way() -> void:
	var bodies: Array[Node2D] = [Node2D.new(), Node2D.new()]
	for body: Node2D in bodies:
		add(add(self, body), NpcWanderer.new())
	await frames(10)
	expect([bodies[0].position.length() > 1.0, bodies[0].position != bodies[1].position], [true, true])


func test_it_fills_an_area_of_each_shape_and_keeps_to_it() -> void:
	var boxes: Dictionary[int, Rect2] = {
		NpcWanderer.AREA_RECTANGLE: Rect2(-100, -20, 200, 40),
		NpcWanderer.AREA_CIRCLE: Rect2(-60, -60, 120, 120),
		NpcWanderer.AREA_RING: Rect2(-60, -60, 120, 120),
		NpcWanderer.AREA_POLYGON: Rect2(0, 0, 90, 90),
	}
	for shape: int in boxes:
		var legs: NpcWanderer = legs_of(Node2D.new())
		legs.area_shape = shape
		legs.area_size = Vector2(200, 40)
		legs.area_radius = 60.0
		legs.area_polygon = [Vector2(0, 0), Vector2(90, 0), Vector2(0, 90)]
		var box: Rect2 = trail(legs, 60.0)
		expect([shape, boxes[shape].grow(0.01).encloses(box)], [shape, true])
		expect([shape, box.get_area() > boxes[shape].get_area() / 2.0], [shape, true])


func test_orders_are_in_global_coordinates() -> void:
	var holder: Node2D = add(self, Node2D.new())
	holder.transform = Transform2D(1.0, Vector2(2, 2), 0.0, Vector2(30, 40))
	var legs: NpcWanderer = legs_of(add(holder, Node2D.new()))
	var heard: Array[String] = listen(legs, SIGNALS)
	legs.go_to(Vector2(-70, 40))
	legs.advance(0.5)
	expect([legs.is_moving(), legs.get_facing()], [true, &"left"])
	expect_near(legs.get_velocity(), Vector2(-100, 0))
	legs.advance(0.6)
	expect_near(legs.global_position, Vector2(-70, 40))
	expect([heard, legs.is_moving(), legs.get_facing()], [["arrived true"], false, &"left"])


func test_it_chases_flees_halts_resumes_and_moves_house() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new())
	legs.chase(Vector2(50, 0))
	legs.advance(0.6)
	expect_near(legs.global_position, Vector2(50, 0))
	legs.flee(Vector2(50, 10), 40.0)
	legs.advance(0.4)
	expect_near(legs.global_position, Vector2(50, -30), 0.5)
	legs.halt()
	expect(trail(legs, 5.0).size, Vector2.ZERO)
	legs.area_size = Vector2(20, 20)
	legs.set_home(Vector2(400, 0))
	legs.resume()
	legs.advance(10.0)
	expect_near(legs.global_position, Vector2(400, 0), 15.0)


func test_moving_the_parent_keeps_the_order() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new())
	legs.go_to(Vector2(100, 0))
	legs.advance(0.5)
	(legs.get_parent() as Node2D).position = Vector2(100, 80)
	legs.advance(0.5)
	expect_near(legs.global_position, Vector2(100, 30))


func test_the_home_is_where_the_parent_is_at_the_first_step_unless_it_was_set() -> void:
	for home: Vector2 in [Vector2(900, 0), Vector2(700, 0)]:
		var legs: NpcWanderer = legs_of(Node2D.new())
		legs.area_size = Vector2(20, 20)
		legs.halt()
		if home.x == 700:
			legs.set_home(home)
		(legs.get_parent() as Node2D).position = Vector2(900, 0)
		legs.resume()
		legs.advance(30.0)
		expect_near(legs.global_position, home, 15.0)


func test_a_setting_applies_in_mid_walk() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new())
	legs.go_to(Vector2(500, 0))
	legs.advance(1.0)
	legs.speed = 10.0
	legs.advance(1.0)
	expect_near(legs.global_position, Vector2(110, 0))


func test_handlers_may_give_orders_but_not_advance() -> void:
	var body: Node2D = Node2D.new()
	body.set_script(script_of("""extends Node2D
var moves: Array[bool] = []
func _notification(what: int) -> void:
	if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED: moves.append(get_child(0).is_moving())"""))
	var legs: NpcWanderer = legs_of(body)
	body.set_notify_local_transform(true)
	legs.arrived.connect(func(_ordered: bool) -> void: legs.go_to(Vector2(10, 50)))
	legs.go_to(Vector2(10, 0))
	legs.advance(0.2)
	legs.advance(0.2)
	expect_near(body.position, Vector2(10, 20))
	expect(body.get("moves"), [false, true])
	legs.arrived.connect(func(_ordered: bool) -> void: legs.advance(1.0))
	legs.advance(0.4)
	expect_complaint("cannot advance from one of its own signals")


func test_it_walks_round_a_layer_that_is_moved_and_scaled() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new(), Vector2(50, 100))
	legs.walls = wall()
	legs.walls.transform = Transform2D(0.0, Vector2(2, 2), 0.0, Vector2(100, 100))
	legs.body_radius = 6.0
	legs.go_to(Vector2(180, 100))
	var box: Rect2 = trail(legs, 2.5)
	# The wall's top is at 100 - 3 * 32, and the way round keeps within a tile of it.
	expect([box.position.y <= 4.0 - 6.0, box.position.y > 4.0 - 32.0], [true, true])


func test_tiles_without_collision_can_be_floor() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new(), Vector2(-40, 8))
	legs.walls = wall()
	legs.walls.set_cell(Vector2i.ZERO, 0, FLOOR)
	legs.wall_tiles = NpcWanderer.WALL_TILES_WITH_COLLISION
	legs.go_to(Vector2(60, 8))
	legs.advance(1.01)
	expect_near(legs.global_position, Vector2(60, 8))


func test_one_refresh_shows_a_new_door_to_every_wanderer() -> void:
	var layer: TileMapLayer = wall()
	var pair: Array[NpcWanderer] = [legs_of(Node2D.new(), Vector2(-40, 8)), legs_of(Node2D.new(), Vector2(-40, 8))]
	pair[1].body_radius = 3.0
	var heard: Array[String] = listen(pair[1], SIGNALS)
	for legs: NpcWanderer in pair:
		legs.walls = layer
		legs.go_to(Vector2(8, 8))
		legs.advance(STEP)
	expect(heard, ["unreachable (8.0, 8.0)"])
	layer.erase_cell(Vector2i.ZERO)
	pair[0].refresh_walls()
	pair[1].go_to(Vector2(8, 8))
	pair[1].advance(0.5)
	expect_near(pair[1].global_position, Vector2(8, 8))


func test_a_layer_that_is_freed_is_no_wall() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new(), Vector2(-40, 8))
	legs.walls = wall()
	legs.advance(0.0)
	legs.walls.free()
	legs.go_to(Vector2(60, 8))
	legs.advance(1.01)
	expect(legs.walls, null)
	expect_near(legs.global_position, Vector2(60, 8))


func test_a_layer_that_is_disabled_or_out_of_the_tree_is_no_wall() -> void:
	var layers: Array[TileMapLayer] = [wall(), wall()]
	layers[0].enabled = false
	remove_child(layers[1])
	for layer: TileMapLayer in layers:
		var legs: NpcWanderer = legs_of(Node2D.new(), Vector2(-40, 8))
		legs.walls = layer
		legs.go_to(Vector2(60, 8))
		legs.advance(1.01)
		expect_near(legs.global_position, Vector2(60, 8))
	layers[1].free()


func test_tiles_at_the_ends_of_the_world_are_an_error() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new())
	legs.walls = wall()
	legs.walls.clear()
	for column: int in [2147483640, -2147483640]:
		legs.walls.set_cell(Vector2i(column, 0), 0, Vector2i.ZERO)
		legs.refresh_walls()
		legs.advance(STEP)
		expect_complaint("cannot make a map of `walls`: the layer")


func test_it_says_when_it_has_nowhere_to_go() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new(), Vector2(-40, 8))
	legs.walls = wall()
	legs.area_size = Vector2(4, 4)
	legs.set_home(Vector2(8, 8))
	var heard: Array[String] = listen(legs, SIGNALS)
	legs.advance(0.1)
	expect(heard, ["blocked"])


func test_a_character_body_is_stopped_by_physics_and_gives_up() -> void:
	wall()
	var body: CharacterBody2D = CharacterBody2D.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	(add(body, CollisionShape2D.new()) as CollisionShape2D).shape = CircleShape2D.new()
	var legs: NpcWanderer = legs_of(body, Vector2(-40, 8))
	legs.process_callback = NpcWanderer.CALLBACK_PHYSICS
	var heard: Array[String] = listen(legs, ["gave_up"])
	legs.go_to(Vector2(60, 8))
	await frames(60)
	expect_near(body.position, Vector2(-10, 8), 0.2)
	await frames(30)
	expect(heard, ["gave_up (60.0, 8.0)"])


func test_a_character_body_moves_by_the_time_given_to_advance() -> void:
	var body: CharacterBody2D = CharacterBody2D.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	var legs: NpcWanderer = legs_of(body)
	legs.go_to(Vector2(200, 0))
	legs.advance(0.5)
	expect_near(body.position, Vector2(50, 0))
	expect_near(body.velocity, Vector2(100, 0))


func test_a_character_body_that_will_move_badly_gets_a_warning() -> void:
	var body: CharacterBody2D = CharacterBody2D.new()
	var legs: NpcWanderer = legs_of(body)
	expect_complaint("`motion_mode` to Floating")
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	legs.walls = wall()
	legs.notification(NOTIFICATION_READY)
	expect_complaint("set `body_radius`")
	legs.body_radius = 4.0
	legs.process_callback = NpcWanderer.CALLBACK_IDLE
	legs.notification(NOTIFICATION_READY)
	expect_complaint("`process_callback` to Physics")


func test_a_bad_setting_is_reported_once_and_it_stands_until_that_is_put_right() -> void:
	var legs: NpcWanderer = legs_of(Node2D.new())
	legs.advance(STEP)
	legs.speed = -1.0
	expect([trail(legs, 1.0).size, legs.is_moving(), legs.get_velocity()], [Vector2.ZERO, false, Vector2.ZERO])
	expect_complaint("`speed`")
	legs.speed = 50.0
	expect(trail(legs, 1.0).has_area(), true)


func test_bad_input_is_an_error_that_names_the_cause() -> void:
	legs_of(Node.new()).advance(STEP)
	expect_complaint("must be a Node2D")
	legs_of(RigidBody2D.new()).advance(STEP)
	expect_complaint("use a CharacterBody2D")
	var legs: NpcWanderer = legs_of(Node2D.new(), Vector2(-40, 8))
	legs.go_to(Vector2(NAN, 0))
	expect_complaint("`target`")
	legs.advance(NAN)
	expect_complaint("cannot advance by NaN")
	legs.walls = wall()
	legs.ground_margin = 1
	legs.advance(STEP)
	expect_complaint("raise `ground_margin`")
	legs.walls.set_cell(Vector2i(20000, 0), 0, Vector2i.ZERO)
	legs.refresh_walls()
	legs.advance(STEP)
	expect_complaint("cannot make a map of `walls`")
	legs.walls.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	legs.advance(STEP)
	expect_complaint("must have square tiles")
	legs.walls.tile_set = null
	legs.advance(STEP)
	expect_complaint("has no TileSet")


func test_an_error_names_the_property() -> void:
	for mistake: Dictionary in [
		{min_wait = NAN}, {area_size = Vector2(0, 1)}, {area_size = Vector2(1, 0)},
		{area_radius = -1.0, area_shape = NpcWanderer.AREA_CIRCLE},
		{area_radius = NAN, area_shape = NpcWanderer.AREA_RING},
		{area_inner_radius = -1.0, area_shape = NpcWanderer.AREA_RING},
		{area_polygon = PackedVector2Array(), area_shape = NpcWanderer.AREA_POLYGON},
		{body_radius = -1.0}, {ground_margin = -1}, {ground_margin = 9000},
	]:
		var legs: NpcWanderer = legs_of(Node2D.new(), Vector2(-40, 8))
		legs.walls = wall()
		for property: StringName in mistake:
			legs.set(property, mistake[property])
		legs.advance(STEP)
		expect_complaint("`%s" % mistake.keys()[0])


func test_time_that_is_dropped_is_an_error() -> void:
	legs_of(Node2D.new()).advance(1e9)
	expect_complaint("the rest of its time is dropped")
