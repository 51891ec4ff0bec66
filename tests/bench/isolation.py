"""A small world's reply time for a committed update, while a large world keeps the daemon busy."""
import contextlib
import functools
import sqlite3
import time
from collections.abc import Callable, Iterator

from daemon import Daemon, World, running
from delivery import create_pair
from generators import Load, percentile, post
from plan import Plan
from processes import PATIENCE, require, wait_until
from report import Row, Target
from workloads import towns

# The small world's updates keep their schedule however slow the replies are, and are timed from when they
# fell due. Otherwise a long stall would count as a single slow reply.
PROBE_INTERVAL = 0.005
PROBE_CONNECTIONS = 32
PROBE_MARGIN = 0.1

# The large world is the first one made.
FIRST_ACTOR = "SELECT * FROM actors ORDER BY rowid LIMIT 1"
JOURNAL_ENTRY = "SELECT 1 FROM journal WHERE world = (SELECT min(number) FROM worlds) LIMIT 1"

# Keeps the large world busy for a round, and returns from when until when.
Disturbance = Callable[[], tuple[float, float]]


def stepped(plan: Plan, world: World) -> tuple[float, float]:
    start = time.monotonic()
    while time.monotonic() < start + plan.load_round * 0.6:
        world.move_all()  # or the scans would have nothing to commit
        world.step()
    return start, time.monotonic()


def checkpointed(plan: Plan, world: World) -> tuple[float, float]:
    """A checkpoint can't be asked for, so this watches for one: from its first row to the journal's end."""
    with contextlib.closing(sqlite3.connect(f"{world.daemon.database.as_uri()}?mode=ro", uri=True)) as reader:
        def is_folded() -> bool:
            return not reader.execute(JOURNAL_ENTRY).fetchall()

        wait_until(is_folded, "the last checkpoint to end")
        before = reader.execute(FIRST_ACTOR).fetchall()
        world.move_all()
        start = time.monotonic()

        def has_begun() -> bool:
            nonlocal start
            asked = time.monotonic()
            if reader.execute(FIRST_ACTOR).fetchall() != before:
                return True
            start = asked
            return False

        wait_until(has_begun, "a checkpoint to begin")
        wait_until(is_folded, "the checkpoint to end")
        return start, time.monotonic()


def fed(plan: Plan, world: World) -> tuple[float, float]:
    requests = [post(f"{world.path}/moves", body) for body in world.workload.binary_moves]
    timings = Load(plan.tools, world.daemon.port, requests).run(plan.load_round * 0.6).timings
    return timings[0].sent, timings[-1].answered


def reply_times(probe: Load, disturb: Disturbance) -> list[float]:
    """In milliseconds."""
    with probe.running(PATIENCE) as generator:
        wait_until(lambda: generator.open_files() > PROBE_CONNECTIONS, "the small world's client to connect")
        time.sleep(PROBE_MARGIN)
        start, end = disturb()
        time.sleep(PROBE_MARGIN)
        timings = probe.outcome(generator.stop()).timings
    times = [(t.answered - t.due) * 1000 for t in timings if t.answered >= start and t.due <= end]
    require(times, "the small world sent nothing while the large one was busy")
    return times


def small_world(plan: Plan, daemon: Daemon) -> Load:
    return Load(plan.tools, daemon.port, create_pair(daemon)[0], connections=PROBE_CONNECTIONS,
                interval=PROBE_INTERVAL)


def isolation_row(plan: Plan, name: str, probe: Load, disturb: Disturbance) -> Row:
    rounds = [reply_times(probe, disturb) for _ in range(plan.rounds)]
    every = [ms for times in rounds for ms in times]
    return Row(f"Small world's p99, another {name}", [percentile(times, 99) for times in rounds], "ms",
               Target("<", 50, " ms"), note=f"{len(every):,} replies, the slowest {max(every):.0f} ms")


def isolation(plan: Plan) -> Iterator[Row]:
    with running(plan.npcd) as daemon:
        world = World(daemon, "towns", towns(plan.town_actors))
        world.step()
        probe = small_world(plan, daemon)
        for disturb in checkpointed, stepped, fed:
            yield isolation_row(plan, disturb.__name__, probe, functools.partial(disturb, plan, world))
