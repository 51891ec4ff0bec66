"""Godot, run on a copy of the project so that it writes nothing to the source tree."""

import json
import os
import pathlib
import re
import shutil
import socket
import textwrap

from client import PATIENCE
from harness import eventually
from contract import ROOT
from stage import Program

GODOT = os.environ.get("GODOT", "godot3-server")
SOURCE = ROOT / "clients/godot"
COMPLAINT = re.compile(r"ERROR|WARNING")


def copy_project(directory):
    project = directory / "clients/godot"
    shutil.copytree(SOURCE, project, copy_function=shutil.copyfile)
    project.chmod(0o755)
    for script in pathlib.Path(__file__).parent.glob("*.gd"):
        shutil.copyfile(script, project / script.name)
    return project


class Godot(Program):
    """On leaving `with`, ends it and asserts that it logged no complaint but those `expected`."""

    def __init__(self, project, *arguments, command=None, **environment):
        home = str(project.parents[1])
        folders = {f"XDG_{name}_HOME": home for name in ("DATA", "CONFIG", "CACHE")}
        super().__init__(command or [GODOT, "--path", project, *arguments], project.parents[1],
                         HOME=home, LANG="en_US.UTF-8", **folders, **environment)
        self.expected = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        assert self.complaints() == self.expected, "\n".join(self.lines()[:60])

    def complaints(self):
        return [line for line in self.lines() if COMPLAINT.search(line)]


class Puppet(Godot):
    """A game that runs the GDScript it is given. puppet.gd says what that may use."""

    def __init__(self, project, **options):
        self.options = {"send_interval": 0.01, "settings": {"scan_interval": 0.05, "fixed_roll": 99},
                        **options}
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.settimeout(PATIENCE)
        super().__init__(project, "-s", "puppet.gd", PUPPET_PORT=str(self.listener.getsockname()[1]),
                         PUPPET_OPTIONS=json.dumps(self.options))

    def __enter__(self):
        with self.listener:
            try:
                connection, _ = self.listener.accept()
            except TimeoutError:
                self.__exit__()
                raise
        connection.settimeout(PATIENCE)
        self.connection, self.replies = connection, connection.makefile("rb")
        return self

    def __exit__(self, *_):
        try:
            super().__exit__()
        finally:
            if hasattr(self, "connection"):
                self.replies.close()
                self.connection.close()

    def do(self, code):
        """Runs the statements within one frame, and returns what they return."""
        source = textwrap.dedent(code).strip().encode()
        self.connection.sendall(len(source).to_bytes(4, "little") + source)
        return json.loads(self.replies.readline())

    def heard(self, signal):
        """The first argument of each emission of one of the client's signals."""
        return self.do(f'return game.heard.get("{signal}", [])')

    def hears(self, signal, times=1, **wanted):
        def matches():
            found = [item for item in self.heard(signal) if wanted.items() <= item.items()]
            return found[times - 1:]
        return eventually(matches, f"{signal} comes {times} times with {wanted}")[0]

    def becomes(self, is_online):
        eventually(lambda: self.do("return client.is_online") == is_online, f"is_online is {is_online}")

    def runs_frames(self, count):
        goal = self.do("return game.frames") + count
        eventually(lambda: self.do("return game.frames") >= goal, f"{count} frames pass")

    def stage_arrest(self):
        """Returns once a guard is after a thief."""
        self.do("""
            game.spawn("guard", "npc", Vector3.ZERO, {"guard": true})
            game.spawn("thief", "player", Vector3(0, 0, -4), {"bounty": 1500})""")
        return self.hears("action_changed", actor="guard", action="uphold_law")
