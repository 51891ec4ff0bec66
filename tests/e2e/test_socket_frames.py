"""WebSocket as a protocol: the handshake, fragments, control frames and sizes."""

import json

import pytest

from client import Call
from harness import GUARD, each, pack_moves
from sockets import (BINARY, CLOSE, CONTINUATION, HANDSHAKE, INVALID_TEXT, NORMAL, PING, PONG, PROTOCOL_ERROR,
                     TEXT, RawSocket, frame, update_frame)

MAX_BYTES = 4 << 20


@pytest.mark.parametrize("headers", [
    dict.fromkeys(HANDSHAKE), *({name: None} for name in HANDSHAKE), {"Upgrade": "h2c"},
    {"Sec-WebSocket-Key": "short"}, {"Sec-WebSocket-Version": "8"}], ids=str)
def test_a_bad_handshake_is_a_bad_request(world, headers):
    world.with_headers({**HANDSHAKE, **headers}).get("/socket").refused("bad_request", saying="WebSocket")


@pytest.mark.parametrize("version", ["8", "14", "130", "thirteen", None])
def test_a_refused_version_is_told_the_right_one(world, version):
    reply = world.with_headers({**HANDSHAKE, "Sec-WebSocket-Version": version}).get("/socket")
    reply.refused("bad_request", saying="must be 13")
    assert reply.headers.get_all("Sec-WebSocket-Version") == ["13"]


def test_other_routes_say_nothing_of_a_version(world):
    reply = world.with_headers(HANDSHAKE).get("/stream", nonsense=1)
    reply.refused("bad_request")
    assert "Sec-WebSocket-Version" not in reply.headers


def test_the_handshake_as_browsers_word_it(world):
    headers = {**HANDSHAKE, "Connection": "keep-alive, Upgrade", "Upgrade": "WebSocket",
               "Sec-WebSocket-Extensions": "permessage-deflate; client_max_window_bits"}
    reply = world.with_headers(headers).send("GET", "/socket").opening()
    assert reply.status == 101 and "Sec-WebSocket-Extensions" not in reply.headers


@pytest.mark.parametrize("count", [1, 300])
def test_frames_sent_together_with_the_handshake(world, count):
    early = b"".join(update_frame(step=1) for _ in range(count + 1))
    with RawSocket(world, early[:-4]) as socket:
        assert each("time", socket.take(count)) == list(range(1, count + 1))
        socket.write(early[-4:])
        assert socket.reply()["time"] == count + 1


def test_json_may_come_as_text_or_binary_whole_or_in_fragments(world):
    text = '{"step": 1, "remove": ["Zoë"]}'
    data = text.encode()
    with world.socket() as socket:
        for time, message in enumerate([text, data, list(text), [bytes([byte]) for byte in data]], 1):
            socket.send(message)
            reply = socket.reply()
            assert (reply["time"], reply["unknown"]) == (time, ["Zoë"])


def test_binary_moves_in_fragments(world):
    world.update(actors=[GUARD])
    moves = pack_moves(["guard"], [1, 2, 3])
    with world.socket() as socket:
        socket.send([moves[:2], moves[2:20], moves[20:]])
        socket.reply()
    assert world.actor("guard")["position"] == [1, 2, 3]


def test_an_empty_message_is_an_empty_update(world):
    with world.socket() as socket:
        socket.send("")
        assert socket.reply()["time"] == world.post("/updates", b"").expect(200)["time"]


def test_a_ping_between_fragments_that_split_a_character(world):
    data = '{"remove": ["Zoë"]}'.encode()
    middle = data.index(b"\xab")
    with RawSocket(world) as socket:
        socket.write(frame(TEXT, data[:middle], final=False), frame(PING, b"still there?"))
        assert socket.next_frame() == (PONG, b"still there?")
        socket.write(frame(PONG, b"unasked"), frame(CONTINUATION, data[middle:]))
        assert socket.reply()["unknown"] == ["Zoë"]


def test_a_ping_is_answered_and_is_no_message(world):
    with world.socket() as socket:
        socket.ping(b'{"step": 5}')
        assert socket.update(step=1)["time"] == 1


@pytest.mark.parametrize("code", [NORMAL, 4000])
def test_a_close_is_echoed(world, code):
    with world.socket() as socket:
        assert socket.close(code) == code


def test_an_update_just_before_a_close_is_applied_and_the_daemon_hangs_up(world):
    with RawSocket(world) as socket:
        socket.write(update_frame(step=1), frame(CLOSE, NORMAL.to_bytes(2, "big")))
        opcode, payload = socket.next_frame()
        if opcode == TEXT:
            opcode, payload = socket.next_frame()
        assert (opcode, payload) == (CLOSE, NORMAL.to_bytes(2, "big"))
        assert socket.has_ended()
    assert world.read()["time"] == 1


@pytest.mark.parametrize("data, code", [
    pytest.param(b'\x81\x0b{"step": 1}', PROTOCOL_ERROR, id="not masked"),
    pytest.param(frame(3, b'{"step": 1}'), PROTOCOL_ERROR, id="unknown opcode"),
    pytest.param(frame(0x40 | TEXT, b'{"step": 1}'), PROTOCOL_ERROR, id="reserved bit"),
    pytest.param(frame(CONTINUATION, b'{"step": 1}'), PROTOCOL_ERROR, id="continues nothing"),
    pytest.param(frame(TEXT, b"{", False) + frame(BINARY, b'"step": 1}'), PROTOCOL_ERROR, id="interleaved"),
    pytest.param(frame(TEXT, b'{"step": 1, "key": "\xff"}'), INVALID_TEXT, id="text that is not UTF-8"),
])
def test_a_broken_frame_closes_the_socket(world, data, code):
    with RawSocket(world) as socket:
        socket.write(data)
        assert socket.close_code() == code
        assert socket.has_ended()
    assert world.read()["time"] == 0


def test_an_overlong_ping_drops_the_connection(world):
    # wslay gives up on what it can't frame without a close frame, as RFC 6455 allows.
    with RawSocket(world) as socket:
        socket.write(frame(PING, b"p" * 126), update_frame(step=1))
        assert socket.has_ended()
    assert world.read()["time"] == 0


@pytest.mark.parametrize("in_fragments", [False, True], ids=["whole", "in fragments"])
def test_a_message_may_have_4_mib_and_a_longer_one_leaves_the_socket_open(world, in_fragments):
    def message(length):
        text = json.dumps({"step": 1}).ljust(length)
        return [text[at:at + (1 << 20)] for at in range(0, length, 1 << 20)] if in_fragments else text

    with world.socket() as socket:
        socket.send(message(MAX_BYTES + 1))
        socket.error("too_large")
        socket.send(message(MAX_BYTES))
        assert socket.reply()["time"] == 1


def test_a_handshake_in_http_1_0_is_told_why(world):
    connection = world.connect()
    connection.sendall(f"GET {world.prefix}/socket HTTP/1.0\r\nUpgrade: websocket\r\n\r\n".encode())
    Call(connection, "GET", f"{world.prefix}/socket").reply().refused("bad_request", saying="HTTP/1.1")
