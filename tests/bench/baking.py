"""Baking a town, and what that and its doors do to another world's replies."""
import itertools
import time
from collections.abc import Iterator
from dataclasses import replace

from daemon import running
from isolation import isolation_row, small_world
from plan import Plan
from report import MIB, Row, Target
from town_level import town_of
from walkers import Streets, create_world

GATES = 100
ABOUT_TEN_TIMES = Target("<=", 12, "x")


def bake(plan: Plan, area: float, rounds: int) -> tuple[Row, Row]:
    """Each round has a daemon of its own, so that the peak is that of one bake."""
    town, seconds, peaks = town_of(area), [], []
    obj = town.obj
    for _ in range(rounds):
        with running(plan.npcd) as daemon:
            path = create_world(daemon, "town")
            start = time.monotonic()
            level = daemon.upload(f"{path}/levels/town", obj)
            seconds.append(time.monotonic() - start)
            peaks.append(daemon.process.peak_resident_bytes() / MIB)
            cpu = daemon.process.cpu_seconds()
    name = f"Baking {(town.side / 1000) ** 2:.3g} km²"
    return (Row(name, seconds, "s", note=f"{level['triangles']:,} triangles, {level['polygons']:,} polygons; "
                                         f"{cpu:.1f} s of CPU"),
            Row(f"{name}: peak resident memory", peaks, "MiB"))


def baking(plan: Plan) -> Iterator[Row]:
    seconds, memory = bake(plan, plan.level_area, plan.rounds)
    yield replace(seconds, target=Target("<", 30, " s"))
    large_seconds, large_memory = bake(plan, 10 * plan.level_area, 1)
    yield replace(large_seconds, target=ABOUT_TEN_TIMES, against=replace(seconds, note=""))
    yield replace(large_memory, target=Target("<=", 10, "x"), against=memory)


def during_a_bake(plan: Plan) -> Row:
    obj = town_of(plan.level_area).obj
    with running(plan.npcd) as daemon:
        path, numbers = create_world(daemon, "town"), itertools.count()

        def baked() -> tuple[float, float]:
            start = time.monotonic()
            daemon.upload(f"{path}/levels/town-{next(numbers)}", obj)
            return start, time.monotonic()

        return isolation_row(plan, "baking", small_world(plan, daemon), baked)


def while_doors_move(plan: Plan) -> Row:
    gates = town_of(plan.level_area).gates(GATES)
    swings = itertools.cycle({"id": gate["id"], "open": state} for state in (False, True) for gate in gates)
    with running(plan.npcd) as daemon:
        streets = Streets.busy(daemon, plan)
        streets.tick(spaces=[{"id": "main", "doors": gates}])
        streets.play(plan.walk_settling / 10)

        def swung() -> tuple[float, float]:
            start = time.monotonic()
            while time.monotonic() < start + plan.load_round * 0.6:
                streets.tick(spaces=[{"id": "main", "doors": [next(swings)]}])
            return start, time.monotonic()

        return isolation_row(plan, "moving doors", small_world(plan, daemon), swung)


def level_isolation(plan: Plan) -> Iterator[Row]:
    yield during_a_bake(plan)
    yield while_doors_move(plan)
