"""How the daemon's CPU time and memory grow when a world of an awkward shape is made ten times as large."""
import contextlib
import http.client
import json
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import shapes
from daemon import Daemon, running
from plan import Plan
from processes import require
from report import MIB, Row, Target, figure
from shapes import SHAPES, Shape
from workloads import BATCH, SCAN_INTERVAL

GROWTH = 10
WORLD = "/v1/worlds/extreme"
MEMORY = "memory"


@dataclass
class Trial:
    """One shape at one size. It has the costs of the stages that ended, in ms of CPU or in MiB."""
    count: int
    costs: dict[str, list[float]] = field(default_factory=dict)
    ran_out_in: str = ""


def stages(shape: Shape) -> dict[str, list[object]]:
    """The updates of each stage. The moves and steps are then taken in turn."""
    start, *later = shape.places
    placed = [{**actor, "position": at} for actor, at in zip(shape.actors, start)]
    ids = [actor["id"] for actor in shape.actors]
    return {"load": [shape.setup, *({"actors": placed[i:i + BATCH]} for i in range(0, len(placed), BATCH))],
            "update": [shape.upset] if shape.upset else [],
            "moves": [{"moves": {"ids": ids, "positions": [n for at in places for n in at]}}
                      for places in later],
            "steps": [{"step": SCAN_INTERVAL} for _ in later]}


@contextlib.contextmanager
def time_limit(daemon: Daemon, seconds: float) -> Iterator[threading.Event]:
    """Kills the daemon when the time is up, which ends the call in progress, and sets the event."""
    ran_out = threading.Event()

    def expire() -> None:
        ran_out.set()
        daemon.process.kill()

    timer = threading.Timer(seconds, expire)
    timer.start()
    try:
        yield ran_out
    except (OSError, http.client.HTTPException):
        if not ran_out.is_set():
            raise
    finally:
        timer.cancel()
        timer.join()


def play(plan: Plan, shape: Shape, trial: Trial) -> None:
    updates = stages(shape)
    order = ["load"] * len(updates["load"]) + ["update"] * len(updates["update"])
    order += ["moves", "steps"] * len(updates["steps"])
    spent = dict.fromkeys(order, 0.0)
    with running(plan.npcd) as daemon:
        daemon.call("PUT", WORLD, {"clock": "manual"})
        empty = daemon.process.peak_resident_bytes()
        with time_limit(daemon, plan.extreme_limit) as ran_out:
            for stage in order:
                body = json.dumps(updates[stage].pop(0)).encode()
                before = daemon.process.cpu_seconds()
                reply = daemon.send("POST", f"{WORLD}/updates?limit=1", body)
                spent[stage] += daemon.process.cpu_seconds() - before
                require(not json.loads(reply)["unknown"], "an update named an unknown actor")
                if not updates[stage]:
                    trial.costs.setdefault(stage, []).append(spent[stage] * 1000)
        if ran_out.is_set():
            trial.ran_out_in = stage
            return
        trial.costs.setdefault(MEMORY, []).append((daemon.process.peak_resident_bytes() - empty) / MIB)
        require(daemon.call("GET", WORLD)["actor_count"] == trial.count, "actors are missing")
        if least := shape.least_fighting:
            fighting = len(daemon.call("GET", f"{WORLD}/actors?action=fight&limit={least}")["actors"])
            require(fighting == least, f"only {fighting} of {trial.count} actors are fighting")


def attempt(plan: Plan, build: Callable[[int], Shape], count: int) -> Trial:
    shape, trial = build(count), Trial(count)
    for _ in range(plan.rounds):
        if not trial.ran_out_in:
            play(plan, shape, trial)
    return trial


def cost_row(name: str, stage: str, trial: Trial) -> Row:
    return Row(f"{name}: {stage}, {trial.count:,} actors", trial.costs[stage],
               "MiB" if stage == MEMORY else "ms")


def compare(plan: Plan, name: str, build: Callable[[int], Shape], peer: dict[str, Row]) -> Iterator[Row]:
    """Each stage's cost at the large size, against the small. `peer` has those of the towns, or gets them."""
    small, large = (attempt(plan, build, plan.extreme_actors * size) for size in (1, GROWTH))
    for stage in small.costs:
        row = cost_row(name, stage, small)
        if stage in large.costs:
            usual, row = row, cost_row(name, stage, large)
            if usual.median > 0:
                row.against, row.target = usual, Target("<=", GROWTH, "x")
            if build is shapes.towns:
                peer[stage] = row
            elif stage in peer and peer[stage].median > 0:
                row.note = f"{figure(row.median / peer[stage].median)}x the towns"
        yield row
    for trial in small, large:
        if trial.ran_out_in:
            yield Row(f"{name}: wall time, {trial.count:,} actors", [plan.extreme_limit], "s",
                      Target("<", plan.extreme_limit, " s"), note=f"RAN OUT in {trial.ran_out_in}")


def extremes(plan: Plan) -> Iterator[Row]:
    peer: dict[str, Row] = {}
    yield from compare(plan, "towns", shapes.towns, peer)
    for name in plan.shapes or SHAPES:
        yield from compare(plan, name, SHAPES[name][0], peer)
