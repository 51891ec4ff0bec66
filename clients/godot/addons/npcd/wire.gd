extends Reference
# Godot's values as npcd takes them. to_json() alone writes a Vector3 as a string, and NaN and most control
# characters as what is not JSON, for which the daemon could not say which entry was at fault.

const MAX_ID_BYTES := 128
const MAX_LENGTH_SQUARED := 1e18


# A copy that to_json() writes well, or null if there can be none.
static func plain(value):
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			return value
		TYPE_REAL:
			return null if is_nan(value) or is_inf(value) else value
		TYPE_STRING:
			return value if value.strip_escapes() == value else null
		TYPE_VECTOR3:
			return plain([value.x, value.y, value.z])
		TYPE_AABB:
			return plain({"min": value.abs().position, "max": value.abs().end})
		TYPE_ARRAY, TYPE_STRING_ARRAY, TYPE_VECTOR3_ARRAY:
			var items := []
			for item in value:
				items.append(plain(item))
			if not items.has(null):
				return items
		TYPE_DICTIONARY:
			var members := {}
			for key in value:
				members[plain(str(key))] = plain(value[key])
			if not members.has(null) and not members.values().has(null):
				return members
	return null


static func is_id(id: String) -> bool:
	return id != "" and id.to_utf8().size() <= MAX_ID_BYTES and id.strip_escapes() == id


static func merge(into: Dictionary, from: Dictionary) -> Dictionary:
	for key in from:
		into[key] = from[key]
	return into


# For the fields of an actor or a template. Each is replaced whole, but for `vars`, which merge by key.
static func merge_fields(into: Dictionary, from: Dictionary) -> Dictionary:
	var before = into.get("vars")
	var given = from.get("vars")
	into = merge(into, from)
	if before is Dictionary and (given is Dictionary or not given):
		into.vars = merge(before.duplicate(), given if given else {})
	return into
