"""Uploading levels, giving them to spaces, and asking for paths and rays."""

import contextlib
import math

import pytest

from harness import each, eventually, npc, pick, player
from levels import GATE, METRES, Level, put_level, tiled, two_rooms, yard

ACROSS = {"from": [5, 5, 0], "to": [15, 5, 0]}
EYE_TO_EYE = {"from": [5, 5, 1.7], "to": [15, 5, 1.7]}


@pytest.fixture
def world(daemon, vacant):
    return daemon.create_world(vacant.name, **METRES)


def ask(world, kind, *queries):
    return world.post("/queries", {kind: queries}).expect(200)[kind]


def test_a_level_is_put_read_listed_and_deleted(world):
    keep = world.put("/levels/keep", two_rooms().obj()).expect(201)
    assert pick(keep, "id", "triangles", "bounds") == ("keep", 22, {"min": [0, 0, 0], "max": [20, 20, 3]})
    assert pick(keep, "agent_radius", "agent_height", "agent_climb", "agent_slope", "cell") == (
        0.4, 1.8, 0.5, 45, 0.2)
    assert world.get("/levels/keep").expect(200) == keep
    world.put("/levels/a%2Fb", yard().obj()).expect(201)
    assert [each("id", page["levels"]) for page in world.pages("/levels", limit=1)] == [["a/b"], ["keep"]]
    world.delete("/levels/keep").expect(204)
    for reply in [world.get("/levels/keep"), world.get("/levels/keep/navmesh"), world.delete("/levels/keep")]:
        reply.refused("not_found", saying="keep")


@pytest.mark.parametrize("body, options", [
    (two_rooms().json(), {"format": "json"}),
    (two_rooms().glb(), {"format": "glb"}),
    (two_rooms().turned_to_y_up().obj(), {"up": "y"}),
], ids=["json", "glb", "y up"])
def test_every_form_of_a_file_gives_the_same_level(world, body, options):
    plain = world.put("/levels/keep", two_rooms().obj()).expect(201)
    other = world.put("/levels/keep", body, **options).expect(200)
    assert pick(other, "triangles", "polygons", "bounds") == pick(plain, "triangles", "polygons", "bounds")


def test_defaults_are_in_metres_whatever_the_worlds_units(daemon, vacant):
    world = daemon.create_world(vacant.name, units_per_metre=100, up="y")
    for body, options in [(yard().glb(), {"format": "glb"}), (yard().obj(), {"up": "z", "scale": "1e2"})]:
        level = world.put("/levels/keep", body, **options).json
        assert pick(level, "bounds", "agent_radius", "cell") == (
            {"min": [0, 0, -2000], "max": [2000, 0, 0]}, 40, 20)


def test_the_navmesh_covers_the_floor_but_for_the_agents_radius(world):
    level = put_level(world, yard(), agent_radius=1)
    navmesh = world.get("/levels/keep/navmesh").expect(200)
    assert len(navmesh["polygons"]) == level["polygons"]
    area = 0
    for polygon in navmesh["polygons"]:
        ring = [navmesh["vertices"][3 * index:3 * index + 2] for index in polygon]
        area += abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(ring, ring[1:] + ring[:1]))) / 2
    assert area == pytest.approx(18 * 18, rel=0.06)


def test_a_long_navmesh_comes_whole(world):
    hall = Level().floor(0, 0, 60, 60)
    for x in range(2, 60, 4):
        for y in range(2, 60, 4):
            hall.block(x, y, x + 0.5, y + 0.5)
    level = put_level(world, hall)
    reply = world.get("/levels/keep/navmesh")
    assert len(reply.body) > 32 * 1024 and len(reply.json["polygons"]) == level["polygons"]
    assert 3 * sum(map(len, reply.json["polygons"])) == len(reply.json["vertices"])


def test_a_path_goes_round_a_wall_and_a_shut_door_ends_it(world):
    put_level(world, two_rooms())
    [path] = ask(world, "paths", ACROSS)
    points = path["points"]
    assert path["complete"] and max(y for _, y, _ in points) > 14
    assert (points[0][:2], points[-1][:2]) == ([5, 5], [15, 5])
    assert path["length"] == pytest.approx(sum(map(math.dist, points, points[1:])), abs=0.001)

    world.update(spaces=[{"id": "main", "doors": [GATE]}])
    [barred] = ask(world, "paths", ACROSS)
    assert not barred["complete"] and all(x < 10 for x, _, _ in barred["points"])
    world.update(spaces=[{"id": "main", "doors": [{"id": "gate", "open": True}]}])
    assert ask(world, "paths", ACROSS)[0]["complete"]


def test_each_query_may_name_a_space(world):
    put_level(world, two_rooms(), space="crypt")
    assert ask(world, "rays", EYE_TO_EYE, {**EYE_TO_EYE, "space": "crypt"}) == [
        {"clear": True}, {"clear": False, "point": [9.8, 5, 1.7], "blocked_by": "level", "level": "keep"}]
    flat, walled = ask(world, "paths", ACROSS, {**ACROSS, "space": "crypt"})
    assert flat == {"points": [[5, 5, 0], [15, 5, 0]], "length": 10, "complete": True}
    assert walled["length"] > 20


def test_many_queries_are_answered_in_order_up_to_the_limit(world):
    put_level(world, two_rooms())
    rays = [{"from": [5, number / 50, 1], "to": [15, number / 50, 1]} for number in range(1, 1000)]
    assert [answer["clear"] for answer in ask(world, "rays", *rays)] == [
        14 < ray["from"][1] < 16 for ray in rays]
    assert world.post("/queries", {}).expect(200) == {"paths": [], "rays": []}
    world.post("/queries", {"paths": [ACROSS] * 10001}).refused("limit_exceeded", "/paths", "10000")
    world.post("/queries", {"rays": [ACROSS, {"from": [0, 0, 0]}]}).refused("invalid_value", "/rays/1/to")


def test_a_level_blocks_sight_and_explain_says_so(world):
    put_level(world, two_rooms())
    actors = [npc("guard", (8, 5, 0), guard=True), player("thief", (12, 5, 0), bounty=1500)]
    assert world.update(actors=actors, scan=True)["events"] == []
    assert world.explain("guard")["candidates"][0]["detail"] == (
        "the level keep blocks the line between their heads")
    put_level(world, yard(), "open", space=None)
    for level, action in [("keep", "none"), ("open", "uphold_law"), ("", "uphold_law")]:
        what_if = world.post("/actors/guard/explain", {"spaces": [{"id": "main", "level": level}]})
        assert what_if.expect(200)["decision"]["action"] == action


def test_replacing_a_level_changes_every_space_that_uses_it(world):
    put_level(world, two_rooms())
    world.update(spaces=[{"id": "twin", "level": "keep"}])
    queries = [ACROSS, {**ACROSS, "space": "twin"}]
    assert min(each("length", ask(world, "paths", *queries))) > 20
    assert world.put("/levels/keep", yard().obj()).expect(200)["space_count"] == 2
    assert each("length", ask(world, "paths", *queries)) == pytest.approx([10, 10], abs=0.1)


def test_a_level_in_use_is_not_deleted(world):
    put_level(world, yard())
    world.update(spaces=[{"id": "twin", "level": "keep"}])
    assert world.get("/spaces/twin").expect(200)["level"] == "keep"
    world.delete("/levels/keep").refused("level_in_use", saying=["2 spaces", '"main"'])
    world.update(spaces=[{"id": "main", "level": ""}], remove_spaces=["twin"])
    world.delete("/levels/keep").expect(204)


def test_axes_and_units_are_fixed_while_there_are_levels(world):
    put_level(world, yard(), space=None)
    for key, value in [("up", "y"), ("units_per_metre", 2)]:
        world.patch("", {key: value}).refused("world_not_empty", f"/{key}", "levels")
    world.put("", world.read()).expect(200)


@pytest.mark.parametrize("body, options", [
    (b"", {}),
    (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", {}),
    (b"v 0 0 0\nv 1e30 0 0\nv 0 1 0\nf 1 2 3\n", {}),
    (yard().glb()[:-9], {"format": "glb"}),
    (yard().obj(), {"up": "y"}),
    (yard().obj(), {"scale": 100000}),
    (yard().obj(), {"cell": 1e-7}),
], ids=["empty", "bad index", "far out", "cut short", "no floor", "wrong units", "too fine"])
def test_a_bad_level_leaves_the_old_one(world, body, options):
    put_level(world, two_rooms())
    before = world.snapshot()
    assert world.put("/levels/keep", body, **options).status == 422
    assert world.snapshot() == before and not ask(world, "rays", EYE_TO_EYE)[0]["clear"]


def test_a_json_level_that_is_cut_short_is_malformed_like_any_json(world):
    world.put("/levels/keep", b'{"vertices": [0, 0', format="json").refused("malformed_json", saying="short")


@pytest.mark.parametrize("option, value", [
    ("format", "fbx"), ("up", "x"), ("scale", 0), ("cell", "nan"), ("agent_radius", -1), ("agent_slope", 90),
    ("agent_height", "1,8"), ("radius", 1)])
def test_a_bad_option_is_named(world, option, value):
    world.put("/levels/keep", yard().obj(), **{option: value}).refused("bad_request", saying=option)


def test_a_file_may_be_larger_than_other_bodies_and_than_max_buffered(start):
    world = start("--max-buffered", "1M").create_world(**METRES)
    body = b"# a comment\n" * 500000 + yard().obj()
    call = world.send_raw("PUT", "/levels/keep", [f"Content-Length: {len(body)}"], body[:-1])
    world.update(step=1)
    call.socket.sendall(body[-1:])
    call.reply().expect(201)


def test_the_limits_on_files_and_on_their_number(start):
    world = start("--max-level-bytes", "1K", "--max-levels", 1).create_world(**METRES)
    world.send_raw("PUT", "/levels/keep", ["Content-Length: 999999999"]).reply().refused(
        "too_large", saying=["1 KiB", "--max-level-bytes"])
    chunks = b"400\r\n" + b"#" * 1024 + b"\r\n1\r\n#\r\n0\r\n\r\n"
    world.send_raw("PUT", "/levels/keep", ["Transfer-Encoding: chunked"], chunks).reply().refused("too_large")
    put_level(world, yard())
    put_level(world, yard())
    world.put("/levels/cave", yard().obj()).refused("limit_exceeded", saying="--max-levels")


def test_files_on_their_way_in_share_the_limit_on_one(start):
    world = start("--max-level-bytes", "1K").create_world(**METRES)
    with contextlib.ExitStack() as calls:
        for name in "ab":
            calls.enter_context(world.send_raw("PUT", f"/levels/{name}", ["Content-Length: 999"], b"#" * 900))
        eventually(lambda: world.put("/levels/keep", yard().obj()).status == 429, "both have come")
    eventually(lambda: world.put("/levels/cave", yard().obj()).status == 201, "both have gone")


def test_a_level_counts_once_toward_max_memory(start):
    daemon = start("--max-memory", "12M")
    world = daemon.create_world(**METRES)

    def used():
        return daemon.api.get("/v1/limits").expect(200)["used"]["memory"]

    empty = used()
    level = put_level(world, tiled(60), space=None)
    assert used() - empty == pytest.approx(level["memory"], abs=1000)
    world.update(spaces=[{"id": number, "level": "keep"} for number in range(10)])
    assert used() - empty < 1.2 * level["memory"]
    world.put("/levels/vast", tiled(240).obj()).refused("limit_exceeded", saying="--max-memory")
    world.update(remove_spaces=list(range(10)))
    world.delete("/levels/keep").expect(204)
    assert used() == pytest.approx(empty, abs=1000)


def test_a_held_world_takes_no_level(daemon, world):
    daemon.api.put(f"/v1/holds/{world.name}").expect(201)
    world.put("/levels/keep", yard().obj()).refused("world_held")
