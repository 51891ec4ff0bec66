"""A rolling recording keeps the latest, and whatever it has at any moment replays."""

import json

import pytest

from harness import GUARD, THIEF, eventually, move, npc, pick, player
from replays import assert_replays, events_in
from storage import query

STORED_BYTES = "SELECT coalesce(sum(length(text)), 0) FROM recording_parts"


def play(world, rounds):
    """A second of world time for each, with a fight that goes on throughout."""
    for number in range(rounds):
        world.update(actors=[GUARD, THIEF, player("visitor")], moves=move("thief", 0, 100 + number, 0),
                     reports=[{"type": "hit", "actor": "thief", "target": "guard"}], step=1)
        world.update(remove=["visitor"])


def assert_has_the_latest(directory, world):
    """Returns its status."""
    status = world.read()["recording"]
    recording = world.download("/recording")
    assert_replays(directory, recording)
    lines = [json.loads(line) for line in recording.splitlines()]
    assert (lines[0]["time"], lines[-1]) == (status["since"], {"until": world.read()["time"]})
    assert len(recording) <= status["max_bytes"] and status["bytes"] <= status["max_bytes"]
    recorded = [event["seq"] for event in events_in(recording)]
    newest = world.history()[-1]["seq"]
    assert recorded == list(range(newest + 1 - len(recorded), newest + 1))
    return status


def test_it_keeps_the_last_bytes(tmp_path, start):
    daemon = start()
    world = daemon.create_world()
    assert world.put("/recording", {"rolling": True, "max_bytes": 16000}).expect(201)["rolling"]
    beginnings = set()
    for turn in range(30):
        play(world, 3)
        if turn % 10 == 9:
            daemon.crash_and_restart()
        status = assert_has_the_latest(tmp_path, world)
        assert not status["full"] and (status["since"] == 0 or status["bytes"] > 7000)
        beginnings.add(status["since"])
    assert len(beginnings) > 3 and not daemon.complaints()

    play(world, 60)
    stored = world.read()["recording"]["bytes"]
    eventually(lambda: query(daemon.database, STORED_BYTES) == [(stored,)], "the older parts are deleted")
    world.delete("/recording").expect(204)
    eventually(lambda: query(daemon.database, STORED_BYTES) == [(0,)], "all parts are deleted")


def test_it_keeps_the_last_seconds(tmp_path, world):
    status = world.put("/recording", {"keep_seconds": 10}).expect(201)
    assert pick(status, "rolling", "keep_seconds") == (True, 10)
    spans = []
    for _ in range(12):
        play(world, 4)
        status = assert_has_the_latest(tmp_path, world)
        spans.append(status["until"] - status["since"])
    assert spans == [4, 8, 12, 16, 10, 14, 18, 12, 16, 10, 14, 18]


def test_a_real_time_world_rolls_by_itself(tmp_path, start):
    world = start().create_world(clock="realtime", settings={"fixed_roll": 0})
    world.update(actors=[npc("brute", attack_duration=0.05), npc("victim")],
                 reports=[{"type": "engage", "actor": "brute", "target": "victim"}])
    since = world.put("/recording", {"keep_seconds": 1}).expect(201)["since"]
    with world.stream(type="attack") as stream:
        while stream.next()["time"] < since + 2.5:
            pass
    assert world.read()["recording"]["since"] >= since + 1
    recording = world.download("/recording")
    assert_replays(tmp_path, recording)
    assert len(events_in(recording)) > 1


def test_a_download_outlasts_a_roll(tmp_path, start):
    world = start().create_world(history=1)
    world.put("/recording", {"keep_seconds": 1}).expect(201)
    world.flood()
    world.update(step=1)
    download = world.send("GET", "/recording")
    download.response.begin()
    world.update(step=1)
    assert world.read()["recording"]["since"] == 1
    recording = download.reply().body
    assert len(events_in(recording)) == 25000 and recording.endswith(b'{"until":1}\n')


def test_a_change_that_is_too_large_starts_it_afresh(tmp_path, start):
    daemon = start()
    world = daemon.create_world()
    world.put("/recording", {"rolling": True, "max_bytes": 16000}).expect(201)
    play(world, 2)
    world.emit(*map(str, range(500)))
    play(world, 2)
    assert pick(assert_has_the_latest(tmp_path, world), "since", "full") == (2, False)
    [warning] = daemon.complaints()
    assert "default:town starts afresh" in warning


def test_a_world_that_outgrows_it_makes_it_a_fixed_one(tmp_path, start):
    daemon = start()
    world = daemon.create_world()
    body = {"rolling": True, "max_bytes": 16000}
    world.put("/recording", body).expect(201)
    world.update(actors=[npc(f"idler-{number}", (9000 * number, 0, 0)) for number in range(60)])
    play(world, 30)
    status = world.read()["recording"]
    assert status["full"] and "rolling" not in status
    assert_replays(tmp_path, world.download("/recording"))
    assert ["no longer rolls" in line for line in daemon.complaints()] == [True, False]
    world.put("/recording", body).refused("limit_exceeded", saying="a quarter")


@pytest.mark.parametrize("body", [{"rolling": False, "keep_seconds": 60}, {"keep_seconds": 0}])
def test_a_bad_time_is_refused(world, body):
    world.put("/recording", body).refused("invalid_value", "/keep_seconds")
    assert "recording" not in world.read()
