class_name NpcdActor
extends Spatial
# Makes its parent an actor of npcd for as long as it is in the tree. Put it at the feet, looking along -Z.

# warning-ignore-all:unused_signal
signal action_changed(event)
signal attacked(event)
signal awareness_changed(event)
signal storm_changed(event)
signal woke(event)
signal found_body(event)
signal crime_reported(event)
signal reset(event)
signal effect_ended(event)
signal activity_changed(event)
signal waypoint_changed(event)
signal fell_asleep(event)

const Client := preload("client.gd")

export var id := ""  # If empty, the parent's name.
export(String, "npc", "creature", "player") var kind := "npc"
export var template := ""  # If set, it gives the kind, and `kind` is not sent.
export var height := 1.7  # Of the eyes, above this node.
export var fields := {}  # Any other fields of the API's actor. To change them later, call set_fields().
export var client_path := NodePath()  # If empty, the tree's first NpcdClient.

var client: Client = null
var action := "none"
var target := ""
var point = null  # A Vector3, if the action came with one.
var behaviour := ""  # Of the action `custom`.
var fight_range := 0.0  # To keep within, in a fight by one that has abilities.
var activity := ""  # That its routine last gave it.
var activity_point = null  # A Vector3: where that is, or its present waypoint.


func _ready() -> void:
	var found: Array = [get_node(client_path)] if client_path else get_tree().get_nodes_in_group(Client.GROUP)
	if found.empty():
		push_error("npcd: an NpcdActor needs an NpcdClient in the tree")
		return
	if id.empty():
		id = get_parent().name
	if found[0].attach(id, self):
		client = found[0]
		var basics := {"template": template} if template else {"kind": kind}
		basics.height = height
		client.set_actor(id, Client.Wire.merge(basics, fields))


func _exit_tree() -> void:
	if is_instance_valid(client):
		client.detach(id)
	client = null
	action = "none"
	target = ""
	point = null
	behaviour = ""
	fight_range = 0.0
	activity = ""
	activity_point = null
	request_ready()


func set_fields(changes: Dictionary) -> void:
	# An exported Dictionary is shared by all instances of a scene.
	fields = Client.Wire.merge_fields(fields.duplicate(), changes)
	height = changes.get("height", height)
	if client:
		client.set_actor(id, changes)


func eyes() -> Vector3:
	return global_transform.origin + Vector3.UP * height


# Whether nothing on the client's `sight_mask`, but for the two parents, lies between the two pairs of eyes.
func can_see(other: Spatial) -> bool:
	var bodies := []
	for body in [get_parent(), other.get_parent()]:
		if body is CollisionObject:
			bodies.append(body)
	var space := get_world().direct_space_state
	return space.intersect_ray(eyes(), other.call("eyes"), bodies, client.sight_mask).empty()


# For NpcdClient.
func receive(signal_name: String, event: Dictionary) -> void:
	if event.type == "action":
		action = event.action
		target = event.get("target", "")
		point = event.get("point")
		behaviour = event.get("behaviour", "")
		fight_range = event.get("range", 0.0)
	if event.type in ["activity", "waypoint"]:
		activity = event.get("activity", activity)
		activity_point = event.point
	if event.type == "sight_query":
		for other_id in event.targets:
			var other := client.find_actor(other_id)
			if other:
				client.sight(id, other_id, can_see(other))
	elif has_signal(signal_name):
		emit_signal(signal_name, event)
