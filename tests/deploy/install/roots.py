"""Debian roots in folders, and programs that run in them under systemd-nspawn."""

import contextlib
import os
import subprocess
import uuid
from pathlib import Path

from client import PATIENCE
from harness import eventually
from programs import CHECKOUT, succeed

CONTAIN = Path(__file__).with_name("contain")

# apt in a root reaches the mirror as debootstrap did.
PROXIES = [f"--setenv={name}" for name in ("http_proxy", "https_proxy", "no_proxy") if name in os.environ]


def own_cgroup():
    mount = succeed("findmnt", "--types", "cgroup2", "--first-only", "--noheadings", "--output", "TARGET")
    return Path(mount.strip() + Path("/proc/self/cgroup").read_text().rpartition("0::")[2].strip())


@contextlib.contextmanager
def new_cgroup():
    cgroup = own_cgroup() / f"npcd-test-{uuid.uuid4().hex[:12]}"
    cgroup.mkdir()
    try:
        yield cgroup
    finally:
        if "populated 1" in (cgroup / "cgroup.events").read_text():
            (cgroup / "cgroup.kill").write_text("1")
        eventually(lambda: "populated 0" in (cgroup / "cgroup.events").read_text(), "the container is empty")
        for folder, _, _ in os.walk(cgroup, topdown=False):
            os.rmdir(folder)


class Root:
    def __init__(self, folder):
        self.folder = folder

    def __truediv__(self, path):
        return self.folder / path.lstrip("/")

    def bootstrap(self, suite):
        succeed(CHECKOUT / "scripts/make-root", suite, self.folder)
        return self

    def copy_to(self, folder):
        succeed("cp", "--archive", self.folder, folder)
        return Root(folder)

    def _nspawn(self, cgroup, arguments):
        return [CONTAIN, cgroup, f"--directory={self.folder}", f"--machine={cgroup.name}", *arguments]

    def run(self, *arguments):
        """Runs a command, after any flags for nspawn, on the machine's network."""
        with new_cgroup() as cgroup:
            return succeed(*self._nspawn(cgroup, ["--resolv-conf=replace-host", *PROXIES, *arguments]))

    @contextlib.contextmanager
    def start(self, *arguments):
        """Starts a container whose network is its own, and has only loopback."""
        with new_cgroup() as cgroup:
            log = self.folder.with_name(f"{cgroup.name}.log")
            with log.open("w") as output:
                process = subprocess.Popen(self._nspawn(cgroup, ["--private-network", *arguments]),
                                           stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            container = Container(process, log)
            try:
                yield container
            finally:
                container.stop()
                print(container.logged())  # shown if the test fails


class Container:
    def __init__(self, process, log):
        self.process, self.log = process, log

    def logged(self):
        return self.log.read_text(errors="replace")

    def first_process(self, name):
        """The machine's id for the container's process 1, once that is the program of this name."""
        def find():
            assert self.process.poll() is None, self.logged()
            pid = self.process.pid
            for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
                with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                    if Path(f"/proc/{child}/comm").read_text().strip() == name:
                        return int(child)
        return eventually(find, f"{name} runs")

    def wait(self):
        return self.process.wait(PATIENCE)

    def stop(self):
        self.process.terminate()
        return self.wait()
