"""Stands between an engine's game and the daemon, to note requests and to lose or refuse some."""

import contextlib
import http.client
import http.server
import json
import threading
import time
from collections import namedtuple

from client import PATIENCE
from harness import eventually

Request = namedtuple("Request", "time method path body reply")


class Relay:
    """Passes requests to the daemon, and notes them.

    `faults` are for the next requests that have `trigger` in their bodies: a status to answer with instead,
    or "lose" to hang up once the daemon has answered. While `is_shut`, every request gets 503.
    `bodies` has those of the other updates, from when they arrive.
    """

    def __init__(self, daemon):
        self.daemon, self.requests, self.bodies = daemon, [], []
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

    def updates(self):
        return [json.loads(body) for body in list(self.bodies)]

    def replies(self):
        return [request.reply for request in self.requests if request.reply]

    def let_pass(self, count):
        goal = len(self.requests) + count
        eventually(lambda: len(self.requests) >= goal, f"{count} more requests pass")

    def _serve(self, call):
        body, began = call.rfile.read(int(call.headers.get("Content-Length", 0))), time.monotonic()
        fault = self.faults.pop(0) if self.faults and self.trigger in body else None
        if self.is_shut:
            fault, self.turned_away = 503, self.turned_away + 1
        elif "/updates" in call.path:
            self.bodies.append(body)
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
