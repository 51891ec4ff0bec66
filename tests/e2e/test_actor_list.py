"""The options `box` and `fields` of the list of actors."""

import random

import pytest

import contract
from harness import GUARD, THIEF, each, npc, player

EVERYWHERE = "-1e9,-1e9,-1e9,1e9,1e9,1e9"


def ids(world, **query):
    return each("id", world.actors(fields="id", **query))


def test_a_box_holds_its_faces_and_nothing_beyond(world):
    low, high = [-1, -2, -3], [4, 5, 6.5]
    outside = [npc(f"out-{axis}{step}", [c + step * (i == axis) for i, c in enumerate(corner)])
               for axis in range(3) for corner, step in [(low, -1e-9), (high, 1e-9)]]
    world.update(actors=[npc("low", low), npc("high", high), npc("middle"), *outside])
    assert ids(world, box="-1,-2,-3,4,5,6.5") == ["high", "low", "middle"]
    assert ids(world, box="4,5,6.5,4,5,6.5") == ["high"]
    assert ids(world, box="100,100,100,200,200,200") == []


def test_a_box_covers_every_space_and_goes_with_the_other_filters(world):
    world.update(actors=[GUARD, THIEF, npc("corpse", dead=True), npc("monk", space="crypt"),
                         npc("far", (9000, 0, 0))], spaces=[{"id": "void"}], scan=True)
    box = "-500,-500,-500,500,500,500"
    assert ids(world, box=box) == ["corpse", "guard", "monk", "thief"]
    assert ids(world, box=box, space=["crypt", "crypt", "void", "nowhere"]) == ["monk"]
    assert ids(world, box=box, kind="player") == ["thief"]
    assert ids(world, box=box, action="uphold_law") == ["guard"]


def test_boxes_match_a_plain_search_as_a_crowd_moves_and_thins(world):
    dice = random.Random(6)

    def place():
        return dice.choice([[7, 7, 7], *([dice.randint(-reach, reach) for _ in range(3)]
                                         for reach in (50, 1000, 1000))])

    places = {f"a{dice.getrandbits(40):x}": place() for _ in range(2000)}
    world.update(actors=[npc(name, at, space=dice.choice("ab")) for name, at in places.items()])
    found = 0
    for _ in range(6):
        moved = {name: place() for name in dice.sample(sorted(places), 500)}
        gone = dice.sample(sorted(places), 100)
        world.update(moves={"ids": list(moved), "positions": list(moved.values())}, remove=gone)
        places = {name: at for name, at in {**places, **moved}.items() if name not in gone}
        for _ in range(3):
            spans = [sorted(dice.randint(-1000, 1000) for _ in range(2)) for _ in range(3)]
            spans[dice.randrange(3)] = [-10**9, 10**9]
            expected = sorted(name for name, at in places.items()
                              if all(low <= c <= high for c, (low, high) in zip(at, spans)))
            box = ",".join(str(span[end]) for end in (0, 1) for span in spans)
            assert ids(world, box=box, limit=60) == expected
            found += len(expected)
    assert found > 1000
    assert ids(world, box=EVERYWHERE) == sorted(places)


@pytest.mark.parametrize("box", [
    "", "0,0,0,1,1", "0,0,0,1,1,1,1", "0,0,0,1,1,1,", "0,0,,1,1,1", "0,0,0,1,1,x", "nan,0,0,1,1,1",
    "0,0,0,1,1,inf", "0,0,0,1,1,1e999", "0,0,0,1,1,0x1", "0,0,0,1,1,1-1"])
def test_a_box_is_six_numbers(world, box):
    world.get("/actors", box=box).refused("bad_request", saying=["box", "six numbers"])


def test_a_box_is_given_once_with_its_lowest_corner_first(world):
    world.get("/actors", box="0,5,0,1,2,1").refused("bad_request", saying="y goes from 5 down to 2")
    world.get("/actors", box=[EVERYWHERE, EVERYWHERE]).refused("bad_request", saying="box")


def test_without_fields_the_list_has_whole_actors(world):
    world.update(actors=[GUARD, THIEF], scan=True)
    listed = world.actors(box=EVERYWHERE)
    assert listed == world.actors() == [world.actor("guard"), world.actor("thief")]


def test_fields_gives_the_id_and_what_is_named(world):
    world.update(actors=[GUARD, THIEF], scan=True)
    expected = [{"id": "guard", "position": [0, 0, 0], "max_health": 100,
                 "state": {"action": "uphold_law", "target": "thief"}},
                {"id": "thief", "position": [0, 300, 0], "max_health": 100, "state": {}}]
    assert world.actors(fields="position,max_health,state.action,state.target") == expected
    assert world.actors(fields=["State.Target,maxHealth", "position,position", "state.action"]) == expected


def test_every_key_can_be_named(world):
    world.update(actors=[GUARD, THIEF, player("bystander")], scan=True)
    whole = world.actors()
    for key in contract.schema("Actor")["properties"]:
        assert world.actors(fields=key) == [{"id": actor["id"], key: actor[key]} for actor in whole]
    for key in contract.schema("NpcState")["properties"]:
        assert each("state", world.actors(fields=f"state.{key}")) == [
            {name: value for name, value in actor["state"].items() if name == key} for actor in whole]


@pytest.mark.parametrize("fields, saying", [
    ("kind,postion", '"position"'), ("action", '"action"'), ("state.mood", "aware_of"),
    ("", "empty"), ("kind,", "empty"), ("x" * 300, "no actor has")])
def test_an_unknown_field_is_refused_with_advice(world, fields, saying):
    world.get("/actors", fields=fields).refused("bad_request", saying=saying)


def test_a_client_that_resynchronises_can_list_its_own_npcs_and_where_they_search(world):
    world.update(actors=[npc("guard", authority="default"), npc("dog", authority="other"), npc("cat"),
                         npc("thief", (0, 300, 0), kind="player")],
                 reports=[{"type": "engage", "actor": "guard", "target": "thief"}])
    world.update(moves={"ids": ["thief"], "positions": [0, 9000, 0]}, scan=["guard"])
    assert world.actors(authority="default", fields="state.action,state.point") == [
        {"id": "guard", "state": {"action": "search", "point": [0, 300, 0]}}]
    assert world.actors(authority=["", "other"], kind="npc", fields="state.point") == [
        {"id": "cat", "state": {}}, {"id": "dog", "state": {}}]


def test_later_pages_follow_actors_that_come_and_go_between_them(world):
    draw = random.Random(1)
    present = {f"{draw.random():.8f}" for _ in range(600)}
    world.update(actors=[player(actor_id) for actor_id in present])
    last, query, pages = "", {}, 0
    while True:
        page = world.get("/actors", limit=25, fields="id", **query).expect(200)
        assert each("id", page["actors"]) == sorted(actor_id for actor_id in present if actor_id > last)[:25]
        if "next" not in page:
            break
        last, query, pages = page["actors"][-1]["id"], {"page": page["next"]}, pages + 1
        # Now and then so many that the order is worked out afresh. One id comes back in another slot.
        gone = draw.sample(sorted(present), 100 if pages % 7 == 0 else 5)
        world.update(remove=gone)
        added = {f"{draw.random():.8f}" for _ in gone} | {gone[0]}
        world.update(actors=[player(actor_id) for actor_id in sorted(added)])
        present = present - set(gone) | added
    assert pages > 20
