extends Reference
# All that the game has said, and which of it the daemon has yet to hear.

const Batch := preload("batch.gd")
const BehaviourLists := preload("behaviour_lists.gd")
const Day := preload("day.gd")
const Wire := preload("wire.gd")

const MAX_REPORTS := 10000
const MAX_REPORT_AGE_MS := 10000
const TEMPLATE_WAIT_MS := 1000


# An actor, a template, a behaviour or a space. Fields become `accepted` only once the daemon has taken them,
# so that one which it refused is never said again.
class Record:
	var id: String
	var accepted := {}
	var changes := {}
	var position = null  # A Vector3, once the game has given one.
	var facing := Vector3.FORWARD
	var written_ms := 0
	var renew_ms := 0.0  # How long it may go unwritten; 0 for ever.
	var retry_ms := 0  # Until when it waits for its template.
	var defaults := {}  # The fields that it gets on becoming the game's own.
	var kind = null  # That it was created with, if that is known.
	var is_own := false  # The game gave all that creates it, rather than only changing another's actor.
	var is_created := false
	var is_whole := false  # The daemon must hear all of it again.
	var is_gone := false  # From the game.
	var is_lost := false  # By the daemon, and not yet sent again.
	var keeps_home := false  # For its routine, whatever space it goes to.

	func names_template() -> bool:
		return str(changes.get("template", accepted.get("template", ""))) != ""


var actors := {}
var day := Day.new()
var lists := BehaviourLists.new()

var _behaviours := {}
var _spaces := {}
var _templates := {}
var _known_templates := {}  # The ids of those that the daemon has had, whoever sent them.
# These map ids to records, the longest waiting first.
var _changed_behaviours := {}
var _changed_spaces := {}
var _changed_templates := {}
var _changed := {}
var _moved := {}
var _removed := {}  # Only its keys count.
var _reports := []


func set_actor(id: String, fields: Dictionary, defaults: Dictionary) -> void:
	_change(actors, _changed, id, fields)
	if not owns(id):
		actors[id].defaults = defaults
		_claim(actors[id])


func owns(id: String) -> bool:
	return actors.has(id) and actors[id].is_own


func set_space(id: String, fields: Dictionary) -> void:
	_change(_spaces, _changed_spaces, id, fields)


func set_template(id: String, fields: Dictionary) -> void:
	_change(_templates, _changed_templates, id, fields)


func set_behaviour(id: String, fields: Dictionary) -> void:
	_change(_behaviours, _changed_behaviours, id, fields)


func remove_behaviour(id: String) -> void:
	for index in [_behaviours, _changed_behaviours, lists.known]:
		index.erase(id)
	lists.removed[id] = true
	for record in _templates.values() + actors.values():
		BehaviourLists.strike(record.accepted, [id])
		BehaviourLists.strike(record.changes, [id])


# False if the daemon would refuse the pose. NaN fails every comparison.
func move(id: String, position: Vector3, facing = null) -> bool:
	var actor: Record = actors.get(id)
	if not actor:
		return true
	var ahead: Vector3 = actor.facing if facing == null else facing
	if position == actor.position and ahead == actor.facing:
		return true
	var length := ahead.length_squared()
	if not (position.length_squared() < Wire.MAX_LENGTH_SQUARED and length > 1e-8 and length < 1e8):
		return false
	actor.position = position
	actor.facing = ahead
	_moved[id] = actor
	if not actor.is_own:
		_claim(actor)
	return true


func remove(id: String) -> void:
	# The daemon can't have one of ours that was never in a batch.
	if not owns(id) or actors[id].written_ms > 0:
		_removed[id] = true
	forget(id)


# Says no more of the actor, and leaves it in the world.
func forget(id: String) -> void:
	if actors.has(id):
		actors[id].is_gone = true
	for records in [actors, _changed, _moved]:
		records.erase(id)


func report(entry: Dictionary) -> void:
	if _reports.size() >= MAX_REPORTS:
		_reports = _reports.slice(MAX_REPORTS >> 3, MAX_REPORTS - 1)
	var named := [actors.get(entry.get("actor")), actors.get(entry.get("target"))]
	_reports.append({"entry": entry, "made_ms": OS.get_ticks_msec(), "named": named})


func resend(id: String) -> void:
	_repeat(actors[id], _changed)


func resend_all() -> void:
	for actor in actors.values():
		_repeat(actor, _changed)
	for space in _spaces.values():
		_repeat(space, _changed_spaces)
	for template in _templates.values():
		_repeat(template, _changed_templates)
	_repeat_behaviours()


# Takes back an entry whose template is gone, as when the world has been lost and its owner has yet to send
# the templates again. False if the entry is a mistake.
func await_template(actor: Record, entry) -> bool:
	if not actor or not actor.is_own or actor.is_gone or not entry.has("template"):
		return false
	var id := str(entry.template)
	if not _known_templates.has(id) or (actor.is_created and str(actor.accepted.get("template")) != id):
		return false
	var fields: Dictionary = entry.duplicate()
	BehaviourLists.strike(fields, lists.removed.keys())
	actor.changes = Wire.merge_fields(fields, actor.changes)
	actor.retry_ms = OS.get_ticks_msec() + TEMPLATE_WAIT_MS
	resend(actor.id)
	if _templates.has(id):
		_repeat(_templates[id], _changed_templates)
	return true


func has_removals() -> bool:
	return not _removed.empty()


# Takes as much of what is waiting as fits in one update.
func take() -> Batch:
	var now := OS.get_ticks_msec() + 1
	var batch := Batch.new()
	# An update removes after it creates, so an id that is both removed and made again needs two.
	var held := _removed.duplicate()
	for id in held:
		if not batch.add("remove", id):
			break
		_removed.erase(id)
	_take_changes(batch, "spaces", _changed_spaces, {}, now)
	day.take_into(batch.update)
	_retry_lists(now)
	# So it is with behaviours, and then all that may name one waits for the next.
	if lists.removed:
		for id in lists.removed.keys():
			if batch.add("remove_behaviours", id):
				lists.removed.erase(id)
	else:
		_take_changes(batch, "behaviours", _changed_behaviours, {}, now)
		if _changed_behaviours.empty():
			_take_changes(batch, "templates", _changed_templates, {}, now)
		if _changed_behaviours.empty() and _changed_templates.empty():
			_take_changes(batch, "actors", _changed, held, now)
	_take_reports(batch, now)
	_take_moves(batch, now)
	return batch


# Notes that the daemon has applied the batch.
func accept(batch: Batch) -> void:
	day.accept(batch.update)
	for list in batch.records:
		for index in batch.records[list].size():
			var record: Record = batch.records[list][index]
			var entry: Dictionary = batch.update[list][index]
			if list == "behaviours":
				record.is_created = true
				lists.known[record.id] = true
			lists.accept(entry)
			if not entry.get("routine", true):
				record.keeps_home = false
			# The daemon sets `home` at these two times, and would set it elsewhere in a new world.
			var space = record.accepted.get("space", "main")
			var template := str(entry.get("template", ""))
			var is_new := record.is_own and not record.is_created and (entry.has("kind") or template != "")
			if is_new:
				record.is_created = true
				record.kind = entry.get("kind", _kind_from(template))
			if template or list == "templates":
				_known_templates[template if template else record.id] = true
			var has_left: bool = entry.get("space", space) != space and not record.keeps_home
			if entry.has("position") and (is_new or has_left):
				record.accepted.home = entry.position
			Wire.merge_fields(record.accepted, entry)
			BehaviourLists.strike(record.accepted, lists.removed.keys())
			record.renew_ms = record.accepted.get("ttl", 0) * 1000.0 / 3


func _claim(actor: Record) -> void:
	if actor.changes.has("kind") or (actor.position != null and actor.names_template()):
		actor.is_own = true
		actor.changes = Wire.merge(actor.defaults, actor.changes)
		if actor.names_template():
			_repeat(actor, _changed)


# What the template makes of an actor with no kind: "" for nothing, null if that is not known.
func _kind_from(id: String):
	if _templates.has(id):
		return _templates[id].accepted.get("kind", "npc")
	if id:
		return null
	return ""


func _change(records: Dictionary, changed: Dictionary, id: String, fields: Dictionary) -> void:
	if not records.has(id):
		records[id] = Record.new()
		records[id].id = id
	Wire.merge_fields(records[id].changes, fields)
	changed[id] = records[id]


func _repeat(record: Record, changed: Dictionary) -> void:
	record.is_whole = true
	changed[record.id] = record


func _repeat_behaviours() -> void:
	for behaviour in _behaviours.values():
		if behaviour.is_created:
			_repeat(behaviour, _changed_behaviours)


func _retry_lists(now: int) -> void:
	var due := lists.take_due(now)
	for record in due:
		if not record.is_gone:
			var changed := _changed_templates if _templates.get(record.id) == record else _changed
			record.changes.behaviours = record.changes.get("behaviours", record.accepted.behaviours)
			changed[record.id] = record
	if due:
		_repeat_behaviours()


func _take_changes(batch: Batch, list: String, changed: Dictionary, held: Dictionary, now: int) -> void:
	for record in changed.values():
		if held.has(record.id) or record.retry_ms > now:
			continue
		# Not sooner: a batch that was under way may have brought `accepted` up to date.
		if record.is_whole:
			record.changes = Wire.merge_fields(record.accepted.duplicate(), record.changes)
			record.is_whole = false
		var entry: Dictionary = Wire.merge(record.changes, {"id": record.id})
		if record.position != null:
			entry.position = Wire.plain(record.position)
			entry.facing = Wire.plain(record.facing)
		elif list == "actors" and entry.has("kind"):
			continue  # It can't be created until it has moved somewhere.
		# It keeps its kind, and must have that to be sent again, if its template no longer gives it.
		if record.kind and entry.has("template") and not entry.has("kind"):
			if not _kind_from(str(entry.template)) in [record.kind, null]:
				entry.kind = record.kind
		if not batch.add(list, entry, record):
			return
		record.changes = {}
		record.is_lost = false
		record.written_ms = now
		changed.erase(record.id)
		if list == "actors":
			_moved.erase(record.id)


func _take_reports(batch: Batch, now: int) -> void:
	var waiting := []
	for item in _reports:
		_drop_gone_extras(item.entry, item.named)
		var is_stale: bool = now - item.made_ms > MAX_REPORT_AGE_MS
		var is_early := not waiting.empty()
		for actor in item.named:
			is_stale = is_stale or (actor and actor.is_gone and not _is_last_blow(item.entry, actor, batch))
			is_early = is_early or (actor and actor.position != null and _changed.has(actor.id))
		if not is_stale and (is_early or not batch.add("reports", item.entry)):
			waiting.append(item)
	_reports = waiting


# A noise outlasts its maker, an effect its source, and a crime its victim.
func _drop_gone_extras(entry: Dictionary, named: Array) -> void:
	if entry.type in ["noise", "effect"] and named[0] and named[0].is_gone:
		if entry.type == "noise" and not entry.has("space"):
			entry.space = named[0].changes.get("space", named[0].accepted.get("space", "main"))
		entry.erase("actor")
		named[0] = null
	if entry.type == "crime" and named[1] and named[1].is_gone:
		entry.erase("target")
		named[1] = null


# A hit still counts if it goes with the removal. It must not fall on a new actor with the same id.
func _is_last_blow(entry: Dictionary, actor: Record, batch: Batch) -> bool:
	if entry.type != "hit" or actor.written_ms == 0 or actors.has(actor.id):
		return false
	return actor.id in batch.update.get("remove", [])


func _take_moves(batch: Batch, now: int) -> void:
	for actor in actors.values():
		if now - actor.written_ms > actor.renew_ms and actor.renew_ms > 0 and actor.position != null:
			_moved[actor.id] = actor
	var room := batch.room_for_moves()
	var ids := []
	var positions := []
	var facings := []
	var waiting := {}
	for actor in _moved.values():
		if ids.size() >= room or _changed.has(actor.id):
			waiting[actor.id] = actor
			continue
		var position: Vector3 = actor.position
		var facing: Vector3 = actor.facing
		actor.written_ms = now
		ids.append(actor.id)
		positions.append([position.x, position.y, position.z])
		facings.append([facing.x, facing.y, facing.z])
	_moved = waiting
	if ids:
		batch.update.moves = {"ids": ids, "positions": positions, "facings": facings}
