"""A move and a node's crash, while games write through the router."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from client import PATIENCE
from cluster import name_on
from commands import move
from harness import each, eventually, player

MOST_UPDATES = 20000


class Game:
    """Each update leaves an actor, an event and a second on the clock, so a lost or doubled one shows."""

    def __init__(self, world, name):
        self.world, self.name = world, name
        self.acknowledged = []
        self.refusals = set()

    def play(self, ending):
        while not ending.is_set() and len(self.acknowledged) < MOST_UPDATES:
            key = f"{self.name}-{len(self.acknowledged)}"
            deadline = time.monotonic() + 2 * PATIENCE
            while (reply := self.world.try_update(key=key, actors=[player(key), player("mark")], remove=["mark"],
                                                  step=1)).status != 200:
                self.refusals.add(reply.expect(503)["code"])
                assert time.monotonic() < deadline
                time.sleep(0.02)
            self.acknowledged.append(key)


def test_no_acknowledged_write_is_lost_and_other_worlds_never_notice(cluster, endings):
    token = cluster.enrol("alice")
    moved, crashed, *calm = worlds = [cluster.router.create_world(name, token) for name in [
        name_on(0, "moved"), name_on(2, "crashed"), name_on(0, "calm"), name_on(1, "calm")]]
    streams = [endings.enter_context(world.stream(type="removed")) for world in calm]
    games = {world: [Game(world, name) for name in "ab"] for world in worlds}
    everyone = [game for pair in games.values() for game in pair]

    ending = threading.Event()
    pool = endings.enter_context(ThreadPoolExecutor(len(everyone)))
    endings.callback(ending.set)
    playing = [pool.submit(game.play, ending) for game in everyone]

    def carry_on(*some):
        goals = {game: len(game.acknowledged) + 10 for world in some for game in games[world]}
        eventually(lambda: any(future.done() and future.result() for future in playing)
                   or all(len(game.acknowledged) >= goal for game, goal in goals.items()), "games get on")

    def await_refusal(world):
        eventually(lambda: all(game.refusals for game in games[world]), "its games have been turned away")

    carry_on(*worlds)
    command = move(cluster, moved.name, "node1", interrupt=("SIGSTOP", "body's end")).await_pause()
    await_refusal(moved)
    cluster.nodes[2].kill()
    await_refusal(crashed)
    carry_on(*calm)
    command.succeeds()
    carry_on(moved, *calm)
    cluster.nodes[2].start()
    carry_on(*worlds)
    for index in (0, 1, 0, 1):
        move(cluster, moved.name, f"node{index}").succeeds()
        carry_on(moved)
    ending.set()
    for future in playing:
        future.result()

    assert cluster.holders(f"alice:{moved.name}") == [1]
    for world, refusals in zip(worlds, [{"world_held"}, {"storage_unavailable"}, set(), set()]):
        acknowledged = sorted(key for game in games[world] for key in game.acknowledged)
        assert each("id", world.actors(fields="kind", limit=10000)) == acknowledged
        assert world.read()["time"] == len(acknowledged)
        assert [game.refusals for game in games[world]] == [refusals] * 2
    for world, stream in zip(calm, streams):
        stream.skip(world.read()["actor_count"])
        assert world.emit("last") == [stream.next()]
