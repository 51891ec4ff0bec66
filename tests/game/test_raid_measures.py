"""Each measure of the raid, on made-up events: it passes good play, and fails the fault that it is for."""

import pytest

from land import HOUSES
from link import Json
from measures_of_abilities import AbilityTerms, Effects, Healing, HoldingBack, Turns
from measures_of_pursuit import LongBlows, Stuck
from measures_of_resolve import Flapping
from measures_of_senses import BlindAttacks, UnansweredBlows
from measures_of_threat import Taunts, TopThreat
from sketch import AHEAD, FIELD, Sketch
from terrain import Spot
from troupe import ARCHER, BOSS, HEALER


def use(sketch: Sketch, ability: str, target: str = "hero") -> None:
    sketch.emit("attack", target=target, ability=ability, style="missile")


@pytest.mark.parametrize("delay, held_for, is_met", [(0.4, 3.5, True), (0.6, 3.5, False), (0, 3.5, False)])
def test_a_taunt_must_take_at_once_and_hold(delay: float, held_for: float, is_met: bool) -> None:
    sketch = Sketch(BOSS, FIELD, Taunts)
    sketch.report("taunt", duration=4)
    sketch.wait(delay)
    sketch.decide("fight", held_for)
    sketch.decide("flee", 1)
    assert sketch.verdict(Taunts).is_met == is_met


@pytest.mark.parametrize("field, is_met", [("calm", True), ("run_speed", False)])
def test_calm_ends_a_taunt_and_a_turn(field: str, is_met: bool) -> None:
    sketch = Sketch(BOSS, FIELD, Taunts, Turns)
    sketch.report("taunt", duration=4)
    sketch.decide("fight")
    sketch.emit("attack", target="hero", style="melee")
    sketch.report("effect", field=field, amount=100, duration=2)
    sketch.decide("investigate")
    for number in range(Turns.MOST):
        sketch.emit("attack", actor=f"npc-{number}", target="hero", style="melee")
    assert sketch.verdict(Taunts).is_met == sketch.verdict(Turns).is_met == is_met


def test_a_measure_with_nothing_to_measure_is_missed() -> None:
    assert not Sketch(BOSS, FIELD, Taunts).verdict(Taunts).is_met


@pytest.mark.parametrize("report, amount, is_met", [
    ("threat", 109, True), ("threat", 111, False), ("heal", 109, True), ("heal", 111, False)])
def test_the_boss_must_turn_to_a_tenth_more_threat(report: str, amount: float, is_met: bool) -> None:
    sketch = Sketch(BOSS, FIELD, TopThreat)
    sketch.add("rival", "player", AHEAD)
    sketch.emit("action", action="fight", target="rival", reason="opponent")
    sketch.decide("fight")
    sketch.report("hit", damage=100)
    sketch.report(report, actor="rival", target="npc" if report == "threat" else "hero", amount=amount)
    sketch.wait(4)
    assert sketch.verdict(TopThreat).is_met == is_met


@pytest.mark.parametrize("span, pause, is_met", [
    (20, 9.9, True), (20, 9.8, False), (25.1, 10, False), (5.9, 10, False)])
def test_an_ability_must_keep_its_ranges_and_cooldown(span: float, pause: float, is_met: bool) -> None:
    sketch = Sketch(BOSS, FIELD, AbilityTerms)
    sketch.hero.at = FIELD + span
    for _ in range(2):
        use(sketch, "hurl")
        sketch.wait(pause)
    assert sketch.verdict(AbilityTerms).is_met == is_met


@pytest.mark.parametrize("role, health, is_behind_wall, is_met", [
    (ARCHER, 119, False, True), (ARCHER, 120, False, False), ("player", 119, False, False),
    (ARCHER, 119, True, False)])
def test_a_heal_is_for_a_wounded_friend_in_sight(role: str, health: float, is_behind_wall: bool,
                                                 is_met: bool) -> None:
    porch = complex(HOUSES[0].west + 1, HOUSES[0].south - 1)
    sketch = Sketch(HEALER, porch, AbilityTerms)
    sketch.add("other", role, porch + (12j if is_behind_wall else 12)).health = health
    use(sketch, "mend", "other")
    assert sketch.verdict(AbilityTerms).is_met == is_met


@pytest.mark.parametrize("pause, is_met", [(10.5, True), (11.5, False)])
def test_a_healer_must_heal_within_3_s_of_being_able_to(pause: float, is_met: bool) -> None:
    sketch = Sketch(HEALER, FIELD, Healing)
    sketch.add("friend", ARCHER, FIELD + 10).health = 50
    use(sketch, "mend", "friend")
    sketch.wait(pause)
    assert sketch.verdict(Healing).is_met == is_met


@pytest.mark.parametrize("stops_at, is_met", [(8, True), (5, False)])
def test_an_archer_must_not_close_in(stops_at: float, is_met: bool) -> None:
    sketch = Sketch(ARCHER, FIELD, HoldingBack)
    sketch.decide("fight")
    use(sketch, "shoot")
    sketch.send(Spot(FIELD), Spot(sketch.hero.at + stops_at * 1j))
    sketch.wait(5)
    assert sketch.verdict(HoldingBack).is_met == is_met


@pytest.mark.parametrize("attackers, pause, is_met", [(4, 0, True), (5, 0, False), (5, 0.3, True)])
def test_only_four_may_strike_at_a_time(attackers: int, pause: float, is_met: bool) -> None:
    sketch = Sketch(BOSS, FIELD, Turns)
    for number in range(attackers):
        sketch.emit("attack", actor=f"npc-{number}", target="hero", style="melee")
        sketch.wait(pause)
    assert sketch.verdict(Turns).is_met == is_met


@pytest.mark.parametrize("ends, meanwhile, is_met", [
    (2, "", True), (1.9, "", False), (2.1, "", False), (2, "attack", False), (2, "path", False)])
def test_a_stun_must_hold_and_end_on_time(ends: float, meanwhile: str, is_met: bool) -> None:
    sketch = Sketch(BOSS, FIELD, Effects)
    sketch.report("effect", field="incapacitated", duration=2)
    sketch.emit(meanwhile or "awareness", points=[Spot(FIELD).position(), Spot(AHEAD).position()], speed=1)
    sketch.wait(ends - 0.3)
    sketch.emit("effect_ended", field="incapacitated", time=ends)
    assert sketch.verdict(Effects).is_met == is_met


@pytest.mark.parametrize("is_struck", [True, False])
def test_only_a_blow_excuses_an_attack_under_calm(is_struck: bool) -> None:
    sketch = Sketch(BOSS, FIELD, Effects)
    sketch.report("effect", field="calm", amount=100, duration=2)
    if is_struck:
        sketch.strike()
    use(sketch, "strike")
    assert sketch.verdict(Effects).is_met == is_struck


@pytest.mark.parametrize("is_same_tick", [True, False])
def test_a_blow_comes_after_a_calm_of_the_same_update(is_same_tick: bool) -> None:
    sketch = Sketch(BOSS, FIELD, Effects)
    hit: Json = {"type": "hit", "actor": "hero", "target": "npc"}
    calm = {**hit, "type": "effect", "field": "calm", "amount": 100, "duration": 2}
    for reports in [[hit, calm]] if is_same_tick else [[hit], [calm]]:
        sketch.tick(reports, [])
    use(sketch, "strike")
    assert sketch.verdict(Effects).is_met == is_same_tick


@pytest.mark.parametrize("span, is_met", [(24, True), (26, False)])
def test_the_measures_of_reach_go_by_an_abilitys_range(span: float, is_met: bool) -> None:
    sketch = Sketch(ARCHER, FIELD, Stuck, LongBlows)
    sketch.hero.at = FIELD + span
    sketch.emit("action", action="fight", target="hero", reason="opponent", range=25)
    use(sketch, "shoot")
    sketch.wait(12)
    assert sketch.verdict(Stuck).is_met == sketch.verdict(LongBlows).is_met == is_met


@pytest.mark.parametrize("report, span, is_met", [
    ("threat", 20, True), ("threat", 51, False), ("hit", 20, False)])
def test_one_who_provokes_may_be_attacked_from_behind(report: str, span: float, is_met: bool) -> None:
    sketch = Sketch("spearman", FIELD, BlindAttacks)
    sketch.hero.at = FIELD - span * 1j
    sketch.report(report)
    sketch.decide("fight")
    assert sketch.verdict(BlindAttacks).is_met == is_met


def test_a_stun_excuses_a_blow_with_no_answer_and_its_end_is_a_cause() -> None:
    sketch = Sketch(BOSS, FIELD, UnansweredBlows, Flapping)
    sketch.decide("fight", 5)
    sketch.npc.effects.append(("incapacitated", 0))
    sketch.report("hit")
    sketch.decide("none", 2)
    sketch.emit("effect_ended", field="incapacitated")
    sketch.decide("fight")
    assert sketch.verdict(UnansweredBlows).episodes == sketch.verdict(Flapping).episodes == []
