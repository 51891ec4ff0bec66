"""Time in which the daemon is paused is held against no client. No manual clock can stand for a pause."""

import select
import time

from client import Call
from harness import eventually, npc, player
from sockets import POLICY, RawSocket
from usage import open_sockets, processor_seconds

TIMEOUT = 2


def pause(daemon, seconds=TIMEOUT + 1.5):
    with daemon.paused():
        time.sleep(seconds)


def test_a_holder_keeps_its_actors(hub):
    town = hub.enrol("alice").create_world(settings={"authority_timeout": TIMEOUT})
    bob, carol = (town.share(hub.enrol(name), "writer") for name in ["bob", "carol"])
    bob.update(actors=[npc("guard", authority="bob")])

    def take_over():
        return not carol.update(actors=[{"id": "guard", "authority": "carol"}])["denied"]

    pause(hub)
    assert not take_over()
    eventually(take_over, "Bob has been silent with the daemon awake")


def test_no_ttl_runs_out(start):
    daemon = start()
    town = daemon.create_world(clock="realtime")
    before = town.update(actors=[player("hero", ttl=TIMEOUT)])["time"]
    pause(daemon)
    assert town.actor("hero") and town.read()["time"] < before + TIMEOUT
    [event] = town.events(after=0, wait=10)["events"]
    assert (event["reason"], round(event["time"] - before, 3)) == ("expired", TIMEOUT)


def test_connections_are_kept_whatever_they_were_doing(start):
    daemon = start("--idle-timeout", TIMEOUT, "--request-timeout", TIMEOUT)
    town = daemon.create_world()
    town.crowd()
    with town.send("GET", "/actors", limit=10000) as reading:
        reading.response.begin()
        with (town.connect() as idle, town.connect() as forgotten,
              town.send_raw("POST", "/updates", ["Content-Length: 11"], b'{"step"') as sending):
            town.read()  # by which time the daemon has seen them all
            pause(daemon)
            time.sleep(0.2)  # for any deadline to strike

            sending.socket.sendall(b": 1}")
            idle.sendall(town.preamble("GET", ""))
            assert reading.response.read().endswith(b"}\n")
            assert sending.reply().expect(200)["time"] == 1
            Call(idle.dup(), "GET", town.prefix).reply().expect(200)
            assert forgotten.recv(1) == b"", "the clock goes on afterwards"


def test_a_socket_that_is_being_closed_still_has_its_second_to_answer(start):
    daemon = start()
    idle = open_sockets(daemon)
    town = daemon.create_world()
    with RawSocket(town) as socket:
        town.delete().expect(204)
        socket.error("world_not_found")
        assert socket.close_code() == POLICY
        pause(daemon, 1.5)
        assert not select.select([socket.socket], [], [], 0.1)[0]
        eventually(lambda: open_sockets(daemon) == idle, "the daemon has stopped waiting")


def test_a_long_poll_is_not_made_longer(start):
    daemon = start()
    with daemon.create_world().send("GET", "/events", wait=3) as poll:
        eventually(lambda: daemon.api.get("/v1/limits").json["used"]["subscriptions"], "it is waiting")
        pause(daemon, 3)
        assert select.select([poll.socket], [], [], 1.5)[0]
        assert poll.reply().expect(200)["events"] == []


def test_watching_for_pauses_costs_next_to_nothing(start):
    daemon = start()
    before = processor_seconds(daemon)
    time.sleep(1.5)
    assert processor_seconds(daemon) - before < 0.025
