## Runs in the editor. Prints the warnings that its scene tree shows, before and after some edits.
@tool
extends Node2D


func _ready() -> void:
	# It quits the editor, so it does nothing for someone who only opens the scene.
	if "test" not in OS.get_cmdline_user_args():
		return
	await report("before")
	$Machine/Rnu.name = "Run"
	$Body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	$Body/Legs.speed = 100.0
	$Body/Legs.body_radius = 10.0
	$Sprite/Player.autoplay = "walk_up"
	$Guard/Partol.name = "Patrol"
	await report("after")
	print("untouched ", $Body.position == Vector2.ZERO and $Sprite.texture == null and $Machine/Run.visible)
	get_tree().quit()


func report(moment: String) -> void:
	# Longer than a node takes to notice an edit, and the dock to show it.
	await get_tree().create_timer(3.0).timeout
	var dock: Node = EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item: TreeItem = tree.get_root()
		while item:
			for button: int in item.get_button_count(0):
				var tooltip: String = item.get_button_tooltip_text(0, button)
				if "•" in tooltip:
					print(moment, " ", item.get_text(0), ": ", " ".join(tooltip.replace("\n", " ").split(" ", false)))
			item = item.get_next_in_tree()
