"""Subscribers that never read, that vanish, and that are open in their thousands when the daemon stops."""

import contextlib
import resource
import socket
import struct
import time

import pytest

import usage
from harness import LONG, eventually, player
from sockets import CLOSE, GOING_AWAY, HANDSHAKE, PING, frame, update_frame

KINDS = {"stream": ("/stream?", {}), "socket": ("/socket?", HANDSHAKE), "long poll": ("/events?wait=60&", {})}
KIB = 1024


@pytest.fixture
def subscribe():
    """Opens subscriptions that read nothing. They stand once the daemon has got round to them."""
    with contextlib.ExitStack() as stack:
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (limits[1], limits[1]))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)

        def open_many(world, kind, count, query=""):
            target, headers = KINDS[kind]
            request = world.with_headers(headers).preamble("GET", (target + query).rstrip("?&"))
            connections = []
            for number in range(1, count + 1):
                connections.append(stack.enter_context(world.connect()))
                connections[-1].sendall(request)
                if number % 100 == 0 or number == count:
                    world.read()  # which keeps the queue of connections from overflowing
            return connections

        yield open_many


def has_room(world):
    """Whether one more subscription is let in."""
    return world.get("/events", wait=0.001).status == 200


def assert_full(world):
    """The read lets those on their way come first, so that the poll takes the place of none."""
    world.read()
    world.get("/events", wait=0.001).refused("too_many_requests", saying="--max-subscriptions")


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def read_to_end(connection):
    return b"".join(iter(lambda: connection.recv(65536), b""))


def emit_a_megabyte(world):
    ids = [f"{number:0128}" for number in range(2500)]
    world.update(actors=[player(actor_id, space="s" * 128) for actor_id in ids], remove=ids, limit=1)


def await_stalled(daemon, connections):
    """Returns what the kernel holds for each connection, once that has stopped changing."""
    ports = [connection.getsockname()[1] for connection in connections]
    looks = [None]

    def is_steady():
        unsent = usage.unsent_bytes(daemon)
        looks.append([unsent[port] for port in ports])
        return all(looks[-1]) and looks[-1] == looks[-2]

    eventually(is_steady, "every connection is full")
    return looks[-1]


@pytest.mark.parametrize("kind", ["stream", "socket"])
def test_those_that_never_read_cost_little_and_delay_nobody(start, subscribe, kind):
    count = 1000 if LONG else 100
    daemon = start()
    town = daemon.create_world()
    town.flood()
    daemon.stop()  # so that no memory freed earlier is there to be used again
    daemon.start()
    before = usage.memory_bytes(daemon)
    stalled = subscribe(town, kind, count, "after=0")
    assert max(await_stalled(daemon, stalled)) < 256 * KIB

    with town.stream() as stream, town.socket() as lively:
        for number in range(20):
            assert town.emit(str(number)) == [stream.next()] == [lively.next()]
    assert usage.has_sanitizer(daemon) or usage.memory_bytes(daemon) - before < count * 256 * KIB


def test_a_long_poll_that_never_reads_holds_one_page_and_no_subscription(start, subscribe):
    daemon = start("--max-subscriptions", 50)
    town = daemon.create_world()
    town.flood()
    daemon.stop()
    daemon.start()
    before = usage.memory_bytes(daemon)
    await_stalled(daemon, subscribe(town, "long poll", 50, "after=0"))
    with town.stream() as lively:
        assert town.emit("last") == [lively.next()]
    assert usage.has_sanitizer(daemon) or usage.memory_bytes(daemon) - before < 50 * 1024 * KIB


@pytest.mark.parametrize("message", [update_frame(remove=["x" * 128]), frame(PING, b"x" * 125)],
                         ids=["updates", "pings"])
def test_a_socket_that_writes_and_never_reads_is_no_longer_listened_to(start, subscribe, message):
    daemon = start()
    town = daemon.create_world()
    before = usage.memory_bytes(daemon)
    [writer] = subscribe(town, "socket", 1)
    writer.settimeout(0.5)
    with pytest.raises(TimeoutError):
        for _ in range(1000):
            writer.sendall(message * 1000)
    assert town.update(step=1)["time"] == 1
    assert usage.has_sanitizer(daemon) or usage.memory_bytes(daemon) - before < 8192 * KIB


@pytest.mark.parametrize("leave", [socket.socket.close, reset], ids=["closed", "reset"])
@pytest.mark.parametrize("kind, is_stalled", [("stream", False), ("stream", True), ("socket", False),
                                              ("socket", True), ("long poll", False)])
def test_those_that_vanish_are_freed_with_no_event_to_show_it(start, subscribe, kind, is_stalled, leave):
    daemon = start("--max-subscriptions", 20)
    idle = usage.open_sockets(daemon)
    town = daemon.create_world()
    connections = subscribe(town, kind, 20)
    assert_full(town)
    if is_stalled:
        emit_a_megabyte(town)
        await_stalled(daemon, connections)
    elif kind != "long poll":
        for connection in connections:  # closing with something unread would be a reset
            opening = b""
            while not opening.endswith(b": npcd\n\n\r\n" if kind == "stream" else b"\r\n\r\n"):
                opening += connection.recv(1)

    for connection in connections:
        leave(connection)
    began = time.monotonic()
    eventually(lambda: usage.open_sockets(daemon) == idle, "their descriptors are closed")
    assert time.monotonic() - began < 14, "it took the comment or ping of every 15 s to find them gone"

    subscribe(town, kind, 19)
    assert has_room(town)


def test_a_stalled_stream_that_vanishes_is_freed_beside_an_older_idle_connection(start, subscribe):
    daemon = start("--idle-timeout", 3600)
    idle = usage.open_sockets(daemon)
    town = daemon.create_world()
    with town.connect():
        [stream] = subscribe(town, "stream", 1)
        emit_a_megabyte(town)
        await_stalled(daemon, [stream])
        for name in "abcdef":  # each has the daemon try a write, until one is left half done
            town.emit(name)
        reset(stream)
        eventually(lambda: usage.open_sockets(daemon) == idle + 1, "its descriptor is closed")


@pytest.mark.skipif(not LONG, reason="it takes over a minute")
def test_those_that_take_nothing_for_a_minute_are_cut_off(start, subscribe):
    daemon = start()
    idle = usage.open_sockets(daemon)
    town = daemon.create_world()
    town.flood()
    with town.stream() as quiet:
        began = time.monotonic()
        for kind in ["stream", "socket"]:
            await_stalled(daemon, subscribe(town, kind, 5, "after=0"))
        while usage.open_sockets(daemon) > idle + 1:
            assert time.monotonic() - began < 100
            time.sleep(0.5)
        assert time.monotonic() - began > 55
        assert town.emit("last") == [quiet.next()]


def test_sigterm_with_thousands_open(start, subscribe):
    streams, others = (8000, 995) if LONG else (2000, 200)
    total = streams + 2 * others + 10
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < total + 200:
        pytest.skip("too few file descriptors")
    daemon = start() if LONG else start("--max-subscriptions", total)
    town, village = daemon.create_world(), daemon.create_world("village")
    stalled = subscribe(village, "stream", 5) + subscribe(village, "socket", 5)
    emit_a_megabyte(village)
    await_stalled(daemon, stalled)
    endings = [(subscribe(town, "stream", streams), b"\r\n0\r\n\r\n"),
               (subscribe(town, "socket", others), bytes([0x80 | CLOSE, 2]) + GOING_AWAY.to_bytes(2, "big")),
               (subscribe(town, "long poll", others), b'"}\n')]
    assert_full(town)

    daemon.stop()
    for connections, ending in endings:
        assert sum(read_to_end(connection).endswith(ending) for connection in connections) == len(connections)
