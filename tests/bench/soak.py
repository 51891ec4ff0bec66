"""A long mixed load of a steady size, under which memory, descriptors and the database must level off."""
import contextlib
import itertools
import secrets
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from daemon import Daemon, running
from games import TICK, Game, Host
from levelling import levelling
from plan import Plan
from processes import PATIENCE, require, sleep_until, temporary_folder
from report import MIB, Row, Target
from visitors import Visitors

KINDS = list(itertools.product(["realtime", "manual"], ["geometry", "ask"]))
BRIEF_GAMES = 2
TICKS_PER_BRIEF_GAME = 20
TICKS_PER_SAMPLE = 10

# Keys pile up for 120 s, which the first quarter must cover with time to spare. A shorter run has no verdict.
LEAST_JUDGED_SECONDS = 600

# A soak in which one of these never happened has not tried what it claims to.
EXPECTED = ("actors", "expiries", "spaces", "parties", "factions", "worlds", "clients", "keys", "connections",
            "stream events", "socket events", "poll events", "socket replies")


@dataclass
class Sample:
    resident: int
    descriptors: int
    database: int
    wal: int


def sample(daemon: Daemon) -> Sample:
    return Sample(daemon.process.resident_bytes(), daemon.process.open_files(), *daemon.stored_bytes())


def play(plan: Plan, host: Host) -> list[Sample]:
    """A game of each kind lasts throughout, beside brief ones that are replaced in turn."""
    lasting = [Game(host, *kind) for kind in KINDS]
    kinds = itertools.cycle(KINDS)
    brief: deque[Game] = deque()
    samples = []
    start = time.monotonic()
    with contextlib.closing(Visitors(host)) as visitors:
        for tick in range(max(round(plan.soak_duration / TICK), 4 * TICKS_PER_SAMPLE)):
            due = start + tick * TICK / plan.soak_haste
            sleep_until(due)
            require(time.monotonic() < due + PATIENCE, f"the load fell {PATIENCE} s behind its schedule")
            if tick % TICKS_PER_BRIEF_GAME == 0:
                brief.append(Game(host, *next(kinds)))
                if len(brief) > BRIEF_GAMES:
                    brief.popleft().end()
            visitors.tick(lasting, brief[-1])
            for game in *lasting, *brief:
                game.tick()
            if tick % TICKS_PER_SAMPLE == 0:
                samples.append(sample(host.daemon))
    return samples


def sockets_left(daemon: Daemon, idle: int, seconds: float) -> int:
    """Beyond those of an idle daemon, once every client has gone and it has had time to notice."""
    daemon.hang_up()
    deadline = time.monotonic() + seconds
    while (left := daemon.process.open_sockets() - idle) > 0 and time.monotonic() < deadline:
        time.sleep(0.01)
    return left


def soak(plan: Plan) -> Iterator[Row]:
    with temporary_folder() as folder:
        token = secrets.token_hex(32)
        (folder / "token").write_text(token)
        with running(plan.npcd, "--admin-token-file", str(folder / "token")) as daemon:
            daemon.admin_token = token
            idle = daemon.process.open_sockets()
            host = Host(daemon)
            start, own_cpu = time.monotonic(), time.process_time()
            samples = play(plan, host)
            seconds, own_cpu = time.monotonic() - start, time.process_time() - own_cpu
            cpu = daemon.process.cpu_seconds()
            left = sockets_left(daemon, idle, plan.soak_parting)
            daemon.process.stop()

    yield Row("Soak: CPU, of one core", [100 * cpu / seconds], "%",
              note=f"for {seconds:.0f} s; generator {own_cpu / seconds:.0%} of a core")
    for what in EXPECTED:
        require(host.tally[what], f"there were no {what}")
        yield Row(f"Soak: {what}", [host.tally[what]], "")
    rows = [levelling("Soak: resident memory", [s.resident / MIB for s in samples], "MiB"),
            levelling("Soak: descriptors", [s.descriptors for s in samples], ""),
            levelling("Soak: database", [s.database / MIB for s in samples], "MiB"),
            levelling("Soak: database and WAL", [(s.database + s.wal) / MIB for s in samples], "MiB")]
    if plan.soak_duration < LEAST_JUDGED_SECONDS:
        for row in rows:
            row.target, row.note = None, "too short to judge"
    rows.append(Row("Soak: sockets left open at the end", [left], "", Target("<=", 0)))
    yield from rows
    grown = [row.name for row in rows if row.holds is False]
    require(not grown, f"not level: {'; '.join(grown)}")
