"""The option `at` gives the answers that the world gave at that time."""

import contextlib
import random
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from faults import FaultyDaemon, Point, await_recovery
from harness import GUARD, LONG, THIEF, each, eventually, move, npc, player, without_cursors
from levels import METRES, yard
from traffic import CUT_OFF

WHAT_IF = {"actors": [{"id": "hero", "bounty": 5000}]}
QUERIES = {"paths": [{"from": [2, 2, 0], "to": [18, 2, 0]}], "rays": [{"from": [2, 2, 1], "to": [18, 2, 1]}]}


def answers(world, **at):
    """Those of every route that takes `at`."""
    paths = ["", "/actors", "/actors/wolf", "/actors/wolf/explain", "/actors/hero/watchers", "/spaces",
             "/spaces/main", "/levels", "/levels/yard", "/levels/yard/navmesh", "/templates",
             "/templates/watch", "/behaviours", "/behaviours/wave"]
    found = {path: world.get(path, **at).expect(200) for path in paths}
    found["what if"] = world.post("/actors/guard/explain", WHAT_IF, **at).expect(200)
    found["queries"] = world.post("/queries", QUERIES, **at).expect(200)
    del found[""]["recording"]
    return without_cursors(found)


def open_yard(daemon, name="town", **recording):
    world = daemon.create_world(name, settings={"rules": "living"}, **METRES)
    world.put("/levels/yard", yard().obj()).expect(201)
    world.update(
        spaces=[{"id": "main", "level": "yard",
                 "doors": [{"id": "gate", "min": [9, 0, 0], "max": [10, 12, 3]}]}],
        behaviours=[{"id": "wave", "weight": 110}],
        templates=[{"id": "watch", "guard": True, "moved_by": "npcd", "behaviours": ["wave"],
                    "routine": [{"from": 0, "activity": "patrol", "patrol": [[2, 2, 0], [18, 2, 0]]}]}],
        actors=[npc("guard", (2, 2, 0), template="watch"), player("hero", (5, 15, 0)),
                npc("wolf", (18, 18, 0), kind="creature", fight=90, moved_by="npcd")])
    world.put("/recording", recording).expect(201)
    return world


def stir(world, dice):
    def place():
        return [dice.uniform(1, 19), dice.uniform(1, 19), 0]

    if dice.random() < 0.1:
        world.put("/levels/yard", yard().block(4, 6, 5, dice.uniform(7, 12)).obj()).expect(200)
    world.update(moves=move("hero", *place()), templates=[{"id": "watch", "speed": dice.uniform(1, 3)}],
                 spaces=[{"id": "main", "doors": [{"id": "gate", "open": dice.random() < 0.5}]}],
                 reports=[dice.choice([{"type": "noise", "position": place(), "range": 12},
                                       {"type": "hit", "actor": "hero", "target": "wolf", "damage": 3},
                                       {"type": "truce", "actor": "hero"}])])


@pytest.mark.parametrize("recording", [{}, {"keep_seconds": 8}], ids=["fixed", "rolling"])
def test_each_moment_is_as_it_was_in_any_order_and_after_a_crash(start, recording):
    daemon, dice, moments = start(), random.Random(1), {}
    world = open_yard(daemon, **recording)
    for _ in range(14):
        stir(world, dice)
        moments[world.read()["time"]] = answers(world)
        world.update(step=dice.randint(500, 2500) / 1000)
    present = world.snapshot()
    since = present["world"]["recording"]["since"]
    assert (since > 0) == bool(recording)
    times = [time for time in moments if time >= since]
    assert len(times) > 5

    for time in dice.sample(times, len(times)):
        assert answers(world, at=time) == moments[time], time
    assert world.snapshot() == present
    daemon.crash_and_restart()
    assert answers(world, at=times[2]) == moments[times[2]]


def test_a_moment_within_a_step_is_as_if_the_step_had_ended_there(start):
    daemon = start()
    long, short = open_yard(daemon, "long"), open_yard(daemon, "short")
    long.update(step=30)
    for time in (1.001, 7.5, 22.222):
        short.update(step=time - short.read()["time"])
        assert long.actors(at=time) == short.actors()
        assert long.explain("wolf", at=time) == short.explain("wolf")


def test_it_keeps_up_with_a_world_that_goes_on(start):
    world = start().create_world(clock="realtime")
    world.put("/recording").expect(201)
    world.update(actors=[GUARD, THIEF], scan=True)
    for bounty in range(5):
        time = world.update(actors=[{"id": "thief", "bounty": bounty}])["time"]
        eventually(lambda: world.read()["time"] > time, "the clock has moved on")
        assert world.get("/actors/thief", at=time).expect(200)["bounty"] == bounty
    past = world.get(at=time).expect(200)
    assert past["time"] == time < past["recording"]["until"]


def test_an_actor_that_has_gone_can_be_asked_why(world):
    world.put("/recording").expect(201)
    world.update(actors=[GUARD, THIEF], step=5)
    world.update(remove=["guard"], step=1)
    assert "guard would arrest thief" in world.explain("guard", at=4.5)["summary"]
    world.get("/actors/guard/explain", at=5).refused("actor_not_found")
    world.post("/actors/guard/explain", {"actors": [{"id": "x", "template": "none", "position": [0, 0, 0]}]},
               at=4.5).refused("invalid_value")
    assert each("id", world.actors(at=4.5)) == ["guard", "thief"]


def test_a_lease_runs_out_in_the_past_when_it_did(world):
    world.put("/recording").expect(201)
    world.update(lease={"id": "run", "ttl": 5}, actors=[npc("guest")], step=3)
    world.update(lease={"id": "run", "ttl": 5}, step=20)
    assert [each("id", world.actors(at=time)) for time in (7.999, 8, 6)] == [["guest"], [], ["guest"]]


def test_a_time_that_is_not_recorded_is_refused(world):
    world.update(step=5)
    world.get(at=1).refused("not_recorded", saying=["has none"])
    world.put("/recording").expect(201)
    world.update(actors=[GUARD], step=5)
    for time in (4.999, 10.001):
        world.get(at=time).refused("not_recorded", saying=["from 5 s to 10 s"])
    for text in ("-1", "soon", "1e99"):
        world.get(at=text).refused("bad_request", saying=["at must be"])
    world.get("/events", at=6).refused("bad_request")

    assert world.actors(at=10)
    world.delete("/recording").expect(204)
    world.get(at=10).refused("not_recorded")
    world.update(remove=["guard"])
    world.put("/recording").expect(201)
    assert world.actors(at=10) == []


def test_a_full_recording_reaches_as_far_as_it_fitted(world):
    world.put("/recording", {"max_bytes": 4000}).expect(201)
    for number in range(60):
        world.update(actors=[player("hero", (number, 0, 0))], step=1)
    until = world.read()["recording"]["until"]
    assert world.get("/actors/hero", at=until - 0.5).expect(200)["position"] == [until - 1, 0, 0]
    world.get(at=until + 1).refused("not_recorded")


def test_only_the_owner_looks_back(start_with_tokens):
    hub = start_with_tokens()
    world = hub.enrol("east").create_world()
    world.put("/recording").expect(201)
    world.get(at=0).expect(200)
    world.share(hub.enrol("west"), "writer").get(at=0).refused("forbidden")
    hub.enrol("north").world("east:town").get(at=0).refused("world_not_found")
    assert hub.admin.world("east:town").get(at=0).expect(200)["id"] == "east:town"


def test_more_worlds_than_are_kept_are_asked_at_once(start):
    daemon = start()
    worlds = [daemon.create_world(f"town-{number}") for number in range(5)]
    for number, world in enumerate(worlds):
        world.put("/recording").expect(201)
        for time in range(8):
            world.update(actors=[player("hero", (number, time, 0))], step=1)

    def ask(turn):
        number, time = turn % 5, turn * 3 % 8
        while (reply := worlds[number].get("/actors/hero", at=time)).status == 429:
            reply.refused("too_many_requests", saying=["other worlds"])
        assert reply.expect(200)["position"] == [number, time, 0]

    with ThreadPoolExecutor(8) as pool:
        assert len(list(pool.map(ask, range(80)))) == 80


def begin_long_looks(world, count):
    """Each is earlier than the last, and so takes a whole replay. The world goes on meanwhile."""
    world.update(actors=[npc(f"npc-{number}", (100 * number, 0, 0)) for number in range(300)])
    world.put("/recording").expect(201)
    world.update(step=3600)
    calls = [world.send("GET", at=3600 - number) for number in range(count)]
    assert world.update(step=1)["time"] == 3601
    return calls


def test_the_world_and_a_stop_do_not_wait_for_a_long_look(start):
    daemon = start()
    calls = begin_long_looks(daemon.create_world(), 200)
    daemon.stop()
    statuses = {call.reply().status for call in calls}
    assert 503 in statuses and statuses <= {200, 503}


def test_looks_that_are_abandoned_give_way(start):
    world = start().create_world()
    calls = begin_long_looks(world, 200)
    for call in calls:
        call.socket.shutdown(socket.SHUT_WR)
    # The copy has been left in the middle of a step that leads past this.
    assert world.get(at=3300).expect(200)["time"] == 3300
    statuses = []
    for call in calls:
        with contextlib.suppress(*CUT_OFF):
            statuses.append(call.reply().status)
    assert statuses.count(200) < len(calls) / 2 and set(statuses) <= {200, 429}


def test_a_token_that_is_revoked_during_a_look_gets_no_answer(start_with_tokens):
    hub = start_with_tokens()
    calls = begin_long_looks(hub.enrol("east").create_world(), 200)
    hub.admin.api.put("/v1/clients/east").expect(200)
    statuses = [call.reply().status for call in calls]
    assert statuses.count(401) > statuses.count(200) and set(statuses) <= {200, 401}


def test_running_out_of_memory_spoils_no_later_answer(tmp_path):
    with FaultyDaemon(tmp_path).start() as daemon:
        world = open_yard(daemon)
        world.update(moves=move("hero", 15, 15, 0), step=2)

        def ask(time):
            return world.post("/actors/guard/explain", WHAT_IF, at=time)

        expected = {time: ask(time).expect(200) for time in (1, 2)}
        with daemon.trap.counting(Point.ALLOCATION) as trap:
            ask(1)
        refusals = 0
        for number in range(0, trap.passed, 1 if LONG else 23):
            assert ask(2).expect(200) == expected[2]
            with contextlib.suppress(*CUT_OFF), daemon.trap.failing(Point.ALLOCATION, number, 1):
                reply = ask(1)
                refusals += reply.status == 503
                assert reply.status == 503 or reply.json == expected[1], number
            await_recovery(world)
            assert ask(1).expect(200) == expected[1], number
        assert refusals > 10
