"""--allow-origin. Only the headers vary here: every request goes to the daemon's own loopback port."""

import http.client

import pytest

from harness import refusal
from sockets import handshake

GAME, EDITOR, OTHER = "https://game.example", "http://editor.example:8080", "https://other.example"
ALLOW = "Access-Control-Allow-Origin"


def at(origin, client):
    return client.with_headers({"Origin": origin})


def preflight(world, origin):
    """The status and headers. OpenAPI leaves preflights out, so this goes around the checking client."""
    page = world.with_token(None).with_headers({
        "Origin": origin, "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type"})
    with page.connect() as connection, http.client.HTTPResponse(connection) as response:
        connection.sendall(page.preamble("OPTIONS", "/updates"))
        response.begin()
        return response.status, response.headers


def test_it_is_off_by_default(hub):
    town = hub.admin.create_world()
    assert ALLOW not in at(GAME, town).get().headers
    status, headers = preflight(town, GAME)
    assert status == 405 and ALLOW not in headers


@pytest.mark.parametrize("flags, environment", [
    (["--allow-origin", GAME, "--allow-origin", EDITOR], {}),
    ([f"--allow-origin={GAME},{EDITOR}"], {}),
    ([], {"NPCD_ALLOW_ORIGIN": f"{GAME}, {EDITOR}"}),
], ids=["repeated", "with commas", "variable"])
def test_the_origins_named_pass_the_guard_and_no_others(start, flags, environment):
    town = start(*flags, environment=environment).create_world()
    for origin in [GAME, EDITOR]:
        reply = at(origin, town).get()
        assert (reply.status, reply.headers[ALLOW], reply.headers["Vary"]) == (200, origin, "Origin")
        handshake(at(origin, town)).expect(101)
    for origin in [OTHER, GAME + ".other.example", GAME + ":8443", "http://game.example", "null"]:
        reply = at(origin, town).get()
        reply.refused("forbidden")
        assert ALLOW not in reply.headers and ALLOW not in preflight(town, origin)[1]
    at(GAME, town).with_headers({"Host": "game.example"}).get().refused("forbidden", saying="Host")


def test_a_preflight_needs_no_token(start_with_tokens):
    hub = start_with_tokens("--allow-origin", GAME)
    status, headers = preflight(hub.world("town"), GAME)
    assert (status, headers[ALLOW]) == (204, GAME)
    assert {"GET", "POST", "PUT", "PATCH", "DELETE"} <= set(
        headers["Access-Control-Allow-Methods"].split(", "))
    assert {"Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID"} <= set(
        headers["Access-Control-Allow-Headers"].split(", "))
    assert ALLOW not in preflight(hub.world("town"), OTHER)[1]


def test_a_page_can_read_errors_polls_and_streams(start_with_tokens):
    town = at(GAME, start_with_tokens("--allow-origin", GAME).admin.create_world())
    replies = [town.with_token(None).get(), town.get("/nothing"), town.try_update(step=-1),
               town.get("/events", wait=0.01), town.send("GET", "/stream").opening()]
    assert [reply.status for reply in replies] == [401, 404, 422, 200, 200]
    for reply in replies:
        assert reply.headers[ALLOW] == GAME
        assert "Retry-After" in reply.headers["Access-Control-Expose-Headers"]


def test_a_star_allows_any_page_that_has_a_token(start_with_tokens):
    town = at(OTHER, start_with_tokens("--allow-origin", "*").admin.create_world())
    headers = town.get().headers
    assert headers[ALLOW] == OTHER and "Access-Control-Allow-Credentials" not in headers
    town.with_token(None).get().refused("unauthorized")


@pytest.mark.parametrize("origin, saying", [
    ("null", "--admin-token-file"),
    ("*", "--admin-token-file"), (f"{GAME},*", "--admin-token-file"), ("game.example", "game.example"),
    (GAME + "/", "no path"), ("https://*.example", "*.example")])
def test_a_bad_origin_or_a_star_without_tokens_is_refused(tmp_path, origin, saying):
    assert saying in refusal(tmp_path, "--listen", "127.0.0.1:0", "--allow-origin", origin)
