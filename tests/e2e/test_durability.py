"""After kill -9 at any moment, the daemon carries on as one that never stopped."""

import random
import time

import pytest

import scenarios
from harness import GUARD, THIEF, each, npc, player, without_cursors


@pytest.mark.parametrize("scenario", scenarios.load("random_worlds.jsonl"))
@pytest.mark.parametrize("moment", ["between updates", "during updates"])
def test_a_world_replayed_through_crashes(daemon, start, scenario, moment):
    dice = random.Random(scenario.name)
    crashing = start()
    town = crashing.create_world(**scenario.world)
    calm = daemon.create_world(**scenario.world)
    try:
        cursors, events = {town.read()["cursor"]: 0}, []
        for number, line in enumerate(scenario.lines):
            update = {**line["update"], "key": f"line-{number}"}
            if moment == "during updates":
                with town.send("POST", "/updates", update):
                    time.sleep(dice.uniform(0, 0.05) ** 2)
                    crashing.kill()
                crashing.start()
            reply = town.update(**update)
            scenarios.assert_events(reply["events"], line["events"])
            events += reply["events"]
            cursors[reply["cursor"]] = len(events)
            if moment == "between updates":
                crashing.crash_and_restart()
            calm.update(**update, limit=1)

        snapshot = town.snapshot()
        assert snapshot["events"] == events
        assert without_cursors(snapshot) == without_cursors(calm.snapshot())
        for cursor, seen in cursors.items():
            assert town.events(after=cursor, limit=1)["events"] == events[seen:seen + 1]
    finally:
        calm.delete()


@pytest.mark.parametrize("sync", ["normal", "full"])
@pytest.mark.parametrize("end", ["kill", "stop"])
def test_every_kind_of_write_lasts(start, sync, end):
    daemon = start("--sync", sync)
    town = daemon.create_world(up="y", history=77, settings={"enemies": [["wolves", "sheep"]]})
    town.update(spaces=[{"id": "cave", "wind": [0, 0, -1], "boxes": [{"min": [0, 0, 0], "max": [1, 2, 3]}]},
                        {"id": "ruin"}],
                actors=[GUARD, THIEF, npc("rat"), npc("ghost", space="ruin")], step=6)
    town.put("/actors/hermit", npc("hermit", space="cave", dispositions={"thief": 1 / 3})).expect(201)
    town.patch("/actors/thief", {"sneaking": True}).expect(200)
    town.delete("/actors/rat").expect(204)
    town.patch("", {"settings": {"seed": 9}}).expect(200)
    town.update(remove_spaces=["ruin"], reports=[{"type": "hit", "actor": "thief", "target": "guard"}])
    daemon.create_world("doomed").delete().expect(204)
    before = town.snapshot()

    getattr(daemon, end)()
    daemon.start()
    assert town.snapshot() == before
    assert each("id", daemon.api.get("/v1/worlds").expect(200)["worlds"]) == ["town"]


def test_an_event_that_was_streamed_is_never_taken_back(start):
    daemon = start()
    town = daemon.create_world(clock="realtime", settings={"fixed_roll": 0, "fCombatDelayNPC": 0})
    brutes = [npc(f"brute{number}", attack_duration=0.05 + number / 1000) for number in range(10)]
    town.update(actors=[player("victim"), *brutes],
                reports=[{"type": "engage", "actor": brute["id"], "target": "victim"} for brute in brutes])
    seen = []
    for _ in range(3):
        with town.stream(after=town.read()["cursor"]) as stream:
            seen += stream.take(15)
            daemon.kill()
        daemon.start()
        assert town.read()["time"] >= seen[-1]["time"]
    history = town.history()
    assert each("seq", history) == list(range(1, len(history) + 1))
    assert [history[event["seq"] - 1] for event in seen] == seen
