"""Listing all of a world's actors, page by page."""
import json
import time
import urllib.parse
from collections.abc import Iterator

from daemon import Daemon, World, running
from plan import Plan
from processes import require
from report import Row, Target
from workloads import towns

GROWTH = 10

# With few fields, the time to write the actors does not hide the time to find them.
FORMS = {"positions": "limit=1000&fields=position", "whole actors": "limit=1000"}


def list_all(daemon: Daemon, path: str, options: str, count: int) -> float:
    """Returns the seconds spent waiting for pages. Only their ends are parsed, since they are large."""
    seconds, listed, page = 0.0, 0, ""
    while True:
        start = time.monotonic()
        reply = daemon.send("GET", f"{path}/actors?{options}{page}")
        seconds += time.monotonic() - start
        listed += reply.count(b'{"id":')
        rest = json.loads(b"{" + reply[reply.rindex(b"],") + 2:])
        if "next" not in rest:
            require(listed == count, f"{listed} of {count} actors were listed")
            return seconds
        page = f"&page={urllib.parse.quote(rest['next'])}"


def listing(plan: Plan) -> Iterator[Row]:
    def costs(actors: int) -> list[Row]:
        with running(plan.npcd) as daemon:
            path = World(daemon, "towns", towns(actors)).path
            return [Row(f"Listing {name}, per actor of {actors:,}",
                        [list_all(daemon, path, options, actors) / actors * 1e6 for _ in range(plan.rounds)],
                        "us") for name, options in FORMS.items()]

    for small, large in zip(costs(plan.large_actors // GROWTH), costs(plan.large_actors)):
        yield Row(large.name, large.values, large.unit, Target("<=", 2, "x"), small)
