"""The bytes between a game and npcd when npcd moves the NPCs, beside those of sending the same walks."""
import json
import statistics
from collections.abc import Iterator

from daemon import running
from plan import Plan
from report import Row, Target
from town_level import town_of
from walkers import TICK, Streets, json_moves
from workloads import packed_moves

CHASERS_EACH = 10


def move_bytes(streets: Streets) -> tuple[int, int]:
    """Of the body of one tick's moves, in JSON and in binary. Headers and replies are left out."""
    poses = streets.player_poses() | streets.npc_poses()
    places = [(name, at) for name, (at, _) in poses.items()]
    return (len(json.dumps({"moves": json_moves(poses)}, separators=(",", ":"))),
            len(packed_moves(places, [facing for _, facing in poses.values()])))


def traffic_rows(plan: Plan, name: str, walkers: int, chasers: int, target: Target | None) -> Iterator[Row]:
    exchanged, as_json, as_binary, shares = [], [], [], []
    with running(plan.npcd) as daemon:
        streets = Streets(daemon, town_of(plan.level_area), walkers, chasers, chasers // CHASERS_EACH)
        streets.play(plan.walk_settling)
        for _ in range(plan.rounds):
            before, samples = daemon.bytes_exchanged(), []
            for _ in range(plan.walk_round):
                streets.play(1)
                samples.append(move_bytes(streets))
                shares.append(streets.share_under_way())
            exchanged.append((daemon.bytes_exchanged() - before) / plan.walk_round / 1000)
            as_json.append(statistics.mean(size for size, _ in samples) / TICK / 1000)
            as_binary.append(statistics.mean(size for _, size in samples) / TICK / 1000)
    title = f"{walkers + chasers:,} {name}: bytes both ways"
    yield Row(title, exchanged, "kB/s", target, Row("Their moves at 10 Hz, in JSON", as_json, "kB/s"),
              f"{statistics.mean(shares):.0%} under way")
    yield Row(title, exchanged, "kB/s", against=Row("Their moves at 10 Hz, in binary", as_binary, "kB/s"))


def traffic(plan: Plan) -> Iterator[Row]:
    count = plan.walking_npcs // 10
    yield from traffic_rows(plan, "walking", count, 0, Target("<=", 0.05, "x"))
    yield from traffic_rows(plan, "chasing", 0, count, None)
