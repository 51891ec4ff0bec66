extends KinematicBody
# Carries out what npcd decides.

const Actor := preload("res://addons/npcd/actor.gd")

const SPEED := 3.0
const ARMS_LENGTH := 1.2

onready var actor: Actor = $NpcdActor


func _ready() -> void:
	actor.connect("action_changed", self, "_on_action_changed")
	actor.connect("attacked", self, "_on_attacked")


func _physics_process(_delta: float) -> void:
	var other := actor.client.find_actor(actor.target)
	if not other or actor.action == "search":
		return
	var way := other.global_transform.origin - global_transform.origin
	way.y = 0
	if way.length() < ARMS_LENGTH:
		return
	look_at(global_transform.origin + way, Vector3.UP)
	match actor.action:
		"fight", "uphold_law":
			move_and_slide(way.normalized() * SPEED)
		"flee":
			move_and_slide(-way.normalized() * SPEED)


func _on_action_changed(_event: Dictionary) -> void:
	print(("%s: %s %s" % [actor.id, actor.action, actor.target]).strip_edges())


func _on_attacked(event: Dictionary) -> void:
	print("%s strikes %s" % [actor.id, event.target])
	actor.client.hit(actor.id, event.target, 5)
