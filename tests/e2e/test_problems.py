"""A refusal says what is wrong, where, and what was expected."""

import pytest

from harness import GUARD, npc


def with_guard(**fields):
    return {"actors": [npc("first"), {**GUARD, **fields}]}


def with_moves(**moves):
    return {"moves": {"ids": ["a", "b"], "positions": [0] * 6, **moves}}


def with_report(**report):
    return {"reports": [{"type": "hit", "actor": "a", "target": "b", **report}]}


def with_box(**box):
    return {"spaces": [{"id": "main", "boxes": [{"min": [0, 0, 0], "max": [1, 1, 1], **box}]}]}


@pytest.mark.parametrize("body", [
    b"{", b'{"step": 1,}', b"{} {}", b"{'step': 1}", b'{"step": NaN}', b'{"step": 1e999}', b"step=1",
    b'{"key": "\xff"}', b'{"key": "\\ud800"}', b'{"step": 1, "step": 2}', b"[" * 100000,
], ids=lambda body: repr(body[:30]))
def test_malformed_json(world, body):
    world.post("/updates", body).refused("malformed_json", saying=["line 1", "column"])


def test_malformed_json_is_located(world):
    reply = world.post("/updates", b'{\n "step": 1,\n "scan" ?}')
    reply.refused("malformed_json", "", ["line 3", "column 9"])


@pytest.mark.parametrize("update, pointer, saying", [
    ([1], "", "object"),
    ({"step": "soon"}, "/step", "number"),
    ({"step": -1}, "/step", "0"),
    ({"step": 3600.5}, "/step", "3600"),
    ({"key": True}, "/key", "key"),
    ({"scan": "guard"}, "/scan", "scan"),
    ({"remove": ["a", ""]}, "/remove/1", "128"),
    ({"remove_spaces": [1.5]}, "/remove_spaces/0", ()),
    ({"remove_templates": ["a", ""]}, "/remove_templates/1", "128"),
    ({"templates": {"id": "a"}}, "/templates", ["templates", "list"]),
    ({"templates": ["a"]}, "/templates/0", "object"),
    ({"templates": [{"fight": 1}]}, "/templates/0/id", ["template", "id"]),
    ({"templates": [{"id": "a", "bounty": -5}]}, "/templates/0/bounty", ["bounty", "0", "-5"]),
    (with_guard(template="a"), "/actors/1/template", ["no template", '"a"']),
    (with_guard(unset="fight"), "/actors/1/unset", ["unset", "list"]),
    (with_guard(unset=["fight", True]), "/actors/1/unset/1", "unset"),
    ({"actors": GUARD}, "/actors", "actors"),
    ({"actors": ["guard"]}, "/actors/0", "object"),
    ({"actors": [{"fight": 1}]}, "/actors/0/id", "id"),
    ({"actors": [{"id": "a", "kind": "npc"}]}, "/actors/0/position", "position"),
    (with_guard(id="x" * 129), "/actors/1/id", "128"),
    (with_guard(id="a\nb"), "/actors/1/id", "control"),
    (with_guard(kind="dragon"), "/actors/1/kind", ["npc", "creature", "player"]),
    (with_guard(fight="high"), "/actors/1/fight", ["fight", "number"]),
    (with_guard(bounty=-5), "/actors/1/bounty", ["bounty", "0", "-5"]),
    (with_guard(ttl=0.01), "/actors/1/ttl", "0.05"),
    (with_guard(sneaking="yes"), "/actors/1/sneaking", ["true", "false"]),
    (with_guard(space=""), "/actors/1/space", "space"),
    (with_guard(position=[1, 2]), "/actors/1/position", "position"),
    (with_guard(position=[0, 0, 2e9]), "/actors/1/position/2", "at most"),
    (with_guard(facing=[0, 0, 0]), "/actors/1/facing", "facing"),
    (with_guard(dispositions={"a/b~": "fond"}), "/actors/1/dispositions/a~1b~0", "number"),
    ({"moves": {"ids": ["a"]}}, "/moves/positions", "positions"),
    (with_moves(positions=[0] * 5), "/moves/positions", ["5", "6"]),
    (with_moves(facings=[0, 1, 0]), "/moves/facings", ["3", "6"]),
    (with_moves(positions=[0, 0, 0, 0, "1", 0]), "/moves/positions/4", "number"),
    (with_moves(ids=["a", ""]), "/moves/ids/1", "128"),
    (with_report(type="kiss"), "/reports/0/type", ["hit", "engage", "truce", "sight"]),
    (with_report(target=None), "/reports/0/target", "target"),
    (with_report(damage=-1), "/reports/0/damage", "damage"),
    (with_report(type="sight"), "/reports/0/clear", "clear"),
    ({"spaces": [{"wind": [0, 0, 0]}]}, "/spaces/0/id", "id"),
    (with_box(max=None), "/spaces/0/boxes/0/max", "max"),
    ({"settings": {"scan_interval": 0}}, "/settings/scan_interval", "0.05"),
    ({"settings": {"seed": 1.5}}, "/settings/seed", "whole"),
    ({"settings": {"selection": "worst"}}, "/settings/selection", ["best", "first"]),
    ({"settings": {"enemies": [["a", "b"], ["c"]]}}, "/settings/enemies/1", "enemies"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_invalid_value(world, update, pointer, saying):
    world.post("/updates", update).refused("invalid_value", pointer, saying)


@pytest.mark.parametrize("update, pointer", [
    (with_moves(positions=[0, 0, 0, 0, 2e9, 0]), "/moves/positions"),
    (with_moves(facings=[0, 1, 0, 0, 0, 0]), "/moves/facings"),
    (with_box(min=[0, 2, 0]), "/spaces/0/boxes/0"),
    (with_guard(position={"x": 1, "y": 2}), "/actors/1/position"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_fault_among_several_numbers_is_located_within_them(world, update, pointer):
    assert world.post("/updates", update).refused("invalid_value")["pointer"].startswith(pointer)


@pytest.mark.parametrize("update, pointer, nearest", [
    ({"movs": {}}, "/movs", "moves"),
    (with_guard(snekaing=True), "/actors/1/snekaing", "sneaking"),
    ({"templates": [{"id": "a", "figth": 1}]}, "/templates/0/figth", "fight"),
    (with_guard(unset=["snekaing"]), "/actors/1/unset/0", "sneaking"),
    (with_moves(position=[]), "/moves/position", "positions"),
    (with_report(damge=1), "/reports/0/damge", "damage"),
    (with_box(maxi=[0, 0, 0]), "/spaces/0/boxes/0/maxi", "max"),
    ({"spaces": [{"id": "main", "winds": [0, 0, 0]}]}, "/spaces/0/winds", "wind"),
    ({"settings": {"fStormWindSpeed": 1}}, "/settings/fStormWindSpeed", "fStromWindSpeed"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_an_unknown_field_is_met_with_the_nearest_known_one(world, update, pointer, nearest):
    detail = world.post("/updates", update).refused("unknown_field", pointer)["detail"]
    assert nearest in detail.replace(pointer.rpartition("/")[2], "", 1)


def test_pointers_are_relative_to_the_routes_own_body(world):
    world.put("/actors/guard", {**GUARD, "bounty": -1}).refused("invalid_value", "/bounty")
    world.put("/actors/guard", {**GUARD, "figth": 1}).refused("unknown_field", "/figth", "fight")
    world.patch("", {"clok": "manual"}).refused("unknown_field", "/clok", "clock")
    world.patch("", {"settings": {"seed": -1}}).refused("invalid_value", "/settings/seed")


@pytest.mark.parametrize("padding", range(4))
def test_a_long_name_is_not_cut_in_the_middle_of_a_character(world, padding):
    # The client insists on UTF-8.
    name = "x" * padding + "🐺" * 300
    world.post("/updates", {name: 1}).refused("unknown_field")
    world.post("/updates", with_guard(kind=name)).refused("invalid_value", "/actors/1/kind")
    world.get("/events", **{name: 1}).refused("bad_request")


def test_a_nul_does_not_cut_an_id_short(world):
    world.update(actors=[GUARD])
    assert world.post("/updates", {"remove": ["guard\0x"]}).status in (400, 422)
    assert world.read()["actor_count"] == 1


@pytest.mark.parametrize("path, option, value", [
    ("", "verbose", 1),
    ("/events", "since", 0),
    ("/events", "limit", 0),
    ("/events", "limit", 10001),
    ("/events", "limit", "1.5"),
    ("/events", "limit", "ten"),
    ("/events", "wait", -1),
    ("/events", "wait", 61),
    ("/events", "wait", "nan"),
    ("/events", "type", "gossip"),
    ("/events", "actor", b"\xff"),
    ("/stream", "type", "gossip"),
    ("/actors", "after", 0),
    ("/actors", "kind", "dragon"),
    ("/actors", "action", "dance"),
    ("/actors", "limit", 10001),
    ("/spaces", "limit", 0),
    ("/templates", "limit", 0),
    ("/templates/wolf", "limit", 1),
    ("/actors/guard/explain", "limit", -1),
], ids=str)
def test_a_bad_query_option_is_named(world, path, option, value):
    world.update(actors=[GUARD])
    world.get(path, **{option: value}).refused("bad_request", saying=option)


@pytest.mark.parametrize("path", ["/v1", "/v2/worlds", "/v1/worlds/town/nothing", "/healthz/x"])
def test_an_unknown_path(api, path):
    api.get(path).refused("not_found")


@pytest.mark.parametrize("body, code, saying", [
    (b'{"step": 1}\0', "malformed_json", "NUL"),
    (b'{"step": 1 // a second\n}', "malformed_json", "column 12: '}' expected"),
    (b'{"remove": [76561198000000001.0]}', "invalid_value", "send it as a string"),
    (b'{"Clock": "manual"}', "unknown_field", 'an update has no field "Clock"'),
])
def test_known_slips_are_named(world, body, code, saying):
    world.post("/updates", body).refused(code, saying=saying)
