"""Worlds run on several threads, which changes nothing but the time that things take."""

import concurrent.futures
import json
import os
import random

import pytest

from harness import Daemon, each, eventually, npc, player, refusal, without_cursors
from levels import GATE, put_level, two_rooms
from metrics import scrape

WIDTHS = [1, 2, 5]


def begin_town(world, rules):
    """Has more NPCs than are decided ahead at the least, and of every sort that is, or must not be."""
    draw = random.Random(rules)

    def place():
        return [round(draw.uniform(0, 9000), 2), round(draw.uniform(0, 9000), 2), 0]

    sorts = [{}, {}, {}, {}, {"guard": True}, {"kind": "creature", "fight": 95, "help_range": 300},
             {"faction": "red", "party": "red"}, {"faction": "blue", "leash": 900}, {"behaviours": ["gawk"]},
             {"behaviours": ["wave"], "ttl": 11}]
    world.update(
        settings={"rules": rules, "scan_range": 1200, "scan_interval": 2,
                  "enemies": [["red", "blue"], ["blue", "red"]]},
        behaviours=[{"id": "gawk", "when": [["other.action", "==", "greet"]]},
                    {"id": "wave", "when": [["distance", "<", 100]], "cooldown": 3}],
        actors=[npc(f"n{number}", place(), **draw.choice(sorts)) for number in range(1500)]
        + [player(f"p{number}", place(), bounty=2000 * (number % 2)) for number in range(12)])
    for turn in range(5):
        ids = [f"n{number}" for number in range(turn, 1500, 2)]
        world.update(moves={"ids": ids, "positions": [place() for _ in ids]}, step=2.5, scan=turn == 2,
                     reports=[{"type": "hit", "actor": "p1", "target": f"n{turn}", "damage": 1}], limit=1)


def begin_yard(world):
    """Its walkers all set off at once, on ways long enough to be found ahead."""
    draw = random.Random("yard")

    def place(x):
        return [round(x + draw.uniform(0, 7), 2), round(draw.uniform(1, 12), 2), 0]

    world.patch("", {"units_per_metre": 1}).expect(200)
    put_level(world, two_rooms())
    world.update(spaces=[{"id": "main", "doors": [{**GATE, "open": True}]}], scan=True, step=3, limit=1,
                 actors=[npc(f"w{number}", place(1), moved_by="npcd", home=place(12), leash=1)
                         for number in range(150)])
    return world.post("/queries", {
        "paths": [{"from": place(1), "to": place(12)} for _ in range(200)],
        "rays": [{"from": [*place(1)[:2], 1], "to": [*place(12)[:2], 1]} for _ in range(2000)]}).expect(200)


def play(daemon, name):
    world = daemon.create_world(name, history=10 ** 6)
    answers = begin_yard(world) if name == "yard" else begin_town(world, name)
    events, page = [], {"more": True, "cursor": 0}
    while page["more"]:
        page = world.events(after=page["cursor"], limit=10000)
        events += page["events"]
    return answers, without_cursors(events), world.download("/export")


def test_events_and_worlds_are_the_same_on_any_number_of_threads(tmp_path, endings):
    names = ["classic", "living", "yard"]
    results = []
    for width in WIDTHS:
        (tmp_path / str(width)).mkdir()
        daemon = Daemon(tmp_path / str(width), "--threads", width).start_until(endings)
        # With two threads the worlds contend for them. Otherwise each has them all to itself.
        with concurrent.futures.ThreadPoolExecutor(len(names) if width == 2 else 1) as games:
            results.append(list(games.map(play, [daemon] * len(names), names)))

    (_, classic, _), (_, living, _), (answers, walks, _) = results[0]
    for events in classic, living:
        actions = {event.get("action") for event in events}
        assert {"fight", "uphold_law", "look_at", "greet", "custom"} <= actions
    assert each("type", walks).count("path") >= 150 and len(answers["paths"]) == 200
    assert all(result == results[0] for result in results)


def together(calls):
    return [call.reply().status for call in list(calls)]


def test_worlds_made_at_once_keep_to_the_limit_on_their_number(start):
    daemon = start("--threads", 4, "--max-worlds", 5)
    export = daemon.create_world().download("/export")
    statuses = together(daemon.world(f"w{number}").send("POST", "/import", export) for number in range(4))
    statuses += together(daemon.world(f"v{number}").send("PUT") for number in range(8))
    assert statuses == [201] * 4 + [422] * 8

    for number in range(2):
        daemon.world(f"w{number}").delete().expect(204)
    statuses = together(daemon.world(f"u{number}").send("POST", "/import", export) for number in range(4))
    assert sorted(statuses) == [201, 201, 422, 422]


def test_worlds_that_grow_at_once_keep_to_the_limit_on_memory(start):
    daemon = start("--threads", 4, "--max-memory", "4M")
    worlds = [daemon.create_world(f"w{number}") for number in range(4)]
    body = json.dumps({"actors": [npc(f"n{number}") for number in range(6000)]}).encode()
    statuses = together(world.send("POST", "/updates", body) for world in worlds)
    assert set(statuses) == {200, 422}
    assert daemon.api.get("/v1/limits").expect(200)["used"]["memory"] <= 4 << 20


def test_an_update_that_is_refused_takes_no_room_from_another_world(start):
    daemon = start("--threads", 4, "--max-memory", "1M")
    greedy, modest = daemon.create_world("greedy"), daemon.create_world("modest")
    body = json.dumps({"actors": [npc(f"n{number}") for number in range(4000)]}).encode()
    refused = [greedy.send("POST", "/updates", body) for _ in range(20)]
    for number in range(200):
        modest.update(actors=[player(f"p{number}")])
    assert set(together(refused)) == {422}


def test_filters_find_their_events_in_order_among_more_than_they_go_through_at_once(start):
    daemon = start("--threads", 2)
    world = daemon.create_world(history=10 ** 6)
    ids = [f"p{number:05}" for number in range(30000)]
    world.update(actors=[player(actor_id, space="cave") for actor_id in ids], limit=1)
    few = [ids[10000], ids[29999]]
    with world.stream(actor=few) as stream, world.socket(actor=few) as socket:
        poll = world.send("GET", "/events", actor=few, after=world.read()["cursor"], wait=20)
        eventually(lambda: daemon.api.get("/v1/limits").expect(200)["used"]["subscriptions"] == 3, "all wait")
        socket.send_update(remove_spaces=["cave"], key="k")
        assert [socket.next().get("actor") for _ in range(3)] == [*few, None]
        assert each("actor", stream.take(2)) == few
        page = poll.reply().expect(200)
        assert (each("actor", page["events"]), page["more"]) == (few, False)


def test_subscribers_and_sockets_keep_their_order_while_their_world_is_at_work(start):
    daemon = start("--threads", 3)
    world = daemon.create_world()
    world.update(actors=[npc(f"n{number}", (200 * number, 0, 0)) for number in range(3000)])
    with world.stream(type="removed") as stream, world.socket(type="removed") as socket:
        for number in range(30):
            socket.send_update(actors=[player(f"p{number}")], remove=[f"p{number}"], step=5, key=f"k{number}")
        for number in range(30):
            assert socket.next()["actor"] == f"p{number}"
            assert socket.next()["key"] == f"k{number}"
        assert each("actor", stream.take(30)) == [f"p{number}" for number in range(30)]


def test_metrics_show_the_threads_and_their_time(start):
    daemon = start("--threads", 3)
    before = scrape(daemon.api)
    daemon.create_world().update(actors=[npc(f"n{number}") for number in range(1000)])
    assert before["npcd_threads"] == 3
    assert scrape(daemon.api)["npcd_threads_cpu_seconds_total"] > before["npcd_threads_cpu_seconds_total"]


def test_by_default_there_is_a_thread_for_each_core(start):
    assert scrape(start().api)["npcd_threads"] == len(os.sched_getaffinity(0))


@pytest.mark.parametrize("value", ["-1", "257", "many"])
def test_a_bad_number_of_threads_is_refused(tmp_path, value):
    assert "--threads must be a whole number from 0 to 256" in refusal(tmp_path, "--threads", value)
