"""Losing access ends whatever a client has open, at once, and nobody else's."""

import contextlib

import pytest

from harness import GUARD, eventually
from sockets import POLICY, RawSocket

# What takes Bob's access away, and the code that he is told.
CAUSES = {
    "member removed": ("DELETE", "/v1/worlds/alice:town/members/bob", "world_not_found"),
    "token replaced": ("PUT", "/v1/clients/bob", "unauthorized"),
    "client deleted": ("DELETE", "/v1/clients/bob", "unauthorized"),
}


@pytest.fixture
def hub(start_with_tokens):
    return start_with_tokens("--max-subscriptions", 3)


@pytest.fixture
def town(hub):
    return hub.enrol("alice").create_world()


@pytest.fixture
def bob(hub):
    return hub.enrol("bob")


@pytest.fixture
def shared(town, bob):
    return town.share(bob, "writer")


@pytest.fixture(params=CAUSES)
def revoke(hub, request):
    def do():
        method, path, code = CAUSES[request.param]
        assert hub.admin.api.request(method, path).status in (200, 204)
        return code

    return do


@contextlib.contextmanager
def three_subscriptions(world):
    """Once the limit refuses a fourth, the long poll is known to be waiting."""
    with (world.send("GET", "/events", wait=60) as poll, world.stream() as stream, world.socket() as socket):
        eventually(lambda: world.get("/events", wait=0.01).status == 429, "the poll waits")
        yield poll, stream, socket


def test_streams_polls_and_sockets_end(town, shared, revoke):
    with town.stream() as alices, three_subscriptions(shared) as (poll, stream, socket):
        code = revoke()
        poll.reply().refused(code)
        assert stream.error()["code"] == code
        socket.error(code)
        assert socket.close_code() == POLICY
        assert town.emit("a") == alices.take(1)
    shared.get().refused(code)


def test_a_removed_member_does_not_see_the_release_of_its_actors(town, shared):
    shared.update(actors=[{**GUARD, "authority": "bob"}])
    with shared.stream() as stream:
        town.delete("/members/bob").expect(204)
        assert stream.error()["code"] == "world_not_found"


def test_a_socket_that_ignores_the_close_can_write_no_more(town, shared, revoke):
    with RawSocket(shared) as socket:
        code = revoke()
        socket.send_update(actors=[GUARD])
        socket.error(code)
        assert socket.close_code() == POLICY
        assert socket.has_ended()
    assert town.actors() == []


def test_a_write_whose_body_comes_after_the_revocation_is_refused(town, shared, revoke):
    town.update(actors=[GUARD])
    body = b'{"remove": ["guard"]}'
    with shared.send_raw("POST", "/updates", [f"Content-Length: {len(body)}"], body[:5]) as call:
        shared.read()
        code = revoke()
        call.socket.sendall(body[5:])
        call.reply().refused(code)
    assert town.read()["actor_count"] == 1


def test_removal_leaves_other_worlds_alone_and_frees_the_subscriptions(town, bob, shared):
    own = bob.create_world()
    with own.stream() as stream, shared.stream(), shared.socket():
        town.delete("/members/bob").expect(204)
        with own.stream() as second, own.socket() as third:
            assert own.emit("a") == stream.take(1) == second.take(1) == third.take(1)


def test_a_new_token_ends_subscriptions_in_every_world(hub, bob, shared):
    with bob.create_world().stream() as own, shared.stream() as other:
        hub.admin.api.put("/v1/clients/bob").expect(200)
        assert own.error()["code"] == other.error()["code"] == "unauthorized"


def test_an_open_socket_follows_a_change_of_role(town, shared):
    with shared.socket() as socket:
        town.put("/members/bob", {"role": "reader"}).expect(200)
        socket.send_update(actors=[GUARD])
        socket.error("forbidden")
        assert town.emit("a") == socket.take(1)
        town.put("/members/bob", {"role": "writer"}).expect(200)
        socket.update(actors=[GUARD])
    assert town.read()["actor_count"] == 1
