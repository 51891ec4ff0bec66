extends Reference
# One update, kept under the daemon's limits, from which a refused entry can be cut.

# The daemon takes 4 MiB. Every entry costs at least MIN_ENTRY_BYTES, which keeps reports under 10,000.
const MAX_BYTES := 3 << 20
const MIN_ENTRY_BYTES := 400
const MAX_MOVE_BYTES := 400
const MAX_OF_GROUP := 1000  # Noises and crimes together, and heals.
const GROUPS := {"noise": "disturbances", "crime": "disturbances", "heal": "heals"}
const LISTS := [
	"remove", "remove_behaviours", "spaces", "behaviours", "templates", "actors", "moves", "reports",
]

var update := {}
var records := {}  # For "actors", "templates", "behaviours" and "spaces": the mirror's record of each entry.
var rejected := []  # The ids of the actors whose whole entries were cut.

var _bytes := 0
var _counts := {"disturbances": 0, "heals": 0}
var _text := ""


# False if there is no room. An entry too large for any batch goes alone, and so is refused alone.
func add(list: String, entry, record: Reference = null) -> bool:
	var bytes := int(max(to_json(entry).to_utf8().size() + 1, MIN_ENTRY_BYTES))
	if _bytes > 0 and _bytes + bytes > MAX_BYTES:
		return false
	if list == "reports" and GROUPS.has(entry.type):
		if _counts[GROUPS[entry.type]] == MAX_OF_GROUP:
			return false
		_counts[GROUPS[entry.type]] += 1
	_bytes += bytes
	_append(update, list, entry)
	if record:
		_append(records, list, record)
	return true


func room_for_moves() -> int:
	return int(float(MAX_BYTES - _bytes) / MAX_MOVE_BYTES)


# The same text each time, until something is cut. An empty update changes nothing, and needs no key.
func text() -> String:
	if _text.empty():
		if update:
			update.key = Crypto.new().generate_random_bytes(16).hex_encode()
		_text = to_json(update)
	return _text


# The entry that a problem points to, or null.
func entry_at(problem: Dictionary):
	var path := _path_of(problem)
	return update[path[0]][path[1]] if path else null


# The mirror's record of the entry that a problem points to, or null.
func record_at(problem: Dictionary) -> Reference:
	var path := _path_of(problem)
	return records[path[0]][path[1]] if path and records.has(path[0]) else null


# Cuts the entry that a problem points to, which the mirror has taken back.
func withdraw(problem: Dictionary) -> void:
	_text = ""
	var path := _path_of(problem)
	update[path[0]].remove(path[1])
	records[path[0]].remove(path[1])


# Cuts the field, the entry or the list that a problem points to. False if it points to none.
func cut(problem: Dictionary) -> bool:
	_text = ""
	var path := _path_of(problem)
	if not path:
		var whole: String = (problem.get("pointer", "") + "/").split("/")[1]
		records.erase(whole)
		return whole != "key" and update.erase(whole)
	var list: String = path[0]
	var field: String = path[2]
	var entry = update[list][path[1]]
	# A behaviour is all or nothing, since without its conditions it would always hold.
	if records.has(list) and list != "behaviours" and field != "id" and entry.has(field):
		# A misspelt field is likely to be in many entries, and each refusal costs a round trip.
		var is_misspelt: bool = problem.code == "unknown_field" and problem.pointer.count("/") == 3
		for each in update[list] if is_misspelt else [entry]:
			each.erase(field)
	else:
		update[list].remove(path[1])
		if records.has(list):
			records[list].remove(path[1])
		if list == "actors":
			rejected.append(entry.id)
	return true


# Moves the last list, or half of the only one, to an empty batch that is to follow. False if too small.
func split_into(rest: Reference) -> bool:
	_text = ""
	var lists := []
	for list in LISTS:
		if update.get(list):
			lists.append(list)
	if lists.empty():
		return false
	var last: String = lists.back()
	if lists.size() == 1 and (last == "moves" or update[last].size() == 1):
		return false
	for pair in [[update, rest.update], [records, rest.records]]:
		if not pair[0].has(last):
			continue
		var items = pair[0][last]
		if lists.size() > 1:
			pair[1][last] = items
			pair[0].erase(last)
		else:
			pair[1][last] = items.slice(items.size() >> 1, items.size() - 1)
			items.resize(items.size() >> 1)
	return true


# The list, the index and the field (which may be empty) of a problem's pointer; or nothing.
func _path_of(problem: Dictionary) -> Array:
	var steps: PoolStringArray = problem.get("pointer", "").split("/")
	if steps.size() < 3 or not update.get(steps[1]) is Array or int(steps[2]) >= update[steps[1]].size():
		return []
	var field := steps[3].replace("~1", "/").replace("~0", "~") if steps.size() > 3 else ""
	return [steps[1], int(steps[2]), field]


func _append(lists: Dictionary, list: String, item) -> void:
	if not lists.has(list):
		lists[list] = []
	lists[list].append(item)
