"""Each limit lets through as much as its flag says, and refuses one more by name, changing nothing."""

import pytest

from harness import GUARD, Daemon, eventually, npc

BOX = {"min": [0, 0, 0], "max": [1, 1, 1]}

# For each flag: an update that asks for so many, and where a refusal points.
UPDATES = {
    "actors": (lambda ids: {"actors": [npc(name) for name in ids]}, "/actors/3"),
    "spaces": (lambda ids: {"spaces": [{"id": name} for name in ids]}, "/spaces/3"),
    "templates": (lambda ids: {"templates": [{"id": name} for name in ids]}, "/templates"),
    "enemies": (lambda ids: {"settings": {"enemies": [[name, "x"] for name in ids]}}, "/settings/enemies"),
    "boxes": (lambda ids: {"spaces": [{"id": "main", "boxes": [BOX] * len(ids)}]}, "/spaces/0/boxes"),
    "dispositions": (lambda ids: {"actors": [{**GUARD, "dispositions": dict.fromkeys(ids, 1)}]},
                     "/actors/0/dispositions"),
    "reports": (lambda ids: {"reports": [{"type": "truce", "actor": name} for name in ids]}, "/reports"),
    "step-scans": (lambda ids: {"actors": [GUARD], "step": 5 * len(ids)}, "/step"),
    "key-bytes": (lambda ids: {"key": "é" + "k" * (len(ids) - 2)}, "/key"),
    "filter-values": (lambda ids: {"actor": list(ids)}, "/actor"),
}


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    shared = Daemon(tmp_path_factory.mktemp("npcd"), *(f"--max-{name}=3" for name in UPDATES)).start()
    yield shared
    shared.stop()


@pytest.mark.parametrize("name", UPDATES)
def test_a_limit_on_updates(start, name):
    town = start(f"--max-{name}", 3).create_world()
    update_of, pointer = UPDATES[name]
    before = town.snapshot()
    town.try_update(**update_of("abcd")).refused("limit_exceeded", pointer, [name, "3"])
    assert town.snapshot() == before
    town.update(**update_of("abc"))


def test_actors_count_across_updates_and_routes(world):
    world.update(actors=[npc("a"), npc("b"), npc("c"), npc("a")])
    world.put("/actors/guard", GUARD).refused("limit_exceeded", saying="max-actors")
    world.put("/actors/a", npc("a")).expect(200)
    world.delete("/actors/b").expect(204)
    world.put("/actors/guard", GUARD).expect(201)


def test_templates_count_across_updates(world):
    world.update(templates=[{"id": name} for name in "abca"])
    world.try_update(templates=[{"id": "d"}]).refused("limit_exceeded", "/templates", "max-templates")
    world.update(templates=[{"id": "a", "fight": 1}], remove_templates=["b"])
    world.update(templates=[{"id": "d"}])


def test_the_dispositions_of_a_template(world):
    world.try_update(templates=[{"id": "a", "dispositions": dict.fromkeys("abcd", 1)}]).refused(
        "limit_exceeded", "/templates/0/dispositions", "max-dispositions")
    world.update(templates=[{"id": "a", "dispositions": dict.fromkeys("abc", 1)}])


def test_a_space_counts_once_an_actor_is_in_it(world):
    world.update(spaces=[{"id": "a"}, {"id": "b"}], actors=[GUARD])
    world.put("/actors/hermit", npc("hermit", space="cave")).refused("limit_exceeded", "/space", "max-spaces")
    world.update(remove_spaces=["a"])
    world.put("/actors/hermit", npc("hermit", space="cave")).expect(201)


def test_a_shorter_scan_interval_allows_a_shorter_step(world):
    world.update(actors=[GUARD], settings={"scan_interval": 1}, step=3)
    world.try_update(step=3.1).refused("limit_exceeded", "/step", "max-step-scans")


def test_a_world_is_not_created_over_a_limit(vacant):
    enemies = [[name, "x"] for name in "abcd"]
    vacant.put("", {"settings": {"enemies": enemies}}).refused("limit_exceeded", "/settings/enemies")
    vacant.get().refused("world_not_found")


@pytest.mark.parametrize("option", ["actor", "space", "authority"])
def test_filter_values_in_a_query(world, option):
    world.events(**{option: list("abc")})
    for path in ["/events", "/stream"]:
        world.get(path, **{option: list("abcd")}).refused("limit_exceeded", saying="max-filter-values")


def test_worlds(start):
    daemon = start("--max-worlds", 2)
    first, _ = daemon.create_world("first"), daemon.create_world("second")
    daemon.crash_and_restart()
    daemon.world("third").put().refused("limit_exceeded", saying=["max-worlds", "2"])
    first.put().expect(200)
    first.delete().expect(204)
    daemon.create_world("third")


def test_subscriptions(start):
    daemon = start("--max-subscriptions", 2)
    town, village = daemon.create_world("town"), daemon.create_world("village")
    with town.stream():
        with village.stream():
            town.get("/stream").refused("too_many_requests", saying=["max-subscriptions", "2"])
            town.get("/events", wait=1).refused("too_many_requests")
            town.events()
        eventually(lambda: town.get("/events", wait=0.01).status == 200, "the closed stream is let go")


def test_an_abandoned_long_poll_gives_up_its_subscription(start):
    town = start("--max-subscriptions", 1).create_world()
    with town.send("GET", "/events", wait=60):
        town.read()
        town.get("/stream").refused("too_many_requests")
    eventually(lambda: town.get("/events", wait=0.01).status == 200, "the poll is let go")
