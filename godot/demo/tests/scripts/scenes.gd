## What Godot does to whole scenes: loading, copying, saving and freeing.
extends "suite.gd"

const YARD: String = "res://yard.tscn"


func test_a_scene_loads_in_the_background() -> void:
	ResourceLoader.load_threaded_request(YARD)
	var scene: PackedScene = ResourceLoader.load_threaded_get(YARD)
	var mood: NpcStateMachine = add(self, scene.instantiate()).get_node("Villager/Mood")
	expect([mood.transitions.size(), mood.change_state(&"Scared")], [2, true])


func test_a_copy_and_a_saved_scene_keep_their_walls_and_process_modes() -> void:
	var yard: Node = (load(YARD) as PackedScene).instantiate()
	yard.get_node("Villager/Mood/Scared").process_mode = PROCESS_MODE_ALWAYS
	add(self, yard)
	await frames(3)
	var scene: PackedScene = PackedScene.new()
	scene.pack(yard)
	ResourceSaver.save(scene, "user://yard.tscn")
	for copy: Node in [yard.duplicate(), (load("user://yard.tscn") as PackedScene).instantiate()]:
		var mood: NpcStateMachine = add(self, copy).get_node("Villager/Mood")
		mood.change_state(&"Scared")
		expect(mood.get_node("Scared").process_mode, PROCESS_MODE_ALWAYS)
		expect((copy.get_node("Guard/Legs") as NpcWanderer).walls, copy.get_node("Walls"))


func test_a_handler_may_free_the_npc() -> void:
	for sender: Array in [
		["Guard/Mind", "state_entered"], ["Villager/Mood", "state_entered"], ["Guard/Legs", "departed"],
		["Villager/Legs", "departed"], ["Guard/Sprite/Player", "frame_changed"],
	]:
		var yard: Node = add(self, (load(YARD) as PackedScene).instantiate())
		var node: Node = yard.get_node(sender[0])
		var npc: Node = yard.get_node(sender[0].get_slice("/", 0))
		node.connect(sender[1], func(_argument: Variant) -> void: npc.free(), CONNECT_ONE_SHOT)
		await frames(30)
		expect([sender, is_instance_valid(node)], [sender, false])
		yard.free()


func test_the_numbers_that_scenes_store_stay_the_same() -> void:
	var numbers: Array[int] = [
		NpcWanderer.CALLBACK_PHYSICS, NpcWanderer.CALLBACK_IDLE, NpcWanderer.CALLBACK_MANUAL,
		NpcWanderer.AREA_RECTANGLE, NpcWanderer.AREA_CIRCLE, NpcWanderer.AREA_RING, NpcWanderer.AREA_POLYGON,
		NpcWanderer.WALL_TILES_ALL, NpcWanderer.WALL_TILES_WITH_COLLISION,
		NpcAnimPlayer.LOOP_FROM_SHEET, NpcAnimPlayer.LOOP_ONCE, NpcAnimPlayer.LOOP_FOREVER,
	]
	expect(numbers, [0, 1, 2, 0, 1, 2, 3, 0, 1, 0, 1, 2])


func test_no_number_in_a_property_causes_a_panic() -> void:
	for type: StringName in [&"NpcStateMachine", &"GuardMachine", &"NpcWanderer", &"NpcAnimPlayer"]:
		var node: Node = ClassDB.instantiate(type)
		for property: Dictionary in ClassDB.class_get_property_list(type, true):
			if property.type in [TYPE_INT, TYPE_FLOAT]:
				for number: int in [-1, 1 << 62]:
					node.set(property.name, number)
		node.free()
		for complaint: String in complaints.take():
			expect([complaint, "panic" in complaint], [complaint, false])
