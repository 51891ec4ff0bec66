"""Every route, called by every kind of caller.

The routes come from the table in api/routes/routes.c, so a new one fails here until EXPECTED says who may
call it. The table's own roles are not read.
"""

import itertools
import re
from typing import NamedTuple

import pytest

import contract
from harness import GUARD, TokenDaemon, pack_moves
from levels import Level
from sockets import HANDSHAKE

W = "/v1/worlds/{world}"
CALLERS = ["no token", "wrong token", "stranger", "reader", "writer", "owner", "admin"]
ANYONE, CLIENTS, READERS, WRITERS, OWNER, ADMIN = (CALLERS[first:] for first in (0, 2, 3, 4, 5, 6))
FLOOR = Level().floor(0, 0, 300, 300).obj()


def fill(path, **parts):
    return path.format(folder="base", **parts)


class Expected(NamedTuple):
    callers: list
    status: int = 200
    id: str = ""
    body: object = None
    headers: dict = {}


EXPECTED = {
    ("GET", "/v1/worlds"): Expected(CLIENTS),
    ("GET", W): Expected(READERS),
    ("PUT", W): Expected(OWNER, body={"history": 50}),
    ("PATCH", W): Expected(OWNER, body={"history": 50}),
    ("DELETE", W): Expected(OWNER, 204),
    ("POST", W + "/updates"): Expected(WRITERS, body={"remove": ["guard"]}),
    ("POST", W + "/moves"): Expected(WRITERS, body=pack_moves(["guard"], [1, 2, 3])),
    ("GET", W + "/events"): Expected(READERS),
    ("GET", W + "/stream"): Expected(READERS),
    ("GET", W + "/socket"): Expected(READERS, 101, headers=HANDSHAKE),
    ("GET", W + "/actors"): Expected(READERS),
    ("GET", W + "/actors/{id}"): Expected(READERS, id="guard"),
    ("PUT", W + "/actors/{id}"): Expected(WRITERS, id="guard", body={**GUARD, "health": 5}),
    ("PATCH", W + "/actors/{id}"): Expected(WRITERS, id="guard", body={"health": 5}),
    ("DELETE", W + "/actors/{id}"): Expected(WRITERS, 204, "guard"),
    ("GET", W + "/actors/{id}/explain"): Expected(READERS, id="guard"),
    ("POST", W + "/actors/{id}/explain"): Expected(READERS, id="guard", body={"settings": {"seed": 1}}),
    ("GET", W + "/actors/{id}/watchers"): Expected(READERS, id="guard"),
    ("GET", W + "/noises"): Expected(READERS),
    ("GET", W + "/spaces"): Expected(READERS),
    ("GET", W + "/spaces/{id}"): Expected(READERS, id="main"),
    ("GET", W + "/levels"): Expected(READERS),
    ("GET", W + "/levels/{id}"): Expected(READERS, id="keep"),
    ("PUT", W + "/levels/{id}"): Expected(WRITERS, 201, "cave", FLOOR),
    ("DELETE", W + "/levels/{id}"): Expected(WRITERS, 204, "keep"),
    ("GET", W + "/levels/{id}/navmesh"): Expected(READERS, id="keep"),
    ("POST", W + "/queries"): Expected(READERS, body={"rays": [{"from": [0, 0, 0], "to": [1, 1, 1]}]}),
    ("GET", W + "/templates"): Expected(READERS),
    ("GET", W + "/templates/{id}"): Expected(READERS, id="wolf"),
    ("GET", W + "/behaviours"): Expected(READERS),
    ("GET", W + "/behaviours/{id}"): Expected(READERS, id="howl"),
    ("GET", W + "/export"): Expected(READERS),
    ("POST", W + "/import"): Expected(OWNER, 409,
                                      body=b'{"format": "npcd-export", "version": 1}\n{"end": {}}'),
    ("GET", W + "/recording"): Expected(OWNER),
    ("PUT", W + "/recording"): Expected(OWNER),
    ("DELETE", W + "/recording"): Expected(OWNER, 204),
    ("GET", W + "/members"): Expected(READERS),
    ("PUT", W + "/members/{id}"): Expected(OWNER, id="reader", body={"role": "writer"}),
    ("DELETE", W + "/members/{id}"): Expected(OWNER, 204, "reader"),
    ("GET", W + "/role"): Expected(READERS),
    ("GET", "/v1/clients"): Expected(ADMIN),
    ("PUT", "/v1/clients/{id}"): Expected(ADMIN, id="spare"),
    ("DELETE", "/v1/clients/{id}"): Expected(ADMIN, 204, "spare"),
    ("GET", "/v1/holds"): Expected(ADMIN),
    ("GET", "/v1/holds/{id}"): Expected(ADMIN, id="held"),
    ("PUT", "/v1/holds/{id}"): Expected(ADMIN, id="held"),
    ("DELETE", "/v1/holds/{id}"): Expected(ADMIN, 204, "held"),
    ("GET", "/v1/limits"): Expected(CLIENTS),
    ("GET", "/metrics"): Expected(ADMIN),
    ("GET", "/healthz"): Expected(ANYONE),
    ("GET", "/readyz"): Expected(ANYONE),
    ("GET", "/v1/openapi.json"): Expected(ANYONE),
    ("GET", "/"): Expected(ANYONE),
    ("GET", "/inspector/{id}"): Expected(ANYONE, id="main.js"),
    ("GET", "/inspector/{folder}/{id}"): Expected(ANYONE, id="api.js"),
}


def read_routes():
    source = (contract.ROOT / "api" / "routes" / "routes.c").read_text()
    table = re.search(r"routes\[\] = \{(.*?)\{0\},", source, re.DOTALL)[1]
    rows = re.findall(r'\{"([A-Z]+)",\s*(W?)\s*(?:"([^"]*)")?,', table)
    assert len(rows) == table.count("ROLE_"), "a row of the route table was not understood"
    return [(method, (W if in_world else "") + path) for method, in_world, path in rows]


ROUTES = read_routes()
FORMS = [pytest.param(method, path, overrides, id=f"{method} {path}" + " by _method" * overrides)
         for method, path in ROUTES for overrides in [False, True]
         if not overrides or method in ("PUT", "PATCH", "DELETE")]


class Stage:
    """A daemon with a client for each kind of caller, and a fresh world on demand."""

    def __init__(self, hub):
        self.hub = hub
        self.numbers = itertools.count()
        self.accounts = {name: hub.enrol(name) for name in ["stranger", "reader", "writer", "owner"]}
        self.tokens = {"no token": None, "wrong token": "npcd_" + "0" * 64, "admin": hub.admin.token,
                       **{name: account.token for name, account in self.accounts.items()}}

    def reset(self):
        self.world = self.accounts["owner"].create_world(f"town-{next(self.numbers)}")
        self.world.update(behaviours=[{"id": "howl"}], templates=[{"id": "wolf"}], actors=[GUARD])
        self.world.put("/levels/keep", FLOOR).expect(201)
        self.world.put("/recording").expect(201)
        for role in ["reader", "writer"]:
            self.world.put(f"/members/{role}", {"role": role}).expect(201)
        self.spare = self.hub.api.with_token(self.hub.admin.api.put("/v1/clients/spare").json["token"])
        self.hub.admin.api.put("/v1/holds/held")

    def state(self):
        return (self.world.snapshot(), self.world.members(), self.spare.get("/v1/worlds").status,
                self.hub.admin.api.get("/v1/holds").json)

    def call(self, caller, method, path, overrides):
        expected = EXPECTED[method, path]
        client = self.hub.api.with_token(self.tokens[caller]).with_headers(expected.headers)
        target = fill(path, world=f"owner:{self.world.name}", id=expected.id)
        if overrides:
            return client.send("POST", target, expected.body, _method=method).opening()
        return client.send(method, target, expected.body).opening()


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    hub = TokenDaemon(tmp_path_factory.mktemp("npcd")).start()
    try:
        yield Stage(hub)
    finally:
        hub.stop()


def refusal_for(caller, path):
    if caller not in CLIENTS:
        return "unauthorized"
    return "world_not_found" if caller == "stranger" and path.startswith(W) else "forbidden"


def test_every_route_has_its_expectation():
    assert sorted(ROUTES) == sorted(EXPECTED)


def test_every_route_is_described_with_its_need_for_a_token():
    described = {(method, path.replace("{client}", "{id}")): operation.get("security") == []
                 for method, path, operation in contract.operations()}
    assert described == {route: EXPECTED[route].callers == ANYONE for route in ROUTES}


@pytest.mark.parametrize("method, path, overrides", FORMS)
def test_who_may_call(stage, method, path, overrides):
    expected = EXPECTED[method, path]
    stage.reset()
    before = stage.state()
    for caller in CALLERS:
        if caller not in expected.callers:
            reply = stage.call(caller, method, path, overrides)
            assert (caller, reply.status) == (caller, contract.STATUS_OF_CODE[refusal_for(caller, path)])
            reply.refused(refusal_for(caller, path))
    assert stage.state() == before

    for caller in expected.callers:
        assert (caller, stage.call(caller, method, path, overrides).status) == (caller, expected.status)
        if method != "GET":
            stage.reset()


def test_method_cannot_disguise_a_call(stage):
    stage.reset()
    before = stage.state()
    for caller, (method, path) in itertools.product(CALLERS, ROUTES):
        client = stage.hub.api.with_token(stage.tokens[caller])
        target = fill(path, world=f"owner:{stage.world.name}", id=EXPECTED[method, path].id)
        if method == "GET":
            client.get(target, _method="DELETE").refused("bad_request", saying="_method")
        else:
            client.request(method, target, _method="GET").refused("bad_request", saying="_method")
    assert stage.state() == before


def test_head_needs_what_get_needs(stage):
    stage.reset()
    for caller, (method, path) in itertools.product(CALLERS, ROUTES):
        expected = EXPECTED[method, path]
        if method == "GET" and caller not in expected.callers:
            target = fill(path, world=f"owner:{stage.world.name}", id=expected.id)
            reply = stage.hub.api.with_token(stage.tokens[caller]).request("HEAD", target)
            assert reply.status == contract.STATUS_OF_CODE[refusal_for(caller, path)], (caller, path)


def test_a_stranger_gets_the_same_bytes_whether_or_not_the_world_or_its_owner_exists(hub):
    stranger = hub.enrol("stranger").api

    def replies():
        seen = [stranger.get("/v1/worlds"), stranger.get("/v1/worlds", owner="alice")]
        for method, path in ROUTES:
            expected = EXPECTED[method, path]
            if not path.startswith(W):
                continue
            client = stranger.with_headers(expected.headers)
            target = fill(path, world="alice:town", id=expected.id)
            calls = [client.send(method, target, expected.body), client.send(method, target, colour="red"),
                     client.send(method, target, after="abc-1")]
            if method != "GET":
                calls += [client.send(method, target, b"{"), client.send("POST", target, _method=method)]
            seen += [call.reply() for call in calls]
        return [(reply.status, [header for header in reply.headers.items() if header[0] != "Date"],
                 reply.body) for reply in seen]

    without_owner = replies()
    alice = hub.enrol("alice")
    assert replies() == without_owner
    town = alice.create_world()
    town.update(actors=[GUARD])
    town.share(hub.enrol("reader"), "reader")
    assert replies() == without_owner
