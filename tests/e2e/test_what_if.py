"""Explanations as if an update had been applied; and watchers."""

import pytest

from harness import GUARD, THIEF, each, move, npc, pick, player

WALL = {"min": [-500, 100, 0], "max": [500, 110, 400]}
FAR = (50000, 0, 0)


def what_if(world, actor_id, body, **query):
    return world.post(f"/actors/{actor_id}/explain", body, **query)


BODIES = {
    "nothing": {},
    "a stat": {"actors": [{"id": "thief", "bounty": 10}]},
    "a setting": {"settings": {"iCrimeThreshold": 2000}},
    "a wider range": {"settings": {"scan_range": 1e6}},
    "a wall": {"spaces": [{"id": "main", "boxes": [WALL]}]},
    "a storm": {"spaces": [{"id": "main", "wind": [0, -1, 0]}]},
    "the NPC moved far": {"moves": move("guard", *FAR)},
    "another moved near": {"moves": move("outlaw", 0, 50, 0)},
    "another space": {"actors": [{"id": "guard", "space": "inn"}]},
    "a newcomer": {"actors": [player("killer", bounty=9000)]},
    "a distant leader": {"actors": [{"id": "dog", "leader": "outlaw"}, {"id": "guard", "frenzy": 200}]},
    "a distant party": {"actors": [{"id": "dog", "party": "gang"}]},
    "an actor of another client": {"actors": [{"id": "dog", "dead": True}]},
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_a_what_if_changes_nothing_and_equals_the_real_thing(world, body):
    world.update(actors=[GUARD, THIEF, npc("dog", (9, 0, 0), authority="other"), npc("cook", space="inn"),
                         player("outlaw", FAR, bounty=3000, party="gang")],
                 spaces=[{"id": "inn", "wind": [0, -1, 0],
                          "boxes": [{"min": [-1, -1, 0], "max": [1, 1, 999]}]}],
                 step=5)
    before = world.snapshot()
    foretold = what_if(world, "guard", body).expect(200)
    assert world.snapshot() == before
    world.update(actors=[{"id": "dog", "authority": ""}])
    world.update(**body)
    assert world.explain("guard") == foretold


def test_a_what_if_may_create_the_npc_and_names_what_it_passes_over(world):
    world.update(actors=[THIEF, player("hermit", FAR)])
    body = {"actors": [GUARD, {"id": "theif", "bounty": 0}]}
    explanation = what_if(world, "guard", body, target="hermit").expect(200)
    assert (explanation["decision"]["target"], explanation["unknown"]) == ("thief", ["theif"])
    assert explanation["excluded"]["reason"] == "out_of_range"
    assert b"no such actor: theif" in what_if(world, "guard", body, format="text").body
    world.get("/actors/guard").refused("actor_not_found")


def test_a_what_if_is_checked_like_an_update(world):
    world.update(actors=[GUARD, THIEF])
    what_if(world, "guard", {"step": 1}).refused("unknown_field", "/step", "it takes settings")
    what_if(world, "guard", {"actors": [{"id": "thief", "kind": "npc"}]}).refused("invalid_value",
                                                                                  "/actors/0/kind")
    what_if(world, "thief", {}).refused("invalid_value", saying="player")
    what_if(world, "ghost", {}).refused("actor_not_found")


def test_a_what_if_does_not_copy_a_large_world(start):
    world = start().create_world()
    for batch in range(6):
        world.update(actors=[npc(f"{batch}-{number}", (number * 5000, batch * 9000, 0))
                             for number in range(20000)])
    assert each("id",
                what_if(world, "0-1", {"moves": move("0-1", 4000, 0, 0)}).expect(200)["candidates"]) == [
        "0-0", "0-2"]
    what_if(world, "0-1", {"settings": {"scan_range": 1e9}}).refused("limit_exceeded", saying="100000 actors")


def test_the_scans_of_a_what_if_are_bounded_for_the_actors_that_it_creates_too(world):
    world.update(actors=[GUARD])
    crowd = [npc(f"npc-{number}") for number in range(2100)]
    body = {"settings": {"selection": "first"},
            "actors": crowd + [{"id": each["id"], "calm": 1} for each in crowd]}
    what_if(world, "guard", body).refused("limit_exceeded", saying="4000000 neighbours")


def watchers(world, actor_id="thief", **query):
    return world.get(f"/actors/{actor_id}/watchers", **query).expect(200)


def test_watchers_are_the_npcs_in_action_that_could_notice(world):
    world.update(spaces=[{"id": "main", "boxes": [WALL]}], settings={"fixed_roll": 50}, actors=[
        {**THIEF, "chameleon": 70}, GUARD, npc("behind", (0, 310, 0)), npc("ahead", (0, 200, 0)),
        npc("friend", leader="thief"), npc("asleep", incapacitated=True), npc("corpse", dead=True),
        npc("indoors", space="inn"), npc("distant", FAR), player("rival")])
    assert [pick(watcher, "id", "distance", "sight", "notice_chance", "noticed", "perceived")
            for watcher in watchers(world)["watchers"]] == [
        ("behind", 10, "clear", 0.4, False, False), ("ahead", 100, "clear", 0.61, True, True),
        ("guard", 300, "blocked", 0.61, True, False)]
    assert watchers(world, limit=1)["omitted"] == 2
    assert watchers(world, "corpse")["watchers"] == []
    world.get("/actors/ghost/watchers").refused("actor_not_found")


def test_an_attacker_watches_from_beyond_its_range_until_it_forgets(world):
    world.update(actors=[GUARD, THIEF], reports=[{"type": "engage", "actor": "guard", "target": "thief"}])
    world.update(moves=move("thief", *FAR))
    assert each("id", watchers(world)["watchers"]) == ["guard"]
    world.update(step=15)
    assert watchers(world)["watchers"] == []


def test_the_odds_are_those_of_the_rolls_and_each_stands_until_the_next(world):
    world.update(settings={"awareness_interval": 1, "scan_interval": 3600},
                 actors=[GUARD, {**THIEF, "chameleon": 70}])
    noticed = 0
    for _ in range(100):
        reply = watchers(world)
        [watcher] = reply["watchers"]
        world.update(step=watcher["next_roll"] - reply["time"] - 0.001)
        assert watchers(world)["watchers"] == [watcher]
        world.update(step=0.001)
        noticed += watcher["noticed"]
    assert abs(noticed - 100 * watcher["notice_chance"]) < 15
