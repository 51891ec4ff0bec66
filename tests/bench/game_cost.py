"""A game's own processor time with the Python client: playing back paths, beside sending the same walks."""
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from daemon import Daemon, running
from plan import Plan
from processes import sleep_until, wait_until
from report import Row
from town_level import Town, place, town_of
from walkers import ERRAND, TICK, WALKER, Runner, create_world
from workloads import actor_id

sys.path.append(str(Path(__file__).parents[2] / "clients/python/src"))
import npcd  # noqa: E402

NPCS, PLAYERS = 90, 6
AREA = 0.04

Poses = dict[str, tuple[tuple[float, ...], tuple[float, ...]]]


class Game:
    """On the real clock, at ten frames a second."""

    def __init__(self, daemon: Daemon, town: Town, moved_by: str) -> None:
        daemon.call("PATCH", create_world(daemon, moved_by, town), {"clock": "realtime"})
        self.town, self.dice = town, random.Random("game")
        self.client = client = npcd.Client(moved_by, url=f"http://127.0.0.1:{daemon.port}", ttl=0)
        self.runners = [Runner(index, town, self.dice) for index in range(PLAYERS)]
        self.homes = {actor_id(index): town.anywhere(self.dice) for index in range(NPCS)}
        for runner in self.runners:
            client.set_actor(runner.id, kind="player", position=place(runner.pose(0)[0]))
        for name, home in self.homes.items():
            client.set_actor(name, **WALKER, moved_by=moved_by, position=place(home))
            self._send_on_an_errand(name)
        client.on(npcd.Action, self._on_action)
        wait_until(self.is_settled, "the game to join")

    def is_settled(self) -> bool:
        self.client.flush()
        return self.client.connected and not self.client.pending

    def _send_on_an_errand(self, name: str) -> None:
        self.homes[name] = self.town.near(self.homes[name], self.dice.uniform(*ERRAND), self.dice)
        self.client.set_actor(name, home=place(self.homes[name]))

    def _on_action(self, event: npcd.Action) -> None:
        if event.action == "none":
            self._send_on_an_errand(event.actor)

    def poses(self) -> Poses:
        client = self.client
        return {name: (client.position(name) or (), client.facing(name) or ()) for name in self.homes}

    def move(self, poses: Poses) -> None:
        for name, (at, facing) in poses.items():
            self.client.move(name, at, facing)

    def cost(self, seconds: float, frame: Callable[[], object]) -> float:
        """In milliseconds a second, with the client's threads."""
        start, before, frames = time.monotonic(), time.process_time(), round(seconds / TICK)
        for number in range(frames):
            frame()
            for runner in self.runners:
                at, heading = runner.pose(time.monotonic())
                self.client.move(runner.id, place(at), (heading.real, heading.imag, 0))
            self.client.flush()
            sleep_until(start + (number + 1) * TICK)
        return 1000 * (time.process_time() - before) / (frames * TICK)


def game_cost(plan: Plan) -> Iterator[Row]:
    town, rounds = town_of(min(AREA, plan.level_area)), range(plan.rounds)
    frames: list[Poses] = []
    with running(plan.npcd) as daemon:
        game = Game(daemon, town, "npcd")
        with game.client:
            wait_until(lambda: game.is_settled() and all(at for at, _ in game.poses().values()), "paths")
            played = [game.cost(plan.load_round, lambda: frames.append(game.poses())) for _ in rounds]
        game, replay = Game(daemon, town, "game"), iter(frames)
        with game.client:
            fed = [game.cost(plan.load_round, lambda: game.move(next(replay))) for _ in rounds]
    moving = sum(frames[-1][name] != frames[0][name] for name in game.homes)
    yield Row(f"A game of {NPCS + PLAYERS} actors, playing back paths", played, "ms/s",
              against=Row("The same game, sending the NPCs' moves", fed, "ms/s"),
              note=f"{moving} NPCs walked")
