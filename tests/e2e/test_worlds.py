"""Creating, reading, changing, listing and deleting worlds."""

import pytest

from harness import GUARD, THIEF, each, pick


def test_an_empty_put_creates_a_world(vacant):
    made = vacant.put().expect(201)
    assert pick(made, "id", "owner", "clock", "actor_count") == (vacant.name, "default", "realtime", 0)
    assert vacant.read()["settings"] == made["settings"]


def test_a_game_may_put_its_world_at_every_start(world):
    config = {"history": 500, "settings": {"scan_interval": 1}}
    world.put("", config).expect(200)
    world.update(actors=[GUARD, THIEF], step=2)
    before = world.snapshot()
    assert world.put("", config).expect(200) == before["world"]
    assert world.put().expect(200) == before["world"]
    assert world.snapshot() == before


def test_settings_merge_key_by_key(world):
    world.put("", {"settings": {"seed": 7, "enemies": [["wolves", "sheep"]]}}).expect(200)
    world.update(settings={"look_range": 100})
    patched = world.patch("", {"history": 9, "settings": {"seed": 8}}).expect(200)
    assert pick(patched, "clock", "history") == ("manual", 9)
    assert pick(patched["settings"], "seed", "look_range", "enemies") == (8, 100, [["wolves", "sheep"]])
    assert world.read() == patched


def test_a_world_shows_its_time_its_actors_and_its_newest_event(world):
    events = world.update(actors=[GUARD, THIEF], scan=True, step=1.5)["events"]
    assert pick(world.read(), "time", "actor_count", "cursor") == (1.5, 2, events[-1]["cursor"])


def test_what_replies_add_is_ignored_when_sent_back(world):
    read = world.read()
    sent = {**read, "id": "other", "owner": "alice", "time": 99, "cursor": "x-5", "actor_count": 3}
    assert world.put("", sent).expect(200) == read


@pytest.mark.parametrize("field, value", [("up", "y"), ("units_per_metre", 1)])
def test_the_frame_is_fixed_while_there_are_actors(world, field, value):
    before = world.read()
    world.update(actors=[GUARD])
    world.patch("", {field: value, "history": 5}).refused("world_not_empty", f"/{field}", field)
    assert world.patch("", {field: before[field]}).expect(200)["history"] == before["history"]
    world.update(remove=["guard"])
    assert world.patch("", {field: value}).expect(200)[field] == value


def test_a_refused_put_creates_nothing(vacant):
    vacant.put("", {"history": 0}).refused("invalid_value", "/history")
    vacant.get().refused("world_not_found")


def test_a_deleted_world_is_gone_and_its_name_starts_afresh(world):
    world.update(key="first", settings={"seed": 3}, spaces=[{"id": "cave"}], actors=[GUARD, THIEF], step=6)
    world.delete().expect(204)
    world.get().refused("world_not_found", saying=world.name)
    world.delete().refused("world_not_found")

    again = world.put("", {"clock": "manual"}).expect(201)
    assert (again["time"], again["actor_count"], again["settings"]["seed"]) == (0, 0, 0)
    assert world.history() == []
    assert world.pages("/spaces") == [{"spaces": []}]
    assert "duplicate" not in world.update(key="first")


def test_worlds_are_separate(daemon, world):
    other = daemon.create_world(world.name.upper())
    world.update(actors=[GUARD, THIEF], step=6)
    assert pick(other.read(), "time", "actor_count") == (0, 0)
    assert other.history() == []


@pytest.mark.parametrize("method, path", [
    ("GET", ""), ("PATCH", ""), ("DELETE", ""), ("POST", "/updates"), ("GET", "/events"), ("GET", "/stream"),
    ("GET", "/actors"), ("GET", "/actors/a"), ("PATCH", "/actors/a"), ("DELETE", "/actors/a"),
    ("GET", "/actors/a/explain"), ("GET", "/spaces"), ("GET", "/spaces/main")])
def test_every_route_says_when_the_world_is_missing(vacant, method, path):
    vacant.request(method, path, {} if method in ("POST", "PATCH") else None).refused("world_not_found")


@pytest.mark.parametrize("name", ["a", "A-z_0.9", "x" * 64, "-", "a..b"])
def test_good_names(daemon, name):
    assert daemon.world(name).put().expect(201)["id"] == name


@pytest.mark.parametrize("name", [".hidden", "x" * 65, "a%20b", "a%2Fb", "caf%C3%A9"])
def test_bad_names(daemon, name):
    daemon.world(name).put().refused("invalid_value")
    daemon.world(name).get().refused("world_not_found")


def test_worlds_are_listed_by_name_in_pages(start):
    daemon = start()
    assert daemon.api.get("/v1/worlds").expect(200) == {"worlds": []}
    for name in ["d", "b", "e", "a", "c"]:
        daemon.create_world(name)
    daemon.world("e").delete().expect(204)

    pages = daemon.api.pages("/v1/worlds", limit=2)
    assert [each("id", page["worlds"]) for page in pages] == [["a", "b"], ["c", "d"]]
    assert pages[0]["worlds"][0] == daemon.world("a").read()


def test_post_can_stand_for_put_patch_and_delete(vacant):
    vacant.post("", {"clock": "manual"}, _method="PUT").expect(201)
    assert vacant.post("", {"history": 7}, _method="PATCH").expect(200)["history"] == 7
    vacant.post("/actors/guard", GUARD, _method="PUT").expect(201)
    assert vacant.post("/actors/guard", {"fight": 1}, _method="PATCH").expect(200)["fight"] == 1
    vacant.post("/actors/guard", _method="DELETE").expect(204)
    vacant.post(_method="DELETE").expect(204)
    vacant.get().refused("world_not_found")


def test_only_post_can_stand_for_another_method(world):
    world.get(_method="DELETE").refused("bad_request", saying="_method")
    world.post(_method="TRACE").refused("bad_request", saying="_method")
    world.get().expect(200)


def meaning(client, method):
    return client.with_headers({"Npcd-Method": method})


@pytest.mark.parametrize("stuck", ["PUT", "DELETE"])
def test_a_header_turns_put_and_delete_back_into_get_and_post(vacant, stuck):
    getting, posting = meaning(vacant, "GET"), meaning(vacant, "POST")
    getting.request(stuck).refused("world_not_found")
    assert posting.request(stuck, "", {"clock": "manual"}, _method="PUT").expect(201)["clock"] == "manual"
    posting.request(stuck, "/updates", {"actors": [GUARD]}).expect(200)
    before = vacant.snapshot()
    assert getting.request(stuck).expect(200) == vacant.read()
    assert getting.request(stuck, "/actors/guard", {"fight": 1}).expect(200) == vacant.actor("guard")
    posting.request(stuck).refused("method_not_allowed", saying="not POST")
    getting.request(stuck, _method="DELETE").refused("bad_request", saying="_method")
    assert vacant.snapshot() == before


@pytest.mark.parametrize("value", ["DELETE", "PUT", "PATCH", "HEAD", "GET, POST", ""])
def test_the_header_names_no_other_method(world, value):
    meaning(world, value).delete().refused("bad_request", saying="Npcd-Method")
    meaning(world, value).put("/actors/guard", GUARD).refused("bad_request", saying="Npcd-Method")
    assert world.actors() == []


@pytest.mark.parametrize("value", ["GET", "POST", "DELETE"])
def test_other_methods_ignore_the_header(world, value):
    client = meaning(world, value)
    client.get("/updates").refused("method_not_allowed")
    client.request("HEAD", "/updates").expect(405)
    client.get().expect(200)
    client.post("/updates", {"actors": [GUARD]}).expect(200)
    assert client.patch("/actors/guard", {"fight": 1}).expect(200)["fight"] == 1


def test_a_world_with_actors_can_be_sent_back_as_read_though_digits_were_lost(daemon, vacant):
    world = daemon.create_world(vacant.name, units_per_metre=100 / 3)
    world.update(actors=[{"id": "rat", "kind": "creature", "position": [0, 0, 0]}])
    assert world.put("", world.read()).expect(200) == world.read()
    world.patch("", {"units_per_metre": 33.3333333}).refused("world_not_empty")
