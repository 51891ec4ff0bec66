"""Deleting gives space back, and works on a disk that npcd has filled."""

import contextlib
import json
import shutil
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from faults import FaultyDaemon, Point, await_recovery
from formats import FIXTURES
from harness import GUARD, THIEF, Daemon, eventually, npc
from storage import assert_intact, query

MIB = 1 << 20
DISK = 16 * MIB


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.glob("npcd.db*"))


@contextlib.contextmanager
def small_disk(daemon):
    """A file system that only the daemon has mounted. Gives the way to its files from outside."""
    folder = daemon.directory / "disk"
    folder.mkdir()
    script = f'mount -t tmpfs -o size={DISK} tmpfs disk && echo && read -r _'
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", script], cwd=daemon.directory,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("a mount namespace is not allowed here")
        daemon.launcher = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials",
                           "--wd"]
        daemon.environment["NPCD_DB"] = "disk/npcd.db"
        yield Path(f"/proc/{holder.pid}/cwd/disk")


@pytest.fixture(params=["disk", "size limit"])
def cramped(request, tmp_path, endings):
    """A daemon with little room, whose files are in its `folder`."""
    daemon = Daemon(tmp_path)
    if request.param == "disk":
        daemon.folder = endings.enter_context(small_disk(daemon))
    else:
        daemon.folder, daemon.launcher = tmp_path, ["prlimit", f"--fsize={DISK // 2}"]
    return daemon.start_until(endings)


def crowd(first, count):
    return [npc(f"{number:0128}", (number * 9000, 0, 0)) for number in range(first, first + count)]


def fill(daemon, write):
    """Calls that with 0, 1 and so on, until making room again and again has not helped. A refused
    write is tried again. Returns how many were taken."""
    for number in range(2000):
        for _ in range(3):
            if write(number).status == 200:
                break
            if not recovers(daemon):
                return number
        else:
            return number
    raise AssertionError("the disk never fills")


def recovers(daemon):
    """Whether it does within three probes."""
    for _ in range(16):
        if daemon.api.get("/readyz").status == 200:
            return True
        time.sleep(0.1)
    return False


def fill_with_actors(daemon, world):
    return fill(daemon, lambda number: world.try_update(actors=crowd(500 * number, 500), limit=1))


def assert_is_freed(daemon, kept, before):
    await_recovery(kept)
    eventually(lambda: bytes_in(daemon.folder) < 3 * MIB, "the space has come back")
    assert kept.snapshot() == before
    daemon.create_world("next").update(actors=crowd(0, 2000))
    daemon.kill()
    assert_intact(daemon.folder / "npcd.db")
    assert daemon.start().world("next").read()["actor_count"] == 2000


@pytest.mark.parametrize("end", [None, "kill", "stop"], ids=["at once", "after kill -9", "after a stop"])
def test_a_world_that_has_filled_the_disk_can_be_deleted(cramped, end):
    kept, large = cramped.create_world("kept"), cramped.create_world("large")
    kept.update(actors=[GUARD, THIEF], step=5)
    before = kept.snapshot()
    updates = fill_with_actors(cramped, large)
    assert bytes_in(cramped.folder) > DISK // 3
    if end:
        getattr(cramped, end)()
        cramped.start()
    eventually(lambda: large.get().status == 200, "the world can be read")
    assert large.read()["actor_count"] == 500 * updates

    large.delete().expect(204)
    large.get().refused("world_not_found")
    assert_is_freed(cramped, kept, before)


def test_it_can_be_deleted_while_its_game_keeps_writing(cramped):
    kept, large = cramped.create_world("kept"), cramped.create_world("large")
    before = kept.snapshot()
    refusals = threading.Semaphore(0)

    def game(name):
        for number in range(100000):
            status = large.put(f"/actors/{name}{number}", {
                "kind": "npc", "position": [9000 * number, 0, 0],
                "dispositions": {f"{other:0128}": 1 for other in range(200)}}).status
            if status == 404:
                return True
            if status == 503:
                refusals.release()

    with ThreadPoolExecutor(2) as pool:
        games = [pool.submit(game, name) for name in "ab"]
        assert refusals.acquire(timeout=60)
        large.delete().expect(204)
        assert all(playing.result() for playing in games)
    assert_is_freed(cramped, kept, before)


def test_a_recording_that_has_filled_the_disk_can_be_deleted(cramped):
    world = cramped.create_world()
    world.put("/recording").expect(201)
    actors = crowd(0, 500)
    fill(cramped, lambda _: world.try_update(actors=actors))
    eventually(lambda: world.get().status == 200, "the world can be read")
    assert world.read()["recording"]["bytes"] > DISK // 4
    world.delete("/recording").expect(204)
    assert "recording" not in world.read()
    assert_is_freed(cramped, world, world.snapshot())


def test_an_import_that_does_not_fit_gives_its_space_back(cramped):
    kept = cramped.create_world("kept")
    lines = [{"format": "npcd-export", "version": 1, "world": {"clock": "manual"}},
             *({"actor": actor} for actor in crowd(0, 100000)), {"end": {}}]
    export = "".join(json.dumps(line) + "\n" for line in lines).encode()
    cramped.world("large").post("/import", export).refused("storage_unavailable")
    assert_is_freed(cramped, kept, kept.snapshot())


@pytest.mark.parametrize("fixture", [None, "format-5.db"], ids=["a new file", "an older file"])
def test_the_file_shrinks_after_a_deletion(start_with_tokens, tmp_path, fixture):
    if fixture:
        shutil.copyfile(FIXTURES / fixture, tmp_path / "npcd.db")
    hub = start_with_tokens()
    large, kept = hub.admin.create_world("large"), hub.admin.create_world("kept")
    for first in range(0, 40000, 10000):
        large.update(actors=crowd(first, 10000), limit=1)
        kept.update(actors=crowd(first, 100), step=1)
    before = kept.snapshot()
    hub.stop()
    assert bytes_in(tmp_path) > 8 * MIB
    hub.start()
    large.delete().expect(204)
    eventually(lambda: bytes_in(tmp_path) < MIB, "the space has come back")
    hub.crash_and_restart()
    assert kept.snapshot() == before and not hub.complaints()
    assert hub.logged().count("rewriting the database") == bool(fixture)


@pytest.mark.parametrize("after", [30, 120, 400])
def test_a_deletion_that_a_crash_cuts_off_is_finished_at_the_next_start(tmp_path, after):
    with FaultyDaemon(tmp_path).start() as daemon:
        world = daemon.create_world()
        world.update(actors=crowd(0, 10000), key="k", limit=1)
        for _ in range(2):  # the second run gives the journal's space back, which would spring the trap
            daemon.stop()
            daemon.start()
        with daemon.trap.killing(Point.LOG_WRITE, after):
            with contextlib.suppress(ConnectionError):
                world.delete().expect(204)
            eventually(lambda: daemon.process.poll() is not None, "it is killed")
        daemon.kill()

        daemon.start()
        assert daemon.create_world().read()["actor_count"] == 0
        daemon.crash_and_restart()
        assert world.read()["actor_count"] == 0
        daemon.stop()
    for table in ["actors", "receipts", "discarded_worlds"]:
        assert query(daemon.database, f"SELECT * FROM {table}") == []
    assert bytes_in(tmp_path) < 2 * MIB
