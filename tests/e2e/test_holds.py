"""Holding the worlds of a name still, as a move between nodes does."""

import pytest

from harness import GUARD, THIEF, each, eventually, move, pack_moves, player, write_lock

WRITES = [
    ("PUT", "", {"history": 5}), ("PATCH", "", {"history": 5}), ("DELETE", "", None),
    ("POST", "/updates", {"key": "new", "step": 1}), ("POST", "/moves", pack_moves(["guard"], [1, 2, 3])),
    ("PUT", "/actors/guard", GUARD), ("PATCH", "/actors/guard", {"health": 1}),
    ("DELETE", "/actors/guard", None), ("PUT", "/members/bob", {"role": "reader"}),
    ("DELETE", "/members/bob", None), ("PUT", "/recording", None), ("DELETE", "/recording", None),
]


@pytest.fixture
def alice(hub):
    return hub.enrol("alice")


@pytest.fixture
def town(alice):
    world = alice.create_world()
    world.update(actors=[GUARD, THIEF], step=5)
    return world


def hold(hub, name="town"):
    assert hub.admin.api.put(f"/v1/holds/{name}").expect(201) == {"name": name}


def release(hub, name="town"):
    hub.admin.api.delete(f"/v1/holds/{name}").expect(204)


def test_holds_are_listed_and_survive_a_crash(hub):
    admin = hub.admin.api
    for name in ["c", "a", "b"]:
        hold(hub, name)
    admin.put("/v1/holds/a").expect(200)
    release(hub, "b")
    hub.crash_and_restart()
    assert [each("name", page["holds"]) for page in admin.pages("/v1/holds", limit=1)] == [["a"], ["c"]]
    admin.get("/v1/holds/a").expect(200)
    for method in ["GET", "DELETE"]:
        admin.request(method, "/v1/holds/b").refused("not_found", saying="not held")
    for method in ["GET", "PUT", "DELETE"]:
        admin.request(method, "/v1/holds/alice:town").refused("invalid_value", saying="without its owner")


def test_every_write_is_held_off_and_reads_go_on(hub, town):
    town.share(hub.enrol("bob"), "writer")
    town.put("/recording").expect(201)
    before = town.snapshot(), town.members(), town.download("/export"), town.download("/recording")
    with town.socket() as socket:
        hold(hub)
        socket.send_update(moves=move("guard", 1, 2, 3))
        socket.error("world_held")
    for world in [town, hub.admin.world("alice:town")]:
        for method, path, body in WRITES:
            world.request(method, path, body).refused("world_held", saying='"town"')
    after = town.snapshot(), town.members(), town.download("/export"), town.download("/recording")
    read = dict(after[0]["world"])
    assert after[0]["world"].pop("held") and after == before

    release(hub)
    assert "held" not in town.patch("", read).expect(200)
    assert "duplicate" not in town.update(key="new", step=1)


def test_a_hold_is_on_the_name_whoever_the_owner_and_on_no_other(hub, alice, town):
    bob = hub.enrol("bob")
    hold(hub)
    bob.world("town").put().refused("world_held")
    bob.world("town").post("/import", town.download("/export")).refused("world_held")
    assert bob.world_ids() == []
    alice.create_world("Town").update(actors=[GUARD])


def test_a_retry_is_still_answered(hub, town):
    first = town.update(key="once", step=1)
    hold(hub)
    assert town.update(key="once", step=1) == {**first, "duplicate": True}


def test_the_clock_stands_until_the_release(hub, alice):
    held, free = (alice.create_world(name, clock="realtime") for name in ["town", "other"])
    held.update(actors=[player("guest", ttl=0.05), GUARD])
    eventually(lambda: held.history(type="removed"), "the clock has run")
    hold(hub)
    before = held.snapshot()
    for _ in range(2):
        later = free.read()["time"] + 0.3
        eventually(lambda: free.read()["time"] > later, "time has passed elsewhere")
        assert held.snapshot() == before
        hub.crash_and_restart()
    release(hub)
    eventually(lambda: held.read()["time"] > before["world"]["time"], "the clock runs again")


def test_a_world_imported_under_a_hold_starts_by_itself_at_the_release(hub, alice, town):
    town.update(actors=[player("guest", ttl=0.05)])
    export = town.download("/export").replace(b'"manual"', b'"realtime"')
    hold(hub, "copy")
    hub.admin.world("alice:copy").post("/import", export, force="true").expect(201)
    with alice.world("copy").stream(type="removed") as stream:
        assert alice.world("copy").download("/export") == export
        release(hub, "copy")
        assert stream.take(1)[0]["actor"] == "guest"


def test_only_the_admin_can_force_and_only_what_a_move_needs(hub, town):
    hub.enrol("bob")
    hold(hub)
    as_admin = hub.admin.world("alice:town")
    town.delete(force="true").refused("forbidden", saying="admin")
    as_admin.post("/updates", {}, force="true").refused("bad_request", saying="force")
    as_admin.delete(force="maybe").refused("bad_request", saying="force")
    as_admin.delete(force="false").refused("world_held")
    as_admin.put("/members/bob", {"role": "reader"}, force="true").expect(201)
    as_admin.delete("/members/bob", force="true").expect(204)
    as_admin.delete(force="true").expect(204)
    as_admin.delete(force="true").refused("world_not_found")


def test_a_world_that_has_left_is_never_reported_missing(hub, alice, town):
    shared = town.share(hub.enrol("bob"), "writer")
    stranger = hub.enrol("stranger").world("alice:town")
    hold(hub)
    seen_by_stranger = stranger.get().body
    with shared.stream() as stream:
        hub.admin.world("alice:town").delete(force="true").expect(204)
        assert stream.error()["code"] == "world_held"
    for world in [town, shared]:
        world.get().refused("world_held")
        world.try_update().refused("world_held")
    assert stranger.get().body == seen_by_stranger
    assert alice.world_ids() == []
    release(hub)
    town.get().refused("world_not_found")


def test_a_hold_that_cannot_be_committed_does_not_take_effect(hub, town):
    with write_lock(hub.database):
        hub.admin.api.put("/v1/holds/town").refused("storage_unavailable")
    eventually(lambda: hub.api.get("/readyz").status == 200, "storage works again")
    hub.admin.api.get("/v1/holds/town").refused("not_found")
    town.update(step=1)
