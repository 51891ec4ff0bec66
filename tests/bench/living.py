"""The living rules: what a scan costs beside a classic one, a city full of players, and storms of reports."""
import json
import math
import random
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import workloads
from daemon import Daemon, World, running
from generators import Load, post
from plan import Plan
from processes import require, sleep_until
from realtime import NO_LAG
from report import Row, Target
from workloads import SQUARE, Place, Role, Workload, actor_id, packed_moves

LIVING = {"rules": "living"}
METRE = 70
CITY_SIDE = 500 * METRE
MOVES_A_SECOND = 10
LAP_SECONDS = 10
STORM = 1000  # reports: the most that an update may have


def scans_made(daemon: Daemon) -> int:
    found = re.search(rb"^npcd_scans_total (\d+)", daemon.send("GET", "/metrics"), re.MULTILINE)
    require(found, "the metrics have no count of scans")
    return int(found[1]) if found else 0


def scan_cost(daemon: Daemon, world: World) -> float:
    """In microseconds, over one step after everyone has moved."""
    world.move_all()
    before = scans_made(daemon)
    return 1e6 * world.step() / (scans_made(daemon) - before)


def towns(plan: Plan) -> Iterator[Row]:
    """The worlds take turns, so that the machine's moods touch them alike."""
    kinds: dict[str, dict[str, Any]] = {
        "Classic towns": {}, "Living towns": LIVING,
        "Living towns, no alert scans": {**LIVING, "alert_interval": 0}}
    workload = workloads.towns(plan.town_actors)
    with running(plan.npcd) as daemon:
        worlds = [World(daemon, f"towns-{i}", replace(workload, setup={"settings": settings}))
                  for i, settings in enumerate(kinds.values())]
        for world in worlds:
            world.step()
        rounds = [[scan_cost(daemon, world) for world in worlds] for _ in range(2 * plan.rounds)]
    classic, *others = [Row(f"{name}: a scan", costs, "µs") for name, costs in zip(kinds, zip(*rounds))]
    for row in others:
        yield replace(row, target=Target("<=", 2, "x"), against=classic)


class City(Workload):
    """Half are players. Everyone walks round a circle of their own at 1.5 m/s, among houses."""
    side: float = CITY_SIDE

    def places(self, place_set: int) -> Iterator[Place]:
        return (place for place, _ in self.walkers(0))

    def walkers(self, seconds: float) -> Iterator[tuple[Place, Place]]:
        """The position and facing of each."""
        draw = random.Random("city").random
        radius = 1.5 * METRE * LAP_SECONDS / math.tau
        for _ in self.roles:
            x, y, angle = draw() * self.side, draw() * self.side, math.tau * (draw() + seconds / LAP_SECONDS)
            yield ((x + radius * math.cos(angle), y + radius * math.sin(angle), 0),
                   (-math.sin(angle), math.cos(angle), 0))

    def lap(self) -> list[bytes]:
        ids = [actor_id(i) for i in range(self.count)]
        frames = (list(self.walkers(i / MOVES_A_SECOND)) for i in range(LAP_SECONDS * MOVES_A_SECOND))
        return [packed_moves([(name, place) for name, (place, _) in zip(ids, frame)],
                             [facing for _, facing in frame]) for frame in frames]


def city_of(actors: int, side: float) -> City:
    """Houses of 10 by 10 m cover an eighth of the ground."""
    uniform = random.Random("houses").uniform
    house = 10 * METRE
    corners = [(uniform(0, side), uniform(0, side)) for _ in range(round((side / house) ** 2 / 8))]
    boxes = [{"min": [x, y, 0], "max": [x + house, y + house, 6 * METRE]} for x, y in corners]
    people = [Role("player")] * 10 + [Role(guard=True)] + [Role()] * 9
    made = City(people * (actors // len(people)), actors,
                {"settings": LIVING, "spaces": [{"id": "main", "boxes": boxes}]})
    made.side = side
    return made


def city_rows(plan: Plan, name: str, side: float, target: Target | None) -> Iterator[Row]:
    workload = city_of(plan.city_actors, side)
    with running(plan.npcd) as daemon:
        world = World(daemon, "city", workload)
        load = Load(plan.tools, daemon.port, [post(f"{world.path}/moves", body) for body in workload.lap()],
                    interval=1 / MOVES_A_SECOND)
        marks = []
        with load.running((1 + plan.rounds) * plan.rhythm) as generator:
            world.start_clock()
            start = time.monotonic()
            for i in range(1, plan.rounds + 2):
                sleep_until(start + i * plan.rhythm)
                cpu = daemon.process.cpu_seconds()
                marks.append((time.monotonic(), cpu, scans_made(daemon), world.lag()))
            load.outcome(generator.finish())
    scans = (marks[-1][2] - marks[0][2]) / (marks[-1][0] - marks[0][0])
    percents = [100 * (b[1] - a[1]) / (b[0] - a[0]) for a, b in zip(marks, marks[1:])]
    yield Row(f"{name}: CPU, of one core", percents, "%", target,
              note=f"{workload.npc_count:,} NPCs make {scans:,.0f} scans a second")
    yield Row(f"{name}: world time behind, at worst", [max(mark[3] for mark in marks)], "s",
              NO_LAG if target else None)


def city(plan: Plan) -> Iterator[Row]:
    yield from city_rows(plan, "City of 500 m", CITY_SIDE, Target("<=", 50, " %"))
    yield from city_rows(plan, "City of 200 m", 200 * METRE, Target("<=", 50, " %"))
    yield from city_rows(plan, "City of 59 m", SQUARE, None)


def storm_ms(plan: Plan, kind: str, in_range: int, elsewhere: int) -> list[float]:
    """The time of one update of reports, all at the middle of the first square."""
    middle = [SQUARE / 2, SQUARE / 2, 0]
    workload = Workload([Role()] * (in_range + elsewhere), in_range, {"settings": LIVING})
    report = ({"type": "noise", "position": middle, "range": SQUARE} if kind == "noise"
              else {"type": "crime", "actor": "thief", "crime": "theft"})
    body = json.dumps({"reports": [report] * STORM, "limit": 1}).encode()
    times = []
    with running(plan.npcd) as daemon:
        world = World(daemon, "storm", workload)
        # Nobody sees the thief, so the search for witnesses can't stop early.
        daemon.call("PUT", f"{world.path}/actors/thief",
                    {"kind": "player", "position": middle, "invisible": True})
        for _ in range(plan.rounds):
            start = time.monotonic()
            daemon.send("POST", f"{world.path}/updates", body)
            times.append(1000 * (time.monotonic() - start))
    return times


def storms(plan: Plan) -> Iterator[Row]:
    few = plan.crowd_actors // 10
    for kind in "noise", "crime":
        name = f"{STORM:,} {kind}s"
        base = Row(f"{name} among {few:,}", storm_ms(plan, kind, few, 0), "ms")
        yield Row(f"{name} among {10 * few:,}", storm_ms(plan, kind, 10 * few, 0), "ms",
                  Target("<=", 15, "x"), base)
        yield Row(f"{name} among {few:,}, {99 * few:,} elsewhere", storm_ms(plan, kind, few, 99 * few),
                  "ms", Target("<=", 2, "x"), base)
