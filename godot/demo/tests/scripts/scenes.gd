## What Godot does to whole scenes: loading, copying, saving and freeing.
extends "suite.gd"

const YARD: String = "res://yard.tscn"


func test_a_scene_loads_in_the_background() -> void:
	ResourceLoader.load_threaded_request(YARD)
	var scene: PackedScene = ResourceLoader.load_threaded_get(YARD)
	var mood: NpcStateMachine = add(self, scene.instantiate()).get_node("Villager/Mood")
	expect([mood.transitions.size(), mood.change_state(&"Scared")], [2, true])
