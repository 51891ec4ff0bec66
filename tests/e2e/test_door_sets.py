"""What a level with a set of doors is charged, and the limits on the doors' size and crowding."""

import json

import pytest

from harness import npc
from levels import METRES, Level, put_level, yard


def posts(side):
    """A floor with a post every 4 m, which make many polygons."""
    level = Level().floor(0, 0, side, side)
    for x in range(2, side, 4):
        for y in range(2, side, 4):
            level.block(x, y, x + 0.5, y + 0.5)
    return level


TOWN = posts(100)
WALKER = npc("walker", (1, 1, 0), moved_by="npcd")
NO_ROOM = ["--max-memory", "distinct set of doors"]


def door(place, door_id="gate"):
    return {"id": door_id, "min": [4, place / 10, 0], "max": [4.2, place / 10 + 2, 3]}


def instances(count, level="keep"):
    return [{"id": f"s{number}", "level": level, "doors": [door(0, f"gate-{number}")]}
            for number in range(count)]


def variants(count, level="keep"):
    return [{"id": f"s{number}", "level": level, "doors": [door(number)]} for number in range(count)]


def used(daemon):
    return daemon.api.get("/v1/limits").expect(200)["used"]["memory"]


def town_in(daemon):
    world = daemon.create_world(**METRES)
    put_level(world, TOWN)
    return world


def test_a_door_set_is_charged_once_and_before_it_is_walked(start):
    daemon = start()
    world = town_in(daemon)
    empty = used(daemon)
    world.update(spaces=instances(1))
    one = used(daemon) - empty
    assert one > 200 * world.get("/levels/keep").expect(200)["polygons"]
    world.update(spaces=instances(50))
    charged = used(daemon)
    assert charged - empty - one < 49 * 4000
    paths = [{"from": [1, 1, 0], "to": [9, 1, 0], "space": f"s{number}"} for number in range(50)]
    world.post("/queries", {"paths": paths}).expect(200)
    assert used(daemon) == charged

    world.update(remove_spaces=[f"s{number}" for number in range(49)])
    assert used(daemon) - empty == pytest.approx(one, abs=1000)
    world.update(spaces=[{"id": "s49", "remove_doors": ["gate-49"]}])
    assert used(daemon) - empty < 4000


def test_the_charge_is_the_same_after_a_restart_and_an_import(start):
    daemon = start()
    world = town_in(daemon)
    world.update(spaces=variants(3) + [{"id": "field", "doors": [door(0)]}])
    world.update(spaces=[{"id": "s0", "doors": [door(1)]}, {"id": "s2", "doors": [door(7, "postern")]}])
    charged, export = used(daemon), world.download("/export")
    daemon.crash_and_restart()
    world.get().expect(200)
    assert used(daemon) == pytest.approx(charged, abs=1000)
    world.delete().expect(204)
    world.post("/import", export).expect(201)
    assert used(daemon) == pytest.approx(charged, abs=1000)


def test_too_many_door_sets_are_refused_at_once_wherever_they_come(start):
    roomy = start()
    source = town_in(roomy)
    source.update(spaces=variants(60))
    export = source.download("/export")
    source.delete().expect(204)
    roomy.stop()
    daemon = start("--max-memory", "16M")
    daemon.world("copy").post("/import", export).refused("limit_exceeded", saying=NO_ROOM)

    world = town_in(daemon)
    world.update(actors=[WALKER])
    world.try_update(spaces=variants(60)).refused("limit_exceeded", saying=NO_ROOM)
    world.post("/actors/walker/explain", {"spaces": variants(60)}).refused("limit_exceeded", saying=NO_ROOM)
    world.post("/actors/walker/explain", {"spaces": instances(60)}).expect(200)

    put_level(world, yard(), "small", space=None)
    world.update(spaces=variants(60, "small"))
    world.put("/levels/small", TOWN.obj()).refused("limit_exceeded", saying=NO_ROOM)
    world.try_update(spaces=[{"id": f"s{number}", "level": "keep"} for number in range(60)]).refused(
        "limit_exceeded", saying=NO_ROOM)


def test_a_full_world_can_share_open_move_and_remove_doors(start):
    world = town_in(start("--max-memory", "8M"))
    count = 1
    while world.try_update(spaces=variants(count)).status == 200:
        count += 1
        assert count < 20
    world.update(spaces=[{"id": "twin", "level": "keep", "doors": [door(1)]}])
    world.update(spaces=[{"id": "s1", "doors": [{"id": "gate", "open": True}]}])
    world.update(spaces=[{"id": "s0", "doors": [door(30)]}])
    world.try_update(spaces=[{"id": "twin", "doors": [door(40)]}]).refused("limit_exceeded", saying=NO_ROOM)
    world.update(spaces=[{"id": "s0", "remove_doors": ["gate"]}])
    world.update(spaces=[{"id": "twin", "doors": [door(40)]}])


VAST = [{"id": number, "min": [-1, -1, 0], "max": [101, 101, 3]} for number in range(300)]
STAR = [{"id": number, "min": [9, 10, 0], "max": [11, 10.1, 3], "yaw": number / 9} for number in range(1600)]


@pytest.mark.parametrize("doors, level, saying", [
    (VAST, "keep", "far too large"), (STAR, "yard", "in one spot"), (STAR, "", "in one spot"),
], ids=["vast", "crowded", "crowded on the flat"])
def test_vast_or_crowded_doors_are_refused(daemon, vacant, doors, level, saying):
    world = daemon.create_world(vacant.name + "-source", **METRES)
    put_level(world, TOWN)
    put_level(world, yard(), "yard", space=None)
    world.update(spaces=[{"id": "main", "level": level}], actors=[WALKER])
    spaces = [{"id": "other"}, {"id": "main", "doors": doors}]
    for reply in world.try_update(spaces=spaces), world.post("/actors/walker/explain", {"spaces": spaces}):
        reply.refused("limit_exceeded", pointer="/spaces/1", saying=['"main"', saying])

    lines = [json.loads(line) for line in world.download("/export").splitlines()]
    next(line["space"] for line in lines if "space" in line)["doors"] = doors
    export = "\n".join(map(json.dumps, lines)).encode()
    vacant.post("/import", export).refused("limit_exceeded", saying=saying)


def test_doors_are_checked_again_on_another_level(daemon, vacant):
    world = daemon.create_world(vacant.name, **METRES)
    put_level(world, TOWN, "town", space=None)
    put_level(world, yard())
    world.update(spaces=[{"id": "main", "doors": VAST}])
    world.try_update(spaces=[{"id": "main", "level": "town"}]).refused("limit_exceeded", saying="too large")
    world.put("/levels/keep", TOWN.obj()).refused("limit_exceeded", saying="too large")
    world.update(spaces=[{"id": "main", "level": "town", "remove_doors": list(range(1, 300))}])


def test_doors_on_the_flat_are_checked_again_in_other_units(daemon, vacant):
    world = daemon.create_world(vacant.name, **METRES)
    corners = [(number % 50 * 9, number // 50 * 9) for number in range(2500)]
    doors = [{"id": f"{x}-{y}", "min": [x, y, 0], "max": [x + 2, y, 3], "yaw": x + y} for x, y in corners]
    world.update(spaces=[{"id": "main", "doors": doors}])
    world.patch("", {"units_per_metre": 1000}).refused("limit_exceeded", saying="units")
