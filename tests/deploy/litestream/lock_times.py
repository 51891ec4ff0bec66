"""Measures who holds SQLite's write lock, and for how long, while a node under full load is replicated.

    NPCD=build/default/npcd tests/deploy/run litestream/lock_times.py -s
"""

import collections
import fcntl
import json
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import Daemon, npc
from replication import DEPLOY, Replicator

SECONDS = 40
WORLDS, ACTORS, ACTORS_IN_UPDATE = 4, 50000, 2000
WRITE_LOCK_BYTE = 120
FLOCK = struct.Struct("hhqqi4x")


def watch_lock(daemon, is_over):
    """The longest time for which each program was seen to have the lock, at a look every millisecond."""
    longest = collections.defaultdict(float)
    holder, name, since = 0, None, None
    with open(f"{daemon.database}-shm", "r+b") as index:
        while not is_over.wait(0.001):
            pid = FLOCK.unpack(fcntl.fcntl(index, fcntl.F_GETLK,
                                           FLOCK.pack(fcntl.F_WRLCK, 0, WRITE_LOCK_BYTE, 1, 0)))[-1]
            if pid != holder:
                holder, since = pid, time.monotonic()
                try:
                    name = Path(f"/proc/{pid}/comm").read_text().strip()
                except OSError:
                    name = None
            if name:
                longest[name] = max(longest[name], round(time.monotonic() - since, 3))
    return dict(longest)


def bodies():
    return [json.dumps({"actors": [npc(f"{number:0100}", (1e4 * number, shift, 0), faction=f"{shift:0100}")
                                   for number in range(first, first + ACTORS_IN_UPDATE)]}).encode()
            for shift in range(2) for first in range(0, ACTORS, ACTORS_IN_UPDATE)]


def load(world, updates, is_over):
    replies = []
    while not is_over.is_set():
        start = time.monotonic()
        with world.send("POST", "/updates", updates[len(replies) % len(updates)]) as call:
            call.response.begin()
            call.response.read()
        replies.append((time.monotonic() - start, call.response.status))
    return replies


@pytest.mark.parametrize("busy_timeout", ["1s", "10s"])
@pytest.mark.parametrize("log_mib", ["64", "512"])
def test_lock_times(tmp_path, endings, log_mib, busy_timeout):
    daemon = Daemon(tmp_path).start_until(endings)
    config = tmp_path / "litestream.yml"
    config.write_text((DEPLOY / config.name).read_text().replace("timeout: 10s", f"timeout: {busy_timeout}"))
    replicator = Replicator(daemon, tmp_path / "replica", REPLICA_LOG_MIB=log_mib,
                            LITESTREAM_CONFIG=str(config))
    endings.callback(replicator.kill)
    worlds, updates = [daemon.create_world(f"w{number}") for number in range(WORLDS)], bodies()
    is_over = threading.Event()
    salts = set()
    with ThreadPoolExecutor(WORLDS + 1) as pool:
        try:
            watch = pool.submit(watch_lock, daemon, is_over)
            loads = [pool.submit(load, world, updates, is_over) for world in worlds]
            replicator.start()
            for _ in range(SECONDS):
                time.sleep(1)
                with open(f"{daemon.database}-wal", "rb") as log:
                    salts.add(log.read(24)[16:])
        finally:
            is_over.set()
    replies = [reply for each in loads for reply in each.result()]
    print(f"\nlog {log_mib} MiB, busy-timeout {busy_timeout}: longest holds in seconds {watch.result()}; "
          f"statuses {dict(collections.Counter(status for _, status in replies))}; "
          f"slowest reply {max(replies)[0]:.2f} s; {len(salts)} logs; {len(replicator.points())} points; "
          f"database {daemon.database.stat().st_size >> 20} MiB\n{replicator.log.read_text()}")
    replicator.stop()
    restored = replicator.restore(tmp_path / "restored").start_until(endings)
    assert [restored.world(world.name).read() for world in worlds] == [world.read() for world in worlds]
