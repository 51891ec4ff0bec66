"""Stands between the game and the daemon, to record updates and to lose or refuse some."""

import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from client import PATIENCE

LOSE_REPLY = "lose the reply"


class Relay(ThreadingHTTPServer):
    """`faults` are used up by the updates that contain `marker`: each is a status, or LOSE_REPLY."""

    def __init__(self, daemon):
        super().__init__(("127.0.0.1", 0), Handler)
        self.npcd = daemon
        self.address = f"127.0.0.1:{self.server_port}"
        self.bodies, self.replies = [], []
        self.marker, self.faults = b"", []
        self.is_shut = False  # while it is, every request gets 503
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def updates(self):
        return [json.loads(body) for body in list(self.bodies)]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        relay, fault = self.server, None
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if relay.is_shut:
            return self.answer(503, b"")
        if "/updates" in self.path:
            relay.bodies.append(body)
            if relay.faults and relay.marker in body:
                fault = relay.faults.pop(0)
        if isinstance(fault, int):
            return self.answer(fault, b"<html>a proxy's page</html>")

        upstream = http.client.HTTPConnection(relay.npcd.host, relay.npcd.port, timeout=PATIENCE)
        upstream.request(self.command, self.path, body or None)
        reply = upstream.getresponse()
        data = reply.read()
        upstream.close()
        relay.replies.append(json.loads(data))
        if fault == LOSE_REPLY:
            self.close_connection = True
        else:
            self.answer(reply.status, data)

    do_GET = do_POST
