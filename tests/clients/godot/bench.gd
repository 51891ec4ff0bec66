extends SceneTree
# Moves 1,000 NpcdActors, and prints the time spent in the client from each batch to the next.

const Actor := preload("res://addons/npcd/actor.gd")
const Client := preload("res://addons/npcd/client.gd")

var _client := Client.new()
var _actors := []
var _ticks := 0


func _initialize() -> void:
	_client.send_interval = 0
	root.add_child(_client)
	for index in 1000:
		var actor := Actor.new()
		actor.id = "actor-%d" % index
		actor.kind = "npc" if index % 50 else "player"
		actor.translation = Vector3(index % 32 * 20, 0, (index >> 5) * 20)
		root.add_child(actor)
		_actors.append(actor)
	print("version ", Engine.get_version_info().string)


func _iteration(_delta: float) -> bool:
	_client.set_physics_process(false)
	for actor in _actors:
		actor.translation += Vector3(0.013, 0, 0.007)
		actor.rotate_y(0.01)
	# The wait for the daemon is not the game's cost, and is left out.
	var spent := 0
	var session: Reference = _client.get("_session")
	while not session.link.is_idle():
		OS.delay_msec(5)
		spent += _time(session.link, "poll")
	spent += _time(_client, "flush")
	if _client.is_online:
		_ticks += 1
		print("tick ", spent / 1000.0)
	if _ticks >= int(OS.get_environment("TICKS")):
		quit()
	return false


func _time(object: Object, method: String) -> int:
	var began := OS.get_ticks_usec()
	object.call(method)
	return OS.get_ticks_usec() - began
