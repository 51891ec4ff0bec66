"""Spaces, with their wind and boxes."""

from harness import GUARD, THIEF, each, move, npc, pick, player

WALL = {"min": [-500, 100, 0], "max": [500, 110, 400]}
CRATE = {"min": [900, 0, 0], "max": [950, 50, 50]}


def test_a_space_exists_while_it_has_actors(world):
    world.get("/spaces/cave").refused("not_found", saying="cave")
    world.update(actors=[npc("hermit", space="cave")])
    assert world.get("/spaces/cave").expect(200) == {"id": "cave", "wind": [0, 0, 0], "boxes": []}
    world.update(actors=[{"id": "hermit", "space": "main"}])
    world.get("/spaces/cave").refused("not_found")
    assert each("id", world.get("/spaces").expect(200)["spaces"]) == ["main"]


def test_a_declared_space_outlasts_its_actors(world):
    world.update(spaces=[{"id": "cave"}], actors=[npc("hermit", space="cave")])
    world.update(remove=["hermit"])
    world.get("/spaces/cave").expect(200)


def test_entries_merge_and_boxes_are_replaced_whole(world):
    world.update(spaces=[{"id": "main", "wind": [0, -0.5, 0], "boxes": [WALL, CRATE]}])
    world.update(spaces=[{"id": "main", "wind": [1, 0, 0]}])
    assert pick(world.get("/spaces/main").expect(200), "wind", "boxes") == ([1, 0, 0], [WALL, CRATE])
    world.update(spaces=[{"id": "main", "boxes": [CRATE]}])
    assert pick(world.get("/spaces/main").expect(200), "wind", "boxes") == ([1, 0, 0], [CRATE])


def test_taking_a_wall_away_opens_the_view(world):
    walled = world.update(spaces=[{"id": "main", "boxes": [WALL]}], actors=[GUARD, THIEF], scan=True)
    assert walled["events"] == []
    opened = world.update(spaces=[{"id": "main", "boxes": []}], scan=True)
    assert opened["events"][-1]["action"] == "uphold_law"


def test_removing_a_space_removes_its_actors_by_id(world):
    world.update(spaces=[{"id": "crypt", "boxes": [WALL]}],
                 actors=[GUARD, npc("wight", space="crypt"), npc("bones", space="crypt")])
    reply = world.update(remove_spaces=["crypt", "never-was"])
    assert [pick(event, "type", "actor", "space") for event in reply["events"]] == [
        ("removed", "bones", "crypt"), ("removed", "wight", "crypt")]
    assert reply["unknown"] == []
    assert each("id", world.actors()) == ["guard"]
    world.get("/spaces/crypt").refused("not_found")


def test_spaces_are_listed_by_id_in_pages(world):
    world.update(spaces=[{"id": "c"}, {"id": "a", "boxes": [WALL]}], actors=[npc("n", space="b")])
    pages = world.pages("/spaces", limit=2)
    assert [each("id", page["spaces"]) for page in pages] == [["a", "b"], ["c"]]
    assert pages[0]["spaces"][0]["boxes"] == [WALL]


def test_an_id_is_percent_encoded_in_the_path(world):
    world.update(spaces=[{"id": "Balmora/South Wall"}])
    assert world.get("/spaces/Balmora%2FSouth%20Wall").expect(200)["id"] == "Balmora/South Wall"


def test_a_fighter_that_goes_through_a_door_leaves_its_old_space_in_order(world):
    towns = [npc(f"{town}{n}", (x + n * 20, n * 7 % 4000, 0))
             for town, x in [("a", 0), ("b", 100000)] for n in range(200)]
    wolf = {"id": "wolf", "kind": "creature", "fight": 100, "position": [100000, 100, 0]}
    world.update(actors=[*towns, wolf, player("p", (50, 50, 0))])
    world.update(reports=[{"type": "engage", "actor": "a1", "target": "a2"}], scan=["wolf"])
    world.update(actors=[{"id": "a1", "space": "cellar", "position": [100100, 100, 0]}])
    world.update(moves=move("p", 100050, 100, 0), scan=["wolf"])
    assert pick(world.actor("wolf")["state"], "action", "target") == ("fight", "p")
