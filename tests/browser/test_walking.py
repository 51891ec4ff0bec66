"""Levels, doors, turned boxes, and NPCs that npcd moves."""

import pytest

from harness import move, npc, player
from test_map import IDLE, is_empty, is_painted

SHUT = "#c98f4e"


def point(world, east, north, height=0):
    return [east, height, north] if world.read()["up"] == "y" else [east, north, height]


def put_floors(world, *floors):
    """Each is 10 m square, and is given by its west edge and its height."""
    corners = [point(world, west + east, north, height) for west, height in floors
               for east, north in [(0, 0), (10, 0), (10, 10), (0, 10)]]
    triangles = [4 * floor + corner for floor in range(len(floors)) for corner in (0, 1, 2, 0, 2, 3)]
    assert world.put("/levels/yard", {"vertices": sum(corners, []), "triangles": triangles},
                     format="json").status in (200, 201)


@pytest.mark.parametrize("up", ["y", "z"])
def test_the_ground_is_drawn_lighter_where_it_is_higher_and_follows_the_level(page, daemon, up):
    world = daemon.create_world(up=up, units_per_metre=1)
    put_floors(world, (0, 0), (12, 3))
    world.update(spaces=[{"id": "main", "level": "yard"}])
    page.open(daemon, world=world.name)
    page.until(lambda: page.camera()["x"], pytest.approx(11, abs=1))
    page.until(lambda: page.colour_at(3, 3), is_painted)
    assert page.colour_at(17, 3) > page.colour_at(3, 3) and is_empty(page.colour_at(11, 3))

    put_floors(world, (12, 0))
    page.until(lambda: page.colour_at(3, 3), is_empty)
    assert is_painted(page.colour_at(17, 3))
    world.update(spaces=[{"id": "main", "level": ""}])
    page.until(lambda: page.colour_at(17, 3), is_empty)


@pytest.mark.parametrize("up", ["y", "z"])
def test_boxes_and_doors_are_turned_as_the_daemon_turns_them(page, daemon, up):
    world = daemon.create_world(up=up, units_per_metre=1)
    box = {"min": point(world, -11, -1), "max": point(world, -1, 1, 2), "yaw": 45}
    door = {"id": "gate", "min": point(world, 1, -1), "max": point(world, 11, 1, 2), "yaw": 45}
    world.update(spaces=[{"id": "main", "boxes": [box], "doors": [door]}], actors=[player("hero")])
    page.show(world)
    page.until(lambda: page.colour_at(6, 0), SHUT)

    places = [(centre + 2.5, north) for centre in (-6, 6) for north in (-2.5, 2.5)]
    rays = [{"from": point(world, *place, 9), "to": point(world, *place, 1)} for place in places]
    clear = [ray["clear"] for ray in world.post("/queries", {"rays": rays}).expect(200)["rays"]]
    assert [is_empty(page.colour_at(*place)) for place in places] == clear and clear.count(True) == 2

    world.update(spaces=[{"id": "main", "doors": [{"id": "gate", "open": True}]}])
    page.until(lambda: page.colour_at(6, 0), is_empty)


def test_a_walker_moves_and_its_paths_are_listed_only_when_asked_for(page, daemon):
    world = daemon.create_world(up="y", units_per_metre=1)
    stairs = {"id": "stairs", "from": [10, 0, 0], "to": [0, 0, 0], "space": "loft"}
    world.update(spaces=[{"id": "main", "links": [stairs]}], actors=[
        npc("dog", moved_by="npcd", leader="hero", run_speed=2), player("hero", (5, 0, 5), space="loft")])
    page.show(world, "dog").sees("#subject", "moved by npcd")
    world.update(step=3)
    east, _, north = world.actor("dog")["position"]
    page.until(lambda: page.colour_at(east, north), IDLE)
    assert east > 4 and page.colour_at(0, 0) != IDLE

    world.update(step=10)
    world.update(moves=move("dog", 5, 0, 3))
    page.sees("#events", "enters loft from main")
    assert "path" not in page.texts(".event .type")
    page.choose("#event-type", "path")
    page.sees("#events", "heads for [10, 0, 0]", "2 m/s", "stands at [5, 0, 3]")
