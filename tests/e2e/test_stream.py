"""Events as Server-Sent Events."""

import contextlib

import pytest

from client import Call
from harness import GUARD, THIEF, each


def test_a_stream_is_from_now_on_and_asks_not_to_be_buffered(world):
    world.emit("earlier")
    with world.stream() as stream:
        assert stream.headers["X-Accel-Buffering"] == "no"
        events = world.update(actors=[GUARD, THIEF], scan=True)["events"]
        assert stream.take(2) == events


def test_a_stream_catches_up_and_then_follows(world):
    kept = world.emit("a", "b")
    with world.stream(after=0) as stream:
        live = world.emit("c")
        assert stream.take(3) == kept + live


def test_a_stream_resumes_after_a_cursor(world):
    with world.stream() as stream:
        events = world.emit("a", "b", "c")
        seen = stream.next()
    events += world.emit("d")
    with world.stream(after=seen["cursor"]) as stream:
        assert stream.take(3) == events[1:]


def test_last_event_id_wins_over_after(world):
    _, second, third = world.emit("a", "b", "c")
    with world.with_headers({"Last-Event-ID": second["cursor"]}).stream(after=0) as stream:
        assert stream.next() == third


def test_a_bad_last_event_id_is_refused_before_the_stream_begins(world):
    world.with_headers({"Last-Event-ID": "yesterday"}).get("/stream").refused("bad_request")
    world.with_headers({"Last-Event-ID": "abc-1"}).get("/stream", after=0).refused("cursor_expired")


def test_each_stream_has_its_own_filters(world):
    with (world.stream(actor=["b", "d"]) as by_actor, world.stream(space="cave") as by_space,
          world.stream(type="action") as by_type):
        world.emit("a", "b")
        world.emit("c", "d", space="cave")
        world.update(actors=[GUARD, THIEF], scan=True)
        assert each("actor", by_actor.take(2)) == ["b", "d"]
        assert each("actor", by_space.take(2)) == ["c", "d"]
        assert by_type.next()["action"] == "uphold_law"


def test_limit_and_wait_are_ignored(world):
    with world.stream(limit=1, wait=0) as stream:
        events = world.emit("a", "b") + world.emit("c")
        assert stream.take(3) == events


def test_subscribers_that_leave_do_not_disturb_the_rest(world):
    with contextlib.ExitStack() as stack:
        streams = [stack.enter_context(world.stream()) for _ in range(20)]
        for stream in streams[::2]:
            stream.call.close()
        events = world.emit("a") + world.emit("b")
        assert [stream.take(2) for stream in streams[1::2]] == [events] * 10


def test_a_subscriber_that_reads_nothing_delays_nobody_and_misses_nothing(world):
    with world.stream() as stalled, world.stream(actor="last") as lively:
        world.flood()
        [last] = world.emit("last")
        assert lively.next() == last

        stalled.skip(last["seq"] - 1)
        assert stalled.next() == last


def test_deleting_the_world_ends_the_stream_with_an_error(world):
    with world.stream() as stream:
        events = world.emit("a")
        assert stream.take(1) == events
        world.delete().expect(204)
        assert stream.error()["code"] == "world_not_found"


@pytest.mark.parametrize("version, header", [
    ("1.0", "Connection: close"), ("1.0", "Connection: keep-alive"), ("1.1", "Connection: close")])
def test_a_proxy_that_speaks_older_http_gets_a_whole_stream(world, version, header):
    target = f"{world.prefix}/stream"
    connection = world.connect()
    connection.sendall(f"GET {target} HTTP/{version}\r\nHost: localhost\r\n{header}\r\n\r\n".encode())
    with Call(connection, "GET", target).stream() as stream:
        events = world.emit("a", "b")
        assert stream.take(2) == events
        world.delete().expect(204)
        assert stream.error()["code"] == "world_not_found"
