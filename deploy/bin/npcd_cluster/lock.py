"""One move at a time, wherever it is run from.

A lock on a file keeps out this user's other moves, and ends with the process. Everyone else's are kept out by
a hold on each node, named after that file. A move that was killed leaves those behind, and whoever next locks
the same file knows that it is dead.
"""

import contextlib
import fcntl
import os
import re
import secrets
import socket
from collections.abc import Iterable
from pathlib import Path

from .basics import Failure
from .node import Node

PREFIX = "npcd-move.lock."


class Lock(contextlib.ExitStack):
    def __init__(self) -> None:
        super().__init__()
        folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / "npcd-move.lock"
        self.file = self.enter_context(path.open("a+"))
        try:
            fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise Failure(f"another npcd-move, or its --publish command, is running and has {path}") from None
        self.callback(fcntl.flock, self.file, fcntl.LOCK_UN)
        if self.file.tell() == 0:
            self.file.write(secrets.token_hex(6))
            self.file.flush()
        host = re.sub(r"[^A-Za-z0-9-]", "-", socket.gethostname())[:28]
        self._owner = f"{host}-{path.read_text().strip()}"
        self._nodes: list[Node] = []

    def _mark(self, node: Node) -> str:
        return f"{PREFIX}{self._owner}.{node}"

    def _leave(self, node: Node) -> None:
        with contextlib.suppress(Failure):
            node.release(self._mark(node))

    def take(self, nodes: Iterable[Node], take_over: bool) -> dict[str, Failure]:
        """Returns the nodes that could not be locked, which must then be left alone."""
        absent = {}
        for node in nodes:
            try:
                node.hold(self._mark(node))
            except Failure as failure:
                absent[node.name] = failure
            else:
                self.callback(self._leave, node)
                self._nodes.append(node)

        # Each move marks before it looks, so of two at once at least one sees the other.
        for node in self._nodes:
            for mark in sorted(node.holds() - {self._mark(node)}):
                if not mark.startswith(PREFIX):
                    continue
                owner, _, alias = mark.removeprefix(PREFIX).rpartition(".")
                if owner == self._owner and any(alias == other.name for other in self._nodes):
                    raise Failure(f"{node} and {alias} are the same npcd; check their addresses")
                if owner != self._owner and not take_over:
                    raise Failure(f"a move from {owner} has locked {node}; if you know that it has ended, "
                                  "add --take-over")
                node.release(mark)
        return absent

    def check(self, node: Node) -> None:
        if not node.is_held(self._mark(node)):
            raise Failure(f"another move has taken {node} over")
