## Strolls until the bell is struck, and then runs from it.
extends CharacterBody2D

@onready var mood: NpcStateMachine = $Mood
@onready var legs: NpcWanderer = $Legs
@onready var player: NpcAnimPlayer = $Sprite/Player


func _ready() -> void:
	legs.arrived.connect(func(_ordered: bool) -> void: mood.change_state(&"Calm"))


func _process(_delta: float) -> void:
	var gait: String = "run_" if mood.is_in(&"Scared") else "walk_"
	player.play((gait if legs.is_moving() else "idle_") + legs.get_facing())


func startle(noise: Vector2) -> void:
	if mood.change_state(&"Scared"):
		legs.flee(noise, 100.0)
