"""A town's day: what NPCs that npcd moves cost as they keep their routines."""
import collections
import functools
import json
import random
import time
from collections.abc import Iterator

from daemon import Daemon, running
from generators import Load, post
from isolation import PROBE_CONNECTIONS, PROBE_INTERVAL, reply_times
from plan import Plan
from processes import require
from report import Row, Target
from town_level import Town, place, town_of
from walkers import ERRAND, TICK, Json, create_world
from workloads import BATCH, actor_id

HOURS = 6, 12, 13, 18, 22  # at which everyone sets off
FOLK_TO_A_WATCHMAN = 20
FOLK_TO_A_PLAYER = 500


def routine(index: int, home: complex, town: Town, dice: random.Random) -> list[Json]:
    def errand(start: complex) -> complex:
        return town.near(start, dice.uniform(*ERRAND), dice)

    if index % FOLK_TO_A_WATCHMAN == 0:
        return [{"from": 18, "activity": "watch", "patrol": [place(errand(home)) for _ in range(4)]},
                {"from": 6, "activity": "sleep", "asleep": True}]
    work = errand(home)
    days: list[Json] = [
        {"activity": "work", "at": place(work)},
        {"activity": "eat", "at": place(town.near(work, 20, dice))},
        {"activity": "work", "at": place(work)},
        {"activity": "drink", "at": place(errand(home)), "wander": 4},
        {"activity": "sleep", "asleep": True}]
    return [{"from": hour, **entry} for hour, entry in zip(HOURS, days)]


def populate(daemon: Daemon, plan: Plan) -> str:
    """Returns the world's path."""
    town, dice = town_of(plan.level_area), random.Random("routines")
    path = create_world(daemon, "day", town)
    homes = [town.anywhere(dice) for _ in range(plan.walking_npcs)]
    entries: list[Json] = [{"id": actor_id(index), "template": "folk", "position": place(home),
                            "routine": routine(index, home, town, dice)} for index, home in enumerate(homes)]
    entries += [{"id": f"p{index}", "kind": "player", "position": place(town.anywhere(dice))}
                for index in range(0, len(homes), FOLK_TO_A_PLAYER)]
    daemon.call("POST", f"{path}/updates", {
        "settings": {"day_length": plan.day_length}, "hour": 4,
        "templates": [{"id": "folk", "kind": "npc", "moved_by": "npcd"}]})
    for first in range(0, len(entries), BATCH // 2):
        daemon.call("POST", f"{path}/updates", {"actors": entries[first:first + BATCH // 2], "limit": 1})
    return path


def play_day(daemon: Daemon, path: str, plan: Plan) -> Row:
    counts: collections.Counter[str] = collections.Counter()
    body = json.dumps({"step": TICK, "limit": 10_000}).encode()
    marks = [daemon.process.cpu_seconds()]
    for _ in range(24):
        for _ in range(round(plan.day_length / 24 / TICK)):
            reply = json.loads(daemon.send("POST", f"{path}/updates", body))
            require(not reply["more"], "one update caused more events than a reply can hold")
            counts.update(event["type"] for event in reply["events"])
        marks.append(daemon.process.cpu_seconds())
    require(counts["activity"] > 4 * plan.walking_npcs and counts["arrived"], "the routines were not kept")
    busiest = max(b - a for a, b in zip(marks, marks[1:])) * 24 / plan.day_length
    return Row(f"{plan.walking_npcs:,} routines for a day: CPU, of one core",
               [100 * (marks[-1] - marks[0]) / plan.day_length], "%", Target("<=", 10, " %"),
               note=f"{busiest:.0%} in the busiest hour; {counts['activity']:,} activities, "
                    f"{counts['arrived']:,} arrivals, {counts['path']:,} paths")


def set_hour(daemon: Daemon, path: str, hour: int, seconds: float) -> tuple[float, float]:
    start = time.monotonic()
    daemon.call("POST", f"{path}/updates", {"hour": hour})
    time.sleep(seconds)
    return start, time.monotonic()


def change_hours(daemon: Daemon, path: str, plan: Plan) -> Row:
    """On the real clock, while a player of the same world is moved."""
    moves = [post(f"{path}/updates", json.dumps(
        {"actors": [{"id": "p0", "position": place(complex(step, 0))}]}).encode()) for step in range(2)]
    probe = Load(plan.tools, daemon.port, moves, connections=PROBE_CONNECTIONS, interval=PROBE_INTERVAL)
    daemon.call("PATCH", path, {"clock": "realtime"})
    slowest = [max(reply_times(probe, functools.partial(set_hour, daemon, path, hour, 1.5 * plan.rhythm)))
               for hour in HOURS]
    return Row("The world's slowest reply as all set off", [max(slowest)], "ms", Target("<=", 50, " ms"),
               note="at each hour: " + ", ".join(f"{ms:.0f}" for ms in slowest))


def routines(plan: Plan) -> Iterator[Row]:
    with running(plan.npcd) as daemon:
        path = populate(daemon, plan)
        yield play_day(daemon, path, plan)
        yield change_hours(daemon, path, plan)
