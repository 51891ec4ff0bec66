"""Many walkers who want the same place."""

import itertools
import math

import pytest

from playback import Playback, walker


@pytest.fixture
def game(daemon, vacant):
    return Playback(daemon.create_world(vacant.name, units_per_metre=1, settings={"rules": "living"}))


def walks(events):
    return [event for event in events if event["type"] == "path" and event["speed"] > 0]


def test_a_pile_parts_with_one_walk_each(game):
    crowd = [f"n{number}" for number in range(1000)]
    game.update(actors=[walker(name) for name in crowd])
    game.update(step=60)
    assert len(walks(game.events)) == len(crowd) - 1  # the last has the point to itself
    assert all(game.stands(name) for name in crowd)
    places = [game.position(name) for name in crowd]
    assert min(math.dist(a, b) for a, b in itertools.combinations(places, 2)) > 0.75
    assert max(math.hypot(*place) for place in places) < 40
