"""Each measure of town life, on made-up events: it passes good play, and fails the fault that it is for."""

import pytest

from days import FIRST_HOUR, Entry
from inn import TAPROOM, WAY_IN, TownWithInn
from land import EAST_GATE, SQUARE
from link import Json
from measure import Measure
from measures_of_behaviours import Behaviours, ChatterBeyondRoutine
from measures_of_paths import Jumps, PathRate
from measures_of_routine import Places, Resuming, Roaming, SettingOff, Sleep
from sketch import FIELD, Sketch
from terrain import Spot
from town import Town
from troupe import RICH

SHOP = Entry(FIRST_HOUR, "sell", (FIELD + 28,))  # a walk of 20 s
BED = Entry(FIRST_HOUR, "sleep", (FIELD,), asleep=True)


def resident(measure: type[Measure], *day: Entry) -> Sketch:
    sketch = Sketch("townsfolk", FIELD, measure)
    sketch.npc.day, sketch.npc.activity = day, day[0].activity
    return sketch


@pytest.mark.parametrize("delay, activity, is_met", [(35, "sell", True), (39, "sell", False), (0, "", False)])
def test_an_npc_must_be_at_its_activity_in_time(delay: float, activity: str, is_met: bool) -> None:
    sketch = resident(Places, SHOP)
    sketch.npc.activity = activity
    sketch.wait(delay)
    sketch.send(Spot(FIELD), Spot(FIELD + 28), speed=1.4)
    sketch.wait(60)
    assert sketch.verdict(Places).is_met == is_met


@pytest.mark.parametrize("action, delay, is_met", [("none", 30, True), ("none", 40, False),
                                                   ("return", 40, False)])
def test_the_time_to_get_back_runs_from_the_end_of_a_fight(action: str, delay: float, is_met: bool) -> None:
    sketch = resident(Resuming, SHOP)
    sketch.decide("fight", 100)
    sketch.decide(action, delay)
    sketch.decide("none")
    sketch.send(Spot(FIELD), Spot(FIELD + 28), speed=1.4)
    sketch.wait(25)
    assert sketch.verdict(Resuming).is_met == is_met


@pytest.mark.parametrize("goal, is_met", [(EAST_GATE + 14, True), (EAST_GATE - 42, False)])
def test_a_shut_gate_excuses_only_those_whose_way_it_bars(goal: complex, is_met: bool) -> None:
    sketch = resident(Places, SHOP._replace(points=(goal,)))
    sketch.npc.at, sketch.npc.terrain = EAST_GATE - 14, (town := Town())
    town.is_open = False
    sketch.wait(20)
    town.is_open = True
    sketch.wait(25)
    sketch.send(sketch.npc.spot, Spot(goal), speed=1.4)
    sketch.wait(25)
    assert sketch.verdict(Places).is_met == is_met


@pytest.mark.parametrize("count, is_met", [(5, True), (6, False)])
def test_a_town_must_not_set_off_at_once(count: int, is_met: bool) -> None:
    sketch = resident(SettingOff, SHOP)
    for _ in range(2):
        sketch.tick([], [{"type": "activity"}] * count)
    assert sketch.verdict(SettingOff).is_met == is_met


@pytest.mark.parametrize("entry", [Entry(0, "watch", (FIELD, FIELD + 8)), Entry(0, "roam", (FIELD,), 9)])
@pytest.mark.parametrize("pause, is_met", [(80, True), (100, False)])
def test_a_patrol_or_a_wanderer_must_move_on(entry: Entry, pause: float, is_met: bool) -> None:
    sketch = resident(Roaming, entry)
    sketch.wait(1)
    sketch.send(Spot(FIELD), Spot(FIELD + 8))
    sketch.wait(pause)
    assert sketch.verdict(Roaming).is_met == is_met


@pytest.mark.parametrize("dozes, wakes, is_met", [(25, 65, True), (35, 65, False), (25, 70, False)])
def test_a_sleeper_must_sleep_and_wake(dozes: float, wakes: float, is_met: bool) -> None:
    sketch = resident(Sleep, BED, SHOP._replace(hour=FIRST_HOUR + 0.5))  # which is at 60 s
    for event, pause in ("fell_asleep", dozes), ("woke", wakes - dozes):
        sketch.wait(pause)
        sketch.emit(event)
        sketch.npc.asleep = event == "fell_asleep"
    assert sketch.verdict(Sleep).is_met == is_met


def test_a_blow_must_wake_a_sleeper() -> None:
    sketch = resident(Sleep, BED)
    sketch.npc.asleep = True
    sketch.tick([{"type": "hit", "actor": "hero", "target": "npc"}], [{"type": "woke"}])
    sketch.strike()
    assert sketch.verdict(Sleep).episodes == ["0.1 npc slept through a blow"]


@pytest.mark.parametrize("gold, span, lasts, again_after, is_met", [
    (RICH, 5, 4, 60, True), (RICH - 1, 5, 4, 60, False), (RICH, 7, 4, 60, False), (RICH, 5, 5, 60, False),
    (RICH, 5, 4, 59, False), (RICH, 5, 4, 62, False)])
def test_a_beggar_must_beg_by_the_terms(gold: float, span: float, lasts: float, again_after: float,
                                        is_met: bool) -> None:
    sketch = Sketch("beggar", FIELD, Behaviours)
    sketch.hero.at, sketch.hero.gold = FIELD + span * 1j, gold
    for pause in again_after - lasts, 1:
        sketch.emit("action", action="custom", behaviour="beg", target="hero", reason="behaviour")
        sketch.wait(lasts - 0.1)
        sketch.decide("none", pause)
    assert sketch.verdict(Behaviours).is_met == is_met


@pytest.mark.parametrize("look, is_excused", [({}, True), ({"target": "hero"}, False)])
def test_a_noise_comes_before_begging(look: Json, is_excused: bool) -> None:
    sketch = Sketch("beggar", FIELD, Behaviours)
    sketch.hero.at, sketch.hero.gold = FIELD + 5j, RICH
    sketch.emit("action", action="look_at", reason="made_up", **look)
    sketch.wait(2)
    assert (sketch.verdict(Behaviours).episodes == []) == is_excused


@pytest.mark.parametrize("at", [SQUARE, TAPROOM])
@pytest.mark.parametrize("event, is_met", [("waypoint", True), ("found_body", False)])
def test_an_empty_town_may_only_keep_its_routines(at: complex, event: str, is_met: bool) -> None:
    sketch = Sketch("townsfolk", at, ChatterBeyondRoutine)
    for _ in range(4):
        sketch.wait(31)
        sketch.emit(event)
    assert sketch.verdict(ChatterBeyondRoutine).is_met == is_met


@pytest.mark.parametrize("start, is_met", [(WAY_IN.near, True), (WAY_IN.near - 1j, False)])
def test_only_the_door_leads_into_the_inn(start: complex, is_met: bool) -> None:
    sketch = Sketch("townsfolk", start, Jumps)
    sketch.npc.terrain = TownWithInn()
    sketch.send(Spot(start))
    sketch.emit("entered", point=Spot(WAY_IN.far).position())
    assert sketch.verdict(Jumps).is_met == is_met


def test_going_through_a_door_is_no_path() -> None:
    sketch = Sketch("townsfolk", FIELD, PathRate)
    sketch.emit("entered", point=Spot(FIELD).position())
    for _ in range(PathRate.MOST):
        sketch.send(Spot(FIELD))
    assert sketch.verdict(PathRate).is_met
