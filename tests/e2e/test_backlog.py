"""With 64 MiB waiting to be committed, writes are refused until the database catches up."""

import contextlib
import ctypes
import os
import select
from pathlib import Path

import pytest

from harness import eventually, npc, player
from sockets import RawSocket

PTRACE_DETACH, PTRACE_SEIZE, PTRACE_INTERRUPT = 17, 0x4206, 0x4207
WAIT_FOR_THREADS = 0x40000000  # __WALL


def ptrace(request, thread):
    return ctypes.CDLL(None).ptrace(ctypes.c_long(request), ctypes.c_long(thread), None, None) == 0


@contextlib.contextmanager
def writer_stopped(daemon):
    """Stops the daemon's writer as a debugger does. To the other threads, that is a disk that has hung."""
    tasks = [task for task in Path(f"/proc/{daemon.process.pid}/task").iterdir()
             if (task / "comm").read_text() == "npcd-writer\n"]
    assert tasks
    eventually(lambda: all("State:\tS" in (task / "status").read_text() for task in tasks),
               "the writer is idle, and so holds no lock")
    with contextlib.ExitStack() as stack:
        for thread in [int(task.name) for task in tasks]:
            if not ptrace(PTRACE_SEIZE, thread):
                pytest.skip("ptrace is not allowed here")
            stack.callback(ptrace, PTRACE_DETACH, thread)
            assert ptrace(PTRACE_INTERRUPT, thread)
            os.waitpid(thread, WAIT_FOR_THREADS)
        yield


def test_writes_get_429_and_clocks_stand_until_the_backlog_is_committed(start):
    daemon = start()
    town = daemon.create_world()
    city = daemon.create_world("city", clock="realtime")
    unanswered = []

    def refusal():
        """Each try has a world of its own, since a reply waits for its world's earlier commits."""
        world = daemon.world(f"w{len(unanswered)}")
        call = world.send("PUT")
        if select.select([call.socket], [], [], 0.05)[0]:
            return call.reply()
        unanswered.append((world, call))

    # Each NPC notices 250 players with long ids, in an event of 32 KB: 70 MB in all. One long update would
    # wait for the writer instead, so there are many.
    crowd = [player(f"{number:0128}", (0, 1000, 0)) for number in range(250)]
    with RawSocket(town, type="removed") as socket:
        with writer_stopped(daemon):
            socket.send_update(actors=crowd)
            for first in range(0, 2200, 50):
                ids = [f"n{number}" for number in range(first, first + 50)]
                socket.send_update(actors=[npc(name) for name in ids], scan=ids)
            eventually(refusal, "a write is refused").refused("too_many_requests", saying="database")
            stood_at = city.read()["time"]
            eventually(refusal, "another is refused").refused("too_many_requests")
            assert city.read()["time"] == stood_at
        socket.reply()

    for world, call in unanswered:
        assert (call.reply().status, world.get().status) in [(201, 200), (429, 404)]
    daemon.create_world(f"w{len(unanswered)}")
    eventually(lambda: city.read()["time"] > stood_at, "the clock runs again")
