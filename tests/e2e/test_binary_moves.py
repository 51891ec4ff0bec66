"""Moves in binary, by POST and on a socket."""

import math

import pytest

from harness import GUARD, THIEF, npc, pack_moves, pick, without_cursors

GOOD = pack_moves(["guard", "thief"], [1, 2, 3, 4, 5, 6])


def patched(at, data):
    return GOOD[:at] + data + GOOD[at + len(data):]


def second(actor_id="thief", position=(4, 5, 6), facing=(0, 1, 0)):
    """A good move, and then the one given."""
    return pack_moves(["guard", actor_id], [1, 2, 3, *position], [1, 0, 0, *facing])


MALFORMED = {
    "only the magic": (b"NPCM", "header"),
    "short header": (GOOD[:11], "header"),
    "version 0": (patched(4, b"\0"), "version"),
    "version 2": (patched(4, b"\2"), "version"),
    "facings flag 2": (patched(5, b"\2"), "facings"),
    "facings promised": (patched(5, b"\1"), "fewer"),
    "byte 6": (patched(6, b"\1"), "must be 0"),
    "byte 7": (patched(7, b"\1"), "must be 0"),
    "count too high": (patched(8, b"\3"), "fewer"),
    "count too low": (patched(8, b"\1"), "follow"),
    "count big-endian": (patched(8, b"\0\0\0\2"), "little-endian"),
    "count at its most": (patched(8, b"\xff" * 4), "fewer"),
    "id past the end": (patched(12, b"\xff"), "fewer"),
    "a byte short": (GOOD[:-1], "fewer"),
    "a byte over": (GOOD + b"\0", "follow"),
}
INVALID = {
    "empty id": (second(""), "/moves/ids/1"),
    "long id": (second("a" * 129), "/moves/ids/1"),
    "NUL in an id": (second("thief\0"), "/moves/ids/1"),
    "control character": (second("a\n"), "/moves/ids/1"),
    "id not UTF-8": (second(b"\xff"), "/moves/ids/1"),
    "NaN": (second(position=(0, math.nan, 0)), "/moves/positions/1"),
    "infinity": (second(position=(0, 0, -math.inf)), "/moves/positions/1"),
    "too far": (second(position=(2e9, 0, 0)), "/moves/positions/1"),
    "zero facing": (second(facing=(0, 0, 0)), "/moves/facings/1"),
    "NaN facing": (second(facing=(math.nan, 1, 0)), "/moves/facings/1"),
}


@pytest.fixture
def town(world):
    world.update(actors=[GUARD, THIEF])
    return world


def assert_refused_both_ways(town, data, code, **expected):
    before = town.actors()
    problem = town.post("/moves", data).refused(code, **expected)
    with town.socket() as socket:
        socket.send(data)
        assert socket.error(code) == {"type": "error", **problem}
        socket.update()
    assert town.actors() == before


@pytest.mark.parametrize("has_facings", [False, True], ids=["positions", "facings too"])
def test_the_result_is_that_of_json(start, has_facings):
    daemon = start()
    ids = ["guard", "ghost", "Zoë/" + "z" * 123, "thief", "guard"]
    moves = {"ids": ids, "positions": [9, 9, 9, 0, 0, 0, -1e9, 0.5, 1e9, 0.25, 100, -3, 1, 2, 0]}
    if has_facings:
        moves["facings"] = [1, 0, 0, 1, 0, 0, 0, 0, 2, 0, -1, 0, 0.5, -4, 0]
    worlds = by_json, by_post, by_socket = [daemon.create_world(name) for name in ["json", "post", "socket"]]
    for world in worlds:
        world.update(spaces=[{"id": "main", "wind": [0, 1, 0]}], actors=[GUARD, THIEF, npc(ids[2])])

    reply = without_cursors(by_json.update(moves=moves))
    assert reply["unknown"] == ["ghost"] and len(reply["events"]) == 2 * has_facings
    assert without_cursors(by_post.post("/moves", pack_moves(**moves)).expect(200)) == reply
    with by_socket.socket() as socket:
        socket.send(pack_moves(**moves))
        keys = ["time", "unknown", "denied", "events"]
        assert pick(without_cursors(socket.reply()), *keys) == pick(reply, *keys)
    daemon.crash_and_restart()
    assert by_json.actors() == by_post.actors() == by_socket.actors()
    assert by_post.actor("guard")["position"] == [1, 2, 0]


def test_the_layout_byte_by_byte(town):
    data = bytes.fromhex("4e50434d 01 00 0000 01000000 05 6775617264 0000803f 000020c0 cdcccc3d")
    town.post("/moves", data).expect(200)
    assert town.actor("guard")["position"] == [1, -2.5, 0.100000001490116]


def test_the_query_is_that_of_updates_and_no_moves_are_no_fault(town):
    events = town.emit("a", "b", "c")
    nothing = pack_moves([], [])
    reply = town.post("/moves", nothing, after=0, actor=["b", "c"], limit=1).expect(200)
    assert pick(reply, "events", "more") == ([events[1]], True)
    town.post("/moves", nothing, wait=1).refused("bad_request")


@pytest.mark.parametrize("name", MALFORMED)
def test_bytes_that_do_not_fit_the_layout(town, name):
    data, saying = MALFORMED[name]
    assert_refused_both_ways(town, data, "malformed_moves", saying=saying)


@pytest.mark.parametrize("name", INVALID)
def test_a_bad_value_is_pointed_at(town, name):
    data, pointer = INVALID[name]
    assert_refused_both_ways(town, data, "invalid_value", pointer=pointer)


def test_every_truncation_and_json_are_malformed(town):
    data = second()
    for body in [b'{"moves": {}}', b"npcm" + data[4:], *(data[:length] for length in range(len(data)))]:
        town.post("/moves", body).refused("malformed_moves")


def test_a_key_in_the_query_makes_a_retry_safe(start):
    daemon = start()
    town = daemon.create_world()
    town.update(actors=[GUARD, THIEF])
    first = town.post("/moves", GOOD, key="tick 1").expect(200)
    town.post("/moves", pack_moves(["guard"], [7, 7, 7]), key="tick 2").expect(200)
    daemon.crash_and_restart()
    assert town.post("/moves", GOOD, key="tick 1").expect(200) == {**first, "duplicate": True}
    town.post("/moves", GOOD, key="tick 2").refused("key_reused")
    town.post("/moves", GOOD, key="k" * 129).refused("limit_exceeded", saying="max-key-bytes")
    assert town.actor("guard")["position"] == [7, 7, 7]
