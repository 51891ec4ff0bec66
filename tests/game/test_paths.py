"""Bodies get where they are going, and never through a box."""

from random import Random

from bodies import Body
from boxes import is_clear
from land import BOXES, CAMP, ROCK, SQUARE, WOOD
from paths import SOLID, is_free, is_walkable, route
from town import spot_near


def test_walks_between_town_camp_and_wood_touch_no_box() -> None:
    dice = Random(1)
    body = Body("walker", "guard", SQUARE)
    for _ in range(40):
        goal, before = spot_near(dice.choice([SQUARE, CAMP, WOOD]), 60, dice), body.at
        while not body.walk(goal, 6):
            assert is_clear(BOXES, before, body.at)
            before = body.at
        assert abs(body.at - goal) < 0.01


def test_a_body_stops_at_the_foot_of_the_rock() -> None:
    body = Body("wolf", "wolf", WOOD + 5)
    while not body.walk(complex(ROCK.west + 1, ROCK.south + 2), 6):
        pass
    assert ROCK.grown(0.6).holds(body.at) and not ROCK.holds(body.at)


def test_a_body_on_the_edge_of_a_box_steps_off_it() -> None:
    goal, edge = SQUARE + 3, complex(SOLID[2].west, 12)
    assert not is_free(edge)
    way = route(edge, goal)
    assert way[0] == goal and abs(way[-1] - edge) < 0.3
    assert all(is_walkable(a, b) for a, b in zip(way, way[1:]))
