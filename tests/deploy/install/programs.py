"""Running the programs that these tests need."""

import os
import subprocess
from pathlib import Path

from contract import ROOT as CHECKOUT

DEPLOY = CHECKOUT / "deploy"

# Enough for a whole build on a busy machine.
SLOW = 1200


def attempt(*command, **options):
    """The finished process, with both of its outputs in `stdout`."""
    return subprocess.run([str(word) for word in command], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, timeout=SLOW, **options)


def succeed(*command, **options):
    """What the command prints."""
    result = attempt(*command, **options)
    assert result.returncode == 0, f"{result.args} gave {result.returncode}:\n{result.stdout[-6000:]}"
    return result.stdout


def npcd():
    return Path(os.environ["NPCD"]).resolve()


def version():
    return succeed(npcd(), "--version").split()[1]
