"""npcd-move, when nothing gets in its way, and what it refuses."""

import pytest

from cluster import reserve_port
from commands import move
from harness import npc
from towns import NAME, PRIVATE, SHARED


def test_worlds_move_with_their_members_and_come_back(cluster, towns):
    cluster.router.map.write_text(f"# Ours\n{NAME}x node2")
    cluster.router.map.chmod(0o640)
    for index in (1, 1, 2, 0):
        assert towns.move(index).succeeds().endswith(f"{NAME} is on node{index}\n")
        towns.assert_only_on(index)
        assert cluster.router.map.read_text() == f"# Ours\n{NAME}x node2\n{NAME} node{index}\n"
        cluster.router.restart()
        towns.assert_served_by(index)
    assert cluster.router.map.stat().st_mode & 0o777 == 0o640


def test_a_subscriber_is_told_to_come_back_and_resynchronise(towns):
    world = towns.worlds[0]
    cursor = world.read()["cursor"]
    with world.stream() as stream:
        towns.move(1).succeeds()
        assert stream.error()["code"] == "world_held"
    world.get("/events", after=cursor).refused("cursor_expired")


def test_a_large_world_moves_to_a_node_outside_the_hash(cluster):
    cluster.router = cluster.add_router("r2", NPCD_HASHED_NODES="1")
    world = cluster.router.create_world("city")
    for batch in range(2):
        world.update(actors=[npc(f"{batch}-{number:0120}", (1e4 * number, 0, 0)) for number in range(15000)])
    before = sorted(world.download("/export").splitlines())
    assert sum(map(len, before)) > 4 << 20
    move(cluster, "city", "node2").succeeds()
    assert cluster.holders("city") == [2]
    assert sorted(world.download("/export").splitlines()) == before


def test_every_router_is_told_and_one_that_is_not_meets_a_fence(cluster, towns, endings):
    port = reserve_port(endings)
    second = cluster.add_router("r2", NPCD_ROUTER_SOCKET=f"127.0.0.1:{port}")
    forgotten = cluster.add_router("r3")
    towns.move(1, "--router", cluster.router.socket, "--router", second.socket).succeeds()
    assert second.node_of(NAME) == "node1"
    forgotten.world(NAME).put().refused("world_held")
    forgotten.world(NAME).get().refused("world_held")

    # Even with nothing but that router to go by, the worlds are found, and its empty node is no source.
    towns.move(2, "--router", forgotten.socket, "--map", forgotten.map).succeeds()
    towns.move(2).succeeds()
    towns.assert_only_on(2)


def test_the_map_is_published_and_a_restarting_router_is_awaited(cluster, towns):
    router = cluster.router
    router.map.write_text("other node2\n")
    router.restart()
    command = towns.move(1, "--publish", f"cat > {router.map}", interrupt=("SIGSTOP", "add map")).await_pause()
    assert router.map.read_text() == f"other node2\n{NAME} node1\n"
    router.restart()
    command.succeeds()
    towns.assert_only_on(1)


def test_a_map_that_cannot_be_stored_holds_up_no_write(towns):
    assert "Holding" not in towns.move(1, "--publish", "exit 3").fails("--publish command failed with status 3")
    towns.assert_only_on(0)


def test_routers_that_disagree_are_not_published(cluster, towns):
    second = cluster.add_router("r2")
    second.ask(f"add map {second.map} other node1")
    towns.move(1, "--router", cluster.router.socket, "--router", second.socket,
               "--publish", "cat").fails("disagree on other")
    third = cluster.add_router("r3", NPCD_HASHED_NODES="2")
    towns.move(1, "--router", cluster.router.socket, "--router", third.socket).fails("NPCD_HASHED_NODES")
    towns.assert_only_on(0)


def test_bad_input_is_named(cluster, towns):
    (cluster.directory / "wrong.token").write_text("wrong\n")
    (cluster.directory / "empty.token").touch()
    for arguments, saying in [
            ([SHARED, "node1"], "without its owner"),
            (["a;b", "node1"], "a world's name is"),
            (["npcd-move.x", "node1"], "own holds"),
            (["twon", "node1"], "no node serves a world named twon"),
            ([NAME, "node3"], "the router has node0, node1, node2"),
            ([NAME, "node1", "--admin-token-file", "wrong.token"], "401 unauthorized"),
            ([NAME, "node1", "--admin-token-file", "empty.token"], "must hold a token"),
            ([NAME, "node1", "--map", "absent.map"], "absent.map"),
            ([NAME, "node1", "--router", "absent.sock"], "absent.sock does not answer"),
            ([NAME, "node1", "--node", "node1=nowhere"], "HOST:PORT"),
            ([NAME, "node1", "--node", f"node1={cluster.nodes[0].address}"], "the same npcd")]:
        move(cluster, *arguments).fails(saying)
    towns.assert_only_on(0)


def test_a_missing_client_or_a_recording_stops_it_before_any_hold(cluster, towns):
    cluster.nodes[1].admin.api.delete("/v1/clients/bob").expect(204)
    assert "Holding" not in towns.move(1).fails(f"node1 lacks these clients of {SHARED}: bob")
    cluster.router.world(PRIVATE).put("/recording").expect(201)
    assert "Holding" not in towns.move(2).fails(f"{PRIVATE} has a recording")
    towns.assert_only_on(0)


def test_a_recording_that_starts_at_the_last_moment_is_kept(cluster, towns):
    command = towns.move(1, interrupt=("SIGSTOP", f"PUT /v1/holds/{NAME}")).await_pause()
    cluster.router.world(PRIVATE).put("/recording").expect(201)
    command.fails("has a recording")
    towns.assert_only_on(0)


@pytest.mark.parametrize("owner, step, is_held, saying", [
    ("default", 0, False, "is in use on node0, node1"),
    ("default", 100, True, "further on in time than node0's"),
    ("bob", 0, True, "not on node0")])
def test_a_world_that_no_move_left_on_the_target_is_kept(cluster, towns, owner, step, is_held, saying):
    admin = cluster.nodes[1].admin
    stranger = admin.create_world(f"{owner}:{NAME}")
    stranger.update(actors=[npc("stranger")], step=step)
    if is_held:
        admin.api.put(f"/v1/holds/{NAME}").expect(201)
    towns.move(1).fails(saying)
    if is_held:
        towns.move(2).succeeds()
    towns.assert_served_by(2 if is_held else 0)
    assert stranger.actor("stranger")


def test_a_world_that_the_map_does_not_lead_to_is_left(cluster):
    cluster.nodes[1].admin.create_world(NAME)
    move(cluster, NAME, "node2").fails(f"routed to node0, but node1 serves {PRIVATE}")
    assert cluster.holders(NAME) == [1]


def test_a_hold_placed_by_hand_is_respected(cluster, towns):
    cluster.nodes[0].admin.api.put(f"/v1/holds/{NAME}").expect(201)
    towns.move(1).fails("no node serves", "node0: fenced, with a copy")
    assert cluster.holders(SHARED) == [0] and not towns.write()


def test_a_refused_import_gives_the_world_back(cluster, towns):
    cluster.router.world(PRIVATE).update(actors=[npc(f"{number:0120}") for number in range(20000)], limit=1)
    towns.write()
    target = cluster.nodes[1]
    target.kill()
    target.flags += ("--max-actors", "10")
    target.start()
    towns.move(1).fails("node1 refuses POST", "limit_exceeded")
    towns.assert_only_on(0)


def test_only_the_nodes_concerned_must_be_up(cluster, towns):
    cluster.nodes[2].kill()
    towns.move(2).fails("node2 at", "does not answer")
    assert "Leaving out a node: node2" in towns.move(1).succeeds()
    towns.assert_only_on(1)
    lines = move(cluster, NAME).succeeds().splitlines()
    assert lines[:3] == [f"{NAME} is routed to node1", "node0: fenced", f"node1: serves {SHARED}, {PRIVATE}"]
