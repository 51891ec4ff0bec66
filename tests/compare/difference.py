"""What counts as the same. Each `same_` function gives the first difference between two replies, or None."""

import json
import math
import re
from collections.abc import Iterable
from itertools import zip_longest
from operator import itemgetter

from server import Json, parse

ABSENT = object()
EPOCH = re.compile(r'(?<="cursor":")[0-9a-z]+(?=-)')


def show(value: Json) -> str:
    return "nothing" if value is ABSENT else json.dumps(value)[:300]


def difference(old: Json, new: Json, path: str = "") -> str | None:
    """Numbers must agree to the bit. The order of keys and the epochs of cursors don't count."""
    if isinstance(old, dict) and isinstance(new, dict):
        if path and repr(old) == repr(new):  # much faster than the walk
            return None
        parts = [(key, old.get(key, ABSENT), new.get(key, ABSENT)) for key in {**old, **new}]
    elif isinstance(old, list) and isinstance(new, list):
        parts = [(index, *both) for index, both in enumerate(zip_longest(old, new, fillvalue=ABSENT))]
    elif is_same_value(old, new, path):
        return None
    else:
        return f"{path or '/'} was {show(old)}, and is now {show(new)}"
    for key, old_part, new_part in parts:
        if found := difference(old_part, new_part, f"{path}/{key}"):
            return found
    return None


def is_same_value(old: Json, new: Json, path: str) -> bool:
    if type(old) is not type(new):
        return False
    if isinstance(old, float):
        return bool(old == new) and math.copysign(1, old) == math.copysign(1, new)
    if isinstance(old, str) and path.endswith("/cursor"):
        return bool(old.partition("-")[2] == new.partition("-")[2])
    return bool(old == new)


def only(keys: Iterable[str], value: Json) -> Json:
    return {key: value[key] for key in keys if key in value}


def lines_of(text: str) -> list[Json]:
    return [parse(line) for line in text.split("\n") if line]


def same_json(old: str, new: str) -> str | None:
    return None if EPOCH.sub("", old) == EPOCH.sub("", new) else difference(parse(old), parse(new))


def same_text(old: str, new: str) -> str | None:
    return difference(old.split("\n"), new.split("\n"))


def same_problem(old: str, new: str) -> str | None:
    """The sentence is for people, and may be reworded."""
    return difference(parse(old)["code"], parse(new)["code"], "/code")


def as_known(old: Json, new: Json) -> Json:
    """The new world without the fields and settings that the old one lacks."""
    return {**only(old, new), "settings": only(old["settings"], new["settings"])}


def same_world(old: str, new: str) -> str | None:
    world = parse(old)
    world.pop("recording", None)  # its size depends on how exports are written
    return difference(world, as_known(world, parse(new)))


def same_recording(old: str, new: str) -> str | None:
    """Its events, which are exact where those of a reply have 15 digits."""
    def events(text: str) -> list[str]:
        return [line for line in text.split("\n") if line.startswith(('{"event":', '{"until":'))]

    if events(old) == events(new):
        return None
    return difference([*map(parse, events(old))], [*map(parse, events(new))], "/events")


class Actors:
    """Compares actors by the keys that the old binary's contract has, even those that it may leave out."""

    def __init__(self, schemas: Json) -> None:
        self.fields = list(schemas["ActorFields"]["properties"])
        self.state = list(schemas["ListedActor"]["properties"]["state"]["properties"])

    def known(self, actor: Json) -> Json:
        return {**only(self.fields, actor), "state": only(self.state, actor["state"])}

    def same_one(self, old: str, new: str) -> str | None:
        return difference(parse(old), self.known(parse(new)))

    def same_list(self, old: str, new: str) -> str | None:
        if EPOCH.sub("", old) == EPOCH.sub("", new):
            return None
        before, after = parse(old), parse(new)
        for page in before, after:
            page["order"] = [actor["id"] for actor in page["actors"]]
            page["actors"] = {actor["id"]: self.known(actor) for actor in page["actors"]}
        return difference(before, after)


def property_names(schema: Json) -> set[str]:
    parts = schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else []
    own = schema.get("properties", {}) if isinstance(schema, dict) else {}
    return {*own}.union(*map(property_names, parts))


class Explanations:
    """Compares explanations and watchers, but for added keys that the old binary's contract has nowhere.
    At the top it is enough that it lacks them there."""

    def __init__(self, schemas: Json) -> None:
        self.names = property_names(schemas)
        self.top_names = {name for reply in ("Explanation", "Watchers")
                          for name in schemas.get(reply, {}).get("properties", {})}

    def known(self, old: Json, new: Json, is_top: bool = False) -> Json:
        if isinstance(old, dict) and isinstance(new, dict):
            return {key: self.known(old.get(key), value) for key, value in new.items()
                    if key in old or key in (self.top_names if is_top else self.names)}
        if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
            return [*map(self.known, old, new)]
        return new

    def same(self, old: str, new: str) -> str | None:
        if old == new:
            return None
        return difference(parse(old), self.known(parse(old), parse(new), is_top=True))


def is_default(key: str, fields: Json, shown: Json) -> bool:
    """Whether an exported field has the value with which the old binary shows that actor."""
    value = fields[key]
    if key == "home":
        return not difference(fields["position"], value)
    if key in ("height", "reach"):  # their defaults are scaled, and may take more digits than a reply has
        value = float(f"{value:.15g}")
    return not difference(shown.get(key, ABSENT), value)


def read_export(text: str) -> Json:
    head, *lines, end = lines_of(text)
    del head["version"]
    spaces = [line["space"] for line in lines if "space" in line]
    return {"head": head, "end": end["end"], "lines": len(lines),
            "spaces": sorted(spaces, key=itemgetter("id")),
            "actors": {line["actor"]["id"]: line for line in lines if "actor" in line}}


def same_export(old: str, new: str, shown: dict[str, Json]) -> str | None:
    """The new one may also list a field at its default, which `shown` has: the old binary's actors, by id."""
    if old == new:
        return None
    before, after = read_export(old), read_export(new)
    world = as_known(before["head"]["world"], after["head"]["world"])
    after["head"] = {**only(before["head"], after["head"]), "world": world}
    after["end"] = only(before["end"], after["end"])
    for name in before["actors"].keys() & after["actors"].keys():
        listed, fields = before["actors"][name]["actor"], after["actors"][name]["actor"]
        for key in fields.keys() - listed.keys():
            if is_default(key, fields, shown[name]):
                del fields[key]
    return difference(before, after)
