"""Walking and paths on a level, beside DetourCrowd and bare Detour."""
import json
import random
import statistics
from collections.abc import Iterable, Iterator
from typing import Any

from daemon import running
from generators import Load, post
from plan import Plan
from processes import require, started, temporary_folder
from report import Row, Target
from town_level import place, town_of
from walkers import ERRAND, Streets, Walk, create_world
from workloads import Place

PEER_PATIENCE = 900
PAIRS_A_REQUEST = 500


def coordinates(at: Place) -> str:
    return " ".join(map(str, at))


def detour(plan: Plan, lines: Iterable[str], *job: object) -> Any:
    with temporary_folder() as folder:
        level, source = folder / "town.obj", folder / "input"
        level.write_bytes(town_of(plan.level_area).obj)
        source.write_text("\n".join(lines))
        with started([plan.tools / "detour_peer", level, "z", *job], source) as process:
            return json.loads(process.finish(PEER_PATIENCE))


class Orders:
    """The walks from now on, as the peer reads them: each agent is sent to the end of each of its paths."""

    def __init__(self, streets: Streets) -> None:
        self.start = streets.now
        self.agents = {name: number for number, name in enumerate(streets.walks)}
        under_way = streets.npc_poses()
        places = (under_way[name][0] if name in under_way else walk.points[-1]
                  for name, walk in streets.walks.items())
        self.lines = [f"0 {number} 0 {coordinates(at)}" for number, at in enumerate(places)]
        for name in under_way:
            self.add(name, streets.walks[name])

    def add(self, name: str, walk: Walk) -> None:
        self.lines.append(f"{max(walk.time - self.start, 0):.3f} {self.agents[name]} {walk.speed} "
                          f"{coordinates(walk.points[-1])}")


def walking(plan: Plan) -> Iterator[Row]:
    percents, shares, speeds = [], [], []
    with running(plan.npcd) as daemon:
        streets = Streets.busy(daemon, plan)
        streets.play(plan.walk_settling)
        orders = Orders(streets)
        streets.on_walk = orders.add
        streets.play(plan.crowd_warm_up)
        paths = len(orders.lines)
        for _ in range(plan.rounds):
            before = daemon.process.cpu_seconds()
            for _ in range(plan.walk_round):
                streets.play(1)
                under_way = [walk.speed for walk in streets.walks.values() if walk.ends > streets.now]
                shares.append(len(under_way) / plan.walking_npcs)
                speeds.append(sum(under_way))
            percents.append(100 * (daemon.process.cpu_seconds() - before) / plan.walk_round)
        chasing = len(daemon.call("GET", f"{streets.path}/actors?action=fight&limit=10000")["actors"])
    name = f"{plan.walking_npcs:,} NPCs walking: CPU, of one core"
    yield Row(name, percents, "%", Target("<=", 50, " %"),
              note=f"{statistics.mean(shares):.0%} under way, {chasing:,} chasing at the end; "
                   f"{(len(orders.lines) - paths) / len(shares):,.0f} paths a second")

    crowd = detour(plan, orders.lines, "crowd", plan.walk_round, plan.crowd_warm_up)
    peer = Row("DetourCrowd at 20 Hz", [100 * crowd["cpu_seconds"] / crowd["seconds"]], "%",
               note=f"its agents went {crowd['walked'] / sum(speeds[:plan.walk_round]):.0%} as far")
    yield Row(name, percents, "%", Target("<=", 0.333, "x"), peer)


def path_queries(plan: Plan, distances: tuple[float, float]) -> tuple[list[tuple[Place, Place]], list[bytes]]:
    """Pairs of places in the town, and the bodies that ask for the paths between them."""
    town, dice = town_of(plan.level_area), random.Random("pairs")
    starts = [town.anywhere(dice) for _ in range(plan.path_pairs)]
    pairs = [(place(at), place(town.near(at, dice.uniform(*distances), dice))) for at in starts]
    bodies = [json.dumps({"paths": [{"from": a, "to": b} for a, b in pairs[first:first + PAIRS_A_REQUEST]]})
              .encode() for first in range(0, len(pairs), PAIRS_A_REQUEST)]
    return pairs, bodies


def path_rows(plan: Plan, name: str, distances: tuple[float, float]) -> Iterator[Row]:
    pairs, bodies = path_queries(plan, distances)
    with running(plan.npcd) as daemon:
        route = f"{create_world(daemon, 'town', town_of(plan.level_area))}/queries"
        answers = [path for body in bodies for path in json.loads(daemon.send("POST", route, body))["paths"]]
        load = Load(plan.tools, daemon.port, [post(route, body) for body in bodies], expected='"points"')
        before = daemon.process.cpu_seconds()
        runs = [load.run(plan.steady_round) for _ in range(plan.rounds)]
        cpu_share = (daemon.process.cpu_seconds() - before) / sum(run.seconds for run in runs)
    lengths = [path["length"] for path in answers if path["complete"]]
    require(len(lengths) > 0.9 * len(pairs), f"only {len(lengths)} of {len(pairs)} paths are complete")

    bare = detour(plan, (f"{coordinates(a)} {coordinates(b)}" for a, b in pairs), "paths", plan.load_round)
    peer = Row("Detour, in process", [bare["rate"]], "/s",
               note=f"{bare['complete']:.0%} complete, of {bare['length']:.1f} m")
    yield Row(f"{name} by queries", [len(run.timings) * PAIRS_A_REQUEST / run.seconds for run in runs], "/s",
              Target(">=", 0.5, "x"), peer,
              f"{len(lengths) / len(pairs):.0%} complete, of {statistics.mean(lengths):.1f} m; "
              f"npcd {cpu_share:.0%} of a core")


def paths(plan: Plan) -> Iterator[Row]:
    yield from path_rows(plan, "Short paths", (5, 40))
    yield from path_rows(plan, "Long paths", ERRAND)
