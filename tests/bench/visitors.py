"""The soak's connections: streams, sockets, long polls and bad requests, which behave well or badly."""
import contextlib
import itertools
import json
import socket
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from games import Game, Host
from processes import PATIENCE, require

HANDSHAKE = ("Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
             "Sec-WebSocket-Key: c29hayBzb2FrIHNvYWsgIQ==\r\n")
TEXT, BINARY, CLOSE = 1, 2, 8
TICKS_PER_MESSAGE = 5


@dataclass(frozen=True)
class Errand:
    name: str
    request: str
    status: int | None  # None where the request is never finished
    headers: str = ""
    body: str = ""


STREAM = Errand("stream", "GET {}/stream", 200)
SOCKET = Errand("socket", "GET {}/socket", 101, HANDSHAKE)
ERRANDS = [
    STREAM, SOCKET,
    Errand("stream", "GET {}/stream?type=attack&type=removed&space=main", 200),
    Errand("poll", "GET {}/events?wait=30", 200),
    Errand("poll", "GET {}/events?wait=2&actor=nobody", 200),
    Errand("refusal", "POST {}/updates", 422, "Content-Length: 24\r\n", '{"actors":[{"figth":1}]}'),
    Errand("half", "POST {}/updates", None, "Content-Length: 100000\r\n", '{"actors":['),
]


@dataclass(frozen=True)
class Manner:
    ticks: int
    reads: bool
    resets: bool


MANNERS = [Manner(40, True, False), Manner(15, True, True), Manner(30, False, False), Manner(0, False, True),
           Manner(60, True, False)]

# It outstays the 60 s for which the daemon bears with a subscriber that takes nothing.
STALLED = Manner(900, False, True)
TICKS_PER_STALLED = 50


def frame(opcode: int, payload: bytes) -> bytes:
    """Of under 126 bytes, with a mask of zero."""
    return bytes([0x80 | opcode, 0x80 | len(payload)]) + bytes(4) + payload


class Visitor:
    def __init__(self, host: Host, game: Game, token: str, errand: Errand, manner: Manner) -> None:
        self.host, self.game, self.errand, self.manner = host, game, errand, manner
        self.ticks_left = manner.ticks
        self._is_answered = False
        self._socket = socket.socket()
        if not manner.reads:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        self._socket.settimeout(PATIENCE)
        self._socket.connect(("127.0.0.1", host.daemon.port))
        self._socket.sendall(f"{errand.request.format(game.path)} HTTP/1.1\r\nHost: localhost\r\n"
                             f"Authorization: Bearer {token}\r\n{errand.headers}\r\n{errand.body}".encode())
        self._socket.setblocking(False)
        host.tally["connections"] += 1

    def tick(self) -> None:
        self.ticks_left -= 1
        # The daemon may have hung up, as when the world or the client was deleted.
        with contextlib.suppress(BlockingIOError, ConnectionError):
            if self.errand is SOCKET and self._is_answered and self.ticks_left % TICKS_PER_MESSAGE == 0:
                self._speak()
            while self.manner.reads and (data := self._socket.recv(1 << 16)):
                self._hear(data)

    def _speak(self) -> None:
        update = json.dumps({"key": self.host.new("keys"), "scan": self.game.residents[-1:]}).encode()
        self._socket.send(frame(TEXT, update) + frame(BINARY, self.game.moves(self.game.residents[-2:])))

    def _hear(self, data: bytes) -> None:
        if not self._is_answered:
            # A poll is answered late, by when its world or its client may be gone.
            statuses = [self.errand.status, *([401, 403, 404] if self.errand.name == "poll" else [])]
            require(any(data.startswith(f"HTTP/1.1 {status} ".encode()) for status in statuses),
                    f"{self.errand.request} got {data[:500]!r}")
            self._is_answered = True
        self.host.tally[f"{self.errand.name} events"] += data.count(b'"seq":')
        self.host.tally["socket replies"] += data.count(b'"type":"reply"')

    def leave(self) -> None:
        if self.manner.resets:
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        elif self.errand is SOCKET and self._is_answered:
            with contextlib.suppress(BlockingIOError, ConnectionError):
                self._socket.send(frame(CLOSE, struct.pack(">H", 1000)))
        self._socket.close()


class Visitors:
    """They come in a fixed rotation, so that as many are there at one time as at another."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._present: list[Visitor] = []
        self._rotation = itertools.cycle(itertools.product(ERRANDS, MANNERS))
        self._stalling = itertools.cycle([STREAM, SOCKET])
        self._ticks = 0

    def tick(self, lasting: Sequence[Game], newest: Game) -> None:
        host = self._host
        game = host.dice.choice(lasting)
        self._present.append(Visitor(host, game, game.owner.token, *next(self._rotation)))
        self._present.append(Visitor(host, newest, newest.guest.token, *next(self._rotation)))
        if self._ticks % TICKS_PER_STALLED == 0:
            self._present.append(Visitor(host, game, game.owner.token, next(self._stalling), STALLED))
        self._ticks += 1
        for visitor in self._present:
            visitor.tick()
            if visitor.ticks_left < 0:
                visitor.leave()
        self._present = [visitor for visitor in self._present if visitor.ticks_left >= 0]

    def close(self) -> None:
        while self._present:
            self._present.pop().leave()
