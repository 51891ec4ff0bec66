"""Sockets whose clients vanish, stall or are too many, and a daemon that stops with sockets open."""

import contextlib
import json

import contract
from harness import GUARD, eventually, npc
from sockets import GOING_AWAY, POLICY, TEXT, RawSocket, frame, handshake, update_frame


def test_sockets_count_as_subscriptions_until_they_end(start):
    town = start("--max-subscriptions", 2).create_world()
    with town.stream():
        for end in ["close", "drop"]:
            with town.socket() as socket:
                handshake(town).refused("too_many_requests", saying="max-subscriptions")
                town.get("/stream").refused("too_many_requests")
                getattr(socket, end)()
            eventually(lambda: town.get("/events", wait=0.01).status == 200, "the socket is let go")


def test_a_client_that_vanishes_with_updates_in_flight_can_send_them_again(start):
    town = start("--max-subscriptions", 1).create_world()
    for attempt in range(6):
        frames = [update_frame(key=f"{attempt}-{number}", step=1) for number in range(100)]
        with RawSocket(town) as socket:
            socket.write(*frames, frame(TEXT, b'{"step": 500', final=False))
            socket.take(attempt)
            (socket.reset if attempt % 2 else socket.drop)()
        eventually(lambda: town.get("/events", wait=0.01).status == 200, "the socket is let go")

        with RawSocket(town) as socket:
            socket.write(*frames)
            replies = socket.take(100)
        assert [reply["time"] - 100 * attempt for reply in replies] == list(range(1, 101))
        assert all(reply.get("duplicate") for reply in replies[:attempt])
        eventually(lambda: town.get("/events", wait=0.01).status == 200, "the socket is let go")


def test_a_client_that_reads_nothing_delays_nobody_and_misses_nothing(world):
    with RawSocket(world) as stalled, world.socket(actor="last") as lively:
        world.flood()
        stalled.write(*[update_frame(key=f"k{number}") for number in range(200)])
        [last] = lively.update(actors=[npc("last")], remove=["last"])["events"]

        # Shorter than the 15 s between pings, each of which would restart a flow that had stuck.
        stalled.socket.settimeout(10)
        messages = [json.loads(stalled.receive()) for _ in range(last["seq"] + 200)]
    assert [message["seq"] for message in messages if "seq" in message] == list(range(1, last["seq"] + 1))
    assert [message["key"] for message in messages if "key" in message] == [f"k{n}" for n in range(200)]


def test_a_client_that_falls_behind_the_history_is_told(start):
    town = start().create_world(history=2)
    with RawSocket(town) as stalled:
        town.flood()
        [last] = town.emit("last")
        eventually(lambda: town.events(after=0, limit=1)["events"][0]["seq"] == last["seq"] - 1,
                   "old events are dropped")
        for seq in range(1, last["seq"]):
            if json.loads(text := stalled.receive()).get("seq") != seq:
                break
        assert contract.parse_socket_message(text).get("code") == "cursor_expired"
        assert stalled.close_code() == POLICY


def test_sigterm_closes_sockets_as_going_away(start):
    daemon = start()
    town = daemon.create_world()
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(town.socket()) for _ in range(3)]
        sockets[0].update(actors=[GUARD])
        unfinished = stack.enter_context(RawSocket(town))
        unfinished.write(frame(TEXT, b"{", final=False))
        daemon.stop()
        assert [socket.close_code() for socket in [*sockets, unfinished]] == [GOING_AWAY] * 4
    daemon.start()
    assert town.read()["actor_count"] == 1


def test_sigterm_with_a_stalled_socket_and_updates_in_flight(start):
    daemon = start()
    town, village = daemon.create_world(), daemon.create_world("village")
    with RawSocket(town), RawSocket(village) as busy:
        town.flood()
        busy.write(*[update_frame(step=1)] * 3000)
        acknowledged = busy.take(10)[-1]["time"]
        daemon.stop()
    daemon.start()
    assert 10 == acknowledged <= village.read()["time"] <= 3000
