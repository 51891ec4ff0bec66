"""Sharing a world: its members, their roles, and the lists that show them."""

import pytest

from harness import GUARD, eventually, pick, write_lock


@pytest.fixture
def alice(hub):
    return hub.enrol("alice")


@pytest.fixture
def bob(hub):
    return hub.enrol("bob")


@pytest.fixture
def town(alice):
    return alice.create_world()


def test_a_role_is_given_changed_and_taken_away_across_crashes(hub, town, bob):
    shared = bob.world("alice:town")
    assert town.put("/members/bob", {"role": "reader"}).expect(201) == {"client": "bob", "role": "reader"}
    hub.crash_and_restart()
    assert pick(shared.read(), "id", "owner") == ("alice:town", "alice")
    shared.try_update().refused("forbidden")

    assert town.put("/members/bob", {"role": "writer"}).expect(200) == {"client": "bob", "role": "writer"}
    hub.crash_and_restart()
    shared.update(actors=[GUARD])

    town.delete("/members/bob").expect(204)
    hub.crash_and_restart()
    shared.get().refused("world_not_found")
    assert town.members() == [] and town.read()["actor_count"] == 1


def test_members_are_listed_by_name_without_others_who_have_written(hub, town):
    for name, role in [("zoe", "reader"), ("bob", "writer"), ("carol", "reader")]:
        town.share(hub.enrol(name), role)
    town.update()
    hub.admin.world("alice:town").update()
    assert town.members() == town.members(limit=1) == [
        ("bob", "writer"), ("carol", "reader"), ("zoe", "reader")]


def test_bad_memberships_are_refused(town, bob):
    town.put("/members/nobody", {"role": "reader"}).refused("not_found")
    for name in ["nobody", "bob", "alice"]:
        town.delete(f"/members/{name}").refused("not_found")
    for name in ["alice", "default"]:
        town.put(f"/members/{name}", {"role": "reader"}).refused("invalid_value")
    town.put("/members/bob", {"role": "owner"}).refused("invalid_value", "/role", ["reader", "writer"])
    town.put("/members/bob", {"rol": "reader"}).refused("unknown_field", "/rol", "role")
    town.put("/members/bob").refused("invalid_value", saying="role")
    assert town.members() == []


@pytest.mark.parametrize("part, value", [("settings", {"seed": 1}), ("step", 1), ("step", 0)], ids=str)
def test_settings_and_step_are_the_owners(hub, town, bob, part, value):
    shared = town.share(bob, "writer")
    before = town.snapshot()
    shared.try_update(actors=[GUARD], **{part: value}).refused("forbidden", f"/{part}")
    with shared.socket() as socket:
        socket.send_update(actors=[GUARD], **{part: value})
        assert socket.error("forbidden")["pointer"] == f"/{part}"
    assert town.snapshot() == before
    hub.admin.world("alice:town").update(**{part: value})


def test_a_world_made_again_has_no_members(hub, alice, town, bob):
    shared = town.share(bob, "writer")
    town.delete().expect(204)
    alice.create_world()
    for _ in range(2):
        shared.get().refused("world_not_found")
        assert (town.members(), bob.world_ids()) == ([], [])
        hub.crash_and_restart()


def test_the_list_of_worlds_has_what_the_caller_can_reach(hub, alice, town, bob):
    alice.create_world("private")
    town.share(bob, "reader")
    bob.create_world("town")
    hub.admin.create_world("square").share(bob, "writer")
    for _ in range(2):
        assert bob.world_ids() == bob.world_ids(limit=1) == ["alice:town", "default:square", "town"]
        assert [bob.world_ids(owner=name) for name in ["alice", "bob", "nobody"]] == [
            ["alice:town"], ["town"], []]
        assert (alice.world_ids(), alice.world_ids(owner="bob")) == (["private", "town"], [])
        assert hub.admin.world_ids() == ["square"]
        assert hub.admin.world_ids(owner="alice") == ["alice:private", "alice:town"]
        assert hub.admin.world_ids(owner="*") == ["alice:private", "alice:town", "bob:town", "square"]
        assert (alice.world_ids(owner="*"), bob.world_ids(owner="*")) == (alice.world_ids(), bob.world_ids())
        hub.crash_and_restart()


def test_a_change_of_members_that_is_not_committed_shows_to_nobody(hub, town, bob):
    shared = town.share(bob, "writer")
    stranger = hub.enrol("carol").world("alice:town")
    with shared.stream() as stream:
        with write_lock(hub.database):
            changes = [town.send("DELETE", "/members/bob"),
                       town.send("PUT", "/members/carol", {"role": "reader"})]
            for _ in range(20):
                stranger.try_update().refused("world_not_found")
            for change in changes:
                change.reply().refused("storage_unavailable")
        eventually(lambda: hub.api.get("/readyz").status == 200, "storage works again")

        assert town.members() == [("bob", "writer")]
        [event] = shared.emit("rat")
        assert stream.next() == event
