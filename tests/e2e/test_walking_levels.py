"""NPCs that npcd moves among walls, doors and links; and that their walks carry on exactly."""

import math
import random

import pytest
from pytest import approx

from harness import move, pick, player, without_cursors
from levels import CELLAR, GATE, LADDER, METRES, PERCH, Level, put_level, two_rooms, yard
from playback import Playback, walker, wolf
from replays import assert_replays

LIVING = {"rules": "living"}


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
    assert [LADDER["from"], [11.45, 11, 3], LADDER["to"]] in [
        event["points"] for event in game.of("wolf", "path")]


def test_an_archer_needs_no_path_to_one_in_range(game):
    put_level(game.world, PERCH)
    game.update(actors=[wolf(position=(1, 11, 0), ranged=True, reach=10), player("hero", (12.6, 11, 3))],
                scan=True)
    game.run(10)
    assert game.actions("wolf") == ["fight"] and len(game.of("wolf", "attack")) > 3


def test_an_archer_finds_a_place_from_which_it_sees_over_a_ledge(game):
    put_level(game.world, Level().floor(0, 0, 60, 20).block(30, 5, 40, 15, top=6))
    game.update(actors=[wolf(position=(5, 10, 0), ranged=True, reach=15), player("hero", (32, 10, 6))],
                reports=[engage("wolf", "hero")])
    game.run(20)
    assert game.actions("wolf")[-1] == "fight" and not game.of("wolf", "reset")
    assert game.stands("wolf") and len(game.of("wolf", "attack")) > 5


@pytest.mark.parametrize("push, end", [((10.5, 8, 0), (9.5, 8, 0)), ((11, 9.5, 0), (9.5, 8.4, 0)),
                                       ((10.8, 8, 1.5), (10.8, 8, 1.5)), ((13, 8, 0), (13, 8, 0))])
def test_a_knock_back_stops_at_a_solid_but_a_throw_or_a_teleport_does_not(game, push, end):
    put_level(game.world, yard().block(10, 5, 16, 11, top=1.5 if push[2] else 3))
    game.update(actors=[walker("cook", (9.2, 8, 0))])
    game.update(moves=move("cook", *push))
    assert game.position("cook") == approx(end, abs=0.25)


def test_a_witness_who_can_not_get_to_one_guard_tells_another(game):
    put_level(game.world, Level().floor(-10, 0, 70, 20).block(9.8, 0, 10.2, 20))
    game.update(actors=[walker("cook", (18, 10, 0), alarm=100), player("thief", (20, 10, 0)),
                        walker("near", (-8, 10, 0), guard=True, fov=1, facing=[-1, 0, 0]),
                        walker("far", (68, 10, 0), guard=True, fov=1, facing=[1, 0, 0])],
                reports=[{"type": "crime", "actor": "thief", "crime": "theft"}])
    game.run(25)
    assert [event["target"] for event in game.of("cook", "action") if event["action"] == "report"] == [
        "near", "far"]
    assert game.of("far", "crime") and not game.of("near", "crime")


def test_one_who_is_cornered_breaks_out_only_at_the_last(game):
    put_level(game.world, Level().floor(0, 0, 40, 2.5))
    game.update(actors=[wolf("deer", (8, 1.2, 0), flee=100), player("hero", (12, 1.2, 0))], scan=True)
    game.run(4)
    assert game.stands("deer") and game.position("deer")[0] < 2
    assert "cornered" in game.world.explain("deer")["plan"]["detail"]
    game.update(moves=move("hero", 3, 1.2, 0))
    game.run(4)
    assert game.position("deer")[0] > 12


def test_one_who_is_cornered_for_long_darts_well_out_of_its_corner(game):
    put_level(game.world, Level().floor(0, 0, 14, 3))
    game.update(actors=[wolf("deer", (4, 1.5, 0), flee=100), player("hero", (11, 1.5, 0))], scan=True)
    game.run(10)
    assert 4 < max(x for x, _, _ in game.tracks["deer"][20:]) <= 8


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
