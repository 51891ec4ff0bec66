"""The README's first example, run as it is written: by a shell, with the real curl."""

import contextlib
import json
import os
import re
import signal
import subprocess
import threading
from pathlib import Path

from client import PATIENCE

README = Path(__file__).resolve().parents[2] / "README.md"
DEFAULT_ADDRESS = "localhost:7168"
SCAN_INTERVAL = 5


def example():
    """The first block of curl lines, and the block after it, which shows what the stream prints."""
    blocks = re.findall(r"^```\w*\n(.*?)^```$", README.read_text(encoding="utf-8"), re.M | re.S)
    index = next(index for index, block in enumerate(blocks) if re.search(r"^curl ", block, re.M))
    return blocks[index], blocks[index + 1]


@contextlib.contextmanager
def output_of(commands):
    """The lines that a shell prints. A stream never ends, so the shell is killed on the way out."""
    environment = {**os.environ, "no_proxy": "*"}
    with subprocess.Popen(["sh", "-ec", commands], env=environment, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, text=True, start_new_session=True) as shell:
        def kill():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)

        watchdog = threading.Timer(PATIENCE, kill)
        watchdog.start()
        try:
            yield shell.stdout
        finally:
            watchdog.cancel()
            kill()


def events_until_an_action(lines):
    events = []
    for line in lines:
        print(line, end="")  # shown if the test fails
        if line.startswith("data: "):
            events.append(json.loads(line.removeprefix("data: ")))
            if events[-1]["type"] == "action":
                return events
    raise AssertionError("the output ended with no action event")


def essence(events):
    """Leaves out what differs from run to run."""
    return [{key: event[key] for key in event.keys() - {"cursor", "time"}} for event in events]


def test_the_example_pushes_the_decision_that_it_shows(start):
    commands, shown = example()
    assert DEFAULT_ADDRESS in commands
    daemon = start()

    with output_of(commands.replace(DEFAULT_ADDRESS, f"localhost:{daemon.port}")) as lines:
        events = events_until_an_action(lines)

    assert essence(events) == essence(events_until_an_action(shown.splitlines(keepends=True)))
    decision = events[-1]
    assert (decision["actor"], decision["action"], decision["target"]) == ("guard", "uphold_law", "thief")

    # Timers alone drove it: the world has its real clock, and the decision fell on the guard's own rhythm.
    town = daemon.world("town")
    assert town.read()["clock"] == "realtime"
    since_decision = town.actor("guard")["state"]["next_scan"] - decision["time"]
    assert round(since_decision * 1000) % (SCAN_INTERVAL * 1000) == 0
