extends KinematicBody
# Carries out what npcd decides.

const Actor := preload("res://addons/npcd/actor.gd")

const SPEED := 3.0
const ARMS_LENGTH := 1.2
const HEALTH := 100
const DAMAGE := 5

onready var actor: Actor = $NpcdActor
onready var home := global_transform.origin


func _ready() -> void:
	for each in ["action_changed", "attacked", "crime_reported", "reset", "woke", "found_body"]:
		actor.connect(each, self, "_on_" + each)


func _physics_process(delta: float) -> void:
	if actor.action == "none":
		return
	# One that seeks its target must not be led to it.
	var is_seeking := actor.action in ["search", "investigate"]
	var other := actor.client.find_actor(actor.target)
	var goal: Vector3 = home if actor.point == null else actor.point
	if other and not is_seeking:
		goal = other.global_transform.origin
	var way := goal - global_transform.origin
	way.y = 0
	if actor.action == "flee":
		way = -way.normalized() * SPEED
	var has_arrived := way.length() < ARMS_LENGTH

	if is_seeking and has_arrived:
		rotate_y(2 * delta)
	elif way.length() > 0.01:
		look_at(global_transform.origin + way, Vector3.UP)
	if not has_arrived and not actor.action in ["look_at", "greet"]:
		move_and_slide(way.normalized() * SPEED)
	elif actor.action == "uphold_law" and other:
		_arrest(other)


func _arrest(culprit: Actor) -> void:
	print("%s arrests %s" % [actor.id, culprit.id])
	culprit.set_fields({"bounty": 0})
	actor.client.truce(culprit.id, 1)
	actor.action = "none"


func _on_action_changed(_event: Dictionary) -> void:
	print(("%s: %s %s" % [actor.id, actor.action, actor.target]).strip_edges())


func _on_attacked(event: Dictionary) -> void:
	print("%s strikes %s" % [actor.id, event.target])
	var victim: Actor = actor.client.find_actor(event.target)
	if victim:
		victim.set_fields({"health": victim.fields.get("health", HEALTH) - DAMAGE})
		actor.client.hit(actor.id, victim.id, DAMAGE)


func _on_crime_reported(event: Dictionary) -> void:
	print("%s learns of a %s by %s" % [actor.id, event.crime, event.target])
	var culprit: Actor = actor.client.find_actor(event.target)
	if culprit:
		culprit.set_fields({"bounty": culprit.fields.get("bounty", 0) + event.bounty})


func _on_reset(_event: Dictionary) -> void:
	actor.set_fields({"health": HEALTH})


func _on_woke(_event: Dictionary) -> void:
	print("%s wakes" % actor.id)


func _on_found_body(event: Dictionary) -> void:
	print("%s finds %s dead" % [actor.id, event.target])
