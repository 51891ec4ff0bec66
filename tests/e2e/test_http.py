"""HTTP itself: framing, the size of a body, HEAD, and the routes of the service."""

import contextlib
import http.client
import resource

import pytest

import contract
from client import Call
from harness import GUARD

MAX_BODY = 4 * 1024 * 1024
MAX_HEAD = 64 * 1024
STEP = b'{"step": 1}'


def chunked(payload, size):
    chunks = [payload[start:start + size] for start in range(0, len(payload), size)] + [b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks)


def post_chunked(world, payload, size):
    return world.send_raw("POST", "/updates", ["Transfer-Encoding: chunked"], chunked(payload, size)).reply()


def read_to_end(connection):
    with connection, connection.makefile("rb") as file:
        return file.read()


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_probes(api, path):
    assert api.get(path).expect(200) == {"status": "ok"}


def test_the_daemon_serves_its_description(api):
    assert api.get("/v1/openapi.json").expect(200) == contract.DOCUMENT


@pytest.mark.parametrize("path", ["", "/actors", "/actors/guard", "/actors/guard/explain", "/actors/ghost",
                                  "/spaces", "/spaces/main", "/events"])
def test_head_is_get_without_the_body(world, path):
    world.update(actors=[GUARD])
    get, head = world.get(path), world.request("HEAD", path)
    assert (head.status, head.headers["Content-Length"]) == (get.status, get.headers["Content-Length"])


@pytest.mark.parametrize("path", ["", "/stream"])
def test_nothing_follows_the_headers_of_a_head(world, path):
    world.request("HEAD", path).expect(200)
    connection = world.connect()
    connection.sendall(world.preamble("HEAD", path) + world.preamble("GET", "", "Connection: close"))
    headers, _, rest = read_to_end(connection).partition(b"\r\n\r\n")
    assert rest.startswith(b"HTTP/1.1 200") or (rest == b"" and b"Connection: close" in headers)


def test_one_connection_serves_many_requests_refusals_included(world):
    with world.connect() as connection:
        for body, status in [(STEP, 200), (b"{", 400), (b'{"step": -1}', 422), (STEP, 200)]:
            connection.sendall(world.preamble("POST", "/updates", f"Content-Length: {len(body)}") + body)
            Call(connection.dup(), "POST", world.prefix + "/updates").reply().expect(status)
    assert world.read()["time"] == 2


def test_pipelined_requests_are_answered_in_order(world):
    connection = world.connect()
    connection.sendall(world.preamble("POST", "/updates", f"Content-Length: {len(STEP)}") + STEP
                       + world.preamble("GET", "/actors/ghost")
                       + world.preamble("DELETE", "", "Connection: close"))
    replies = read_to_end(connection).split(b"HTTP/1.1 ")[1:]
    assert [reply[:3] for reply in replies] == [b"200", b"404", b"204"]


def test_a_body_may_come_in_chunks(world):
    assert post_chunked(world, STEP, size=1).expect(200)["time"] == 1


def test_expect_100_continue(world):
    call = world.send_raw("POST", "/updates", [f"Content-Length: {len(STEP)}", "Expect: 100-continue"])
    assert call.socket.recv(100).startswith(b"HTTP/1.1 100")
    call.socket.sendall(STEP)
    assert call.reply().expect(200)["time"] == 1


def test_a_body_may_have_4_mib(world):
    world.post("/updates", STEP.ljust(MAX_BODY)).expect(200)
    assert post_chunked(world, STEP.ljust(MAX_BODY), size=65536).expect(200)["time"] == 2


@pytest.mark.parametrize("length", [MAX_BODY + 1, 2**40])
def test_a_greater_length_is_refused_before_the_body_is_sent(world, length):
    reply = world.send_raw("POST", "/updates", [f"Content-Length: {length}"]).reply()
    reply.refused("too_large", saying="4 MiB")


@pytest.mark.parametrize("length", [MAX_BODY + 1, 2 * MAX_BODY])
def test_a_greater_body_in_chunks_is_refused_at_its_end(world, length):
    post_chunked(world, STEP.ljust(length), size=65536).refused("too_large", saying="4 MiB")
    assert world.read()["time"] == 0


def test_a_body_that_would_take_too_much_memory_to_parse_is_refused(world):
    world.post("/updates", b'{"actors": [' + b"{}," * (MAX_BODY // 3 - 10) + b"{}]}").refused("too_large")


CHUNKED = "Transfer-Encoding: chunked"
LENGTH = f"Content-Length: {len(STEP)}"

# The headers, the body, and the statuses with which one version of libmicrohttpd or another refuses them
# before npcd is asked.
BAD_FRAMING = {
    "chunks and a length": ([CHUNKED, LENGTH], chunked(STEP, 100), []),
    "two lengths": ([LENGTH, f"Content-Length: {len(STEP) + 1}"], STEP + b" ", [400]),
    "two encodings": ([CHUNKED, CHUNKED], chunked(STEP, 100), [400]),
    "another encoding": (["Transfer-Encoding: gzip"], STEP, [400, 501]),
    "another encoding in chunks": (["Transfer-Encoding: gzip, chunked"], chunked(STEP, 100), [400, 501]),
    "a length that is no number": (["Content-Length: eleven"], STEP, [400]),
    "a length past 64 bits": ([f"Content-Length: {2**70}"], STEP, [400, 413]),
    "a chunk with no size": ([CHUNKED], b"zz\r\n" + STEP, [400]),
    "a header with no colon": ([LENGTH, "nonsense"], STEP, [400])}


@pytest.mark.parametrize("lines, payload, library_statuses", BAD_FRAMING.values(), ids=BAD_FRAMING)
def test_bad_framing_is_refused_and_ends_the_connection(world, lines, payload, library_statuses):
    call = world.send_raw("POST", "/updates", lines, payload)
    with call, call.socket.dup() as connection:
        call.response.begin()
        is_from_npcd = call.response.headers.get_content_type() == "application/problem+json"
        if is_from_npcd:
            call.reply().refused("bad_request")
        else:
            assert call.response.status in library_statuses
        with contextlib.suppress(ConnectionResetError):
            rest = read_to_end(connection)
            assert rest == b"" or not is_from_npcd  # the library's page has not been read
    assert world.read()["time"] == 0


@pytest.mark.parametrize("path, lines, status", [("?" + "a" * MAX_HEAD, [], 414),
                                                 ("", ["Padding: " + "a" * MAX_HEAD], 431)],
                         ids=["line", "headers"])
def test_the_line_and_headers_must_fit_in_64_kib(world, path, lines, status):
    world.send_raw("GET", "", ["Padding: " + "a" * (MAX_HEAD - 4096)]).reply().expect(200)
    with world.send_raw("GET", path, lines) as call:
        call.response.begin()
        assert call.response.status == status


def test_a_body_that_is_cut_short_is_not_applied(world):
    world.send_raw("POST", "/updates", [f"Content-Length: {len(STEP) + 1}"], STEP).close()
    assert world.update()["time"] == 0


def test_a_caller_that_hangs_up_before_its_reply_does_no_harm(world):
    for number in range(20):
        world.send("POST", "/updates", {"key": f"k{number}", "step": 1}).close()
    for number in range(20):
        world.update(key=f"k{number}", step=1)
    assert world.read()["time"] == 20


@pytest.mark.parametrize("path", ["/actors/a%", "/actors/a%2", "/actors/a%zz", "/events?actor=%zz"])
def test_a_broken_percent_escape_is_refused(world, path):
    assert world.get(path).status in (400, 404)


def test_what_is_not_http_gets_no_success(api):
    with api.connect() as connection, contextlib.closing(http.client.HTTPResponse(connection)) as response:
        connection.sendall(b"hello there, daemon\r\n\r\n")
        with contextlib.suppress(ConnectionError):
            response.begin()
            assert response.status >= 400
    api.get("/healthz").expect(200)


def test_more_streams_than_libmicrohttpd_allows_by_default(world):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < 2048:
        pytest.skip("too few file descriptors")
    with contextlib.ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        streams = [stack.enter_context(world.stream()) for _ in range(1100)]
        [event] = world.emit("a")
        assert streams[0].next() == streams[-1].next() == event
