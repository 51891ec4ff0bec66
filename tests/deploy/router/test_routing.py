"""Which node a request reaches, and what the router answers itself."""

import http.client
import zlib

import pytest

from client import PATIENCE
from cluster import name_on, reserve_port, start_node
from harness import ADMIN_TOKEN, Daemon, eventually
from name_server import start_name_server


def unchecked(client, path):
    """For paths that the contract can't recognise."""
    with client.send("GET", path) as call:
        call.response.begin()
        return call.response.status, call.response.headers["Npcd-Node"]


def test_names_are_spread_by_their_crc(cluster):
    names = [f"world-{number}" for number in range(12)]
    for name in names:
        cluster.router.create_world(name)
    places = [cluster.holders(name) for name in names]
    assert places == [[zlib.crc32(name.encode()) % 3] for name in names]
    assert {place for place, in places} == {0, 1, 2}


@pytest.mark.parametrize("is_mapped", [False, True])
def test_every_spelling_of_a_name_meets(cluster, is_mapped):
    index = (zlib.crc32(b"town") + is_mapped) % 3
    if is_mapped:
        cluster.router.map.write_text(f"# A comment\ntow node9\ntown node{index}\nTown node9\n")
        cluster.router.restart()
    token = cluster.enrol("alice")
    cluster.router.create_world("town", token)
    assert cluster.holders("alice:town") == [index]
    api = cluster.router.api.with_token(token)
    for path in ["/v1/worlds/town", "/v1/worlds/alice:town", "/v1/worlds/alice%3Atown", "/v1/worlds/%74own",
                 "/v1/worlds/%61lice%3a%74%6F%77%6e/actors?space=a:b/c", "/%761/w%6Frlds/town/%61ctors"]:
        assert unchecked(api, path) == (200, f"node{index}"), path


def test_a_bad_name_gets_npcds_own_answer(cluster):
    cluster.router.create_world("town")
    for name in ["%", "to%zzwn", "town%00", "%2574own", "default:", ":town", "a:b:town", "town%2Factors"]:
        direct = cluster.nodes[0].admin.world(name).get()
        routed = cluster.router.world(name).get()
        assert direct.status >= 400 and (routed.status, routed.json) == (direct.status, direct.json), name


def test_no_node_answers_for_them_all(cluster):
    api = cluster.router.api.with_token(ADMIN_TOKEN)
    for path in ["/v1/worlds", "/v1/worlds/", "/v1/%77orlds", "/v1/clients", "/v1/holds", "/v1/holds/town",
                 "/v1/limits", "/metrics", "/", "/inspector/main.js"]:
        api.get(path).refused("forbidden", saying="per node")
    api.put("/v1/clients/alice").refused("forbidden", saying="per node")
    assert "paths" in api.get("/v1/openapi.json").expect(200)
    for node in cluster.nodes:
        node.kill()
    assert api.get("/healthz").expect(200) == api.get("/readyz").expect(200) == {"status": "ok"}


def test_a_down_node_has_no_stand_in(cluster):
    router = cluster.router
    worlds = [router.create_world(name_on(index)) for index in range(3)]
    poll = worlds[1].send("GET", "/events", wait=60)
    eventually(lambda: cluster.nodes[1].admin.api.get("/v1/limits").json["used"]["subscriptions"], "it waits")
    cluster.nodes[1].kill()
    poll.reply().refused("storage_unavailable", saying="broke off")
    worlds[1].put().refused("storage_unavailable", saying="cannot reach")

    router.await_status(1, "DOWN")
    worlds[1].put().refused("storage_unavailable", saying="cannot reach")
    assert cluster.holders(worlds[1].name) == []
    assert [worlds[index].put().status for index in (0, 2)] == [200, 200]

    cluster.nodes[1].start()
    router.await_status(1, "UP")
    worlds[1].put().expect(200)


def test_a_map_that_names_no_node_reaches_none(cluster):
    cluster.router.map.write_text("town node7\n")
    cluster.router.restart()
    cluster.router.world("town").put().refused("storage_unavailable")
    assert cluster.holders("town") == []


def test_a_node_without_tokens_is_not_served(cluster, endings):
    node = start_node(endings, cluster.directory / "open", kind=Daemon)
    node.create_world("town")
    router = cluster.add_router("r2", [node.address])
    router.await_status(0, "DOWN")
    router.world("town", None).get().refused("storage_unavailable")

    # As between a node's restart and the next check.
    router.ask("disable health node0/npcd; set server node0/npcd health up")
    router.world("town", None).get().refused("forbidden", saying="without an admin token")


def test_nodes_are_followed_through_dns(cluster, endings):
    records = {}
    port = reserve_port(endings, "127.0.0.2")
    router = cluster.add_router("r2", [f"npcd-0.npcd.test:{port}"],
                                NPCD_ROUTER_DNS=start_name_server(endings, records))
    world = router.world("town")
    for host in ["127.0.0.2", "127.0.0.3"]:
        world.get().refused("storage_unavailable")
        node = start_node(endings, cluster.directory / host, address=f"{host}:{port}")
        node.admin.create_world("town")
        records["npcd-0.npcd.test"] = host
        eventually(lambda: world.get().json == node.admin.world("town").read(), "the new address is used")
        records.clear()
        router.await_status(0, "MAINT")


def test_no_token_is_logged(cluster):
    router = cluster.router
    world = router.create_world(name_on(0)).with_token(None)
    with world.stream(token=ADMIN_TOKEN) as stream:
        cluster.nodes[0].stop()
        assert stream.has_ended()
    world.get("/stream", token=ADMIN_TOKEN).refused("storage_unavailable")
    world.get(f"/stream&token={ADMIN_TOKEN}").refused("storage_unavailable")
    router.api.get("/v1/worlds", token=ADMIN_TOKEN).refused("forbidden")
    too_long = f"/stream?token={ADMIN_TOKEN}&actor={'x' * 16000}"
    assert unchecked(world, too_long) == (431 if router.version() >= (3, 1) else 400, None)
    eventually(lambda: router.log.read_text().count(" 127.0.0.1:") >= 6, "all six requests are logged")
    assert f'"{world.prefix}/stream"' in router.log.read_text()
    assert ADMIN_TOKEN not in router.log.read_text()


def test_the_status_port_shows_each_node(cluster, endings):
    address = f"127.0.0.1:{reserve_port(endings)}"
    cluster.add_router("r2", NPCD_ROUTER_STATUS_BIND=address)
    for path, text in [("/healthz", b"ok"), ("/metrics", b'backend_status{proxy="node2",state="UP"} 1')]:
        connection = http.client.HTTPConnection(address, timeout=PATIENCE)
        endings.callback(connection.close)
        connection.request("GET", path)
        assert text in connection.getresponse().read()
