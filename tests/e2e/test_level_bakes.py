"""What may happen while a level is being baked."""

from pathlib import Path

import pytest

from harness import eventually
from levels import METRES, Level, put_level, yard

# Many seconds of work, which each test cuts short.
ENDLESS = Level().floor(0, 0, 2000, 2000).obj()


def is_baking(daemon):
    names = []
    for task in Path(f"/proc/{daemon.process.pid}/task").iterdir():
        try:
            names.append((task / "comm").read_text())
        except (FileNotFoundError, ProcessLookupError):
            continue  # the thread has ended
    return "npcd-bake\n" in names


def begin_endless_bake(world):
    call = world.send("PUT", "/levels/vast", ENDLESS)
    eventually(lambda: is_baking(world.daemon), "the bake has begun")
    return call


def test_the_world_goes_on_and_hanging_up_cancels_the_bake(start):
    daemon = start()
    world = daemon.create_world(**METRES)
    with begin_endless_bake(world):
        assert world.update(step=1)["time"] == 1
    eventually(lambda: not is_baking(daemon), "the bake has ended")
    assert world.get("/levels").expect(200) == {"levels": []}


def test_a_stop_cancels_the_bake_and_those_behind_it(start):
    daemon = start()
    world = daemon.create_world(**METRES)
    calls = [begin_endless_bake(world), world.send("PUT", "/levels/next", yard().obj())]
    world.read()
    daemon.stop()
    for call in calls:
        call.reply().refused("storage_unavailable", saying="shutting down")


def test_another_clients_level_does_not_wait(start_with_tokens):
    hub = start_with_tokens()
    with begin_endless_bake(hub.enrol("alice").create_world(**METRES)):
        put_level(hub.enrol("bob").create_world(**METRES), yard())


CHANGES = {
    "world_not_found": lambda hub, world: world.delete().expect(204),
    "invalid_value": lambda hub, world: world.patch("", {"up": "y"}).expect(200),
    "world_held": lambda hub, world: hub.admin.api.put("/v1/holds/town").expect(201),
    "unauthorized": lambda hub, world: hub.admin.api.put("/v1/clients/bob").expect(200),
    "forbidden": lambda hub, world: world.put("/members/bob", {"role": "reader"}).expect(200),
}


@pytest.mark.parametrize("code", CHANGES)
def test_a_change_before_the_bake_is_done_refuses_the_level(start_with_tokens, code):
    hub = start_with_tokens()
    alice = hub.enrol("alice")
    world = alice.create_world(**METRES)
    writer = world.share(hub.enrol("bob"), "writer")
    with begin_endless_bake(alice.create_world("other", **METRES)):
        waiting = writer.send("PUT", "/levels/keep", yard().obj())
        writer.read()  # which comes after the upload has asked the world for its axes
        CHANGES[code](hub, world)
    waiting.reply().refused(code)
    assert world.get("/levels/keep").status == 404
