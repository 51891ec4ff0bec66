"""The real binary on loopback, with one world on the manual clock."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CAST: Json = json.loads((Path(__file__).parents[2] / "deploy/cast.json").read_text())
PATIENCE = 60


class Link:
    """HTTP on a bare socket, since http.client would cost more than the rest of a tick."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection, self.replies = connection, connection.makefile("rb")

    def call(self, method: str, path: str, body: Json | bytes = b"") -> Json:
        data = body if isinstance(body, bytes) else json.dumps(body, separators=(",", ":")).encode()
        self.connection.sendall(f"{method} /v1/worlds/game{path} HTTP/1.1\r\nHost: localhost\r\n"
                                f"Content-Length: {len(data)}\r\n\r\n".encode() + data)
        status, length = self.replies.readline(), 0
        while line := self.replies.readline().strip().lower():
            if line.startswith(b"content-length:"):
                length = int(line.partition(b":")[2])
        content = self.replies.read(length)
        if not status.startswith(b"HTTP/1.1 2"):
            raise RuntimeError(f"npcd answered {status!r} {content!r} to {data[:500]!r}")
        reply: Json = json.loads(content)
        return reply

    def update(self, update: Json) -> list[Json]:
        reply = self.call("POST", "/updates", update)
        if reply["more"] or reply["unknown"]:
            raise RuntimeError(f"npcd held events back, or did not know these: {reply['unknown']}")
        events: list[Json] = reply["events"]
        return events


@contextlib.contextmanager
def connect(binary: Path) -> Iterator[Link]:
    environment = {key: value for key, value in os.environ.items() if not key.startswith("NPCD_")}
    command = [str(binary.absolute()), "--listen", "127.0.0.1:0", "--log-level", "warning"]
    with (tempfile.TemporaryDirectory() as folder,
          subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as daemon):
        try:
            assert daemon.stdout
            port = int(daemon.stdout.readline().rpartition(b":")[2])
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as connection:
                link = Link(connection)
                with link.replies:
                    link.call("PUT", "", {"clock": "manual", "units_per_metre": 1})
                    yield link
        finally:
            daemon.terminate()
    if daemon.returncode:
        raise RuntimeError(f"npcd ended with status {daemon.returncode}")
