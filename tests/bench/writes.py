"""The bytes that the daemon writes to its files each second, with worlds on the real clock."""
import cmath
import contextlib
import json
import math
import socket
import time
from collections.abc import Callable, Iterator

from daemon import Daemon, World, running
from generators import Load, post, subscription
from plan import Plan
from processes import PATIENCE, require, wait_until
from report import Row, Target, figure
from workloads import TOWN, Place, Role, Workload, actor_id, packed_moves, towns

QUIET = Target("<", 1, " MB/s")
MOBS, PLAYERS = 25, 5
OUT_OF_REACH, IN_REACH = 600, 100
TICK = 0.05
STROLL = 100  # units a second, round a circle

Moves = list[tuple[str, Place]]


def require_replies_uncounted(daemon: Daemon) -> None:
    """`wchar` counts write() on a socket too, but not send()."""
    before = daemon.process.io_count("wchar")
    size = len(daemon.send("GET", "/v1/openapi.json"))
    require(daemon.process.io_count("wchar") - before < size, "replies are counted as bytes written")


def written_row(plan: Plan, daemon: Daemon, name: str, target: Target | None) -> Row:
    """The greater of what was passed to write() and its kin, and of the pages that this made dirty."""
    process = daemon.process
    time.sleep(plan.write_settling)
    start, cpu_before = time.monotonic(), process.cpu_seconds()
    before = {count: process.io_count(count) for count in ("wchar", "write_bytes")}
    time.sleep(plan.write_duration)
    seconds = time.monotonic() - start
    rates = {count: (process.io_count(count) - value) / seconds / 1e6 for count, value in before.items()}
    return Row(f"Written: {name}", [max(rates.values())], "MB/s", target,
               note=", ".join(f"{count} {figure(rate)}" for count, rate in rates.items())
               + f"; npcd {(process.cpu_seconds() - cpu_before) / seconds:.0%} of a core")


def create_mobs(plan: Plan, daemon: Daemon, path: str, rules: str, distance: float) -> None:
    """The players stand together, and the mobs in a ring round them, facing in."""
    players = [{"id": f"p{i}", "kind": "player", "position": [i, 0, 0]} for i in range(PLAYERS)]
    bearings = [cmath.rect(1, math.tau * i / MOBS) for i in range(MOBS)]
    mobs = [{"id": actor_id(i), "kind": "creature", "fight": 100, "flee": 0, "patience": 0,
             "position": [distance * out.real, distance * out.imag, 0], "facing": [-out.real, -out.imag, 0]}
            for i, out in enumerate(bearings)]
    reports = [{"type": "engage", "actor": actor_id(i), "target": f"p{i % PLAYERS}"} for i in range(MOBS)]
    daemon.call("PUT", path, {"settings": {"rules": rules, "scan_interval": plan.rhythm}})
    daemon.call("POST", f"{path}/updates", {"actors": players + mobs, "reports": reports, "scan": True})


@contextlib.contextmanager
def subscribed(daemon: Daemon, path: str) -> Iterator[None]:
    """It reads only the reply's head. The few events of a quiet world fit in the socket's buffer."""
    with socket.create_connection(("127.0.0.1", daemon.port), PATIENCE) as stream:
        stream.sendall(subscription(path).data)
        require(stream.recv(4096).startswith(b"HTTP/1.1 200"), "a subscription was refused")
        yield


def have_attacked(daemon: Daemon, paths: list[str]) -> Iterator[bool]:
    return (bool(daemon.call("GET", f"{path}/events?after=0&type=attack")["events"]) for path in paths)


def mob_row(plan: Plan, name: str, rules: str, attacking: bool, target: Target | None = None) -> Row:
    paths = [f"/v1/worlds/mobs-{i}" for i in range(plan.mob_worlds)]
    with running(plan.npcd) as daemon, contextlib.ExitStack() as streams:
        require_replies_uncounted(daemon)
        for path in paths:
            create_mobs(plan, daemon, path, rules, IN_REACH if attacking else OUT_OF_REACH)
            if not attacking:
                streams.enter_context(subscribed(daemon, f"{path}/stream"))
        if attacking:  # each mob's first attack comes after a rolled delay
            wait_until(lambda: all(have_attacked(daemon, paths)), "the mobs to attack")
        row = written_row(plan, daemon, f"{len(paths)} worlds of {name}", target)
        require(attacking or daemon.process.open_sockets() > len(paths), "subscribers were cut off")
        for path in paths:
            mobs = daemon.call("GET", f"{path}/actors?action=fight&fields=state.opponents")["actors"]
            require(sum(bool(mob["state"]["opponents"]) for mob in mobs) == MOBS, "some mobs do not fight")
        require(attacking or not any(have_attacked(daemon, paths)), "mobs attacked from out of reach")
    return row


def json_moves(moves: Moves, digits: int | None = None) -> bytes:
    numbers = [n if digits is None else round(n, digits) for _, at in moves for n in at]
    return json.dumps({"moves": {"ids": [name for name, _ in moves], "positions": numbers}},
                      separators=(",", ":")).encode()


def moved_row(plan: Plan, name: str, workload: Workload, route: str, encode: Callable[[Moves], bytes]) -> Row:
    """Each tick is one request that moves everyone, on all three axes."""
    seconds = plan.write_settling + plan.write_duration
    ticks, radius = math.ceil(seconds / TICK), STROLL * seconds / math.tau
    centres = list(workload.places(0))

    def moves(tick: int) -> Moves:
        offsets = (cmath.rect(radius, i + math.tau * tick / ticks) for i in range(workload.count))
        return [(actor_id(i), (x + by.real, y + by.imag, z + by.real / 10))
                for i, ((x, y, z), by) in enumerate(zip(centres, offsets))]

    with running(plan.npcd) as daemon:
        require_replies_uncounted(daemon)
        world = World(daemon, "towns", workload)
        requests = [post(f"{world.path}/{route}", encode(moves(tick))) for tick in range(ticks)]
        load = Load(plan.tools, daemon.port, requests, connections=1, interval=TICK)
        world.start_clock()
        with load.running(seconds) as generator:
            row = written_row(plan, daemon, f"{workload.count:,} {name}", QUIET)
            sent = len(load.outcome(generator.finish()).timings)
    require(sent >= 0.95 * ticks - 3, f"only {sent} of {ticks} ticks were sent")
    return row


def writes(plan: Plan) -> Iterator[Row]:
    yield mob_row(plan, "still mobs", "classic", False, QUIET)
    yield mob_row(plan, "still mobs, living", "living", False)
    yield mob_row(plan, "attacking mobs", "classic", True)
    # Players are not scanned, so these three write nothing but their moves.
    players = Workload([Role("player")] * plan.moved_actors, len(TOWN))
    yield moved_row(plan, "players at 20 Hz, binary", players, "moves", packed_moves)
    yield moved_row(plan, "players at 20 Hz, 3 decimals", players, "updates", lambda m: json_moves(m, 3))
    yield moved_row(plan, "players at 20 Hz, doubles", players, "updates", json_moves)
    yield moved_row(plan, "in towns at 20 Hz, binary", towns(plan.moved_actors), "moves", packed_moves)
