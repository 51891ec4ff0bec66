"""Connections that are too slow or too many, clients that hold too much, and running out of descriptors."""

import contextlib
import resource
import select
import socket
import time

import pytest

from client import PATIENCE, Call
from harness import Daemon, eventually, npc
from sockets import TEXT, RawSocket, frame
from usage import MIB, open_sockets, processor_seconds

MAX_SURPLUS = 16


def is_readable(connection, timeout):
    return bool(select.select([connection], [], [], timeout)[0])


def has_ended(connection):
    with contextlib.suppress(ConnectionResetError):
        return connection.recv(1) == b""
    return True


def drip(connection):
    """Sends a byte now and then, until the daemon has something to say."""
    deadline = time.monotonic() + PATIENCE
    while not is_readable(connection, 0.1):
        assert time.monotonic() < deadline, "the daemon let it drip"
        with contextlib.suppress(ConnectionError):
            connection.sendall(b"x")


def call_on(connection, api, path):
    connection.sendall(api.preamble("GET", path))
    return Call(connection.dup(), "GET", api.prefix + path)


def test_idle_connections_are_closed_and_subscriptions_are_not(start):
    daemon = start("--idle-timeout", 1, "--request-timeout", 1)
    world = daemon.create_world()
    with world.stream() as stream, world.socket() as websocket, world.send("GET", "/events", wait=60) as poll:
        with world.connect() as silent, world.connect() as used, world.connect() as dripping:
            call_on(used, world, "").reply().expect(200)
            drip(dripping)
            assert has_ended(silent) and has_ended(used) and has_ended(dripping)
        [event] = world.emit("a")
        assert stream.next() == websocket.next() == poll.reply().expect(200)["events"][0] == event


START = b"POST /v1/worlds/town/updates HTTP/1.1\r\nHost: localhost\r\n"
HALVES = {"headers": START + b"X-Slow: ", "body": START + b'Content-Length: 9999\r\n\r\n{"step": 1}'}


@pytest.mark.parametrize("half", HALVES.values(), ids=HALVES)
def test_a_half_sent_request_is_told_that_it_took_too_long(start, half):
    world = start("--request-timeout", 1).create_world()
    with world.connect() as stalled, world.connect() as dripping:
        stalled.sendall(half)
        dripping.sendall(half)
        drip(dripping)
        reply = Call(stalled.dup(), "POST", world.prefix + "/updates").reply()
        reply.refused("request_timeout", saying=["1 s", "--request-timeout", "Content-Length"])
        assert has_ended(stalled)
    assert world.read()["time"] == 0


@pytest.mark.parametrize("half", HALVES.values(), ids=HALVES)
def test_a_caller_that_leaves_in_mid_request_is_freed_long_before_the_timeout(start, half):
    daemon = start("--request-timeout", 3600, "--idle-timeout", 3600)
    idle = open_sockets(daemon)
    for _ in range(50):
        with daemon.api.connect() as connection:
            connection.sendall(half, socket.MSG_MORE)  # so that the bytes and the hang-up come together
    daemon.api.get("/healthz").expect(200)
    eventually(lambda: open_sockets(daemon) == idle, "the connections have been freed")


def test_past_the_limit_callers_are_told_so_and_probes_get_through(start):
    daemon = start("--max-connections", 3)
    api = daemon.api
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(api.connect()) for _ in range(3)]
        with api.connect() as surplus:
            call_on(surplus, api, "/v1/worlds").reply().refused("too_many_requests",
                                                                saying="--max-connections")
            assert has_ended(surplus)
        api.get("/readyz").expect(200)
        call_on(held[0], api, "/v1/worlds").reply().expect(200)
        held[1].close()
        eventually(lambda: api.get("/v1/worlds").status == 200, "there is room again")
    assert daemon.logged().count("--max-connections") == 1


def assert_rests(daemon, waiting):
    """A daemon that spins takes all the CPU time that it can get."""
    before = processor_seconds(daemon)
    assert not is_readable(waiting, 0.7)
    assert processor_seconds(daemon) - before < 0.1


@pytest.mark.parametrize("meanwhile", [contextlib.nullcontext, Daemon.paused],
                         ids=["one by one", "all at once"])
def test_a_flood_of_silent_connections_waits_its_turn(start, meanwhile):
    daemon = start("--max-connections", 1)
    idle = open_sockets(daemon)
    with contextlib.ExitStack() as stack:
        with meanwhile(daemon):
            for _ in range(40):
                stack.enter_context(daemon.api.connect())
            call = daemon.api.send("GET", "/healthz")
        assert_rests(daemon, call.socket)
        assert open_sockets(daemon) - idle == 1 + MAX_SURPLUS
    call.reply().expect(200)


@pytest.mark.parametrize("open_connections", [0, 1])
def test_running_out_of_descriptors_neither_spins_nor_lasts(start, open_connections):
    daemon = start()
    world = daemon.create_world()
    pid = daemon.process.pid
    with contextlib.ExitStack() as stack:
        streams = [stack.enter_context(world.stream()) for _ in range(open_connections)]
        limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, limits[1]))
        call = world.send("POST", "/updates", {"actors": [npc("a")], "remove": ["a"]})
        assert_rests(daemon, call.socket)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
        events = call.reply().expect(200)["events"]
        assert [stream.next() for stream in streams] == events * open_connections
    assert daemon.logged().count("Too many open files") == 1


def buffered(api):
    return api.get("/v1/limits").expect(200)["used"]["buffered"]


def test_half_sent_bodies_are_bounded_for_each_client(start_with_tokens):
    hub = start_with_tokens("--max-buffered", "2M")
    alice, bob = hub.enrol("alice"), hub.enrol("bob")
    world, bobs = alice.create_world(), bob.create_world()
    with world.send_raw("POST", "/updates", [f"Content-Length: {4 * MIB}"], b" " * (3 * MIB)) as call:
        eventually(lambda: buffered(alice.api) >= 3 * MIB, "the body has arrived")
        world.try_update(step=1).refused("too_many_requests", saying=["2 MiB", "--max-buffered"])
        bobs.update(step=1)
        call.socket.sendall(b'{"step": 2}'.ljust(MIB))
        assert call.reply().expect(200)["time"] == 2
    eventually(lambda: buffered(alice.api) == 0, "the request has been freed")
    world.update(step=1)


def test_unread_replies_are_bounded(start):
    daemon = start("--max-buffered", "10M")
    world = daemon.create_world()
    world.update(actors=[npc(f"npc-{number}") for number in range(10000)])
    with contextlib.ExitStack() as stack:
        connections = [stack.enter_context(world.connect()) for _ in range(20)]
        for connection in connections:
            connection.sendall(world.preamble("GET", "/actors?limit=10000"))
        statuses = [connection.recv(12, socket.MSG_WAITALL)[-3:] for connection in connections]
        assert set(statuses) == {b"200", b"429"}
        assert buffered(daemon.api) < 30 * MIB
    eventually(lambda: world.get().status == 200, "the replies have been freed")


@pytest.mark.parametrize("path", ["/actors?limit=10000", "/export"])
def test_a_reply_that_is_never_read_is_given_up(start, path):
    daemon = start("--idle-timeout", 1)
    idle = open_sockets(daemon)
    world = daemon.create_world()
    world.crowd()
    with world.connect() as connection:
        connection.sendall(world.preamble("GET", path))
        assert is_readable(connection, PATIENCE)
        eventually(lambda: open_sockets(daemon) == idle, "the connection has been closed")
        assert buffered(daemon.api) == 0


def test_a_reply_that_is_read_slowly_is_sent_whole_even_if_the_client_has_finished_sending(start):
    world = start("--idle-timeout", 1, "--request-timeout", 1).create_world()
    world.crowd()
    with world.send("GET", "/actors", limit=10000) as call:
        call.response.begin()
        call.socket.shutdown(socket.SHUT_WR)
        for _ in range(14):
            call.response.read(MIB // 4)
            time.sleep(0.25)
        assert call.response.read().endswith(b"}\n")


def test_a_request_that_stops_moving_has_only_the_idle_timeout(start):
    world = start("--idle-timeout", 1, "--request-timeout", 3600).create_world()
    with world.connect() as stalled:
        stalled.sendall(HALVES["body"])
        assert has_ended(stalled)


def test_half_sent_messages_on_sockets_are_bounded(start):
    daemon = start("--max-buffered", "2M")
    world = daemon.create_world()
    with RawSocket(world) as hoarder, world.socket() as other:
        hoarder.write(frame(TEXT, b" " * (3 * MIB), final=False))
        eventually(lambda: buffered(daemon.api) >= 3 * MIB, "the message has arrived")
        other.send_update(step=1)
        assert "--max-buffered" in other.error("too_many_requests")["detail"]
    eventually(lambda: buffered(daemon.api) == 0, "the message has been freed")


def test_waiting_polls_of_a_client_that_does_not_read_get_short_pages(start):
    daemon = start("--max-buffered", "4M")
    world = daemon.create_world()
    ids = [f"{number:0128}" for number in range(10000)]
    with contextlib.ExitStack() as stack:
        polls = [stack.enter_context(world.send("GET", "/events", wait=60, limit=10000)) for _ in range(20)]
        eventually(lambda: daemon.api.get("/v1/limits").json["used"]["subscriptions"] == 20,
                   "all are waiting")
        world.update(actors=[{"id": name, "kind": "player", "position": [0, 0, 0]} for name in ids],
                     remove=ids, limit=1)
        assert all(is_readable(poll.socket, PATIENCE) for poll in polls)
        assert buffered(daemon.api) < 10 * MIB
