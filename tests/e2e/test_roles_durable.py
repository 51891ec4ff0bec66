"""Roles, behaviours and routines carry on exactly after a kill, an export and a replay."""

import json

import pytest

from harness import each, npc, player, without_cursors
from metres import make_world
from replays import assert_replays
from roles import cast_roles


def play_on(world):
    events = world.update(step=30, limit=10000)["events"]
    return [{key: value for key, value in event.items() if key not in ("seq", "cursor")} for event in events]


@pytest.fixture(scope="module")
def sequel(daemon):
    world = make_world(daemon, "original")
    cast_roles(world)
    events = play_on(world)
    assert {"effect_ended", "activity", "waypoint", "woke", "path"} <= set(each("type", events))
    assert {"stamp", "club", "mend"} <= {event.get("ability") for event in events}
    assert "beg" in {event.get("behaviour") for event in events}
    return events


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_a_restart(start, sequel, end):
    daemon = start()
    world = make_world(daemon, "heath")
    cast_roles(world)
    before = without_cursors(world.snapshot())
    getattr(daemon, end)()
    daemon.start()
    assert without_cursors(world.snapshot()) == before
    assert play_on(world) == sequel


def test_an_export(daemon, vacant, sequel):
    world = make_world(daemon, "exported")
    cast_roles(world)
    export = world.download("/export")
    header, *lines = map(json.loads, export.splitlines())
    assert header["version"] == 5
    assert {key for line in lines for key in line.get("memory", {})} >= {
        "effects", "taunt_by", "strikers", "range", "ability_cooldowns", "behaviour_cooldowns", "behaviour",
        "routine_entry", "fell_asleep"}
    vacant.post("/import", export).expect(201)
    assert vacant.download("/export") == export
    assert play_on(vacant) == sequel


def test_an_export_with_any_one_key_of_a_memory_is_taken_or_refused(daemon, vacant):
    world = make_world(daemon, "edited")
    cast_roles(world)
    lines = [json.loads(line) for line in world.download("/export").splitlines()]
    owners = {key: index for index, line in enumerate(lines) for key in line.get("memory", {})}
    refusals = {}
    for key, index in owners.items():
        edited = [{**line, "memory": {key: line["memory"][key]}} if place == index else line
                  for place, line in enumerate(lines)]
        reply = vacant.post("/import", "\n".join(map(json.dumps, edited)).encode())
        if reply.status == 201:
            vacant.update(step=5)
            vacant.delete("").expect(204)
        else:
            refusals[key] = reply.expect(422)["detail"]
    assert "taunt_until" in refusals["taunt_by"] and "effects" not in refusals


def test_an_export_keeps_a_lead_to_the_origin(daemon, vacant):
    world = make_world(daemon, "origin")
    world.update(actors=[npc("ann", (9, 0, 0))],
                 reports=[{"type": "noise", "position": [0, 0, 0], "range": 20}])
    vacant.post("/import", world.download("/export")).expect(201)
    assert vacant.actor("ann")["state"]["point"] == [0, 0, 0]
    assert play_on(vacant) == play_on(world)


def test_a_replay(daemon, vacant, tmp_path):
    world = make_world(daemon, vacant.name)
    world.put("/recording").expect(201)
    cast_roles(world)
    play_on(world)
    assert_replays(tmp_path, world.download("/recording"))


def test_a_recording_from_before_max_attackers_replays_without_a_limit(daemon, vacant, tmp_path):
    world = make_world(daemon, vacant.name, max_attackers=0)
    world.put("/recording").expect(201)
    pack = [npc(f"wolf{number}", fight=100) for number in range(6)]
    world.update(actors=[*pack, player("hero", (0, 1, 0))], scan=True, step=3)
    recording = world.download("/recording")
    old = recording.replace(b'"max_attackers":0,', b"").replace(b'{"version":2}', b'{"version":1}')
    assert b"max_attackers" not in old
    assert_replays(tmp_path, old)


def test_a_key_tells_lists_apart(world):
    def send(reach):
        return world.try_update(key="k", actors=[npc("a", abilities=[{"id": "bite", "range": reach}])])

    send(1).expect(200)
    assert send(1).expect(200)["duplicate"]
    send(2).refused("key_reused")
