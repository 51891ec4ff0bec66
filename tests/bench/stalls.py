"""A small world's slowest reply, while a large world does one large job."""
import contextlib
import functools
import math
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from daemon import Daemon, World, running
from delivery import PAIR, create_pair
from generators import Load, Request, get
from isolation import PROBE_CONNECTIONS, PROBE_INTERVAL, reply_times
from paging import list_all
from plan import Plan
from processes import PATIENCE, Failure, require, temporary_folder, wait_until
from report import Row, Target, figure
from workloads import BATCH, actor_id, towns
from writes import subscribed

LARGE = "/v1/worlds/large"
GUARD = 2  # the first in the towns
EXPLAIN = f"{LARGE}/actors/{actor_id(GUARD)}/explain?limit=1000"

# Shares of the world. At 500,000 actors they come near a what-if's limits, on actors and on neighbours.
IN_RANGE = 0.18
WITH_TEMPLATE = 0.018

FILTERED_STREAMS = 8

# With these the small world is too large to be run on the loop, and so takes its turns on the threads.
BYSTANDERS = 4000

FILE_NEEDED = ("SELECT (page_count - freelist_count) * page_size "
               "FROM pragma_page_count, pragma_page_size, pragma_freelist_count "
               "WHERE NOT EXISTS (SELECT 1 FROM discarded_worlds)")

# The cleaner leaves up to a mebibyte for new rows, and the small world frees some pages meanwhile.
SPARE_BYTES = 2 << 20

Job = Callable[[Plan, Daemon], None]


def update(daemon: Daemon, body: object) -> Any:
    return daemon.call("POST", f"{LARGE}/updates", body)


def reloaded(plan: Plan, daemon: Daemon) -> None:
    """The commit fails because the write lock is held for longer than the daemon will wait."""
    with contextlib.closing(sqlite3.connect(daemon.database, PATIENCE, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        status, _ = daemon.attempt("DELETE", f"{LARGE}/actors/{actor_id(GUARD)}")
    require(status == 503, f"a write got {status} while the database was locked")
    wait_until(lambda: daemon.attempt("GET", "/readyz")[0] == 200, "storage to work again")
    wait_until(lambda: daemon.attempt("GET", LARGE)[0] == 200, "the world to be loaded again")
    require(daemon.call("GET", LARGE)["actor_count"] == plan.large_actors, "the failed write was kept")


def listed(plan: Plan, daemon: Daemon) -> None:
    list_all(daemon, LARGE, "limit=10000", plan.large_actors)


def candidates(explanation: Any) -> int:
    return len(explanation["candidates"]) + int(explanation["omitted"])


def explained(plan: Plan, daemon: Daemon) -> None:
    usual = daemon.call("GET", LARGE)["settings"]["scan_range"]
    update(daemon, {"settings": {"scan_range": 1e9}})
    require(candidates(daemon.call("GET", EXPLAIN)) == plan.large_actors - 1, "some were not candidates")
    update(daemon, {"settings": {"scan_range": usual}})


@functools.cache
def wide_range(actors: int) -> float:
    places = list(towns(actors).places(0))
    return sorted(math.dist(places[GUARD], at) for at in places)[round(IN_RANGE * actors)]


def asked_widely(plan: Plan, daemon: Daemon) -> None:
    reply = daemon.call("POST", EXPLAIN, {"settings": {"scan_range": wide_range(plan.large_actors)}})
    require(candidates(reply) > 0.9 * IN_RANGE * plan.large_actors, "the what-if had few candidates")


def asked_of_template(plan: Plan, daemon: Daemon) -> None:
    reply = daemon.call("POST", EXPLAIN, {"templates": [{"id": "folk", "incapacitated": True}]})
    require(reply["decision"]["action"] == "none", "the what-if's template had no effect")


def recorded(plan: Plan, daemon: Daemon) -> None:
    recording = daemon.call("PUT", f"{LARGE}/recording")
    require(recording["bytes"] > 50 * plan.large_actors and not recording["full"], "the recording is short")
    time.sleep(plan.stall_aftermath)


def blown(plan: Plan, daemon: Daemon) -> None:
    reply = update(daemon, {"spaces": [{"id": "main", "wind": [0, -0.9, 0]}], "type": "storm"})
    # So many events may have pushed the first of them out of the history.
    require(reply["events"] or reply.get("cursor_expired"), "the wind caused no storm events")
    last = daemon.call("GET", f"{LARGE}/actors/{actor_id(plan.large_actors - 1)}")
    require(last["state"]["shielding"], "the last actor is not shielding its face")
    time.sleep(plan.stall_aftermath)


def emptied(plan: Plan, daemon: Daemon) -> None:
    with contextlib.ExitStack() as streams:
        for _ in range(FILTERED_STREAMS):
            streams.enter_context(subscribed(daemon, f"{LARGE}/stream?type=attack"))
        update(daemon, {"remove_spaces": ["main"]})
        require(daemon.call("GET", LARGE)["actor_count"] == 0, "actors outlived their space")
        time.sleep(plan.stall_aftermath)


def deleted(plan: Plan, daemon: Daemon) -> None:
    """Until the cleaner has deleted the rows and shrunk the file."""
    before, _ = daemon.stored_bytes()
    daemon.send("DELETE", LARGE)
    with contextlib.closing(sqlite3.connect(f"{daemon.database.as_uri()}?mode=ro", uri=True)) as reader:
        wait_until(lambda: any(daemon.stored_bytes()[0] < min(before, needed + SPARE_BYTES)
                               for needed, in reader.execute(FILE_NEEDED).fetchall()), "the file to shrink")


STALLS: dict[str, tuple[Job, str]] = {
    "reload": (reloaded, "is reloaded after a failed commit; the small world is only read"),
    "list": (listed, "is listed whole, by 10,000"),
    "explain": (explained, "is explained, with every actor in scan_range"),
    "what-if": (asked_widely, f"is asked a what-if that brings {IN_RANGE:.0%} of its actors into scan_range"),
    "template": (asked_of_template, f"is asked a what-if on the template of {WITH_TEMPLATE:.1%} of them"),
    "recording": (recorded, "starts a recording"),
    "wind": (blown, "has its wind changed to a storm"),
    "space": (emptied, "loses the space that holds all its actors, under streams with filters"),
    "delete": (deleted, "is deleted, until the file has shrunk"),
}

# One daemon serves each of these in order, on its own copy of the database.
SERIES = ("reload", "list", "explain", "what-if", "template", "recording"), ("wind", "space"), ("delete",)


def build(plan: Plan, folder: Path) -> list[Request]:
    """Leaves a database with both worlds in the folder, and returns the small one's updates."""
    with running(plan.npcd, folder=folder) as daemon:
        world = World(daemon, "large", towns(plan.large_actors))
        update(daemon, {"templates": [{"id": "folk"}]})
        entries = [{"id": actor_id(i), "template": "folk"}
                   for i in range(round(WITH_TEMPLATE * plan.large_actors))]
        for first in range(0, len(entries), BATCH):
            update(daemon, {"actors": entries[first:first + BATCH]})
        world.step()
        updates, _ = create_pair(daemon)
        daemon.call("POST", f"{PAIR}/updates", {"actors": [
            {"id": actor_id(i), "kind": "npc", "space": "afar", "position": [i, 0, 0]}
            for i in range(BYSTANDERS)]})
        daemon.process.stop()
    return updates


def slowest_reply(plan: Plan, daemon: Daemon, name: str, updates: list[Request]) -> tuple[float, float]:
    """In milliseconds, or infinite if one was turned away; and the seconds for which they were timed."""
    probe = Load(plan.tools, daemon.port, updates, connections=PROBE_CONNECTIONS, interval=PROBE_INTERVAL)
    if name == "reload":  # writes get 503
        probe.requests, probe.expected = [get(f"{PAIR}/actors/guard")], '"id":"guard"'

    def disturb() -> tuple[float, float]:
        start = time.monotonic()
        STALLS[name][0](plan, daemon)
        return start, max(time.monotonic(), start + 2 * PROBE_INTERVAL)

    try:
        times = reply_times(probe, disturb)
    except Failure as failure:
        if "a request was refused: HTTP/1.1 429" not in str(failure):
            raise
        return math.inf, 0
    return max(times), len(times) * PROBE_INTERVAL


def series_rows(plan: Plan, original: Path, names: list[str], flags: tuple[str, ...],
                updates: list[Request]) -> Iterator[Row]:
    rounds = []
    for _ in range(plan.rounds):
        with temporary_folder() as folder:
            shutil.copytree(original, folder, dirs_exist_ok=True)
            with (folder / "npcd.db").open("rb") as copy:
                os.fsync(copy.fileno())  # or the daemon's first sync would wait for the whole copy
            with running(plan.npcd, "--max-recording", str(2**30), *flags, folder=folder) as daemon:
                require(daemon.call("GET", LARGE)["actor_count"] == plan.large_actors, "actors were lost")
                rounds.append([slowest_reply(plan, daemon, name, updates) for name in names])
    for name, results in zip(names, zip(*rounds)):
        slowest, seconds = zip(*results)
        yield Row(f"Small world's slowest: {name} {' '.join(flags)}", slowest, "ms", Target("<", 50, " ms"),
                  note="it was refused with 429" if math.inf in slowest else f"in {figure(max(seconds))} s")


def stalls(plan: Plan) -> Iterator[Row]:
    wide_range(plan.large_actors)  # before anything is timed
    with temporary_folder() as original:
        updates = build(plan, original)
        for flags in plan.stall_flags:
            for series in SERIES:
                if names := [name for name in series if name in (plan.stalls or STALLS)]:
                    yield from series_rows(plan, original, names, flags, updates)
