"""Busy worlds on two threads, beside the same on one."""
import contextlib
import json
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import workloads
from daemon import Daemon, World, running
from generators import Load, post
from plan import Plan
from processes import require
from report import Row, Target, cpu_note
from town_level import place, town_of
from walkers import ERRAND, Streets
from walking import path_queries
from workloads import PLACE_SETS, SCAN_INTERVAL, Workload

# Plays a round. Returns the units of work, and the seconds and the processor time that they took.
Round = Callable[[], tuple[int, float, float]]


def rate_row(plan: Plan, name: str, work: str, play: Round) -> Row:
    rounds = [play() for _ in range(plan.rounds)]
    return Row(name, [count / seconds for count, seconds, _ in rounds], "/s",
               note=cpu_note(sum(cpu for _, _, cpu in rounds), sum(count for count, _, _ in rounds), work))


def compared(plan: Plan, measure: Callable[[Daemon], list[Row]]) -> Iterator[Row]:
    def rows(count: int) -> list[Row]:
        with running(plan.npcd, "--threads", str(count)) as daemon:
            return [replace(row, name=f"{row.name}, --threads {count}") for row in measure(daemon)]

    for one, two in zip(rows(1), rows(2)):
        yield replace(two, against=replace(one, target=None))


class Stepper:
    """Steps a world flat out on one connection, and moves every actor between steps."""

    def __init__(self, plan: Plan, world: World) -> None:
        self.world = world
        moves = [post(f"{world.path}/moves", body) for body in world.workload.binary_moves]
        step = post(f"{world.path}/updates", b'{"step":%d}' % SCAN_INTERVAL)
        batches = world.workload.binary_batches_per_set
        world.step()  # of blank minds
        self.load = Load(plan.tools, world.daemon.port, connections=1, requests=[
            request for i in range(PLACE_SETS) for request in (*moves[i * batches:(i + 1) * batches], step)])

    def line_up(self) -> None:
        """Sends the moves that come before the next step, so that even the shortest round has one."""
        workload = self.world.workload
        batches = workload.binary_batches_per_set
        place_set, sent = divmod(self.load.position, batches + 1)
        for body in workload.binary_moves[place_set * batches + sent:(place_set + 1) * batches]:
            self.world.daemon.send("POST", f"{self.world.path}/moves", body)
            self.load.position += 1

    def progress(self) -> tuple[int, str]:
        """The scans so far, and the cursor."""
        state = self.world.daemon.call("GET", self.world.path)
        return round(state["time"] / SCAN_INTERVAL) * self.world.workload.npc_count, state["cursor"]


def step_together(plan: Plan, daemon: Daemon, steppers: list[Stepper]) -> tuple[int, float, float]:
    for stepper in steppers:
        stepper.line_up()
    before = [stepper.progress() for stepper in steppers]
    cpu_before = daemon.process.cpu_seconds()
    with contextlib.ExitStack() as stack:
        generators = [stack.enter_context(stepper.load.running(plan.load_round)) for stepper in steppers]
        outputs = [generator.finish(plan.load_round) for generator in generators]
    cpu = daemon.process.cpu_seconds() - cpu_before
    runs = [stepper.load.outcome(output).timings for stepper, output in zip(steppers, outputs)]
    scans = 0
    for stepper, (scans_before, cursor_before) in zip(steppers, before):
        scans_now, cursor = stepper.progress()
        require(scans_now > scans_before and cursor != cursor_before, "a world had no steps, or no events")
        scans += scans_now - scans_before
    return scans, max(run[-1].answered for run in runs) - min(run[0].sent for run in runs), cpu


def scan_rows(plan: Plan, daemon: Daemon, name: str, workload: Workload) -> list[Row]:
    """The time of the moves is in both the rates and the costs."""
    steppers = [Stepper(plan, World(daemon, world, workload)) for world in ("east", "west")]
    both = rate_row(plan, f"Scans, two worlds of {name}", "scan",
                    lambda: step_together(plan, daemon, steppers))
    alone = rate_row(plan, f"Scans, one world of {name}", "scan",
                     lambda: step_together(plan, daemon, steppers[:1]))
    return [replace(both, target=Target(">=", 1.6, "x")), alone]


def query_round(plan: Plan, daemon: Daemon, path: str) -> Round:
    pairs, bodies = path_queries(plan, ERRAND)
    load = Load(plan.tools, daemon.port, [post(f"{path}/queries", body) for body in bodies], connections=1,
                expected='"complete":true')

    def play() -> tuple[int, float, float]:
        before = daemon.process.cpu_seconds()
        run = load.run(plan.steady_round)
        cpu = daemon.process.cpu_seconds() - before
        return len(run.timings) * len(pairs) // len(bodies), run.seconds, cpu

    return play


def setting_off_round(streets: Streets) -> Round:
    """One update gives every walker a new errand."""
    daemon, dice = streets.daemon, random.Random("errands")

    def play() -> tuple[int, float, float]:
        errands = [{"id": name, "home": place(streets.town.near(at, dice.uniform(*ERRAND), dice))}
                   for name, at in streets.starts.items()]
        body = json.dumps({"actors": errands, "scan": True, "step": 1, "limit": 1}).encode()
        cursor = daemon.call("GET", streets.path)["cursor"]
        start, before = time.monotonic(), daemon.process.cpu_seconds()
        daemon.send("POST", f"{streets.path}/updates", body)
        seconds, cpu = time.monotonic() - start, daemon.process.cpu_seconds() - before
        events = daemon.call("GET", f"{streets.path}/events?after={cursor}&type=path&limit=10000")["events"]
        walking = len({event["actor"] for event in events if len(event["points"]) > 1})
        require(walking > 0.9 * len(errands), f"only {walking} of {len(errands)} walkers set off")
        return walking, seconds, cpu

    return play


def path_rows(plan: Plan, daemon: Daemon) -> list[Row]:
    walkers = plan.walking_npcs // 2
    streets = Streets(daemon, town_of(plan.level_area), walkers, 0, 0)
    return [rate_row(plan, "Long paths by queries", "path", query_round(plan, daemon, streets.path)),
            rate_row(plan, f"{walkers:,} walkers setting off", "path", setting_off_round(streets))]


def threads(plan: Plan) -> Iterator[Row]:
    towns, crowd = workloads.towns(plan.town_actors // 2), workloads.crowd(plan.crowd_actors)
    yield from compared(plan, lambda daemon: scan_rows(plan, daemon, "towns", towns))
    yield from compared(plan, lambda daemon: scan_rows(plan, daemon, "a crowd", crowd))
    yield from compared(plan, lambda daemon: path_rows(plan, daemon))
