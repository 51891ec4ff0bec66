"""Two machines on a cable of their own, made of network namespaces. Making them needs no root."""

import os
import subprocess

from client import PATIENCE
from harness import ADMIN_TOKEN


def start(endings, *command, **options):
    """Returns the process once it has printed a line."""
    process = endings.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                                     **options))
    endings.callback(process.kill)
    assert process.stdout.readline(), f"{command} did not start"
    return process


class Machine:
    """A command runs there if it has `prefix` before it."""

    def __init__(self, endings, *unshare):
        self.endings = endings
        self.pid = str(start(endings, *unshare, "--net", "sh", "-c", "echo && exec cat").pid)
        self.prefix = ["nsenter", "--target", self.pid, "--user", "--net", "--preserve-credentials"]

    def ip(self, *commands):
        subprocess.run([*self.prefix, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True,
                       timeout=PATIENCE)

    def start_daemon(self, directory, address):
        (directory / "admin.token").write_text(ADMIN_TOKEN + "\n")
        start(self.endings, *self.prefix, os.path.abspath(os.environ["NPCD"]), "--listen", address,
              "--admin-token-file", "admin.token", cwd=directory, env={"PATH": os.environ["PATH"]})


def connect(endings):
    """Returns the near machine and the far one, which is 192.0.2.2 and 2001:db8::2."""
    near = Machine(endings, "unshare", "--map-root-user")
    far = Machine(endings, *near.prefix, "unshare")
    near.ip(f"link add cable type veth peer name cable netns {far.pid}")
    for number, machine in enumerate([near, far], 1):
        machine.ip(f"address add 192.0.2.{number}/24 dev cable", "link set lo up", "link set cable up",
                   f"address add 2001:db8::{number}/64 dev cable nodad")
    return near, far
