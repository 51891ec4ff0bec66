"""Running deploy/bin's commands on a cluster."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from client import PATIENCE
from cluster import clean_environment
from contract import ROOT
from harness import ADMIN_TOKEN

INTERRUPTER = Path(__file__).with_name("interrupter.py")


class Command:
    """`interrupt` is a signal's name and a step, as in interrupter.py. Each `machine` has its own lock file."""

    def __init__(self, cluster, program, *arguments, interrupt=(), machine="here"):
        environment = {**clean_environment(), "XDG_STATE_HOME": str(cluster.directory / machine),
                       "NPCD_ADMIN_TOKEN_FILE": str(cluster.nodes[0].directory / "admin.token"),
                       "NPCD_ROUTER_SOCKET": cluster.router.socket, "NPCD_ROUTER_MAP": str(cluster.router.map)}
        words = [sys.executable, *([INTERRUPTER, *interrupt] if interrupt else []),
                 ROOT / "deploy" / "bin" / program, *arguments]
        self.process = cluster.endings.enter_context(subprocess.Popen(
            list(map(str, words)), env=environment, cwd=cluster.directory, text=True, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT))
        cluster.endings.callback(self.process.kill)

    def await_pause(self):
        state = os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        assert state.si_code == os.CLD_STOPPED, self.process.stdout.read()
        return self

    def finish(self):
        self.process.send_signal(signal.SIGCONT)
        self.output = self.process.communicate(timeout=2 * PATIENCE)[0]
        assert ADMIN_TOKEN not in self.output and "Traceback" not in self.output, self.output
        return self.process.returncode

    def succeeds(self):
        assert self.finish() == 0, self.output
        return self.output

    def fails(self, *saying):
        assert self.finish() == 1, self.output
        for words in saying:
            assert words in self.output
        return self.output


def move(cluster, *arguments, **options):
    return Command(cluster, "npcd-move", *arguments, **options)


def provision(cluster, *arguments):
    return Command(cluster, "npcd-provision", *arguments)
