"""NPCs that npcd moves through links: ladders, teleports and the doors of other spaces."""

import math

import pytest
from pytest import approx

from harness import pick, player
from levels import CELLAR, LADDER, METRES, PERCH, Level, put_level, yard
from playback import Playback, walker, wolf

HATCH = {"id": "hatch", "min": [9, 9, 3.9], "max": [11, 11, 4]}


@pytest.fixture
def game(daemon, vacant):
    return Playback(daemon.create_world(vacant.name, settings={"rules": "living"}, **METRES))


def loft():
    """The yard, under a floor at a height of 4 m that has a hole for HATCH."""
    return (yard().floor(0, 0, 9, 20, 4).floor(11, 0, 20, 20, 4).floor(9, 0, 11, 9, 4)
            .floor(9, 11, 11, 20, 4))


def set_door(game, door, is_open, space="main"):
    game.update(spaces=[{"id": space, "doors": [{**door, "open": is_open}]}])


def start_climbing(game):
    put_level(game.world, loft())
    game.update(spaces=[{"id": "main", "doors": [{**HATCH, "open": True}],
                         "links": [{"id": "ladder", "from": [10, 10, 0], "to": [12, 10, 4]}]}],
                actors=[walker("dog", (7, 10, 0), leader="hero", run_speed=1.4), player("hero", (17, 10, 4))],
                scan=True)
    game.run(3.5)
    assert 1 < game.position("dog")[2] < 2.5


def test_links_are_one_way_and_queries_take_them(game):
    put_level(game.world, PERCH)
    game.update(spaces=[{"id": "main", "links": [LADDER]}])
    low, high = [3, 11, 0], [16, 11, 3]
    paths = [{"from": low, "to": high}, {"from": high, "to": low}]
    up, down = game.world.post("/queries", {"paths": paths}).expect(200)["paths"]
    assert up["complete"] and up["length"] == approx(8.3 + 3 + 1.35 + 3.2, abs=0.3)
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


@pytest.mark.parametrize("height", [2, 4, 8])
def test_a_ladder_is_climbed_up_the_wall_and_then_over_it_both_ways(game, height):
    put_level(game.world, yard().block(12, 0, 20, 20, top=height))
    foot, top = [11.4, 10, 0], [12.6, 10, height]
    game.update(spaces=[{"id": "main", "links": [{"id": "up", "from": foot, "to": top},
                                                 {"id": "down", "from": top, "to": foot}]}],
                actors=[walker("up", (9, 10, 0), home=[16, 10, height], leash=1),
                        walker("down", (15, 10, height), home=[5, 10, 0], leash=1)], scan=True)
    game.run(8)
    for name, end in [("up", [16, 10, height]), ("down", [5, 10, 0])]:
        track = game.tracks[name]
        assert track[-1] == approx(end, abs=0.01)
        assert max(map(math.dist, track, track[1:])) < 0.46
        assert all(x < 12 or z > height - 0.01 for x, _, z in track)


@pytest.mark.parametrize("space", ["main", "cellar"])
def test_a_shut_door_shuts_a_link_that_begins_or_ends_in_it(game, space):
    put_level(game.world, yard())
    x, y = {"main": (18, 2), "cellar": (1, 1)}[space]
    door = {"id": "door", "min": [x - 0.1, y - 1, 0], "max": [x + 0.1, y + 1, 3]}
    game.update(spaces=CELLAR)
    set_door(game, door, False, space)
    game.update(actors=[walker("dog", (15, 5, 0), leader="hero"), player("hero", (9, 9, 0), space="cellar")],
                scan=True)
    game.run(5)
    assert not game.of("dog", "entered")
    set_door(game, door, True, space)
    game.run(5)
    assert game.of("dog", "entered")


def test_a_hatch_that_shuts_puts_a_climber_down_until_it_opens(game):
    start_climbing(game)
    set_door(game, HATCH, False)
    game.run(10)
    assert game.position("dog")[2] == 0 and max(z for _, _, z in game.tracks["dog"]) < 2.5
    set_door(game, HATCH, True)
    game.run(15)
    assert game.position("dog")[2] == 4


def test_one_who_is_stunned_on_a_ladder_comes_down(game):
    start_climbing(game)
    game.update(actors=[{"id": "dog", "incapacitated": True}])
    assert game.stands("dog") and game.position("dog")[2] == 0


def test_one_who_follows_a_new_leader_back_has_its_old_home_again(game):
    put_level(game.world, yard())
    game.update(spaces=CELLAR, scan=True, actors=[wolf(position=(3, 2, 0)), player("hero", (17, 2, 0))])
    game.run(1)
    game.update(actors=[{"id": "hero", "space": "cellar", "position": [6, 6, 0]}])
    game.run(7)
    game.update(actors=[{"id": "wolf", "leader": "hero"},
                        {"id": "hero", "space": "main", "position": [15, 15, 0]}])
    game.run(10)
    assert pick(game.world.actor("wolf"), "space", "home") == ("main", [3, 2, 0])
    assert math.dist(game.position("wolf"), (15, 15, 0)) <= 4


def test_the_shortest_of_many_chains_of_links_is_taken(game):
    """Each of 30 islands has jumps to the next, of which only the one at y = 10 lies on the straight way."""
    islands = Level()
    for number in range(30):
        islands.floor(6 * number, 0, 6 * number + 4, 20)
    put_level(game.world, islands)
    game.update(spaces=[{"id": "main", "links": [
        {"id": f"{(7 * y + x) % 19}-{x}", "from": [x, y, 0], "to": [x + 4, y, 0]}
        for x in range(3, 174, 6) for y in range(1, 20)]}])
    question = {"paths": [{"from": [2, 10, 0], "to": [176, 10, 0]}]}
    path, = game.world.post("/queries", question).expect(200)["paths"]
    assert path["complete"] and path["length"] == approx(174, abs=0.01)
