"""The main call: what it applies, what it passes over, and what it replies."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import GUARD, THIEF, each, npc, pick


def test_an_empty_update_changes_nothing(world):
    assert world.update() == {"time": 0, "cursor": world.read()["cursor"], "events": [], "more": False,
                              "unknown": [], "denied": []}


def test_the_reply_has_the_events_that_this_update_caused(world):
    world.emit("earlier")
    reply = world.update(actors=[GUARD, THIEF], scan=["guard"])
    assert [pick(event, "seq", "type") for event in reply["events"]] == [(2, "awareness"), (3, "action")]
    assert reply["events"][1] == {
        "seq": 3, "cursor": reply["cursor"], "time": 0, "type": "action", "actor": "guard", "space": "main",
        "action": "uphold_law", "target": "thief", "weight": 250, "reason": "wanted", "point": [0, 300, 120]}


def test_moves_set_positions_and_perhaps_facings(world):
    world.update(actors=[GUARD, THIEF])
    world.update(moves={"ids": ["thief", "guard"], "positions": [1, 2, 3, 4, 5, 6],
                        "facings": [0, -1, 0, 2, 0, 0]})
    world.update(moves={"ids": ["guard"], "positions": [7, 8, 9]})
    assert pick(world.actor("thief"), "position", "facing") == ([1, 2, 3], [0, -1, 0])
    assert pick(world.actor("guard"), "position", "facing", "home") == ([7, 8, 9], [2, 0, 0], [0, 0, 0])


def test_the_parts_apply_in_their_own_order_not_the_bodys(world):
    reply = world.update(step=1, scan=["guard"], remove=["rat"],
                         moves={"ids": ["thief"], "positions": [0, 250, 0]},
                         actors=[GUARD, THIEF, npc("rat"), {"id": "thief", "bounty": 600}],
                         settings={"iCrimeThreshold": 500})
    assert each("type", reply["events"]) == ["removed", "awareness", "action"]
    assert pick(reply["events"][-1], "time", "weight", "point") == (0, 160, [0, 250, 120])
    assert pick(reply, "time", "unknown") == (1, [])


def test_unknown_actors_are_listed_once_in_the_order_met(world):
    world.update(actors=[GUARD])
    reply = world.update(
        scan=["e", "guard"],
        reports=[{"type": "hit", "actor": "guard", "target": "d"}],
        remove=["c", "z"],
        moves={"ids": ["b", "guard", "z"], "positions": [0, 0, 0, 1, 1, 1, 0, 0, 0]},
        actors=[{"id": "z", "fight": 1}])
    assert reply["unknown"] == ["z", "b", "c", "d", "e"]
    assert world.actor("guard")["position"] == [1, 1, 1]


def test_a_late_change_does_not_bring_a_removed_actor_back(world):
    world.emit("rat")
    assert world.update(actors=[{"id": "rat", "health": 3, "position": [0, 0, 0]}])["unknown"] == ["rat"]
    assert world.actors() == []


def test_a_player_in_the_scan_list_is_passed_over(world):
    assert pick(world.update(actors=[GUARD, THIEF], scan=["thief"]), "events", "unknown") == ([], [])


@pytest.mark.parametrize("fault, code", [
    ({"actors": [npc("new"), {"id": "guard", "fight": 99}, {"id": "thief", "bounty": -1}]}, "invalid_value"),
    ({"actors": [npc("new"), {"id": "guard", "kind": "player"}]}, "invalid_value"),
    ({"actors": [npc("new"), {"id": "new", "kind": "player"}]}, "invalid_value"),
    ({"actors": [npc("new"), {"id": "nowhere", "kind": "npc"}]}, "invalid_value"),
    ({"reports": [{"type": "hit", "actor": "thief"}]}, "invalid_value"),
    ({"step": 3601}, "invalid_value"),
    ({"stop": 1}, "unknown_field"),
    ({"wait": 1}, "bad_request"),
    ({"after": "yesterday"}, "bad_request"),
], ids=lambda value: value if isinstance(value, str) else "+".join(value))
def test_an_update_is_applied_whole_or_not_at_all(world, fault, code):
    world.update(actors=[GUARD, THIEF, npc("rat")])
    before = world.snapshot()
    sound = {"settings": {"seed": 5}, "spaces": [{"id": "cave"}], "actors": [npc("new")], "remove": ["rat"],
             "moves": {"ids": ["guard"], "positions": [1, 1, 1]}, "scan": True, "step": 1}
    world.try_update(**{**sound, **fault}).refused(code)
    assert world.snapshot() == before


def test_step_needs_a_manual_clock(vacant):
    vacant.put().expect(201)
    vacant.try_update(actors=[GUARD], step=1).refused("clock_not_manual", "/step", "manual")
    assert vacant.actors() == []


def test_the_clock_carries_what_is_left_of_a_millisecond(world):
    assert [world.update(step=1 / 60)["time"] for _ in range(3)] == [0.016, 0.033, 0.05]


def test_after_brings_what_was_missed_too(world):
    seen, missed = world.emit("seen", "missed")
    reply = world.update(actors=[GUARD], remove=["guard"], after=seen["cursor"])
    assert each("actor", reply["events"]) == ["missed", "guard"]
    assert world.update(after="0")["events"] == [seen, *reply["events"]]


@pytest.mark.parametrize("place", ["body", "query"])
def test_event_options_may_stand_in_the_body_or_the_query(world, place):
    world.emit("a", "b", "c", "d")
    options = {"after": "0", "limit": 2, "type": ["removed"], "actor": ["b", "c", "d"], "space": ["main"]}
    reply = world.update(**options) if place == "body" else world.post("/updates", {}, **options).expect(200)
    assert (each("actor", reply["events"]), reply["more"]) == (["b", "c"], True)
    assert each("actor", world.events(after=reply["cursor"])["events"]) == ["d"]


def test_an_update_cannot_wait(world):
    world.post("/updates", {}, wait=1).refused("bad_request", saying="wait")


def test_updates_from_many_connections_each_get_their_own_events(world):
    ids = [f"a{number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(world.emit, ids))
    assert [each("actor", events) for events in replies] == [[actor_id] for actor_id in ids]
    assert sorted((events[0] for events in replies), key=lambda event: event["seq"]) == world.history()


def test_a_long_body_is_applied_or_refused_like_a_short_one(world):
    """It is parsed on another thread."""
    crowd = [npc(f"npc-{number}", (number * 1000, 0, 0)) for number in range(2000)]
    world.try_update(actors=[*crowd, npc("odd", fight="high")]).refused("invalid_value", "/actors/2000/fight")
    assert world.read()["actor_count"] == 0
    world.update(actors=crowd)
    assert world.read()["actor_count"] == 2000
