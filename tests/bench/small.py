"""The processor time of a small request: sent one at a time, and on many connections at once."""
from collections.abc import Iterator

import peers
from daemon import running
from delivery import PAIR, create_pair
from generators import Load, get, pipeline
from plan import Plan
from processes import Process
from report import Row, Target, cpu_note

CONNECTIONS = 16


def request_row(plan: Plan, process: Process, name: str, load: Load) -> Row:
    """The loop is the main thread."""
    costs, count, seconds = [], 0, 0.0
    cpu_before = process.cpu_seconds()
    for _ in range(plan.rounds):
        before = process.main_thread_cpu_seconds()
        run = load.run(plan.steady_round)
        costs.append((process.main_thread_cpu_seconds() - before) / len(run.timings) * 1e6)
        count += len(run.timings)
        seconds += run.seconds
    whole = cpu_note(process.cpu_seconds() - cpu_before, count, "request")
    return Row(name, costs, "us", note=f"all threads {whole}; {count / seconds:,.0f} a second")


def floor(plan: Plan, connections: int) -> Row | None:
    """What this machine charges any server for a request: waking, a read and a write."""
    if not plan.with_peers:
        return None
    with peers.redis() as (port, process):
        return request_row(plan, process, f"Redis EXISTS, {connections} at a time",
                           Load(plan.tools, port, [pipeline([["EXISTS", "guard"]])], "redis", connections))


def small(plan: Plan) -> Iterator[Row]:
    for connections in 1, CONNECTIONS:
        peer = floor(plan, connections)
        with running(plan.npcd) as daemon:
            updates, _ = create_pair(daemon)
            # The read comes first, so that the updates' checkpoint is not charged to it. Updates that
            # overtake one another may cause no event.
            for name, requests, expected in [
                    ("a GET", [get(f"{PAIR}/actors/guard")], '"id":"guard"'),
                    ("an update", updates, '"actor":"guard"' if connections == 1 else '"unknown":[]')]:
                load = Load(plan.tools, daemon.port, requests, connections=connections, expected=expected)
                title = f"The loop's time for {name}, {connections} at a time"
                row = request_row(plan, daemon.process, title, load)
                row.target, row.against = Target("<=", 35, " us"), peer
                yield row
