"""A game in the town that keeps its NPCs on their feet: most on errands, and the rest chasing its players."""
import heapq
import itertools
import json
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from daemon import Daemon
from plan import Plan
from processes import require
from town_level import BLOCK, Town, place, town_of
from workloads import BATCH, Place, actor_id

Json = dict[str, Any]

TICK = 0.1
ERRAND = 50, 150  # metres, as the crow flies
PLAYER_SPEED = 4.2  # a little under an NPC's run
# One who is past its leash runs home, so it is given no more than a stroll to run at.
WALKER: Json = {"kind": "npc", "leash": 4, "run_speed": 1.4}
TEMPLATES: list[Json] = [
    {"id": "walker", **WALKER},
    {"id": "chaser", "kind": "creature", "fight": 100, "flee": -100, "faction": "pack"}]
SETTINGS = {"rules": "living", "relations": [{"from": "pack", "to": "@player", "stance": "enemy"}]}


def create_world(daemon: Daemon, name: str, town: Town | None = None) -> str:
    """Returns its path. The town is the level of its space `main`."""
    path = f"/v1/worlds/{name}"
    daemon.call("PUT", path, {"clock": "manual", "units_per_metre": 1, "settings": SETTINGS})
    if town:
        daemon.upload(f"{path}/levels/town", town.obj)
        daemon.call("POST", f"{path}/updates", {"spaces": [{"id": "main", "level": "town"}]})
    return path


class Runner:
    """A player who runs round and round one block."""

    def __init__(self, index: int, town: Town, dice: random.Random) -> None:
        self.id = f"p{index}"
        self.middle = BLOCK * complex(dice.randrange(town.blocks) + 0.5, dice.randrange(town.blocks) + 0.5)
        self.start = dice.uniform(0, 4 * BLOCK)

    def pose(self, time: float) -> tuple[complex, complex]:
        side, along = divmod((self.start + PLAYER_SPEED * time) % (4 * BLOCK), BLOCK)
        heading = 1j ** int(side)
        return self.middle + heading * complex(along - BLOCK / 2, -BLOCK / 2), heading


@dataclass
class Walk:
    """An NPC's last path."""
    time: float
    points: list[Place]
    speed: float

    def __post_init__(self) -> None:
        self.length = sum(map(math.dist, self.points, self.points[1:]))
        self.ends = self.time + (self.length / self.speed if self.length else 0)

    def pose(self, time: float) -> tuple[Place, Place]:
        """Its position and facing, while it is under way."""
        rest = self.speed * (time - self.time)
        for a, b in itertools.pairwise(self.points):
            if rest < (length := math.dist(a, b)):
                break
            rest -= length
        x, y, z = ((q - p) / length for p, q in zip(a, b))
        return (a[0] + x * rest, a[1] + y * rest, a[2] + z * rest), (x, y, 0)


class Streets:
    """On the manual clock. An errand is a far `home` and a short `leash`, and the next follows at once."""

    def __init__(self, daemon: Daemon, town: Town, walkers: int, chasers: int, players: int) -> None:
        self.daemon, self.town, self.dice = daemon, town, random.Random("streets")
        self.path = create_world(daemon, "streets", town)
        self.ticks = 0
        self.runners = [Runner(index, town, self.dice) for index in range(players)]
        self.starts = {actor_id(index): town.anywhere(self.dice) for index in range(walkers)}
        self.homes = {name: self._errand(at) for name, at in self.starts.items()}
        self.quarries = {actor_id(walkers + index): self.runners[index % players] for index in range(chasers)}
        for name, runner in self.quarries.items():
            self.starts[name] = runner.pose(-self.dice.uniform(1, 4))[0]
        self.walks: dict[str, Walk] = {}
        self.on_walk: Callable[[str, Walk], None] = lambda name, walk: None
        self._arrivals: list[tuple[float, str]] = []
        self._populate()

    @staticmethod
    def busy(daemon: Daemon, plan: Plan) -> "Streets":
        """A fifth of the NPCs chase, ten to a player."""
        count = plan.walking_npcs
        return Streets(daemon, town_of(plan.level_area), count - count // 5, count // 5, count // 50)

    @property
    def now(self) -> float:
        return round(self.ticks * TICK, 1)

    def _errand(self, at: complex) -> complex:
        return self.town.near(at, self.dice.uniform(*ERRAND), self.dice)

    def _populate(self) -> None:
        self._send({"templates": [{**template, "moved_by": "npcd"} for template in TEMPLATES],
                    "actors": [{"id": runner.id, "kind": "player", "position": place(runner.pose(0)[0])}
                               for runner in self.runners]})
        entries = [{"id": name, "template": "walker", "position": place(self.starts[name]),
                    "home": place(home)} for name, home in self.homes.items()]
        for name, runner in self.quarries.items():
            heading = runner.pose(0)[0] - self.starts[name]
            entries.append({"id": name, "template": "chaser", "position": place(self.starts[name]),
                            "facing": [heading.real, heading.imag, 0]})
        for first in range(0, len(entries), BATCH):
            self._send({"actors": entries[first:first + BATCH]})

    def _send(self, update: Json) -> None:
        body = json.dumps({**update, "limit": 10_000}, separators=(",", ":")).encode()
        reply = json.loads(self.daemon.send("POST", f"{self.path}/updates", body))
        require(not reply["more"], "one update caused more events than a reply can hold")
        for event in reply["events"]:
            if event["type"] == "path":
                walk = self.walks[event["actor"]] = Walk(event["time"], event["points"], event["speed"])
                self.on_walk(event["actor"], walk)
                if walk.length and event["actor"] in self.homes:
                    heapq.heappush(self._arrivals, (walk.ends, event["actor"]))

    def _new_errands(self) -> list[Json]:
        entries = []
        while self._arrivals and self._arrivals[0][0] <= self.now:
            _, name = heapq.heappop(self._arrivals)
            if self.walks[name].ends <= self.now:
                self.homes[name] = self._errand(self.homes[name])
                entries.append({"id": name, "home": place(self.homes[name])})
        return entries

    def player_poses(self) -> dict[str, tuple[Place, Place]]:
        poses = ((runner.id, *runner.pose(self.now)) for runner in self.runners)
        return {name: (place(at), (heading.real, heading.imag, 0)) for name, at, heading in poses}

    def npc_poses(self) -> dict[str, tuple[Place, Place]]:
        """Of those that are under way."""
        return {name: walk.pose(self.now) for name, walk in self.walks.items() if walk.ends > self.now}

    def share_under_way(self) -> float:
        return sum(walk.ends > self.now for walk in self.walks.values()) / len(self.starts)

    def tick(self, **more: object) -> None:
        update: Json = {"step": TICK, **more}
        if errands := self._new_errands():
            update["actors"] = errands
        if self.runners:
            update["moves"] = json_moves(self.player_poses())
        self._send(update)
        self.ticks += 1

    def play(self, seconds: float) -> None:
        for _ in range(round(seconds / TICK)):
            self.tick()


def json_moves(poses: dict[str, tuple[Place, Place]]) -> Json:
    """To the millimetre, which is as short as a game could well make them."""
    return {"ids": list(poses), "positions": [round(n, 3) for at, _ in poses.values() for n in at],
            "facings": [round(n, 3) for _, facing in poses.values() for n in facing]}
