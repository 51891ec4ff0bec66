"""The director for roles.py in Python and JavaScript, and what only these two are tested for."""

import pytest

from roles import SETTINGS, Director
from shape import problems


class PackageDirector(Director):
    def __init__(self, world, game, relay):
        super().__init__(world)
        self.game = game
        self.away = relay.without_streams

    def do(self, calls):
        self.game.say(*calls)

    def heard(self):
        self.game.frame()
        return self.game.heard

    def problems(self):
        return [culprit for _, culprit in problems(self.game)]


@pytest.fixture
def director(hub, relay, play):
    world = hub.admin.create_world(up="y", units_per_metre=1)
    return PackageDirector(world, play(ttl=0, up="y", units_per_metre=1, settings=SETTINGS), relay)


def test_the_hour_of_a_lost_world_has_run_on(world, play):
    game = play(settings={"day_length": 240_000})
    game.say(["set_hour", 23])
    game.do(["skip", 30_000])
    world.delete().expect(204)
    game.until(lambda: world.get().json.get("hour") == pytest.approx(2, abs=0.1), "it is three hours later")


def test_a_member_is_refused_what_is_the_owners_and_goes_on(hub, world, play):
    bob = hub.enrol("bob")
    world.share(bob, "writer")
    game = play(world="default:town", token=bob.token)
    game.say(["set_hour", 3], ["set_behaviour", "beg", {}], ["remove_behaviour", "nap"],
             ["set_actor", "tam", {"kind": "npc", "position": [0, 0, 0]}])
    assert problems(game) == [("forbidden", "nap"), ("forbidden", None), ("forbidden", "beg")]
    assert world.actor("tam")["kind"] == "npc"
