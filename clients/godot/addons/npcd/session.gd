extends Reference
# The conversation with one world: join it, learn what its NPCs are doing, then trade updates for events.
# A lost world goes back to the first step, and an expired cursor to the second.

signal event_received(event)
signal refused(problem)
signal status_changed(is_online, reason)

const Batch := preload("batch.gd")
const Link := preload("link.gd")
const Mirror := preload("mirror.gd")

enum Step { PUT_WORLD, GET_WORLD, LIST_ACTORS, UPDATE }

const FOR_THE_OWNER := ["/templates", "/behaviours", "/remove_behaviours", "/hour"]

var link := Link.new()
var mirror := Mirror.new()
var world_fields := {}
var authority := ""
var is_behind := false  # Whether there is more to do at once.

var _step: int = Step.PUT_WORLD
var _batch: Batch = null  # Sent, and not yet applied.
var _parts := []  # Split from a refused batch. The last goes next.
var _cursor := ""
var _page := ""
var _listed := {}
var _last_obstacle := ""
var _was_lost := false  # The world was found to be gone, and has not been joined since.


func _init() -> void:
	link.connect("answered", self, "_on_answered")
	link.connect("failed", self, "_on_failed")


func has_removals() -> bool:
	return mirror.has_removals() or not _parts.empty() or (_batch != null and not _batch.update.empty())


# Makes the next request. The link must be idle.
func advance() -> void:
	is_behind = true
	match _step:
		Step.PUT_WORLD:
			link.send(HTTPClient.METHOD_PUT, "", to_json(world_fields))
		Step.GET_WORLD:
			link.send(HTTPClient.METHOD_GET, "")
		Step.LIST_ACTORS:
			var page := "&page=" + _page.percent_encode() if _page else ""
			link.send(HTTPClient.METHOD_GET, "/actors?fields=kind,space,authority,state" + page)
		Step.UPDATE:
			if not _batch:
				_batch = _parts.pop_back() if _parts else mirror.take()
			var filter := "&authority=" + authority.percent_encode() if authority else ""
			link.send(HTTPClient.METHOD_POST, "/updates?after=" + _cursor + filter, _batch.text())


func _on_failed(reason: String) -> void:
	emit_signal("status_changed", false, reason)


func _on_answered(status: int, reply: Dictionary) -> void:
	if status >= 300:
		_on_refused(status, reply)
	elif _step == Step.UPDATE:
		_on_updated(reply)
	elif _step == Step.LIST_ACTORS:
		_on_listed(reply)
	else:
		if _was_lost:
			mirror.day.restore(reply.settings.day_length)
		_was_lost = false
		_begin_listing()


func _on_refused(status: int, problem: Dictionary) -> void:
	if status == 403 and _step == Step.PUT_WORLD:
		_step = Step.GET_WORLD
	elif status == 404 and _step >= Step.LIST_ACTORS:
		_was_lost = true
		_step = Step.PUT_WORLD
		link.back_off()
	elif _step == Step.UPDATE and status in [400, 409, 413, 422] and problem.code != "bad_request":
		_on_bad_batch(problem)
	elif _step == Step.UPDATE and problem.get("pointer") in FOR_THE_OWNER:
		_on_bad_batch(problem)
	else:
		# A wrong token or world, which someone may yet put right.
		if _step == Step.GET_WORLD:
			_step = Step.PUT_WORLD
		link.back_off()
		if problem.detail != _last_obstacle:
			_last_obstacle = problem.detail
			emit_signal("refused", problem)
		_on_failed(problem.detail)


func _on_bad_batch(problem: Dictionary) -> void:
	problem.entry = _batch.entry_at(problem)
	if problem.get("pointer", "").match("/*/*/behaviours/*") and _batch.record_at(problem):
		mirror.lists.keep(_batch.record_at(problem), problem.entry.behaviours)
	var is_template: bool = problem.get("pointer", "").ends_with("/template")
	if is_template and mirror.await_template(_batch.record_at(problem), problem.entry):
		_batch.withdraw(problem)
	elif _batch.cut(problem):
		while _batch.rejected:
			mirror.forget(_batch.rejected.pop_back())
	else:
		# The memory limit names no entry, so the batch is split until the one at fault is alone.
		var rest := Batch.new()
		if _batch.split_into(rest):
			_parts.append(rest)
			return
		if _batch.update.empty():
			link.back_off()
		_batch = null
	emit_signal("refused", problem)


func _on_updated(reply: Dictionary) -> void:
	mirror.accept(_batch)
	_batch = null
	_cursor = reply.cursor
	_last_obstacle = ""
	is_behind = reply.more
	emit_signal("status_changed", true, "")
	for event in reply.events:
		if event.type == "authority" and event.get("authority", authority) != authority:
			mirror.forget(event.actor)
		emit_signal("event_received", event)
		if event.type == "removed":
			_restore(event.actor)
	for id in reply.unknown:
		if mirror.actors.has(id) and not _can_create(mirror.actors[id]):
			mirror.forget(id)
		_restore(id)
	for id in reply.denied:
		mirror.forget(id)
		var detail := "another client holds this actor"
		emit_signal("refused", {"code": "not_authority", "detail": detail, "entry": {"id": id}})
	if reply.get("cursor_expired"):
		_begin_listing()


func _begin_listing() -> void:
	_step = Step.LIST_ACTORS
	_page = ""
	_listed = {}


func _on_listed(reply: Dictionary) -> void:
	if _page.empty():
		_cursor = reply.cursor
	for actor in reply.actors:
		_listed[actor.id] = true
		var known = mirror.actors.get(actor.id)
		if known and known.accepted and not actor.authority in ["", authority]:
			mirror.forget(actor.id)
		if actor.kind != "player" and authority in ["", actor.authority]:
			if actor.state.get("woken"):
				var event := {"type": "woke", "actor": actor.id, "space": actor.space, "resync": true}
				emit_signal("event_received", event)
			_announce(actor.id, actor.space, actor.state)
			_announce_routine(actor.id, actor.space, actor.state.get("routine"))
	_page = reply.get("next", "")
	if _page.empty():
		_step = Step.UPDATE
		for id in mirror.actors.keys():
			if not _listed.has(id):
				_restore(id)
		# The world may have come from a backup.
		mirror.resend_all()


func _can_create(actor: Mirror.Record) -> bool:
	if actor.accepted.has("kind") or actor.changes.has("kind"):
		return true
	return actor.is_own and actor.names_template()


# Sends again an actor that the daemon has lost. It will start at `none`, of which no event tells.
func _restore(id: String) -> void:
	var actor: Mirror.Record = mirror.actors.get(id)
	if not actor or not actor.is_created:
		return
	var is_news := not actor.is_lost
	actor.is_lost = true
	mirror.resend(id)
	if is_news and actor.kind != "player":
		_announce(id, actor.accepted.get("space", "main"), {"action": "none", "weight": 0.0})


func _announce(id: String, space: String, state: Dictionary) -> void:
	var event := {"type": "action", "actor": id, "space": space, "resync": true}
	for key in ["action", "target", "weight", "reason", "point", "behaviour", "range"]:
		if state.has(key):
			event[key] = state[key]
	emit_signal("event_received", event)


# One that is interrupted will have an event when it resumes.
func _announce_routine(id: String, space: String, routine) -> void:
	if not routine or routine.interrupted:
		return
	var event := {"type": "activity", "actor": id, "space": space, "resync": true}
	event.activity = routine.activity
	event.point = routine.point
	if routine.space != space:
		event.to_space = routine.space
	emit_signal("event_received", event)
	if routine.asleep:
		emit_signal("event_received", {"type": "fell_asleep", "actor": id, "space": space, "resync": true})
