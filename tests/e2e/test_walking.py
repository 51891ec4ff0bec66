"""NPCs that npcd moves, on open ground. test_walking_levels.py has walls, doors and links."""

import itertools
import math

import pytest
from pytest import approx

from harness import move, npc, pick, player
from metres import make_world
from playback import Playback, walker, wolf

REACH = 128 / 70


def least_gap(game, names):
    return min(math.dist(game.position(a), game.position(b)) for a, b in itertools.combinations(names, 2))


@pytest.fixture
def game(daemon, vacant):
    return Playback(daemon.create_world(vacant.name, units_per_metre=1, settings={"rules": "living"}))


def test_speeds_follow_the_unit_and_a_new_walker_says_where_it_stands(daemon, vacant):
    world = daemon.create_world(vacant.name, units_per_metre=100)
    events = world.update(actors=[npc("cook"), walker("maid", (900, 0, 7), facing=[1, 0, 0])])["events"]
    assert pick(world.actor("cook"), "moved_by", "speed", "run_speed") == ("game", 140, 450)
    assert [pick(event, "type", "actor", "points", "speed", "facing") for event in events] == [
        ("path", "maid", [[900, 0, 7]], 0, [1, 0, 0])]
    assert "path" not in world.actor("cook")["state"]


def test_the_last_path_gives_the_position_that_npcd_shows_and_a_straight_walk_is_silent(game):
    game.update(actors=[walker("cook", home=[90, 30, 0], leash=10)], scan=True)
    path = game.paths["cook"]
    assert pick(path, "points", "speed") == ([[0, 0, 0], [90, 30, 0]], 4.5)
    for step in [0.001, 0.333, 7, 4.2]:
        assert game.update(step=step) == []
        cook = game.world.actor("cook")
        x, y, _ = cook["position"]
        assert cook["position"] == approx(game.position("cook"), abs=1e-9)
        assert cook["facing"] == approx([3 / math.sqrt(10), 1 / math.sqrt(10), 0])
        assert cook["state"]["path"] == {key: path[key] for key in ("time", "points", "speed")}
        assert len(game.world.actors(box=f"{x - 0.01},{y - 0.01},0,{x + 0.01},{y + 0.01},0")) == 1
        assert game.world.actors(box=f"{x - 3},{y - 3},0,{x - 0.01},{y + 3},0") == []
    game.update(step=30)
    assert game.world.actor("cook")["position"] == [90, 30, 0]


def test_others_sense_a_walker_where_it_is_at_that_instant(game):
    game.update(actors=[walker("cook", home=[100, 0, 0], leash=1, run_speed=1, flee=0)], scan=True)
    game.update(step=1.4)
    game.update(actors=[{"id": "cook", "leash": 0}], scan=True)
    x = game.position("cook")[0]
    game.update(reports=[{"type": "noise", "position": [x - 0.51, 0, 0], "range": 0.5}])
    assert "investigate" not in game.actions("cook")
    game.update(reports=[{"type": "noise", "position": [x + 0.49, 0, 0], "range": 0.5}])
    assert game.actions("cook")[-1] == "investigate"


@pytest.mark.parametrize("rules", ["classic", "living"])
def test_a_fighter_closes_to_its_reach_faces_its_target_and_strikes(game, rules):
    game.update(settings={"rules": rules}, actors=[wolf(), player("hero", (12, 5, 0))], scan=True)
    game.run(6)
    assert math.dist(game.position("wolf"), (12, 5, 0)) == approx(0.75 * REACH, abs=0.01)
    assert len(game.of("wolf", "path")) == 1
    assert game.of("wolf", "attack")[0]["time"] == approx((13 - REACH) / 4.5, abs=0.25)
    game.update(moves=move("hero", 10.7, 5.5, 0))
    game.run(1)
    assert game.stands("wolf") and game.world.actor("wolf")["facing"][1] > 0.9


@pytest.mark.parametrize("pace, blows", [(1.4, 8), (3, 8), (4, 5)])  # the last takes 8 s to catch
def test_a_runner_is_caught_with_a_few_paths_a_second(game, pace, blows):
    game.update(actors=[wolf(), player("hero", (5, 0, 0))], scan=True)
    game.run(20, hero=lambda time: [5 + pace * time, 2 * math.sin(time / 2), 0])
    assert len(game.of("wolf", "attack")) >= blows
    assert len(game.of("wolf", "path")) <= 20 * 3


def test_attackers_spread_round_their_target(game):
    pack = [f"wolf{number}" for number in range(8)]
    game.update(actors=[*(wolf(name, faction="wolves") for name in pack), player("hero", (15, 0, 0))],
                settings={"max_attackers": 0}, scan=True)
    game.run(8)
    assert all(game.stands(name) and game.of(name, "attack") for name in pack)
    assert least_gap(game, pack) > 0.75
    assert max(game.position(name)[0] for name in pack) > 15
    assert [event for event in game.run(5) if event["type"] == "path"] == []


def test_those_for_whom_there_is_no_room_circle_and_take_the_place_of_one_who_falls(game):
    pack = [f"wolf{number}" for number in range(25)]
    game.update(actors=[*(wolf(name, (number, 9, 0), faction="wolves") for number, name in enumerate(pack)),
                        player("hero", (12, 0, 0))], settings={"max_attackers": 0}, scan=True)
    game.run(10)
    waiting = [name for name in pack if math.dist(game.position(name), (12, 0, 0)) > REACH]
    assert 5 < len(waiting) < 17 and all(math.dist(*game.tracks[name][-30::29]) > 1 for name in waiting)
    game.update(remove=[name for name in pack if name not in waiting])
    game.run(5)
    assert sum(bool(game.of(name, "attack")) for name in waiting) > 5


@pytest.mark.parametrize("rules", ["classic", "living"])
def test_it_strolls_home_after_a_fight_but_stays_where_the_game_puts_it(game, rules):
    game.update(settings={"rules": rules}, actors=[wolf(), player("hero", (15, 0, 0))], scan=True)
    game.run(5)
    game.update(remove=["hero"])
    game.update(step=25)
    assert game.position("wolf") == [0, 0, 0]
    game.update(moves=move("wolf", 0, 20, 0))
    assert game.update(step=60) == []


def test_those_who_are_put_on_one_spot_make_room(game):
    crowd = [f"n{number}" for number in range(150)]
    game.update(actors=[walker(name) for name in crowd])
    game.update(step=60)
    assert all(game.stands(name) for name in crowd)
    assert least_gap(game, crowd) > 0.75
    assert max(math.hypot(*game.position(name)) for name in crowd) < 15
    assert game.update(step=60) == []


def test_an_archer_keeps_its_range(game):
    game.update(actors=[wolf("archer", ranged=True, reach=20), player("hero", (30, 0, 0))], scan=True)
    game.run(6)
    assert game.position("archer") == approx([15, 0, 0], abs=0.01)
    assert game.of("archer", "attack")[0]["style"] == "missile"
    game.update(moves=move("hero", 17, 0, 0))
    game.run(4)
    assert game.position("archer")[0] < 12 and game.stands("archer")


def test_one_who_is_afraid_runs_until_it_is_safe(game):
    game.update(actors=[wolf("deer", flee=100), player("hero", (3, 0, 0))], scan=True)
    game.run(14)
    assert game.actions("deer")[0] == "flee" != game.actions("deer")[-1]
    assert math.dist(game.position("deer"), (3, 0, 0)) >= 40 and game.stands("deer")


def test_a_guard_arrives_once_for_each_time_that_it_catches_up(game):
    game.update(actors=[walker("guard", guard=True), player("thief", (10, 0, 0), bounty=1500)], scan=True)
    game.run(5)
    assert [event["target"] for event in game.of("guard", "arrived")] == ["thief"]
    game.update(moves=move("thief", 20, 0, 0))
    game.run(5)
    assert len(game.of("guard", "arrived")) == 2
    assert math.dist(game.position("guard"), (20, 0, 0)) < 2


def test_it_goes_to_a_noise_and_back_to_its_post(game):
    game.update(actors=[walker("guard", guard=True, facing=[0, -1, 0])],
                reports=[{"type": "noise", "position": [8, 0, 0], "range": 20}])
    game.run(25)
    assert game.actions("guard") == ["investigate", "return", "none"]
    assert [8, 0, 0] in game.tracks["guard"]
    assert pick(game.world.actor("guard"), "position", "facing") == ([0, 0, 0], [0, -1, 0])


def test_a_witness_runs_to_a_guard(game):
    game.update(actors=[walker("cook"), player("thief", (2, 0, 0)), walker("guard", (-80, 0, 0), guard=True)],
                reports=[{"type": "crime", "actor": "thief", "crime": "theft", "value": 5}])
    game.run(20)
    assert game.of("guard", "crime")[0]["time"] == approx(70 / 4.5, abs=0.6)


def test_it_follows_its_leader(game):
    game.update(actors=[walker("dog", leader="hero"), player("hero", (2, 0, 0))])
    game.run(20, hero=lambda time: [2 + 3 * time, 0, 0])
    assert max(2 + 0.3 * tick - at[0] for tick, at in enumerate(game.tracks["dog"])) < 10
    game.run(5)
    assert game.stands("dog") and 0.7 < math.dist(game.position("dog"), (62, 0, 0)) <= 4


def test_it_goes_on_from_where_the_game_puts_it(game):
    game.update(actors=[wolf(), player("hero", (20, 0, 0))], scan=True)
    game.run(1)
    game.update(moves=move("wolf", 0, 6, 0))
    assert game.paths["wolf"]["points"][0] == [0, 6, 0]
    game.run(5)
    assert math.dist(game.position("wolf"), (20, 0, 0)) <= REACH


@pytest.mark.parametrize("change", [{"health": 0}, {"incapacitated": True}, {"moved_by": "game"},
                                    {"run_speed": 0}])
def test_it_stops_where_it_is(game, change):
    game.update(actors=[wolf(), player("hero", (20, 0, 0))], scan=True)
    game.run(2)
    game.update(actors=[{"id": "wolf", **change}])
    game.run(2)
    assert game.paths["wolf"]["points"] == [[9, 0, 0]] == [game.world.actor("wolf")["position"]]


def test_a_new_holder_is_told_its_path(game):
    game.update(actors=[wolf(), walker("cook", (0, 99, 0)), player("hero", (20, 0, 0))], scan=True)
    game.run(1)
    game.update(actors=[{"id": name, "authority": "default"} for name in ("wolf", "cook")])
    heard = game.world.history(authority="default", type="path")
    assert [(event["actor"], event["points"][0]) for event in heard] == [("cook", [0, 99, 0]),
                                                                         ("wolf", [4.5, 0, 0])]


HINDRANCES = [({"incapacitated": True}, {"incapacitated": False}), ({"asleep": True}, {"asleep": False}),
              ({"suspended": True}, {"suspended": False}), ({"health": 0}, {"health": 50}),
              ({"speed": 0, "run_speed": 0}, {"speed": 1.4, "run_speed": 4.5})]


def start_strolling_home(game):
    game.update(actors=[wolf(), player("hero", (16, 0, 0))], scan=True)
    game.run(4)
    game.update(remove=["hero"])
    game.update(step=11)
    assert game.paths["wolf"]["speed"] == 1.4 and game.position("wolf")[0] > 4


@pytest.mark.parametrize("hindrance, relief", HINDRANCES)
def test_one_who_is_held_up_on_its_way_home_goes_on(game, hindrance, relief):
    start_strolling_home(game)
    game.update(actors=[{"id": "wolf", **hindrance}])
    game.update(step=2)
    assert game.stands("wolf")
    game.update(actors=[{"id": "wolf", **relief}])
    game.update(step=40)
    assert game.position("wolf") == [0, 0, 0]


@pytest.mark.parametrize("hindrance, relief", HINDRANCES)
def test_those_on_one_spot_make_room_once_they_can_move(game, hindrance, relief):
    game.update(actors=[walker(name, **hindrance) for name in "abc"])
    game.update(step=3)
    game.update(actors=[{"id": name, **relief} for name in "abc"])
    game.update(step=5)
    assert least_gap(game, "abc") > 0.75


def test_it_hurries_home_from_afar(game):
    game.update(actors=[wolf(), player("hero", (30, 0, 0))], scan=True)
    game.run(7)
    game.update(remove=["hero"])
    game.update(step=11)
    assert (game.paths["wolf"]["speed"], game.paths["wolf"]["points"][-1]) == (4.5, [0, 0, 0])


def test_one_on_its_way_home_turns_to_a_new_one(game):
    start_strolling_home(game)
    game.update(actors=[{"id": "wolf", "home": [20, 20, 0]}])
    game.update(step=40)
    assert game.position("wolf") == [20, 20, 0]


def test_it_gives_up_once_on_one_who_is_too_high_over_open_ground(game):
    game.update(actors=[wolf(), player("hero", (10, 0, 3))], scan=True)
    game.update(step=60)
    assert game.actions("wolf").count("fight") == len(game.of("wolf", "reset")) == 1
    game.update(moves=move("hero", 10, 0, 0))
    game.update(step=5)
    assert game.of("wolf", "attack")


@pytest.mark.parametrize("pause, x", [(1, 28.6), (6, 16.7)], ids=["resting", "on its way home"])
def test_a_noise_after_a_fight_does_not_leave_it_where_the_noise_found_it(daemon, vacant, pause, x):
    world = make_world(daemon, vacant.name)
    world.update(actors=[walker("lout", fight=100, facing=[1, 0, 0]), player("hero", (30, 0, 0))], step=10)
    world.update(remove=["hero"], step=pause)
    assert world.actor("lout")["position"][0] == approx(x, abs=1)
    noise = {"type": "noise", "position": [30, 8, 0], "range": 20}
    events = world.update(reports=[noise], step=90, type=["action"])["events"]
    assert events[0]["action"] == "investigate" and world.actor("lout")["position"] == [0, 0, 0]
