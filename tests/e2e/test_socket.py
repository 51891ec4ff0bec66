"""Updates, replies and events over WebSocket, with a third-party client."""

import json

import pytest

from harness import GUARD, THIEF, each, npc, pick, player
from sockets import POLICY, handshake


def test_an_update_gets_its_events_and_then_its_reply(world):
    with world.socket() as socket:
        socket.send_update(key="first", actors=[GUARD, THIEF], remove=["ghost"], step=5)
        *events, reply = socket.take(3)
    assert events == world.history() and each("type", events) == ["awareness", "action"]
    assert reply == {"type": "reply", "key": "first", "time": 5, "unknown": ["ghost"], "denied": []}


def test_a_reply_means_committed(start):
    daemon = start()
    town = daemon.create_world()
    with town.socket() as socket:
        events = socket.update(actors=[GUARD, THIEF], step=5)["events"]
        daemon.crash_and_restart()
    assert town.history() == events and pick(town.read(), "time", "actor_count") == (5, 2)


def test_events_come_from_now_on_whoever_causes_them(world):
    world.emit("earlier")
    with world.socket() as first, world.socket() as second:
        assert world.emit("a") == first.take(1) == second.take(1)
        assert first.update(actors=[GUARD], remove=["guard"])["events"] == second.take(1)
        assert second.update() == {"type": "reply", "time": 0, "unknown": [], "denied": [], "events": []}


def test_pipelined_messages_are_answered_in_order(world):
    numbers = range(300)  # more than the daemon takes in at once
    with world.socket() as socket:
        for number in numbers:
            if number % 7 == 3:
                socket.send("{")
            else:
                socket.send_update(key=f"k{number}", actors=[player(f"p{number}")], remove=[f"p{number}"],
                                   step=1)
        seen, applied = [], []
        for number in numbers:
            answer, events = socket.answer()
            seen += each("actor", events)
            if number % 7 == 3:
                assert answer["code"] == "malformed_json"
                continue
            applied.append(f"p{number}")
            assert pick(answer, "type", "key", "time") == ("reply", f"k{number}", len(applied))
            assert seen[:len(applied)] == applied
    assert seen == applied


@pytest.mark.parametrize("message, code", [
    ('{"step": 1', "malformed_json"),
    (b"\xff\xfe", "malformed_json"),
    ("7", "invalid_value"),
    ('{"step": 1, "actor_s_": [], "stepp": 1}', "unknown_field"),
    ('{"step": 1, "actors": [{"id": "a", "kind": "npc"}]}', "invalid_value"),
    (json.dumps({"step": 1, "key": "k" * 129}), "limit_exceeded"),
], ids=lambda value: ascii(value)[:30])
def test_an_error_is_the_one_that_http_gives_and_leaves_the_socket_open(world, message, code):
    problem = world.post("/updates", message.encode() if isinstance(message, str) else message).refused(code)
    with world.socket() as socket:
        socket.send(message)
        assert socket.error(code) == {"type": "error", **problem}
        assert socket.update(step=2)["time"] == 2


@pytest.mark.parametrize("fault", [{"step": -1}, {"actors": [{"id": "a", "kind": "npc"}]}, {"stepp": 1}],
                         ids=["bad value", "no position", "unknown field"])
def test_an_error_has_the_key_of_its_update(world, fault):
    with world.socket() as socket:
        socket.send_update(**fault, key="mine")
        assert pick(socket.next(), "type", "status", "key") == ("error", 422, "mine")


def test_a_key_holds_on_the_socket_on_the_next_one_and_over_http(world):
    update = {"key": "once", "actors": [GUARD, THIEF], "step": 5}
    with world.socket() as socket:
        socket.send_update(**update)
        socket.send_update(**update)
        first = socket.reply()
        again = {**first, "duplicate": True, "events": []}
        assert socket.reply() == again
        socket.send_update(key="once", step=1)
        assert socket.error("key_reused")["key"] == "once"
    with world.socket() as socket:
        assert socket.update(**update) == again
    assert pick(world.update(**update), "duplicate", "events") == (True, first["events"])
    assert world.read()["time"] == 5


def test_filters_are_the_sockets_and_those_of_a_message_are_ignored(world):
    world.emit("b")
    with world.socket(actor=["b", "c"], space="main", type="removed") as socket:
        reply = socket.update(actors=[npc("a"), npc("b"), npc("c", space="cave"), THIEF], scan=True,
                              remove=["a", "b", "c"], actor=["a"], type=["storm"], after="0", limit=1)
        assert [pick(event, "seq", "actor") for event in reply["events"]] == [(3, "b")]
        assert socket.update(remove=["thief"])["events"] == []


def test_a_socket_resumes_after_a_cursor(world):
    with world.socket() as socket:
        events = world.emit("a", "b", "c")
        cursor = socket.next()["cursor"]
    with (world.socket(after=cursor) as resumed, world.socket(after=0) as whole,
          world.with_headers({"Last-Event-ID": cursor}).socket(after=0) as by_header):
        events += world.emit("d")
        assert resumed.update()["events"] == by_header.take(3) == events[1:]
        assert whole.take(4) == events


def test_what_is_wrong_with_the_query_is_refused_before_the_upgrade(daemon, world):
    handshake(world, after="abc-1").refused("cursor_expired")
    handshake(world, after="yesterday").refused("bad_request")
    handshake(world, colour="red").refused("bad_request")
    handshake(daemon.world("nowhere")).refused("world_not_found")


def test_a_reader_listens_but_may_not_write(hub):
    town = hub.enrol("alice").create_world()
    with town.share(hub.enrol("bob"), "reader").socket() as socket:
        for update in [{}, {"actors": [GUARD]}]:
            socket.send_update(key="k", **update)
            assert socket.error("forbidden")["key"] == "k"
        assert town.emit("a") == socket.take(1)
    assert town.actors() == []


def test_without_tokens_a_page_from_elsewhere_cannot_open_one(daemon, world):
    handshake(world.with_headers({"Origin": "http://game.example"})).refused("forbidden", saying="Origin")
    handshake(world.with_headers({"Host": "game.example"})).refused("forbidden", saying="Host")
    handshake(world.with_headers({"Origin": f"http://{daemon.address}"})).expect(101)


def test_deleting_the_world_ends_the_socket_with_an_error(world):
    with world.socket() as socket:
        world.delete().expect(204)
        socket.error("world_not_found")
        assert socket.close_code() == POLICY


def test_an_error_quotes_the_key_however_it_was_spelt(world):
    with world.socket() as socket:
        socket.send_update(Bogus=1, Key="k1")
        assert socket.error("unknown_field")["key"] == "k1"
