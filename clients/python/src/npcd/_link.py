"""HTTP to one world, and how to bear its failures. Each background thread has a link of its own."""

import contextlib
import http.client
import json
import random
import socket
import threading
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from .events import Problem, Status

_TIMEOUT = 10
_FIRST_DELAY = 0.1
_LONGEST_DELAY = 3.0
_FOR_THE_OWNER = ("/templates", "/behaviours", "/remove_behaviours", "/hour")


class Refusal(Exception):
    """A reply that is no success. One from a proxy may be no problem document."""

    def __init__(self, status: int, body: bytes) -> None:
        try:
            problem = dict(json.loads(body))
        except (TypeError, ValueError):
            problem = {}
        self.status = status
        self.code = str(problem.get("code", "http_error"))
        self.detail = str(problem.get("detail", f"HTTP status {status}"))
        self.pointer = str(problem.get("pointer", ""))
        super().__init__(self.detail)

    @classmethod
    def of(cls, status: int, code: str, detail: str) -> "Refusal":
        """For what the client refuses itself."""
        return cls(status, json.dumps({"code": code, "detail": detail}).encode())


@dataclass(frozen=True)
class Health:
    link: "Link"
    status: Status


class Link:
    def __init__(self, url: str, world: str, token: str | None, post: Callable[[object], None]) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise ValueError("url must be like http://127.0.0.1:7168")
        if token and not all("!" <= character <= "~" for character in token):
            raise ValueError("token must be printable ASCII, with no space or line break")
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        self._connection: http.client.HTTPConnection = kind(parts.netloc, timeout=_TIMEOUT)
        self._socket: socket.socket | None = None
        self._path = f"{parts.path.rstrip('/')}/v1/worlds/{quote(world, safe='')}"
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._delay = _FIRST_DELAY
        self._connected: bool | None = None
        self._last_problem: Problem | None = None
        self.post = post
        self.stopped = threading.Event()

    def open(self, method: str, path: str, query: dict[str, object], body: bytes | None = None,
             timeout: float = _TIMEOUT) -> http.client.HTTPResponse:
        """Raises Refusal unless the status is 2xx."""
        target = self._path + path + (f"?{urlencode(query)}" if query else "")
        was_idle = self._connection.sock is not None
        try:
            response = self._exchange(method, target, body, timeout)
        except ConnectionError:
            if not was_idle:
                raise
            self.hang_up()  # the daemon closes idle connections, which is no outage
            response = self._exchange(method, target, body, timeout)
        if response.status // 100 != 2:
            raise Refusal(response.status, response.read())
        return response

    def call(self, method: str, path: str, query: dict[str, object], body: bytes | None = None) -> Any:
        return json.loads(self.open(method, path, query, body).read())

    def insist(self, method: str, path: str, query: dict[str, object], body: bytes | None,
               final: Container[int], timeout: float = _TIMEOUT) -> Any:
        """Repeats a request until it has a reply, or a Refusal whose status is final. None once stopped."""
        while not self.stopped.is_set():
            try:
                reply = json.loads(self.open(method, path, query, body, timeout).read())
                if not isinstance(reply, dict):
                    raise ValueError("the reply is not npcd's")
                self.succeed()
                return reply
            except Refusal as refusal:
                if refusal.code == "world_not_found":
                    self.back_off()  # the follower is making it again
                elif refusal.status in final or refusal.pointer in _FOR_THE_OWNER:
                    self.succeed()
                    return refusal
                else:
                    self.fail(refusal)
            except Exception as error:  # whatever answers at that address, the thread must go on
                self.fail(error)
        return None

    def succeed(self) -> None:
        self._delay, self._last_problem = _FIRST_DELAY, None
        self._announce(Status(True))

    def fail(self, error: Exception) -> None:
        """Tells the game, unless it has been told, and waits out the backoff."""
        self.hang_up()
        if isinstance(error, Refusal) and error.status < 500 and error.status not in (408, 429):
            problem = Problem(error.code, error.detail)
            if problem != self._last_problem:
                self.post(problem)
            self._last_problem = problem
        self._announce(Status(False, str(error) or type(error).__name__))
        self.back_off()

    def back_off(self) -> None:
        self.stopped.wait(self._delay * random.SystemRandom().uniform(0.5, 1))  # the game's dice are its own
        self._delay = min(2 * self._delay, _LONGEST_DELAY)

    def hang_up(self) -> None:
        self._connection.close()

    def stop(self) -> None:
        """From any thread: ends a wait, or a request under way."""
        self.stopped.set()
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _exchange(self, method: str, target: str, body: bytes | None,
                  timeout: float) -> http.client.HTTPResponse:
        if self._connection.sock is None and not self.stopped.is_set():
            self._connection.connect()
            self._socket = self._connection.sock
        if self.stopped.is_set():
            raise OSError("the client is closed")
        self._connection.sock.settimeout(timeout)
        self._connection.request(method, target, body, self._headers)
        return self._connection.getresponse()

    def _announce(self, status: Status) -> None:
        if status.connected != self._connected:
            self._connected = status.connected
            self.post(Health(self, status))
