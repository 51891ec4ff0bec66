"""Doors, links and turned boxes: how they merge, and what they do to sight."""

import json

import pytest

from harness import GUARD, THIEF, each, npc, pick, player
from replays import assert_replays

DOOR = {"id": "gate", "min": [-100, 100, 0], "max": [100, 110, 400]}
SHUT = {**DOOR, "yaw": 0, "open": False}
LADDER = {"id": "ladder", "from": [0, 0, 0], "to": [0, 50, 300]}


def space(world, space_id="main"):
    return world.get(f"/spaces/{space_id}").expect(200)


def main(**keys):
    return [{"id": "main", **keys}]


def swing(is_open, door_id="gate"):
    return main(doors=[{"id": door_id, "open": is_open}])


def ray(world, start, end):
    return world.post("/queries", {"rays": [{"from": start, "to": end}]}).expect(200)["rays"][0]


def decisions(reply):
    return [pick(event, "actor", "action") for event in reply["events"] if event["type"] == "action"]


def test_doors_and_links_merge_by_id_and_are_listed_in_order(world):
    world.update(spaces=main(doors=[{**DOOR, "id": "postern"}, DOOR], links=[{**LADDER, "space": "loft"}]))
    world.update(spaces=main(doors=[{"id": "postern", "open": True, "yaw": 30}]) + main(
        doors=[{"id": "postern", "max": [200, 110, 400]}], links=[{"id": "ladder", "to": [1, 2, 3]}]))
    assert pick(space(world), "doors", "links") == (
        [SHUT, {**DOOR, "id": "postern", "max": [200, 110, 400], "yaw": 30, "open": True}],
        [{**LADDER, "to": [1, 2, 3], "space": "loft"}])
    world.update(spaces=main(links=[{"id": "ladder", "space": ""}], remove_doors=["postern", "never-was"]))
    assert pick(space(world), "doors", "links") == ([SHUT], [{**LADDER, "to": [1, 2, 3]}])
    world.update(spaces=main(remove_doors=["gate"], remove_links=["ladder"]))
    assert space(world) == {"id": "main", "wind": [0, 0, 0], "boxes": []}


def test_a_space_can_be_sent_back_as_it_was_read(world):
    crate = {"min": [0, 0, 0], "max": [1, 1, 1], "yaw": 5}
    world.update(spaces=main(doors=[DOOR], links=[LADDER], boxes=[crate]))
    shown = space(world)
    world.update(spaces=[{**shown, "id": "twin"}])
    assert space(world, "twin") == {**shown, "id": "twin"} and shown["boxes"] == [crate]


def test_removing_a_space_removes_its_doors_and_links(world):
    world.update(spaces=main(doors=[DOOR], links=[LADDER]))
    world.update(remove_spaces=["main"])
    world.update(spaces=main())
    assert space(world).keys() == {"id", "wind", "boxes"}


@pytest.mark.parametrize("spaces, pointer, saying", [
    (swing(True, "gaet"), "/spaces/0/doors/0/min", ["gaet", '"min" and "max"']),
    (main(links=[{"id": "rope", "from": [0, 0, 0]}]), "/spaces/0/links/0/to", '"from" and "to"'),
    (main(doors=[{"id": "gate", "min": [0, 500, 0]}]), "/spaces/0/doors/0", "in y it is 500 to 110"),
    (main(remove_doors=["gate"]) + swing(True), "/spaces/1/doors/0/min", "gate"),
    (main(doors=[{"open": True}]), "/spaces/0/doors/0/id", "id"),
    (main(doors=[{"id": "gate", "open": "yes"}]), "/spaces/0/doors/0/open", "true or false"),
    (main(level="keep"), "/spaces/0/level", 'no level "keep"'),
])
def test_a_bad_entry_changes_nothing(world, spaces, pointer, saying):
    world.update(spaces=main(doors=[DOOR]))
    before = world.snapshot()
    world.try_update(spaces=spaces, actors=[GUARD]).refused("invalid_value", pointer, saying)
    assert world.snapshot() == before


@pytest.mark.parametrize("key, item", [("doors", DOOR), ("links", LADDER)])
def test_the_limit_counts_what_the_space_would_be_left_with(start, key, item):
    world = start(f"--max-{key}", 2).create_world()
    a, b, c = ({**item, "id": name} for name in "abc")
    world.update(spaces=main(**{key: [a, b, a]}))
    world.try_update(spaces=main(**{key: [c]})).refused("limit_exceeded", f"/spaces/0/{key}", f"--max-{key}")
    world.update(spaces=main(**{key: [c], f"remove_{key}": ["a"]}))
    assert each("id", space(world)[key]) == ["b", "c"]


def test_opening_a_door_prompts_those_near_it_and_no_others(world):
    far = [npc("hermit", (0, 90000, 0), guard=True), player("outlaw", (0, 90300, 0), bounty=1500)]
    assert world.update(spaces=main(doors=[DOOR]), actors=[GUARD, THIEF], scan=True)["events"] == []
    world.update(actors=far)
    assert decisions(world.update(spaces=swing(True))) == [("guard", "uphold_law")]
    assert world.update(spaces=swing(True))["events"] == []
    assert decisions(world.update(spaces=swing(False))) == [("guard", "none")]


def test_a_door_holds_back_an_attack_until_it_opens(world):
    world.update(spaces=main(doors=[DOOR]), actors=[npc("orc", (0, 60, 0)), player("ann", (0, 150, 0))],
                 reports=[{"type": "engage", "actor": "orc", "target": "ann"}])
    assert world.update(step=2, type=["attack"])["events"] == []
    assert each("target", world.update(spaces=swing(True), step=1, type=["attack"])["events"]) == ["ann"]


@pytest.mark.parametrize("is_open, expected", [(True, [("guard", "investigate")]), (False, [])])
def test_a_shut_door_muffles_a_noise(world, is_open, expected):
    world.update(spaces=main(doors=[{**DOOR, "open": is_open}]), actors=[GUARD])
    noise = {"type": "noise", "position": [0, 700, 100], "range": 1000}
    assert decisions(world.update(reports=[noise])) == expected


def test_a_yaw_turns_x_toward_y_or_z_toward_x_whenever_up_is_set(world):
    world.update(spaces=main(boxes=[{"min": [-10, -1, -1], "max": [10, 1, 1], "yaw": 45}]))
    assert ray(world, [5, 5, 9], [5, 5, -9]) == {
        "clear": False, "point": [5, 5, 1], "blocked_by": "box", "box": 0}
    assert ray(world, [5, -5, 9], [5, -5, -9]) == ray(world, [9, 0, 9], [9, 0, -9]) == {"clear": True}
    world.patch("", {"up": "y"}).expect(200)
    assert ray(world, [5, 9, -5], [5, -9, -5])["point"] == [5, 1, -5]
    assert ray(world, [5, 9, 5], [5, -9, 5])["clear"]


def test_a_ray_names_the_first_thing_in_its_way(world):
    world.update(spaces=main(doors=[DOOR], boxes=[{"min": [-9, 200, 0], "max": [9, 210, 99]}]))
    assert pick(ray(world, [0, 0, 50], [0, 300, 50]), "door", "point") == ("gate", [0, 100, 50])
    assert pick(ray(world, [0, 300, 50], [0, 0, 50]), "box", "point") == (0, [0, 210, 50])


def test_explain_names_the_door_and_its_remedy_opens_it(world):
    world.update(spaces=main(doors=[DOOR]), actors=[GUARD, THIEF])
    before = world.snapshot()
    [thief] = world.explain("guard")["candidates"]
    assert thief["detail"] == (
        "the shut door gate blocks the line between their heads; would notice with the door gate open")
    assert thief["remedy"] == {"spaces": swing(True)}
    for what_if, action in [(thief["remedy"], "uphold_law"), ({}, "none")]:
        assert world.post("/actors/guard/explain", what_if).expect(200)["decision"]["action"] == action
    assert world.snapshot() == before

    world.update(spaces=main(doors=[{**DOOR, "id": "inner"}]))
    assert "remedy" not in world.explain("guard")["candidates"][0], "opening one of two would not do"


def test_a_what_if_follows_links_through_spaces_that_it_does_not_name(world):
    world.update(spaces=main(links=[{**LADDER, "from": [700, 0, 0], "space": "stairs"}]) + [
        {"id": "stairs", "links": [{**LADDER, "space": "loft"}]}],
        actors=[player("lord", space="loft"), npc("page", leader="lord")])
    change = {"actors": [{"id": "page", "moved_by": "npcd"}]}
    foretold = world.post("/actors/page/explain", change).expect(200)["state"]["path"]
    world.update(**change)
    assert foretold == world.actor("page")["state"]["path"] and foretold["points"][-1] == [700, 0, 0]


def test_a_key_tells_updates_to_doors_apart(world):
    world.update(spaces=main(doors=[DOOR]))
    world.update(key="k", spaces=swing(True))
    assert world.update(key="k", spaces=swing(True))["duplicate"]
    for other in [swing(False), main(remove_doors=["gate"]), main(level=""), main()]:
        world.try_update(key="k", spaces=other).refused("key_reused")


def test_they_survive_a_kill_an_export_and_a_replay(start, tmp_path):
    daemon = start()
    world = daemon.create_world()
    crowd = [{"id": f"d{number}", "min": [number, 900, 0], "max": [number + 0.1, 901, 9]}
             for number in range(1100)]
    world.update(spaces=main(doors=[DOOR, *crowd], links=[LADDER, {**LADDER, "id": "out", "space": "yard"}],
                             boxes=[{"min": [500, 0, 0], "max": [600, 9, 9], "yaw": 1 / 3}]),
                 actors=[GUARD, THIEF])
    world.put("/recording").expect(201)
    assert decisions(world.update(spaces=swing(True) + main(remove_doors=["d7"], remove_links=["ladder"])))
    before, export = world.snapshot(), world.download("/export")
    assert json.loads(export.splitlines()[0])["version"] == 4
    daemon.crash_and_restart()
    assert world.snapshot() == before

    twin = daemon.world("twin")
    twin.post("/import", export).expect(201)
    daemon.crash_and_restart()
    assert twin.download("/export") == export
    for each_world in (world, twin):
        assert decisions(each_world.update(spaces=swing(False))) == [("guard", "none")]
    assert_replays(tmp_path, world.download("/recording"))
