"""Running the README's first example in a shell."""

import contextlib
import json
import os
import re
import signal
import subprocess
import threading

from client import PATIENCE
from contract import ROOT
from pages import blocks

DEFAULT_ADDRESS = "localhost:7168"


def example():
    """The first block of curl lines, and the block after it, which shows what the stream prints."""
    found = blocks(ROOT / "README.md")
    index = next(index for index, block in enumerate(found) if re.search(r"^curl ", block, re.M))
    return found[index], found[index + 1]


def cast_command():
    """The line that sends the starter cast, which is run in the root of the checkout."""
    [command] = [block for block in blocks(ROOT / "README.md") if "cast.json" in block]
    return command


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
