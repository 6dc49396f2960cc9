## Plays the demo's scene, and prints what is in it at the end of each frame.
extends SceneTree


class Recorder:
	extends Node

	var frames_left: int = int(OS.get_cmdline_user_args()[0])

	func _process(_delta: float) -> void:
		var guard: Node2D = $"../Guard"
		var villager: Node2D = $"../Villager"
		var moment: Array = [describe(guard, "Mind", "Errand"), describe(villager, "Mood", "Scared")]
		print("moment ", JSON.stringify(moment, "", true, true))
		frames_left -= 1
		if frames_left == 0:
			get_tree().quit()

	func describe(npc: Node2D, machine: String, label: String) -> Dictionary:
		var picture: AtlasTexture = (npc.get_node("Sprite") as Sprite2D).texture
		return {
			"state": npc.get_node(machine).get_state(),
			"is_labelled": (npc.get_node(machine).get_node(label) as Label).visible,
			"position": [npc.position.x, npc.position.y],
			"picture": [int(picture.region.position.x), int(picture.region.position.y)],
		}


func _initialize() -> void:
	var yard: Node = (load("res://yard.tscn") as PackedScene).instantiate()
	yard.add_child(Recorder.new())
	root.add_child(yard)
