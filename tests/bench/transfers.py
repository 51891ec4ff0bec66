"""Backing up and moving a world of a million actors."""
import filecmp
import http.client
import shutil
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import workloads
from daemon import Daemon, World, running
from plan import Plan
from processes import PATIENCE, require, started, temporary_folder
from report import MIB, Row

CHUNK_BYTES = 2**20


def connect(daemon: Daemon) -> http.client.HTTPConnection:
    return http.client.HTTPConnection("127.0.0.1", daemon.port, timeout=PATIENCE, blocksize=CHUNK_BYTES)


def export(daemon: Daemon, world: World, path: Path) -> float:
    """Returns the seconds that it took, as do the next two."""
    start = time.monotonic()
    with closing(connect(daemon)) as connection, path.open("wb") as file:
        connection.request("GET", f"{world.path}/export")
        response = connection.getresponse()
        require(response.status == 200, f"the export got {response.status}")
        shutil.copyfileobj(response, file, CHUNK_BYTES)
    return time.monotonic() - start


def import_from(daemon: Daemon, world: World, path: Path) -> float:
    start = time.monotonic()
    with closing(connect(daemon)) as connection, path.open("rb") as file:
        connection.request("POST", f"{world.path}/import", file)
        response = connection.getresponse()
        require(response.status == 201, f"the import got {response.read()[:500]!r}")
    return time.monotonic() - start


def back_up(plan: Plan, daemon: Daemon, path: Path) -> float:
    start = time.monotonic()
    with started([plan.npcd, "backup", "--db", daemon.database, path]) as process:
        process.finish()
    return time.monotonic() - start


def transfers(plan: Plan) -> Iterator[Row]:
    """The world is taken in mid-fight, and its copy must be the same to the bit after both have played on."""
    with temporary_folder() as folder, running(plan.npcd) as source, running(plan.npcd) as target:
        world = World(source, "towns", workloads.towns(plan.million_actors))
        world.step()
        world.move_all()
        world.step()
        require(source.call("GET", f"{world.path}/actors?action=fight&limit=1")["actors"],
                "nobody is fighting")

        before = source.process.resident_bytes()
        seconds = export(source, world, folder / "moved")
        extra = source.process.peak_resident_bytes() - before
        yield Row("Million: export", [seconds], "s",
                  note=f"{(folder / 'moved').stat().st_size / MIB:.0f} MiB; "
                       f"at most {extra / MIB:.0f} MiB more memory")
        yield Row("Million: import", [import_from(target, world, folder / "moved")], "s",
                  note=f"peak memory {target.process.peak_resident_bytes() / MIB:.0f} MiB")
        yield Row("Million: npcd backup", [back_up(plan, source, folder / "backup")], "s",
                  note=f"{(folder / 'backup').stat().st_size / MIB:.0f} MiB")

        for daemon, name in (source, "stayed"), (target, "moved"):
            daemon.call("POST", f"{world.path}/updates", {"step": workloads.SCAN_INTERVAL})
            export(daemon, world, folder / name)
        require(filecmp.cmp(folder / "stayed", folder / "moved", shallow=False),
                "the moved world went its own way")
