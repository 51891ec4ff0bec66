"""The map as a whole: what is stored, and what each router has in memory."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from .basics import Failure
from .files import write_durably
from .router import find_routers, parse_map


@dataclass
class Routing:
    routers: list[str]
    file: Optional[Path]
    publish: Optional[str]
    wait_seconds: float

    def nodes_of(self, name: str) -> set[str]:
        """Where a request may be sent, now or after a reload. An unfinished move can make that two nodes."""
        routers = find_routers(self.routers)
        maps = [router.entries() for router in routers]
        if self.file:
            maps.append(parse_map(self._other_lines(None)))
        return {entries.get(name, routers[0].hashed_node(name)) for entries in maps}

    def _other_lines(self, name: Optional[str]) -> list[str]:
        if self.file:
            lines = self.file.read_text(encoding="utf-8", errors="surrogateescape").splitlines()
            return [line for line in lines if name not in line.split()[:1]]

        first, *others = [{entry for entry in router.entries().items() if entry[0] != name}
                          for router in find_routers(self.routers)]
        if disputed := sorted({world for other in others for world, _ in first ^ other}):
            raise Failure(f"the routers disagree on {', '.join(disputed)}, so there is no one map to publish; "
                          "finish that move, or restart the router that is behind")
        return [f"{world} {node}" for world, node in sorted(first)]

    def store(self, name: str, node: str, lock: int) -> None:
        """The command inherits `lock`, so that no other move starts while it outlives this one."""
        text = "".join(f"{line}\n" for line in [*self._other_lines(name), f"{name} {node}"])
        if self.file:
            write_durably(self.file, text)
        if self.publish:
            status = subprocess.run(self.publish, shell=True, input=text.encode(errors="surrogateescape"),
                                    stdout=sys.stderr, pass_fds=[lock]).returncode
            if status != os.EX_OK:
                raise Failure(f"the --publish command failed with status {status}")

    def apply(self, name: str, node: str) -> None:
        """Waits for routers that are restarting, as publishing may have made them."""
        deadline = time.monotonic() + self.wait_seconds
        while True:
            try:
                for router in find_routers(self.routers):
                    router.route(name, node)
                return
            except Failure:
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.2)
