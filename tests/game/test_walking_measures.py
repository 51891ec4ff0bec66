"""Each measure of walking, on made-up paths: it passes good play, and fails the fault that it is for."""

from random import Random

import pytest

from bodies import Body
from land import EAST_GATE, HOUSES, TOWER, TOWN
from measures_of_footing import Crowding, OffTheGround, ThroughWalls
from measures_of_paths import Disagreement, Jumps, PathRate
from measures_of_pursuit import LongBlows, Stuck
from measures_of_senses import BlindAttacks
from sketch import BEHIND, FIELD, Sketch
from terrain import Spot
from town import Town

HERE = Spot(FIELD)
PORCH = complex(HOUSES[0].west + 1, HOUSES[0].south - 1)


def test_a_path_is_played_by_its_length_in_three_dimensions() -> None:
    sketch = Sketch()
    sketch.send(HERE, Spot(FIELD + 3, 4), Spot(FIELD + 3 - 10j, 4), speed=5)
    sketch.wait(1.9)
    assert (sketch.npc.spot, sketch.npc.facing) == (Spot(FIELD + 3 - 5j, 4), -1j)
    sketch.wait(5)
    assert (sketch.npc.spot, sketch.npc.facing) == (Spot(FIELD + 3 - 10j, 4), -1j)


@pytest.mark.parametrize("points, is_met", [
    ([PORCH, PORCH - 2, PORCH - 2 + 5j], True), ([PORCH, PORCH - 2 + 2.4j], False), ([PORCH + 3j], False)])
def test_a_path_may_round_a_corner_but_not_cut_it_or_stand_in_it(points: list[complex], is_met: bool) -> None:
    sketch = Sketch(at=points[0])
    sketch.send(*map(Spot, points), speed=40)
    sketch.wait(1)
    assert sketch.verdict(ThroughWalls).is_met == is_met


def test_the_gate_is_a_wall_while_it_is_shut() -> None:
    sketch = Sketch(at=EAST_GATE - 3)
    sketch.npc.terrain = Town(Random(1))
    for now, other, is_met in (0, FIELD, True), (100, EAST_GATE, True), (100, FIELD, False), (200, 0j, True):
        sketch.npc.terrain.change(now, [other])
        sketch.send(Spot(EAST_GATE - 3), Spot(EAST_GATE + 3))
        sketch.wait(2)
        assert sketch.verdict(ThroughWalls).is_met == is_met


@pytest.mark.parametrize("end, is_met", [(Spot(FIELD + 8, 0.5), True), (Spot(FIELD + 8, 0.6), False),
                                         (Spot(FIELD + 8, -0.6), False), (Spot(FIELD + 50), False)])
def test_a_path_may_not_fly_sink_or_leave_the_map(end: Spot, is_met: bool) -> None:
    sketch = Sketch()
    sketch.send(HERE, end)
    sketch.wait(15)
    assert sketch.verdict(OffTheGround).is_met == is_met


@pytest.mark.parametrize("end, health, is_met", [
    (Spot(FIELD + 0.4), 100, False), (Spot(FIELD + 0.6), 100, True), (Spot(FIELD - 5), 100, True),
    (Spot(FIELD, 3), 100, True), (HERE, 0, True)])
def test_only_the_living_who_stand_on_one_floor_can_crowd(end: Spot, health: float, is_met: bool) -> None:
    sketch = Sketch()
    sketch.npc.health = health
    sketch.referee.bodies["other"] = Body("other", "bandit", FIELD + 5)
    sketch.send(HERE)
    sketch.send(Spot(FIELD + 5), end, actor="other")
    sketch.wait(5)
    assert sketch.verdict(Crowding).is_met == is_met


def test_only_a_move_by_the_game_excuses_a_jump() -> None:
    for placed, start, is_met in (0, 4, True), (0, 4.1, False), (20, 20.5, True), (20, 4, False):
        sketch = Sketch()
        sketch.send(HERE, Spot(FIELD + 10))
        sketch.wait(0.9)
        if placed:
            sketch.npc.place(FIELD + placed)
        sketch.send(Spot(FIELD + start))
        assert sketch.verdict(Jumps).is_met == is_met


def test_what_npcd_shows_must_be_what_the_path_gives() -> None:
    sketch = Sketch()
    sketch.send(HERE, Spot(FIELD + 10))
    sketch.wait(0.9)
    for gone, facing, is_met in (4, [2, 0, 0], True), (3.9, [1, 0, 0], False), (4, [0, 1, 0], False):
        shown = {"id": "npc", "position": Spot(FIELD + gone).position(), "facing": facing}
        sketch.referee.compare(1, [shown])
        assert sketch.verdict(Disagreement).is_met == is_met


def test_a_sixth_path_in_a_second_is_too_many() -> None:
    for pause, is_met, rate in (0.1, True, "4.88/s"), (0, False, "9.52/s"):
        sketch = Sketch()
        sketch.decide("fight")
        for _ in range(20):
            sketch.send(HERE)
            sketch.wait(pause)
        verdict = sketch.verdict(PathRate)
        assert verdict.is_met == is_met and rate in verdict.figure


def test_a_blow_and_an_attack_are_judged_from_where_the_npc_is_at_that_instant() -> None:
    for time, is_met in (0.19, True), (0.11, False):
        sketch = Sketch(at=BEHIND + 3j)
        sketch.send(sketch.npc.spot, Spot(BEHIND), speed=8)
        sketch.emit("attack", target="hero", time=time)
        assert sketch.verdict(LongBlows).is_met == is_met
    for time, is_met in (0.19, True), (0.11, False):
        sketch = Sketch()
        sketch.send(HERE, Spot(FIELD + 0.6), Spot(BEHIND))
        sketch.emit("action", action="fight", target="hero", reason="made_up", time=time)
        assert sketch.verdict(BlindAttacks).is_met == is_met


@pytest.mark.parametrize("action, hero, is_met", [
    ("fight", FIELD + 1.5, True), ("fight", FIELD + 2.5, False), ("uphold_law", FIELD + 2.5, True),
    ("report", BEHIND, False), ("flee", FIELD + 1, False), ("look_at", BEHIND, True),
    ("return", FIELD + 2, True), ("search", BEHIND, False)])
def test_one_who_stands_is_stuck_if_it_has_somewhere_to_be(action: str, hero: complex, is_met: bool) -> None:
    sketch = Sketch()
    sketch.hero.at = hero
    sketch.decide(action, 9)
    assert sketch.verdict(Stuck).is_met
    sketch.wait(3)
    assert sketch.verdict(Stuck).is_met == is_met


def test_shuffling_on_the_spot_is_stuck_but_a_long_way_round_is_not() -> None:
    for swing, is_met in (1, False), (8, True):
        sketch = Sketch()
        sketch.send(*[HERE, Spot(FIELD + swing)] * 30)
        sketch.decide("fight", 12)
        assert sketch.verdict(Stuck).is_met == is_met


def test_under_a_perch_is_as_near_as_one_can_get() -> None:
    edge = complex(TOWER.west + 0.2, TOWER.south + 2)
    for gap, is_met in (1, True), (10, False):
        sketch = Sketch(at=edge - gap)
        sketch.hero.place(edge, TOWER.top)
        sketch.decide("fight", 12)
        assert sketch.verdict(Stuck).is_met == is_met


def test_one_who_flees_is_stuck_even_in_a_corner() -> None:
    sketch = Sketch(at=complex(TOWN.west + 0.5, TOWN.south + 0.5))
    sketch.hero.at = complex(TOWN.west + 5, TOWN.south + 5)
    sketch.decide("flee", 12)
    assert not sketch.verdict(Stuck).is_met


def test_a_follower_that_is_left_behind_is_stuck() -> None:
    sketch = Sketch()
    sketch.referee.watch(0, {"actors": [{"id": "npc", "leader": "hero"}], "reports": []}, [])
    sketch.wait(12)
    assert not sketch.verdict(Stuck).is_met
