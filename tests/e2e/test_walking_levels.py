"""NPCs that npcd moves among walls, doors and links; and that their walks carry on exactly."""

import math
import random

import pytest
from pytest import approx

from harness import move, pick, player, without_cursors
from levels import GATE, METRES, Level, put_level, two_rooms, yard
from playback import Playback, walker, wolf
from replays import assert_replays

LIVING = {"rules": "living"}
PERCH = yard().block(12, 8, 18, 14, top=3)
LADDER = {"id": "ladder", "from": [11.3, 11, 0], "to": [12.8, 11, 3]}
CELLAR = [{"id": "main", "links": [{"id": "down", "from": [18, 2, 0], "to": [1, 1, 0], "space": "cellar"}]},
          {"id": "cellar", "level": "keep",
           "links": [{"id": "up", "from": [1, 3, 0], "to": [17, 2, 0], "space": "main"}]}]


@pytest.fixture
def game(daemon, vacant):
    return Playback(daemon.create_world(vacant.name, settings=LIVING, **METRES))


def engage(actor_id, target):
    return {"type": "engage", "actor": actor_id, "target": target}


def gate(is_open):
    return [{"id": "main", "doors": [{**GATE, "open": is_open}]}]


def crossings(track):
    """Where it passes the line of the wall of two_rooms()."""
    return [after[1] for before, after in zip(track, track[1:]) if (before[0] < 10) != (after[0] < 10)]


@pytest.mark.parametrize("rules", ["classic", "living"])
def test_a_chase_goes_round_a_wall(game, rules):
    put_level(game.world, two_rooms())
    game.update(settings={"rules": rules}, actors=[wolf(position=(5, 3, 0)), player("hero", (15, 3, 0))],
                reports=[engage("wolf", "hero")])
    game.run(12)
    assert game.actions("wolf") == ["search", "fight"]
    assert crossings(game.tracks["wolf"]) == [approx(15, abs=0.6)]
    assert game.of("wolf", "attack")


def test_it_does_not_turn_after_one_whom_it_can_not_see(game):
    put_level(game.world, two_rooms())
    game.update(actors=[walker("guard", (2, 2, 0), guard=True), player("thief", (9, 15, 0), bounty=1500)],
                scan=True)
    game.run(0.5)
    game.update(moves=move("thief", 13, 9, 0))
    assert [event for event in game.run(1) if event["type"] == "path"] == []


def test_one_who_is_put_off_the_ground_goes_to_the_nearest_part_with_its_home(game):
    put_level(game.world, yard())
    game.update(actors=[walker("high", (5, 5, 7)), walker("far", (-300, 9, 0))])
    assert pick(game.world.actor("high"), "position", "home") == (approx([5, 5, 0], abs=0.01),) * 2
    assert game.position("far") == approx([0.6, 9, 0], abs=0.3)
    put_level(game.world, Level().floor(0, 0, 20, 20, z=2))
    assert game.world.actor("high")["position"] == approx([5, 5, 2], abs=0.01)


def test_a_door_that_shuts_stops_it_and_one_that_opens_lets_it_go_on(game):
    put_level(game.world, two_rooms())
    game.update(spaces=gate(True), actors=[walker("cook", (2, 3, 0), home=[18, 3, 0], leash=3)], scan=True)
    game.run(1)
    game.update(spaces=gate(False))
    game.run(10)
    assert crossings(game.tracks["cook"]) == [] and game.stands("cook")
    assert "no path reaches" in game.world.explain("cook")["plan"]["detail"]
    assert game.update(spaces=gate(True))[-1]["type"] == "path"
    game.run(25)
    assert game.position("cook") == approx([18, 3, 0], abs=0.01)


def test_one_who_stands_in_a_door_that_shuts_is_put_beside_it(game):
    put_level(game.world, two_rooms())
    game.update(spaces=gate(True), actors=[walker("cook", (10.1, 15, 0))])
    game.update(spaces=gate(False))
    assert game.position("cook") == approx([10.6, 15, 0], abs=0.1)


def test_a_door_that_opens_a_shorter_way_is_taken_and_another_changes_nothing(game):
    put_level(game.world, yard())
    fence = {"id": "fence", "min": [9.9, 0, 0], "max": [10.1, 17, 3]}
    shed = {"id": "shed", "min": [1, 18, 0], "max": [2, 19, 3]}
    game.update(spaces=[{"id": "main", "doors": [fence, shed]}],
                actors=[walker("cook", (6, 2, 0), home=[14, 2, 0], leash=1)], scan=True)
    game.run(0.5)
    assert game.update(spaces=[{"id": "main", "doors": [{"id": "shed", "open": True}]}]) == []
    game.update(spaces=[{"id": "main", "doors": [{"id": "fence", "open": True}]}])
    assert len(game.paths["cook"]["points"]) == 2


def test_a_shut_door_on_open_ground_is_walked_round(game):
    game.update(spaces=gate(False), actors=[walker("cook", (5, 15, 0), home=[15, 15, 0], leash=1)], scan=True)
    game.run(4)
    assert abs(crossings(game.tracks["cook"])[0] - 15) > 1.3
    assert game.position("cook") == [15, 15, 0]


@pytest.mark.parametrize("rules", ["classic", "living"])
def test_it_gives_up_on_one_whom_no_path_reaches_until_one_does(game, rules):
    put_level(game.world, PERCH)
    game.update(settings={"rules": rules, "scan_interval": 0.5},
                actors=[wolf(position=(3, 11, 0)), player("hero", (12.6, 11, 3))], scan=True)
    game.run(1)
    assert "no path reaches hero" in game.world.explain("wolf")["plan"]["detail"]
    game.run(4)
    assert "return" in game.actions("wolf")
    game.run(20, hero=lambda time: [12.6, 11 + 2.4 * math.sin(time), 3])
    assert game.actions("wolf").count("fight") == 1 and not game.of("wolf", "attack")
    assert "no path reaches hero" in game.world.explain("wolf", target="hero")["summary"]

    game.update(spaces=[{"id": "main", "links": [LADDER]}])
    game.run(6)
    assert game.of("wolf", "attack") and game.position("wolf")[2] == approx(3, abs=0.01)
    assert [approx(LADDER["from"], abs=0.3), approx(LADDER["to"], abs=0.3)] in [
        event["points"] for event in game.of("wolf", "path")]


def test_an_archer_needs_no_path_to_one_in_range(game):
    put_level(game.world, PERCH)
    game.update(actors=[wolf(position=(1, 11, 0), ranged=True, reach=10), player("hero", (12.6, 11, 3))],
                scan=True)
    game.run(10)
    assert game.actions("wolf") == ["fight"] and len(game.of("wolf", "attack")) > 3


def test_links_are_one_way_and_queries_take_them(game):
    put_level(game.world, PERCH)
    game.update(spaces=[{"id": "main", "links": [LADDER]}])
    low, high = [3, 11, 0], [16, 11, 3]
    paths = [{"from": low, "to": high}, {"from": high, "to": low}]
    up, down = game.world.post("/queries", {"paths": paths}).expect(200)["paths"]
    assert up["complete"] and up["length"] == approx(8.3 + math.hypot(1.5, 3) + 3.2, abs=0.3)
    assert not down["complete"] and down["points"][-1][2] == approx(3, abs=0.01)


def test_a_teleport_is_taken_only_where_it_is_shorter(game):
    portal = {"id": "portal", "from": [5, 0, 0], "to": [200, 0, 0]}
    game.update(spaces=[{"id": "main", "links": [portal]}], scan=True,
                actors=[walker("far", home=[210, 0, 0], leash=1),
                        walker("near", (0, 3, 0), home=[30, 3, 0], leash=1)])
    game.run(7)
    assert [event["points"] for event in game.of("far", "path")[:2]] == [
        [[0, 0, 0], [5, 0, 0]], [[200, 0, 0], [210, 0, 0]]]
    assert len(game.of("near", "path")) == 1 and game.position("near") == [30, 3, 0]


@pytest.mark.parametrize("rules", ["classic", "living"])
def test_a_chase_carries_on_into_another_space_and_it_finds_its_way_home(game, rules):
    put_level(game.world, yard())
    game.update(settings={"rules": rules}, spaces=CELLAR, scan=True,
                actors=[wolf(position=(3, 2, 0)), player("hero", (17, 2, 0))])
    game.run(1)
    game.update(actors=[{"id": "hero", "space": "cellar", "position": [6, 6, 0]}])
    game.run(7)
    assert [pick(event, "space", "previous", "point") for event in game.of("wolf", "entered")] == [
        ("cellar", "main", approx([1, 1, 0], abs=0.01))]
    assert game.actions("wolf") == ["fight", "search", "fight"]
    assert game.of("wolf", "attack")[0]["space"] == "cellar"

    game.update(remove=["hero"])
    game.run(25)
    assert pick(game.world.actor("wolf"), "space", "position", "home") == (
        "main", approx([3, 2, 0], abs=0.01), [3, 2, 0])


def test_a_guard_and_a_follower_go_through_too_but_none_without_a_link(game):
    put_level(game.world, yard())
    game.update(spaces=CELLAR, scan=True, actors=[walker("guard", (3, 2, 0), guard=True),
                                                  walker("dog", (15, 5, 0), leader="thief"),
                                                  player("thief", (17, 2, 0), bounty=1500)])
    game.update(actors=[{"id": "thief", "space": "cellar", "position": [9, 9, 0]}])
    game.run(9)
    assert game.of("guard", "arrived")[0]["space"] == "cellar"
    assert math.dist(game.position("dog"), (9, 9, 0)) <= 4 and game.of("dog", "entered")
    game.update(actors=[{"id": "thief", "space": "moon"}])
    game.run(5)
    assert game.world.actor("dog")["space"] == "cellar" and game.actions("guard")[-1] != "search"


def test_one_who_is_cornered_breaks_out_only_at_the_last(game):
    put_level(game.world, Level().floor(0, 0, 40, 2.5))
    game.update(actors=[wolf("deer", (8, 1.2, 0), flee=100), player("hero", (12, 1.2, 0))], scan=True)
    game.run(4)
    assert game.stands("deer") and game.position("deer")[0] < 2
    assert "cornered" in game.world.explain("deer")["plan"]["detail"]
    game.update(moves=move("hero", 3, 1.2, 0))
    game.run(4)
    assert game.position("deer")[0] > 12


def test_a_what_if_knows_where_walkers_are(game):
    put_level(game.world, two_rooms())
    game.update(spaces=gate(False), scan=True,
                actors=[wolf(position=(2, 3, 0), home=[7, 15, 0], leash=10), player("hero", (13, 15, 0))])
    game.update(step=2.5)
    question = {"spaces": gate(True)}
    assert not game.stands("wolf")
    assert game.world.post("/actors/wolf/explain", question).expect(200)["decision"]["target"] == "hero"
    assert game.world.explain("wolf")["decision"]["action"] != "fight"


def random_update(dice, names):
    def anywhere():
        return [round(dice.uniform(-1, 21), 2), round(dice.uniform(-1, 21), 2), dice.choice([0, 0, 0, 3])]

    update = {"step": dice.choice([0.05, 0.137, 0.4, 1.3])}
    someone = dice.choice(names)
    update.update(dice.choice([
        {"moves": {"ids": ["hero"], "positions": anywhere()}},
        {"moves": {"ids": ["hero", "thief"], "positions": anywhere() + anywhere()}},
        {"moves": {"ids": [someone], "positions": anywhere()}},
        {"spaces": gate(dice.random() < 0.6)},
        {"actors": [{"id": "hero", "space": dice.choice(["main", "main", "cellar"])}]},
        {"actors": [{"id": someone, "health": dice.choice([0, 5, 100, 100])}]},
        {"reports": [{"type": "noise", "position": anywhere(), "range": 30}]},
        {"reports": [{"type": "hit", "actor": "thief", "target": someone, "damage": 1}]},
        {}, {}]))
    return update


@pytest.mark.parametrize("seed, rules", [(1, "living"), (2, "living"), (3, "classic")])
def test_walks_carry_on_exactly_after_a_kill_an_import_and_a_replay(start, tmp_path, seed, rules):
    dice = random.Random(seed)
    daemon = start()
    cast = [*(wolf(f"wolf{n}", (2 + n, 2, 0), faction="wolves", leash=15 * n) for n in range(3)),
            wolf("archer", (17, 17, 0), ranged=True, reach=9), wolf("deer", (5, 17, 0), flee=100),
            walker("guard", (15, 5, 0), guard=True), walker("cook", (4, 9, 0)),
            walker("dog", (7, 7, 0), leader="hero")]
    names = [actor["id"] for actor in cast]
    ladder = {"id": "main", "links": [{"id": "ladder", "from": [12.3, 10, 0], "to": [14, 10, 3]}]}

    def begin(world):
        world.put("/recording").expect(201)
        put_level(world, two_rooms().block(13, 8, 18, 12))
        world.update(spaces=[*CELLAR, ladder, *gate(True)],
                     actors=[*cast, player("hero", (8, 8, 0)), player("thief", (12, 3, 0), bounty=1500)])
        return world

    steady = begin(daemon.create_world("steady", settings={"rules": rules}, **METRES))
    updates = [random_update(dice, names) for _ in range(150)]
    replies = [steady.update(**update, limit=10000)["events"] for update in updates]
    final = steady.actors()
    assert sum(event["type"] == "path" for events in replies for event in events) > 150

    def told(events):
        return [{**event, "seq": 0} for event in without_cursors(events)]

    worlds = [begin(daemon.create_world("killed", settings={"rules": rules}, **METRES))]
    for turn, (update, events) in enumerate(zip(updates, replies)):
        if turn % 30 == 11:
            daemon.crash_and_restart()
        if turn % 15 == 7:
            worlds[1:] = [daemon.world(f"copy{turn}")]
            worlds[1].post("/import", worlds[0].download("/export")).expect(201)
        for world in worlds:
            assert told(world.update(**update, limit=10000)["events"]) == told(events), (world.name, turn)
    assert [world.actors() for world in worlds] == [final, final]
    assert_replays(tmp_path, worlds[0].download("/recording"))
