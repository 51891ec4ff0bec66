extends KinematicBody
# Stands in for a player: once npcd is there, walks past the villager and out from behind the wall.

const Actor := preload("res://addons/npcd/actor.gd")

const SPEED := 1.5
const GOAL := Vector3(6, 0, 0)

onready var actor: Actor = $NpcdActor


func _physics_process(_delta: float) -> void:
	var way := GOAL - global_transform.origin
	if actor.client.is_online and way.length() > 0.1:
		look_at(GOAL, Vector3.UP)
		move_and_slide(way.normalized() * SPEED)
