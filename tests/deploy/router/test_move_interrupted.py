"""npcd-move, when it or a node dies part of the way, or another move gets in between."""

import signal

import pytest

from commands import move
from harness import eventually
from towns import NAME, SHARED

ROUTING = "(add|set) map"


@pytest.mark.parametrize("turn", [1, 0, 2], ids=["finished", "undone", "sent elsewhere"])
def test_a_move_killed_before_each_step(cluster, towns, turn):
    home, seen = 0, ""
    for step in range(1, 50):
        command = towns.move((home + 1) % 3, interrupt=("SIGKILL", step))
        if command.finish() == 0:
            break
        assert command.process.returncode == -signal.SIGKILL, command.output
        seen += command.output.splitlines()[-1]
        # Whichever node takes this write, if any does, the next move must not lose it.
        towns.write()
        if step % 2:
            cluster.router.restart()
        home = (home + turn) % 3
        towns.move(home).succeeds()
        towns.assert_only_on(home)
    else:
        pytest.fail("the move has no end")
    for kind in ["import", "body's end", "members", "os.rename", "set map", "DELETE /v1/worlds"]:
        assert kind in seen


def test_a_published_map_that_takes_effect_late_loses_nothing(cluster, towns):
    """The second move cannot see that the map already names node1, where it leaves half a copy."""
    publish = ("--publish", f"cat > {cluster.router.map}")
    assert towns.move(1, *publish, interrupt=("SIGKILL", ROUTING)).finish() == -signal.SIGKILL
    assert towns.move(0, *publish, interrupt=("SIGKILL", "members")).finish() == -signal.SIGKILL
    assert cluster.router.node_of(NAME) == "node0"
    towns.move(0, *publish).succeeds()
    towns.assert_only_on(0)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_move_that_is_asked_to_stop_gives_the_world_back(towns, name):
    towns.move(1, interrupt=(name, "members")).fails("interrupted")
    towns.assert_only_on(0)


def test_the_target_dies(cluster, towns):
    command = towns.move(1, interrupt=("SIGSTOP", "body's end")).await_pause()
    assert not towns.write()
    cluster.nodes[1].kill()
    command.fails("node1 at", "does not answer")
    towns.assert_served_by(0)
    cluster.nodes[1].start()
    towns.move(1).succeeds()
    cluster.router.await_status(1, "UP")
    towns.assert_only_on(1)


def test_the_source_of_a_real_time_world_dies(cluster):
    world = cluster.router.create_world(NAME, clock="realtime")
    eventually(lambda: world.read()["time"] > 0.2, "time has passed")
    command = move(cluster, NAME, "node1", interrupt=("SIGSTOP", "body's end")).await_pause()
    cluster.nodes[0].kill()
    command.fails("node0 at", "still held off")
    cluster.nodes[0].start()
    move(cluster, NAME, "node1").succeeds()
    assert cluster.holders(NAME) == [1]
    time = world.update()["time"]
    eventually(lambda: world.read()["time"] > time, "its clock runs again")


def test_an_old_copy_does_not_stand_in_for_one_that_is_down(cluster, towns):
    assert towns.move(1, interrupt=("SIGKILL", "DELETE /v1/worlds")).finish() == -signal.SIGKILL
    assert towns.write()
    cluster.nodes[1].kill()
    towns.move(0).fails("node1 at", "does not answer")
    stale = cluster.add_router("r2")
    towns.move(0, "--router", stale.socket, "--map", stale.map).fails("no node serves")
    cluster.nodes[1].start()
    towns.move(0).succeeds()
    towns.assert_only_on(0)


def test_the_router_dies(cluster, towns):
    command = towns.move(1, "--wait", 0, interrupt=("SIGSTOP", ROUTING)).await_pause()
    cluster.router.stop()
    command.fails("the router at", "still held off")
    cluster.router.start()
    assert f"node1: holds {SHARED}" in move(cluster, NAME).succeeds()
    towns.move(1).succeeds()
    towns.assert_only_on(1)


def test_one_move_at_a_time(towns):
    first = towns.move(1, interrupt=("SIGSTOP", "members")).await_pause()
    towns.move(2).fails("another npcd-move")
    towns.move(0, machine="there").fails("has locked node0", "--take-over")
    first.succeeds()
    towns.assert_only_on(1)


def test_a_move_that_was_taken_over_goes_no_further(towns):
    first = towns.move(1, interrupt=("SIGSTOP", "members")).await_pause()
    towns.move(1, "--take-over", machine="there").succeeds()
    assert towns.write()
    first.fails("another move has taken")
    towns.assert_only_on(1)
