"""Redis's side of the throughput measures: the same towns as one geospatial set, at 70 units to the metre."""
import functools
import random

import peers
from generators import Load, Outcome, Request, pipeline
from plan import Plan
from processes import require
from report import Row, cpu_note, generator_note
from workloads import Place, actor_id, towns

UNITS_PER_METRE = 70
UNITS_PER_DEGREE = UNITS_PER_METRE * 111_226  # near the equator, on Redis's globe
SEARCH_RADIUS = 985  # takes in about 30 of a town's 200
SEARCH_DEPTH = 100
ADD_DEPTH = 1000


def additions(batch: list[tuple[int, Place]], per_command: int, *options: str) -> Request:
    members = [(f"{x / UNITS_PER_DEGREE:.7f}", f"{y / UNITS_PER_DEGREE:.7f}", actor_id(i))
               for i, (x, y, _) in batch]
    return pipeline([["GEOADD", "towns", *options, *(word for m in members[i:i + per_command] for word in m)]
                     for i in range(0, len(members), per_command)])


def redis_runs(plan: Plan, requests: list[Request]) -> tuple[list[Outcome], float]:
    """Fills a Redis and sends it the requests. Returns the rounds, and its processor time in them."""
    with peers.redis() as (port, process):
        everyone = additions(list(enumerate(towns(plan.town_actors).places(0))), 100)
        filling = Load(plan.tools, port, [everyone], "redis", connections=1, interval=0.2)
        require(filling.run(0.2).tally == plan.town_actors, "Redis did not take every actor")
        load = Load(plan.tools, port, requests, "redis")
        before = process.cpu_seconds()
        runs = [load.run(plan.steady_round) for _ in range(plan.rounds)]
        return runs, process.cpu_seconds() - before


@functools.cache
def search_rate(plan: Plan) -> Row | None:
    if not plan.with_peers:
        return None
    pick = random.Random(0).randrange
    radius = f"{SEARCH_RADIUS / UNITS_PER_METRE:.2f}"
    requests = [pipeline([["GEOSEARCH", "towns", "FROMMEMBER", actor_id(pick(plan.town_actors)), "BYRADIUS",
                           radius, "m"] for _ in range(SEARCH_DEPTH)]) for _ in range(500)]
    runs, cpu = redis_runs(plan, requests)
    searches = sum(len(run.timings) * SEARCH_DEPTH for run in runs)
    hits = sum(run.tally for run in runs) / searches
    require(27 <= hits <= 33, f"GEOSEARCH found {hits:.1f} members on average, not about 30")
    return Row("Redis GEOSEARCH, pipelined", [len(run.timings) * SEARCH_DEPTH / run.seconds for run in runs],
               "/s", note=f"{cpu_note(cpu, searches, 'search')}; "
                          f"{generator_note([run.cpu_share for run in runs])}; {hits:.1f} hits")


@functools.cache
def add_rate(plan: Plan, per_command: int = 1) -> Row | None:
    if not plan.with_peers:
        return None
    depth = min(ADD_DEPTH, plan.town_actors)
    # With these options Redis adds no member, and counts those that moved.
    requests = [additions(batch, per_command, "XX", "CH")
                for batch in towns(plan.town_actors).move_batches(depth)]
    runs, cpu = redis_runs(plan, requests)
    require(all(run.tally > 0.99 * len(run.timings) * depth for run in runs), "GEOADD left members in place")
    name = "Redis GEOADD, pipelined" + (f", {per_command} a command" if per_command > 1 else "")
    cost = cpu_note(cpu, sum(len(run.timings) * depth for run in runs), "move")
    return Row(name, [len(run.timings) * depth / run.seconds for run in runs], "/s",
               note=f"{cost}; {generator_note([run.cpu_share for run in runs])}")
