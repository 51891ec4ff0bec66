"""deploy/litestream at work on one daemon, with a folder for its replica."""

import contextlib
import os
import signal
import subprocess

from client import PATIENCE
from contract import ROOT
from harness import Daemon, eventually

DEPLOY = ROOT / "deploy" / "litestream"


class Replicator:
    def __init__(self, daemon, replica, **environment):
        self.replica = replica
        self.log = daemon.directory / "litestream.log"
        self.environment = {"PATH": os.environ["PATH"], "NPCD_DB": str(daemon.database),
                            "REPLICA_URL": replica.as_uri(), **environment}
        self.process = None

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen([DEPLOY / "npcd-replicate"], env=self.environment, stdout=log,
                                            stderr=log, stdin=subprocess.DEVNULL, start_new_session=True)
        return self

    def ended(self):
        return self.process.wait(PATIENCE)

    def stop(self, send=os.kill):
        send(self.process.pid, signal.SIGTERM)
        assert self.ended() == 0, self.log.read_text()

    def kill(self):
        """With all that it started, as when its container is killed."""
        if self.process:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.ended()
            self.process = None

    def points(self):
        """The transaction ids that can be restored, oldest first."""
        return sorted(path.stem.partition("-")[2] for path in self.replica.glob("ltx/0/*.ltx"))

    def await_point(self):
        count = len(self.points())
        eventually(lambda: len(self.points()) > count, "Litestream sends something")

    def restore(self, directory, *flags):
        """A daemon, not yet started, on a restored database in a new folder."""
        directory.mkdir()
        daemon = Daemon(directory)
        result = subprocess.run(["litestream", "restore", "-config", DEPLOY / "litestream.yml", *flags,
                                 daemon.database], env={**self.environment, "NPCD_DB": str(daemon.database)},
                                capture_output=True, text=True, timeout=PATIENCE)
        assert result.returncode == 0, result
        return daemon
