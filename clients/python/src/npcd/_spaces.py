"""A space's doors and links, which the daemon merges by id, and so must the client."""

from ._values import Fields

PARTS = ("doors", "links")


def merge(space: Fields, changes: Fields) -> Fields:
    """A space's fields after the changes. Removals come first, and add up."""
    merged = space | changes
    for name in PARTS:
        removal = f"remove_{name}"
        if name in merged:
            parts = {part["id"]: part for part in space.get(name, [])
                     if part["id"] not in changes.get(removal, [])}
            for part in changes.get(name, []):
                parts[part["id"]] = parts.get(part["id"], {}) | part
            merged[name] = list(parts.values())
        if removal in merged:
            merged[removal] = list(dict.fromkeys(space.get(removal, []) + changes.get(removal, [])))
    return merged


def take_removals(changes: Fields) -> Fields:
    return {name: changes.pop(name) for name in ("remove_doors", "remove_links") if name in changes}


def lacks_ids(name: str, value: object) -> bool:
    """Whether it is a list of doors or links, or of those to remove, that can't be merged."""
    if name.removeprefix("remove_") not in PARTS:
        return False
    if not isinstance(value, list):
        return True
    ids = [part.get("id") if isinstance(part, dict) else None for part in value] if name in PARTS else value
    return not all(isinstance(id, str) for id in ids)
