## Acts on the states of the machine in `src/guard.rs`.
extends Node2D

signal struck(where: Vector2)

@export var post: Node2D

@onready var mind: GuardMachine = $Mind
@onready var legs: NpcWanderer = $Legs
@onready var player: NpcAnimPlayer = $Sprite/Player


func _ready() -> void:
	mind.state_entered.connect(_on_state_entered)
	legs.arrived.connect(func(_ordered: bool) -> void: mind.send(&"Arrived"))
	player.marker_reached.connect(func(_marker: StringName) -> void: struck.emit(global_position))
	player.clip_finished.connect(func(_clip: StringName) -> void: mind.send(&"Swung"))


func _process(_delta: float) -> void:
	if not mind.is_in(&"Strike"):
		player.play(("walk_" if legs.is_moving() else "idle_") + legs.get_facing())


func _on_state_entered(state: StringName) -> void:
	match state:
		&"Patrol":
			legs.resume()
		&"March":
			legs.go_to(post.global_position)
		&"Strike":
			legs.halt()
			player.play(&"attack_right")
