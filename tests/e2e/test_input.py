"""What game engines really send is accepted as if it were clean."""

import pytest

from harness import GUARD, THIEF, each, npc, pick


@pytest.mark.parametrize("content_type", [
    None, "application/json", "text/plain; charset=utf-8", "application/x-www-form-urlencoded",
    "multipart/form-data; boundary=x"])
def test_any_content_type(world, content_type):
    assert world.with_headers({"Content-Type": content_type}).update(step=1)["time"] == 1


def test_a_byte_order_mark(world):
    assert world.post("/updates", b'\xef\xbb\xbf{"step": 1}').expect(200)["time"] == 1


def test_a_real_for_an_integer(world):
    patched = world.patch("", {"history": 42.0, "settings": {"seed": 4294967295.0}}).expect(200)
    whole = [patched["history"], patched["settings"]["seed"]]
    assert whole == [42, 4294967295] and all(isinstance(number, int) for number in whole)
    world.emit("a", "b")
    assert len(world.update(after=0, limit=1.0)["events"]) == 1


def test_a_whole_number_for_an_id(world):
    reply = world.update(
        settings={"enemies": [[1, 2]]},
        spaces=[{"id": 3}],
        actors=[npc(7, space=3, leader=8.0, party=-4, faction=1), npc(8.0), npc(76561198000000001)],
        moves={"ids": [7], "positions": [1, 2, 3]},
        reports=[{"type": "truce", "actor": 7}],
        remove=[8],
        scan=[7, 9])
    assert reply["unknown"] == ["9"]
    assert each("id", world.actors()) == ["7", "76561198000000001"]
    assert pick(world.actor("7"), "space", "leader", "party", "faction") == ("3", "8", "-4", "1")
    assert world.read()["settings"]["enemies"] == [["1", "2"]]


def test_an_object_for_a_vector(world):
    box = {"min": {"x": 0, "y": 0, "z": 0}, "max": {"X": 1, "Y": 2, "Z": 3}}
    world.update(spaces=[{"id": "main", "wind": {"z": 3, "y": 2, "x": 1}, "boxes": [box]}],
                 actors=[{**GUARD, "position": {"x": 4, "y": 5, "z": 6}}])
    assert world.actor("guard")["position"] == [4, 5, 6]
    assert world.get("/spaces/main").expect(200) == {
        "id": "main", "wind": [1, 2, 3], "boxes": [{"min": [0, 0, 0], "max": [1, 2, 3]}]}


def test_a_list_of_vectors_for_moves(world):
    world.update(actors=[GUARD, THIEF],
                 moves={"ids": ["guard", "thief"], "positions": [[1, 2, 3], {"x": 4, "y": 5, "z": 6}],
                        "facings": [{"x": 1, "y": 0, "z": 0}, [0, 0, 1]]})
    assert [pick(actor, "position", "facing") for actor in world.actors()] == [
        ([1, 2, 3], [1, 0, 0]), ([4, 5, 6], [0, 0, 1])]


def test_null_for_not_given(world):
    world.update(settings={"seed": 3}, actors=[{**GUARD, "fight": 70, "dispositions": {"a": 1}}])
    before = world.snapshot()
    world.update(**dict.fromkeys(["key", "settings", "spaces", "actors", "moves", "remove", "remove_spaces",
                                  "reports", "scan", "step", "after", "limit", "type", "templates",
                                  "remove_templates"]))
    world.update(settings={"seed": None},
                 actors=[{"id": "guard", **dict.fromkeys(["kind", "position", "fight", "dispositions"])}])
    world.patch("", {"clock": None, "settings": None}).expect(200)
    assert world.snapshot() == before


@pytest.mark.parametrize("empty", [[], {}, False], ids=str)
def test_any_empty_value_for_an_empty_list_or_object(world, empty):
    world.update(settings={"enemies": [["a", "b"]]}, actors=[{**GUARD, "dispositions": {"a": 1}}, THIEF],
                 spaces=[{"id": "main", "boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}]}])
    before = world.snapshot()
    parts = ["settings", "spaces", "actors", "moves", "remove", "remove_spaces", "reports", "scan",
             "templates", "remove_templates"]
    world.update(**dict.fromkeys(parts, empty))
    world.update(moves={"ids": empty, "positions": empty})
    world.post("/updates", empty).expect(200)
    assert world.snapshot() == before

    world.update(settings={"enemies": empty}, actors=[{"id": "guard", "dispositions": empty}],
                 spaces=[{"id": "main", "boxes": empty}])
    assert world.read()["settings"]["enemies"] == []
    assert world.actor("guard")["dispositions"] == {}
    assert world.get("/spaces/main").expect(200)["boxes"] == []


@pytest.mark.parametrize("key", ["weaponDrawn", "WeaponDrawn", "WEAPON_DRAWN", "weapondrawn"])
def test_a_key_in_any_case_with_or_without_underscores(world, key):
    world.update(actors=[{**GUARD, key: True}])
    assert world.actor("guard")["weapon_drawn"]


def test_keys_and_choices_are_loose_at_every_level(world):
    patched = world.patch("", {"UnitsPerMetre": 35, "Up": "Y", "Clock": "MANUAL",
                               "Settings": {"i_crime_threshold": 5, "stormTest": "Tail_Wind"}}).expect(200)
    assert pick(patched, "units_per_metre", "up") == (35, "y")
    assert pick(patched["settings"], "iCrimeThreshold", "storm_test") == (5, "tailwind")

    reply = world.update(Actors=[{"ID": "Wolf", "Kind": "Creature", "Position": [0, 0, 0]}, THIEF],
                         Moves={"Ids": ["Wolf"], "Positions": [1, 1, 1]}, removeSpaces=["cave"],
                         Reports=[{"Type": "ENGAGE", "Actor": "Wolf", "Target": "thief"}], Type=["Action"])
    assert [pick(event, "actor", "action") for event in reply["events"]] == [("Wolf", "fight")]


@pytest.mark.parametrize("spelling, package", [("AIWander", "wander"), ("AiEscort", "escort"),
                                               ("ai_follow", "follow"), ("TRAVEL", "travel")])
def test_morrowinds_names_for_packages(world, spelling, package):
    world.update(actors=[{**GUARD, "package": "none"}, {"id": "guard", "package": spelling}])
    assert world.actor("guard")["package"] == package


def test_ids_are_not_loose(world):
    world.update(actors=[npc("Guard"), npc("gu_ard"), {**GUARD, "dispositions": {"A_b": 1, "ab": 2}}])
    assert each("id", world.actors()) == ["Guard", "gu_ard", "guard"]
    assert world.actor("guard")["dispositions"] == {"A_b": 1, "ab": 2}
