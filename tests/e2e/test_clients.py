"""Creating, replacing and deleting clients, and what each has to itself."""

import pytest

from harness import GUARD, Account, each, pick
from sockets import handshake


def names(hub, **query):
    return [client["name"] for page in hub.admin.api.pages("/v1/clients", **query)
            for client in page["clients"]]


def test_clients_are_listed_by_name_and_survive_a_crash(hub):
    accounts = [hub.enrol(name) for name in ["zoe", "alice", "Alice", "eu-1.west_2"]]
    assert len({account.token for account in accounts}) == 4
    for _ in range(2):
        assert names(hub) == names(hub, limit=2) == ["Alice", "alice", "default", "eu-1.west_2", "zoe"]
        hub.crash_and_restart()
    for account in accounts:
        assert account.create_world().read()["owner"] == account.name


def test_a_new_token_replaces_the_old_and_keeps_the_worlds(hub):
    old = hub.enrol("alice")
    old.create_world()
    hub.admin.create_world("square").share(old, "reader")
    new = Account(hub, "alice", hub.admin.api.put("/v1/clients/alice").expect(200)["token"])
    for _ in range(2):
        old.api.get("/v1/worlds").refused("unauthorized")
        assert new.world_ids() == ["default:square", "town"]
        hub.crash_and_restart()


@pytest.mark.parametrize("length", [32, 512])
def test_a_token_may_be_supplied_and_supplied_again(hub, length):
    body = {"token": "t" * length}
    assert hub.admin.api.put("/v1/clients/alice", body).expect(201) == {"name": "alice", **body}
    town = Account(hub, "alice", body["token"]).create_world()
    with town.stream() as stream:
        assert hub.admin.api.put("/v1/clients/alice", body).expect(200) == {"name": "alice", **body}
        assert town.emit("a") == stream.take(1)
    hub.crash_and_restart()
    town.get().expect(200)


def test_a_refused_token_changes_nothing(hub):
    alice, bob = hub.enrol("alice"), hub.enrol("bob")
    for token in ["", "t" * 31, "t" * 513, "t" * 32 + " t", "t" * 32 + "\n", "é" * 32, True, bob.token,
                  hub.admin.token]:
        for name in ["alice", "carol"]:
            hub.admin.api.put(f"/v1/clients/{name}", {"token": token}).refused("invalid_value", "/token")
    assert names(hub) == ["alice", "bob", "default"]
    assert [account.create_world().read()["owner"] for account in (alice, bob)] == ["alice", "bob"]


def test_bad_names_and_the_admins_are_refused(hub):
    for name in [".alice", "a:b", "a%20b", "a" * 65, "default"]:
        hub.admin.api.put(f"/v1/clients/{name}").refused("invalid_value")
    hub.admin.api.delete("/v1/clients/default").refused("invalid_value")
    hub.admin.api.delete("/v1/clients/nobody").refused("not_found")
    assert names(hub) == ["default"]


def test_the_longest_names_work_together(hub):
    owner, member = hub.enrol("o" * 64), hub.enrol("m" * 64)
    shared = owner.create_world("w" * 64).share(member, "reader")
    hub.crash_and_restart()
    assert member.world_ids() == [shared.read()["id"]] == ["o" * 64 + ":" + "w" * 64]


def test_a_client_that_owns_worlds_cannot_be_deleted(hub):
    alice = hub.enrol("alice")
    town = alice.create_world()
    for _ in range(2):
        hub.admin.api.delete("/v1/clients/alice").refused("client_owns_worlds")
        town.get().expect(200)
        hub.crash_and_restart()
    hub.admin.world("alice:town").delete().expect(204)
    hub.admin.api.delete("/v1/clients/alice").expect(204)
    for _ in range(2):
        town.put().refused("unauthorized")
        assert names(hub) == ["default"]
        hub.crash_and_restart()


def test_a_deleted_client_leaves_every_world_and_its_namesake_inherits_nothing(hub):
    alice, bob = hub.enrol("alice"), hub.enrol("bob")
    worlds = [alice.create_world("town"), alice.create_world("village"), hub.admin.create_world()]
    for world in worlds:
        world.share(bob, "writer").update(actors=[{**GUARD, "authority": "bob"}])
    hub.admin.api.delete("/v1/clients/bob").expect(204)
    namesake = hub.enrol("bob")
    for _ in range(2):
        assert [(world.members(), world.actor("guard")["authority"]) for world in worlds] == [([], "")] * 3
        assert namesake.world_ids() == []
        bob.api.get("/v1/worlds").refused("unauthorized")
        hub.crash_and_restart()


def test_calls_for_one_client_at_once_leave_one_good_token(hub):
    calls = [hub.admin.api.send("PUT", "/v1/clients/alice") for _ in range(8)]
    replies = [call.reply() for call in calls]
    assert sorted(reply.status for reply in replies) == [200] * 7 + [201]

    def good_tokens():
        return [token for token in (reply.json["token"] for reply in replies)
                if hub.api.with_token(token).get("/v1/worlds").status == 200]

    [token] = good_tokens()
    hub.crash_and_restart()
    assert good_tokens() == [token]


def test_each_client_has_its_own_world_names(hub):
    accounts = [hub.enrol("alice"), hub.enrol("bob"), hub.admin]
    for step, account in enumerate(accounts):
        account.create_world("town").update(step=step)
    hub.crash_and_restart()
    for step, account in enumerate(accounts):
        for world_id in ["town", f"{account.name}:town"]:
            assert pick(account.world(world_id).read(), "id", "owner", "time") == ("town", account.name, step)
        assert account.world_ids() == ["town"]
    accounts[0].world("town").delete().expect(204)
    assert [account.world_ids() for account in accounts] == [[], ["town"], ["town"]]


def test_only_the_admin_creates_a_world_for_another_client(hub):
    alice, bob = hub.enrol("alice"), hub.enrol("bob")
    bob.world("alice:town").put().refused("world_not_found")
    hub.admin.world("nobody:town").put().refused("world_not_found")
    assert pick(hub.admin.world("alice:town").put().expect(201), "id", "owner") == ("alice:town", "alice")
    assert alice.world_ids() == ["town"]


def test_each_client_has_its_own_keys(hub):
    town = hub.enrol("alice").create_world()
    views = [town, town.share(hub.enrol("bob"), "writer")]
    firsts = [view.update(key="k", remove=[name]) for view, name in zip(views, "ab")]
    assert each("unknown", firsts) == [["a"], ["b"]]
    hub.crash_and_restart()
    for view, name, first in zip(views, "ab", firsts):
        assert view.update(key="k", remove=[name]) == {**first, "duplicate": True}


def test_each_client_has_its_own_limit_on_worlds(start_with_tokens):
    hub = start_with_tokens("--max-worlds", 1)
    alice, bob = hub.enrol("alice"), hub.enrol("bob")
    alice.create_world().share(bob, "writer")
    hub.crash_and_restart()
    alice.world("village").put().refused("limit_exceeded", saying="max-worlds")
    hub.admin.world("alice:village").put().refused("limit_exceeded", saying="max-worlds")
    bob.create_world()
    hub.admin.create_world()


def test_a_subscription_counts_against_the_subscriber_not_the_owner(start_with_tokens):
    hub = start_with_tokens("--max-subscriptions", 1)
    bob = hub.enrol("bob")
    town = hub.enrol("alice").create_world()
    with town.share(bob, "reader").stream() as bobs, town.stream() as alices:
        handshake(bob.create_world()).refused("too_many_requests")
        assert town.emit("a") == bobs.take(1) == alices.take(1)
