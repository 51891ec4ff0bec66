"""Two WebSocket clients that hold every message to api/openapi.json: the `websockets` library behind blocking
calls, and a bare one for frames that no library would send."""

import asyncio
import http.client
import json
import socket
import struct
from urllib.parse import urlencode

import websockets

import contract
from client import PATIENCE

# The key and its answer are the example in RFC 6455, section 1.3.
HANDSHAKE = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13",
             "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="}
ACCEPT = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
NORMAL, GOING_AWAY, PROTOCOL_ERROR, INVALID_TEXT, POLICY = 1000, 1001, 1002, 1007, 1008

# Version 14 of the library has a new client, with other names for some things.
HAS_NEW_CLIENT = int(websockets.__version__.split(".")[0]) >= 14
HEADERS_OPTION = "additional_headers" if HAS_NEW_CLIENT else "extra_headers"
HandshakeRefused = websockets.InvalidStatus if HAS_NEW_CLIENT else websockets.InvalidStatusCode


def status_of(refusal):
    return (refusal.response if HAS_NEW_CLIENT else refusal).status_code


def handshake(world, **query):
    """Opens a socket and drops it. Returns the HTTP reply."""
    return world.with_headers(HANDSHAKE).send("GET", "/socket", **query).opening()


def _target(query):
    return "/socket?" + urlencode(query, doseq=True) if query else "/socket"


class Conversation:
    """What both clients do with messages, given `send`, `receive` and `drop`."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.drop()

    def next(self):
        return contract.parse_socket_message(self.receive())

    def take(self, count):
        return [self.next() for _ in range(count)]

    def answer(self):
        """Returns the next reply or error, and the events that came before it."""
        events = []
        while "seq" in (message := self.next()):
            events.append(message)
            assert len(events) < 1000, "no answer comes"
        return message, events

    def reply(self):
        """The next answer, which must be a reply, with the events before it under `events`."""
        message, events = self.answer()
        assert message["type"] == "reply", message
        return {**message, "events": events}

    def error(self, code):
        """The next message, which must be an error with that code."""
        message = self.next()
        assert (message["type"], message.get("code")) == ("error", code), message
        return message

    def send_update(self, **update):
        self.send(json.dumps(update))

    def update(self, **update):
        self.send_update(**update)
        return self.reply()


class Socket(Conversation):
    """The library's client. It reads and writes only during a call."""

    def __init__(self, world, query, tls=None):
        url = f"{'wss' if tls else 'ws'}://{world.daemon.address}{world.prefix}{_target(query)}"
        options = {HEADERS_OPTION: {name: value for name, value in world.headers.items() if value}}
        if tls:
            options.update(ssl=tls, server_hostname=world.daemon.host)

        async def connect():
            # Left to connect by itself, the library would go through any proxy that the environment names.
            direct = socket.create_connection((world.daemon.host, world.daemon.port), timeout=PATIENCE)
            direct.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return await websockets.connect(url, sock=direct, ping_interval=None, **options)

        self.loop = asyncio.new_event_loop()
        self.connection = self._run(connect())

    def _run(self, awaitable):
        async def patiently():
            return await asyncio.wait_for(awaitable, PATIENCE)

        return self.loop.run_until_complete(patiently())

    def send(self, message):
        """Text, bytes, or a list of either, which goes as the fragments of one message."""
        self._run(self.connection.send(message))

    def receive(self):
        return self._run(self.connection.recv())

    def ping(self, payload):
        """Returns once a pong with the same payload has come."""
        self._run(self._run(self.connection.ping(payload)))

    def close(self, code=NORMAL):
        """Returns the code that the daemon answers with."""
        self._run(self.connection.close(code))
        return self.connection.close_code

    def close_code(self):
        """Asserts that the daemon closes the socket without another message."""
        try:
            message = self.receive()
        except websockets.ConnectionClosed:
            return self.connection.close_code
        raise AssertionError(f"expected a close, got {message}")

    def drop(self):
        """Goes away without a close frame."""
        if not self.loop.is_closed():
            self.connection.transport.abort()
            self._run(self.connection.wait_closed())
            if not HAS_NEW_CLIENT:
                self._run(self.connection.close_connection_task)
            self.loop.close()


def frame(opcode, payload=b"", final=True):
    """A client's frame. Its mask is zero, which leaves the payload as it is."""
    length = len(payload)
    size = (struct.pack("B", 0x80 | length) if length < 126 else
            struct.pack(">BH", 0x80 | 126, length) if length < 65536 else
            struct.pack(">BQ", 0x80 | 127, length))
    return bytes([final << 7 | opcode]) + size + bytes(4) + payload


def update_frame(**update):
    return frame(TEXT, json.dumps(update).encode())


class RawSocket(Conversation):
    """`early` goes out in one write with the handshake."""

    def __init__(self, world, early=b"", **query):
        self.socket = world.connect()
        self.socket.sendall(world.with_headers(HANDSHAKE).preamble("GET", _target(query)) + early)
        self.input = self.socket.makefile("rb")
        status = int(self.input.readline().split()[1])
        headers = http.client.parse_headers(self.input)
        contract.check_reply("GET", world.prefix + "/socket", status, headers, None)
        assert (status, headers["Sec-WebSocket-Accept"]) == (101, ACCEPT)

    def write(self, *frames):
        self.socket.sendall(b"".join(frames))

    def send(self, text):
        self.write(frame(TEXT, text.encode()))

    def _read(self, count):
        data = self.input.read(count)
        assert len(data) == count, "the connection ended without a close frame"
        return data

    def next_frame(self):
        """The opcode and payload of the next frame, pings aside."""
        for _ in range(PATIENCE // 15 + 1):
            first, length = self._read(2)
            assert first >> 4 == 8 and length < 128, "the daemon's frames are whole and not masked"
            if length >= 126:
                length = int.from_bytes(self._read(2 if length == 126 else 8), "big")
            payload = self._read(length)
            if first & 15 != PING:
                return first & 15, payload
        raise AssertionError("nothing but pings came")

    def receive(self):
        opcode, payload = self.next_frame()
        assert opcode == TEXT, (opcode, payload)
        return payload.decode()

    def close_code(self):
        opcode, payload = self.next_frame()
        assert opcode == CLOSE, (opcode, payload)
        return int.from_bytes(payload[:2], "big")

    def has_ended(self):
        try:
            return self.input.read(1) == b""
        except ConnectionResetError:
            return True

    def reset(self):
        """Goes away as a killed process with unread input does."""
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.drop()

    def drop(self):
        self.input.close()
        self.socket.close()
