"""One of the two binaries, running on loopback with a database of its own."""

import http.client
import json
import os
import select
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PATIENCE = 120
ADMIN = "default"

Json = Any


class Failure(Exception):
    """The binaries differ, or one of them has failed."""


def token_of(client: str) -> str:
    return f"the-token-of-{client}-0123456789abcdefghij"


def parse(text: str) -> Json:
    """Every number becomes a float, so that -0 keeps its sign."""
    return json.loads(text, parse_int=float)


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    body: Json = None  # or bytes, which are sent as they are
    client: str = ADMIN

    def __str__(self) -> str:
        body = self.body if isinstance(self.body, bytes) else json.dumps(self.body)
        return f"{self.method} {self.path} as {self.client}" + ("" if self.body is None else f" {body!s}")


@dataclass(frozen=True)
class Reply:
    status: int
    text: str


class Server:
    def __init__(self, name: str, binary: Path, folder: Path) -> None:
        self.name, self.binary, self.folder = name, binary.absolute(), folder
        self.log = folder / "npcd.log"
        self.environment = {key: value for key, value in os.environ.items() if not key.startswith("NPCD_")}
        self.process: subprocess.Popen[str] | None = None
        folder.mkdir(parents=True)
        (folder / "admin.token").write_text(token_of(ADMIN))

    def failure(self, what: str) -> Failure:
        return Failure(f"the {self.name} binary {what}. It logged:\n{self.log.read_text(errors='replace')}")

    def start(self) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [str(self.binary), "--listen", "127.0.0.1:0", "--admin-token-file", "admin.token",
                 "--idle-timeout", "3600"], cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=log, text=True)
        output = self.process.stdout
        assert output
        line = output.readline() if select.select([output], [], [], PATIENCE)[0] else ""
        if not line.startswith("listening on "):
            raise self.failure("did not start")
        self.connection = http.client.HTTPConnection("127.0.0.1", int(line.rpartition(":")[2]), PATIENCE)

    def end(self, how: signal.Signals) -> None:
        assert self.process
        self.connection.close()
        self.process.send_signal(how)
        try:
            status = self.process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise self.failure(f"did not end on {how.name}") from None
        if status != (-how if how == signal.SIGKILL else 0):
            raise self.failure(f"ended with status {status} on {how.name}")
        self.abandon()

    def abandon(self) -> None:
        """Leaves no process behind, whatever state it is in."""
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def take_database_of(self, other: "Server") -> None:
        for path in self.folder.glob("npcd.db*"):
            path.unlink()
        for path in other.folder.glob("npcd.db*"):
            shutil.copy(path, self.folder)

    def send(self, request: Request) -> None:
        body = request.body
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        try:
            self.connection.request(request.method, request.path, body,
                                    {"Authorization": f"Bearer {token_of(request.client)}"})
        except OSError as error:
            raise self.failure(f"took no request ({error!r})") from None

    def receive(self) -> Reply:
        try:
            response = self.connection.getresponse()
            return Reply(response.status, response.read().decode())
        except (OSError, http.client.HTTPException) as error:
            raise self.failure(f"gave no reply ({error!r})") from None

    def require(self, request: Request) -> str:
        """The reply to a request that must succeed."""
        self.send(request)
        reply = self.receive()
        if reply.status >= 300:
            raise self.failure(f"answered {request.method} {request.path} with {reply.text}")
        return reply.text

    def replay(self, recording: str, whose: str) -> None:
        (self.folder / "recording.jsonl").write_text(recording)
        result = subprocess.run([str(self.binary), "replay", "recording.jsonl"], cwd=self.folder, text=True,
                                env=self.environment, capture_output=True, timeout=PATIENCE)
        if result.returncode != 0:
            raise Failure(f"the {self.name} binary replays {whose} recording with status "
                          f"{result.returncode}:\n{result.stdout}{result.stderr}")
