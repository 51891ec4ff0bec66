"""Many walkers who want the same place."""

import itertools
import math

import pytest

from levels import METRES, Level, put_level
from playback import Playback, walker


@pytest.fixture
def game(daemon, vacant):
    return Playback(daemon.create_world(vacant.name, settings={"rules": "living"}, **METRES))


def least_gap(game, names):
    return min(math.dist(a, b) for a, b in itertools.combinations(map(game.position, names), 2))


def walks(events):
    return [event for event in events if event["type"] == "path" and event["speed"] > 0]


def test_a_pile_parts_with_one_walk_each(game):
    crowd = [f"n{number}" for number in range(1000)]
    game.update(actors=[walker(name) for name in crowd])
    game.update(step=60)
    assert len(walks(game.events)) == len(crowd) - 1  # the last has the point to itself
    assert all(game.stands(name) for name in crowd)
    assert least_gap(game, crowd) > 0.75
    assert max(math.hypot(*game.position(name)) for name in crowd) < 40


def test_a_pile_in_a_corridor_spreads_along_it(game):
    put_level(game.world, Level().floor(-60, -1.2, 60, 1.2))
    crowd = [f"n{number}" for number in range(170)]
    game.update(actors=[walker(name) for name in crowd])
    game.update(step=60)
    assert least_gap(game, crowd) > 0.75
