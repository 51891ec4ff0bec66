"""npcd-provision."""

from cluster import name_on
from commands import move, provision


def statuses(cluster, token):
    return [node.api.with_token(token).get("/v1/worlds").status for node in cluster.nodes]


def test_one_token_works_everywhere_once_a_down_node_is_back(cluster):
    path = cluster.directory / "east.token"
    cluster.nodes[1].kill()
    output = provision(cluster, "east", "--token-file", path).fails("node2: made east", "not done on node1")
    token = path.read_text().strip()
    assert path.stat().st_mode & 0o777 == 0o600
    cluster.nodes[1].start()

    with cluster.router.create_world(name_on(0), token).stream() as stream:
        output += provision(cluster, "east", "--token-file", path).succeeds()
        cluster.router.world(name_on(0), token).emit("still-here")
        assert stream.next()["actor"] == "still-here"
    assert statuses(cluster, token) == [200] * 3
    assert token not in output


def test_a_token_is_replaced_only_on_request(cluster):
    old = cluster.enrol("east", indexes=[2])
    path = cluster.directory / "new.token"
    provision(cluster, "east", "--token-file", path).fails("another token on node2", "--rotate")
    assert not path.exists() and statuses(cluster, old) == [401, 401, 200]
    provision(cluster, "east", "--token-file", path, "--rotate").succeeds()
    assert statuses(cluster, old) == [401] * 3
    assert statuses(cluster, path.read_text().strip()) == [200] * 3


def test_revoking_ends_access_and_keeps_worlds(cluster):
    token = cluster.enrol("east")
    cluster.router.create_world(name_on(1), token)
    cluster.router.create_world(name_on(2)).put("/members/east", {"role": "reader"}).expect(201)
    hold = f"/v1/holds/{name_on(2)}"
    cluster.nodes[2].admin.api.put(hold).expect(201)
    provision(cluster, "east", "--revoke").fails("node2: the token is void", "not done on node2")
    assert statuses(cluster, token) == [401] * 3

    cluster.nodes[2].admin.api.delete(hold).expect(204)
    output = provision(cluster, "east", "--revoke").succeeds()
    assert "node0: there is no east" in output and "node1: the token is void; east stays" in output
    assert cluster.holders(f"east:{name_on(1)}") == [1]
    assert cluster.nodes[2].admin.world(name_on(2)).get("/members").json["members"] == []

    move(cluster, name_on(1), "node0").succeeds()
    assert cluster.holders(f"east:{name_on(1)}") == [0]
    assert statuses(cluster, token) == [401] * 3


def test_revoking_deletes_a_client_that_owns_nothing(cluster):
    cluster.enrol("east")
    provision(cluster, "east", "--revoke").succeeds()
    for node in cluster.nodes:
        assert node.admin.api.get("/v1/clients").json["clients"] == [{"name": "default"}]


def test_bad_input_is_named(cluster):
    (cluster.directory / "short.token").write_text("short")
    (cluster.directory / "west.token").write_text(cluster.enrol("west"))
    for arguments, saying in [
            (["east/x", "--revoke"], "a client's name is"),
            (["default", "--revoke"], "is the admin"),
            (["east", "--token-file", "short.token"], "fewer than 32"),
            (["east", "--token-file", "absent/east.token"], "absent"),
            (["east", "--token-file", "west.token"], "another client has this token")]:
        provision(cluster, *arguments).fails(saying)
    for node in cluster.nodes:
        assert node.admin.api.get("/v1/clients").json["clients"] == [{"name": "default"}, {"name": "west"}]
