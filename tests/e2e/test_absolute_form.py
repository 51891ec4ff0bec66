"""A whole URL in the request line (RFC 9112, section 3.2.2). Only the text of the request varies here: each
goes to the daemon's own loopback port."""

import pytest

from client import Call, Client
from harness import actor_path, npc
from sockets import ACCEPT, HANDSHAKE


def send(client, method, start, path="", body=b""):
    """`start` is the URL's scheme and authority, which go before the client's own path."""
    whole = Client(client.daemon, start.format(port=client.daemon.port) + client.prefix, client.headers)
    connection = client.connect()
    connection.sendall(whole.preamble(method, path, f"Content-Length: {len(body)}") + body)
    return Call(connection, method, client.prefix + path)


def step(world, start):
    return send(world, "POST", start, "/updates", b'{"step": 1}').reply()


@pytest.mark.parametrize("start", ["http://localhost", "http://127.0.0.1:{port}", "http://[::1]:{port}",
                                   "HTTP://LOCALHOST:{port}", "https://localhost"])
def test_it_is_served_as_its_path_would_be(world, start):
    assert step(world, start).expect(200)["time"] == 1
    assert send(world, "GET", start).reply().expect(200) == world.read()


def test_its_path_and_query_are_decoded_as_usual(world):
    name = "http://a/b@c"
    world.update(actors=[npc(name), npc("other")])
    assert send(world, "GET", "http://localhost", actor_path(name)).reply().expect(200)["id"] == name
    page = send(world, "GET", "http://localhost", "/actors?limit=1&fields=id").reply().expect(200)
    assert page["actors"] == [{"id": name}]


@pytest.mark.parametrize("rest", ["", "/", "?"])
def test_an_empty_path_is_the_root(api, rest):
    with api.connect() as connection:
        connection.sendall(api.preamble("GET", "http://localhost" + rest))
        assert Call(connection, "GET", "/").reply().body == api.get("/").body


def test_it_opens_a_socket(world):
    reply = send(world.with_headers(HANDSHAKE), "GET", "http://localhost", "/socket").opening()
    assert (reply.status, reply.headers["Sec-WebSocket-Accept"]) == (101, ACCEPT)


@pytest.mark.parametrize("start", ["http://", "http://:{port}", "http://game.example@localhost",
                                   "http://localhost:{port}@game.example"])
def test_a_missing_host_or_a_user_name_is_refused(world, start):
    step(world, start).refused("bad_request", saying="must have a host")
    assert world.read()["time"] == 0


def test_another_scheme_names_no_route(world):
    send(world, "GET", "ftp://localhost").reply().refused("not_found", saying="ftp://localhost")


def test_its_host_is_used_instead_of_the_header(world):
    assert step(world.with_headers({"Host": "game.example"}), "http://localhost").expect(200)["time"] == 1


@pytest.mark.parametrize("start", ["http://game.example", "https://game.example:{port}",
                                   "http://localhost.game.example"])
def test_without_tokens_a_loopback_header_does_not_excuse_another_host(world, start):
    step(world.with_headers({"Host": "localhost"}), start).refused("forbidden", saying="game.example")
    assert world.read()["time"] == 0


def test_the_origin_is_compared_with_its_host(world):
    page = world.with_headers({"Origin": "http://localhost:8080"})
    step(page.with_headers({"Host": "localhost:8080"}), "http://localhost:{port}").refused("forbidden",
                                                                                           saying="Origin")
    assert step(page, "http://localhost:8080").expect(200)["time"] == 1


def test_with_tokens_any_host_is_served_but_only_with_a_token(hub):
    world = hub.admin.create_world()
    step(world.with_token(None), "http://localhost").refused("unauthorized")
    assert step(world, "http://game.example").expect(200)["time"] == 1
