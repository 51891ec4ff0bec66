"""Scans and moves a second, in towns on a manual clock."""
from collections.abc import Iterator

import geo
from daemon import World, running
from generators import Load, post
from plan import Plan
from processes import require, started, temporary_folder
from report import Row, Target, cpu_note, generator_note
from workloads import PLACE_SETS, actor_id, towns


def move_and_step(world: World, rounds: int) -> list[tuple[float, float]]:
    """The seconds that each round's moves and step took. The first scan, of blank minds, is left out."""
    world.step()
    return [(world.move_all(), world.step()) for _ in range(rounds)]


def scan_row(plan: Plan, name: str, target: Target | None = None, flags: tuple[str, ...] = ()) -> Row:
    workload = towns(plan.town_actors)
    rates, cpu = [], 0.0
    with running(plan.npcd, *flags) as daemon:
        world = World(daemon, "towns", workload)
        world.step()  # of blank minds
        for _ in range(3 * plan.rounds):  # a step is short, so there are more of them than rounds
            world.move_all()
            before = daemon.process.cpu_seconds()
            rates.append(workload.npc_count / world.step())
            cpu += daemon.process.cpu_seconds() - before
    return Row(name, rates, "/s", target, geo.search_rate(plan),
               cpu_note(cpu, len(rates) * workload.npc_count, "scan"))


def move_row(plan: Plan, name: str, route: str, bodies: list[bytes], target: Target | None = None,
             flags: tuple[str, ...] = ()) -> Row:
    workload = towns(plan.town_actors)
    batch = workload.count * PLACE_SETS / len(bodies)
    with running(plan.npcd, *flags) as daemon:
        world = World(daemon, "towns", workload)
        world.step()
        load = Load(plan.tools, daemon.port, [post(f"{world.path}/{route}", body) for body in bodies])
        cpu_before = daemon.process.cpu_seconds()
        runs = [load.run(plan.load_round) for _ in range(plan.rounds)]
        cpu = daemon.process.cpu_seconds() - cpu_before
    note = (f"{cpu_note(cpu, sum(len(run.timings) * batch for run in runs), 'move')}; "
            f"{generator_note([run.cpu_share for run in runs])}, "
            f"npcd {cpu / sum(run.seconds for run in runs):.0%}")
    return Row(name, [len(run.timings) * batch / run.seconds for run in runs], "/s", target,
               geo.add_rate(plan), note)


def scans(plan: Plan) -> Iterator[Row]:
    yield scan_row(plan, f"Scans, {plan.town_actors:,} actors", Target(">=", 40, "x"))
    yield scan_row(plan, "Scans, --threads 1", flags=("--threads", "1"))


def json_moves(plan: Plan) -> Iterator[Row]:
    yield move_row(plan, "JSON moves", "updates", towns(plan.town_actors).json_moves(), Target(">=", 3, "x"))


def binary_moves(plan: Plan) -> Iterator[Row]:
    row = move_row(plan, "Binary moves", "moves", towns(plan.town_actors).binary_moves, Target(">=", 12, "x"))
    yield row
    if batched := geo.add_rate(plan, 100):
        yield Row("Binary moves, beside 100 a command", row.values, "/s", against=batched)


def object_moves(plan: Plan) -> Iterator[Row]:
    yield move_row(plan, "JSON updates, one object per actor", "updates",
                   towns(plan.town_actors).object_moves())


def synced(plan: Plan) -> Iterator[Row]:
    flags = ("--sync", "full")
    yield scan_row(plan, "Scans, --sync full", flags=flags)
    yield move_row(plan, "Binary moves, --sync full", "moves", towns(plan.town_actors).binary_moves,
                   flags=flags)


def scaling(plan: Plan) -> Iterator[Row]:
    def costs(actors: int) -> list[Row]:
        with running(plan.npcd) as daemon:
            rounds = move_and_step(World(daemon, "towns", towns(actors)), plan.rounds)
            memory = daemon.process.peak_resident_bytes()
        return [Row(f"Move and scan, per actor of {actors:,}", [sum(r) / actors * 1e6 for r in rounds], "us"),
                Row(f"Peak memory, per actor of {actors:,}", [memory / actors], "B")]

    for small, large in zip(costs(plan.town_actors), costs(plan.million_actors)):
        yield Row(large.name, large.values, large.unit, Target("<=", 2, "x"), small)


def all_pairs(plan: Plan) -> Iterator[Row]:
    workload = towns(plan.town_actors)
    rates = []
    with temporary_folder() as folder:
        actors = folder / "actors"
        people = enumerate(zip(workload.roles, workload.places(0)))
        actors.write_text("".join(f"{actor_id(i)} {role.kind} {role.guard:d} {role.fight} {x} {y} {z}\n"
                                  for i, (role, (x, y, z)) in people))
        for _ in range(plan.rounds):
            with started([plan.tools / "all_pairs", workload.count, plan.steady_round], actors) as process:
                count, seconds, with_target = map(float, process.finish().split())
            require(with_target >= count / 2, "most all-pairs scans found nothing to do")
            rates.append(count / seconds)
    yield Row(f"All-pairs scans, {workload.count:,} actors", rates, "/s", note="in process, with no commit")
