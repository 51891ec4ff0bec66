"""What the tests of the Godot add-on and of the C example share: a running game, and a relay to npcd."""

import contextlib
import http.client
import http.server
import json
import os
import pathlib
import re
import signal
import statistics
import subprocess
import threading
import time
from collections import namedtuple

from client import PATIENCE
from harness import eventually

ROOT = pathlib.Path(__file__).resolve().parents[2]

Request = namedtuple("Request", "time method path body reply")


def blocks(readme, language):
    """The README's fenced blocks in that language."""
    return re.findall(rf"^```{language}\n(.*?)^```", readme.read_text(), re.M | re.S)


def url_of(server):
    return f"http://{server.address}"


def restart(daemon):
    """Starts a daemon that has ended, on the port that it had."""
    daemon.environment["NPCD_LISTEN"] = daemon.address
    daemon.start()


@contextlib.contextmanager
def frozen(daemon):
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def ids_in(world):
    reply = world.get("/actors", fields="kind", limit=10000)
    return [actor["id"] for actor in reply.json["actors"]] if reply.status == 200 else None


def spread(samples):
    """Of times in ms."""
    tenths = statistics.quantiles(samples, n=10)
    return (f"median {statistics.median(samples):.2f} ms, 10% {tenths[0]:.2f}, 90% {tenths[-1]:.2f}, "
            f"most {max(samples):.2f} ({len(samples)} ticks)")


class Program:
    """A game, with all that it prints in a file. It sees neither the caller's NPCD_ variables nor a proxy."""

    def __init__(self, command, directory, **environment):
        self.log = directory / f"game-{time.monotonic_ns()}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, cwd=directory, stdin=subprocess.DEVNULL, stdout=log,
                                            stderr=log, env={"PATH": os.environ["PATH"], **environment})

    def lines(self):
        return self.log.read_text(errors="replace").splitlines()

    def prints(self, line, times=1):
        def has_printed():
            assert self.process.poll() is None, self.lines()
            return self.lines().count(line) >= times
        eventually(has_printed, f"{line!r} is {times} times in {self.log}")

    def kill(self):
        self.process.kill()
        self.process.wait(PATIENCE)


class Relay:
    """Passes requests to the daemon, and notes them.

    `faults` are for the next requests that have `trigger` in their bodies: a status to answer with instead,
    or "lose" to hang up once the daemon has answered. While `is_shut`, every request gets 503.
    """

    def __init__(self, daemon):
        self.daemon, self.requests = daemon, []
        self.trigger, self.faults, self.is_shut, self.turned_away = b"", [], False, 0
        self.edit = lambda reply: reply
        relay = self

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def handle(self):
                with contextlib.suppress(OSError, http.client.HTTPException):  # Either end may be killed.
                    super().handle()

            def log_message(self, *_):
                pass

            def do_GET(self):
                relay._serve(self)

            do_PUT = do_POST = do_GET

        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.address = f"127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def shut(self):
        """Returns once the game has been turned away, and so has nothing in flight."""
        before, self.is_shut = self.turned_away, True
        eventually(lambda: self.turned_away > before, "the game is turned away")

    def having(self, text):
        return [request for request in self.requests if text in request.body]

    def let_pass(self, count):
        goal = len(self.requests) + count
        eventually(lambda: len(self.requests) >= goal, f"{count} more requests pass")

    def _serve(self, call):
        body, began = call.rfile.read(int(call.headers.get("Content-Length", 0))), time.monotonic()
        fault = self.faults.pop(0) if self.faults and self.trigger in body else None
        if self.is_shut:
            fault, self.turned_away = 503, self.turned_away + 1
        status, reply = fault, None
        if fault in (None, "lose"):
            with contextlib.closing(http.client.HTTPConnection(self.daemon.address, timeout=PATIENCE)) as own:
                own.request(call.command, call.path, body, dict(call.headers))
                response = own.getresponse()
                status, reply = response.status, self.edit(json.load(response))
        self.requests.append(Request(began, call.command, call.path, body, reply))
        if fault == "lose":
            call.close_connection = True
            return
        payload = json.dumps(reply, ensure_ascii=False).encode() if reply else b"<html>Not now</html>"
        call.send_response(status)
        call.send_header("Content-Length", str(len(payload)))
        call.end_headers()
        call.wfile.write(payload)
