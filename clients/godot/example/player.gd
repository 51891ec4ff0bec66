extends KinematicBody
# Stands in for a player: robs the villager who greets him, and walks out from behind the wall.

const Actor := preload("res://addons/npcd/actor.gd")

const SPEED := 1.5
const GOAL := Vector3(6, 0, 0)

var has_stolen := false

onready var actor: Actor = $NpcdActor


func _ready() -> void:
	actor.client.connect("action_changed", self, "_on_action_changed")


func _physics_process(_delta: float) -> void:
	var way := GOAL - global_transform.origin
	if has_stolen and way.length() > 0.1:
		look_at(GOAL, Vector3.UP)
		move_and_slide(way.normalized() * SPEED)


func _on_action_changed(event: Dictionary) -> void:
	if event.action == "greet" and not has_stolen:
		has_stolen = true
		actor.client.crime(actor.id, "pickpocket", event.actor)
