"""The opening of a battle between two factions that are each a party too, at two sizes and one density."""
import math
import random
import time
from collections.abc import Iterator

from daemon import running
from extremes import GROWTH, time_limit
from plan import Plan
from processes import require
from report import Row, Target, figure
from workloads import BATCH, actor_id

WORLD = "/v1/worlds/field"
SIDES = "red", "blue"
SPACING = 35  # each soldier has a square of this side, on average
CAMPS, CAMPERS = 3, 200  # other parties, which were there first
OPENING = 10  # seconds of world time


def opening(plan: Plan, count: int) -> tuple[float, float] | None:
    """The seconds and the processor time that it took, or None if it was given up."""
    draw, width = random.Random("parties").random, SPACING * math.sqrt(count)
    soldiers = [{"id": actor_id(i), "kind": "npc", "faction": SIDES[i % 2], "party": SIDES[i % 2],
                 "position": [round(draw() * width, 2), round(draw() * width, 2), 0]} for i in range(count)]
    with running(plan.npcd) as daemon:
        daemon.call("PUT", WORLD, {"clock": "manual", "settings": {"enemies": [SIDES, SIDES[::-1]]}})
        daemon.call("POST", f"{WORLD}/updates", {"actors": [
            {"id": f"camper{i}", "kind": "player", "party": f"camp{i % CAMPS}", "space": "afar",
             "position": [i, 0, 0]} for i in range(CAMPS * CAMPERS)]})
        for first in range(0, count, BATCH):
            daemon.call("POST", f"{WORLD}/updates", {"actors": soldiers[first:first + BATCH]})
        with time_limit(daemon, plan.party_limit) as ran_out:
            start, cpu_before = time.monotonic(), daemon.process.cpu_seconds()
            for _ in range(OPENING):
                daemon.call("POST", f"{WORLD}/updates", {"step": 1, "limit": 1})
            spent = time.monotonic() - start, daemon.process.cpu_seconds() - cpu_before
        if ran_out.is_set():
            return None
        idle = daemon.call("GET", f"{WORLD}/actors?action=none&fields=kind&limit=10000")["actors"]
        fighting = daemon.call("GET", f"{WORLD}/actors?action=fight&fields=kind&limit=10000")["actors"]
    require(len(idle) <= count / 10 and len(fighting) >= min(count / 2, 10_000),
            f"of {count} soldiers, {len(fighting)} are fighting and {len(idle)} are idle")
    return spent


def opening_row(plan: Plan, count: int) -> Row:
    name = f"Two parties' first {OPENING} s, {count:,} soldiers"
    rounds = []
    for _ in range(plan.rounds):
        if not (spent := opening(plan, count)):
            return Row(name, [plan.party_limit], "s", note="given up, so it takes longer than this")
        rounds.append(spent)
    return Row(name, [seconds for seconds, _ in rounds], "s",
               note=f"{figure(sum(cpu for _, cpu in rounds) / len(rounds))} s of processor time")


def parties(plan: Plan) -> Iterator[Row]:
    small, large = opening_row(plan, plan.party_soldiers), opening_row(plan, plan.party_soldiers * GROWTH)
    yield Row(large.name, large.values, large.unit, Target("<=", 15, "x"), small, large.note)
