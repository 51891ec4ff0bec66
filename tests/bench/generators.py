"""Prepares requests for the C load generators, runs them and reads what they print."""
import contextlib
import math
import struct
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from processes import Process, started

ALL_KNOWN = '"unknown":[]'


class Request(NamedTuple):
    data: bytes
    replies: int = 1


def post(path: str, body: bytes) -> Request:
    return Request(f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
                   f"Content-Length: {len(body)}\r\n\r\n".encode() + body)


def get(path: str) -> Request:
    return Request(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())


def subscription(path: str) -> Request:
    return Request(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept: text/event-stream\r\n\r\n".encode())


def pipeline(commands: Sequence[Sequence[str]]) -> Request:
    """Of Redis commands."""
    return Request("".join(f"*{len(words)}\r\n" + "".join([f"${len(word)}\r\n{word}\r\n" for word in words])
                           for words in commands).encode(), len(commands))


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


@contextlib.contextmanager
def script_file(requests: Sequence[Request]) -> Iterator[str]:
    """In the format of client.h."""
    with tempfile.NamedTemporaryFile(prefix="npcd-bench-") as file:
        file.write(struct.pack("=I", len(requests)))
        for request in requests:
            file.write(struct.pack("=II", len(request.data), request.replies) + request.data)
        file.flush()
        yield file.name


class Timing(NamedTuple):
    due: float
    sent: float
    answered: float


@dataclass
class Outcome:
    seconds: float
    cpu_share: float  # the generator's, of one core
    tally: int
    timings: list[Timing]


@dataclass
class Load:
    """Requests for load.c. Each run goes on from where the last one stopped."""
    tools: Path
    port: int
    requests: Sequence[Request]
    protocol: str = "http"
    connections: int = 2
    interval: float = 0
    position: int = 0
    expected: str = ALL_KNOWN  # in every reply

    @contextlib.contextmanager
    def running(self, seconds: float) -> Iterator[Process]:
        with script_file(self.requests) as script, started(
                [self.tools / "load", self.port, self.protocol, script, self.position, self.connections,
                 seconds, self.interval, self.expected]) as process:
            yield process

    def outcome(self, output: str) -> Outcome:
        (seconds, cpu, tally), *rows = (map(float, line.split()) for line in output.splitlines())
        self.position = (self.position + len(rows)) % len(self.requests)
        return Outcome(seconds, cpu / seconds, int(tally), [Timing(*row) for row in rows])

    def run(self, seconds: float) -> Outcome:
        with self.running(seconds) as process:
            return self.outcome(process.finish(seconds))


def fan_out(tools: Path, port: int, requests: Sequence[Request], subscribers: int,
            messages: int) -> tuple[list[float], float]:
    """Runs fanout.c. Returns the seconds that each message took, and the generator's share of a core."""
    with script_file(requests) as script:
        with started([tools / "fanout", port, script, subscribers, messages]) as process:
            seconds, cpu, *delays = map(float, process.finish().split())
    return delays, cpu / seconds
