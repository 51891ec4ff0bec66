"""Each measure, on made-up events: it passes good play, and fails the fault that it is for."""

from land import HOUSES, SQUARE
from measures_of_resolve import Endlessness, Flapping
from measures_of_senses import BlindAttacks, IdleChatter, ReactionTime, UnansweredBlows
from sketch import AHEAD, BEHIND, FIELD, Sketch


def test_flapping_counts_quick_returns_with_no_cause() -> None:
    sketch = Sketch()
    for seconds, is_struck, is_met in (3, False, True), (1, True, True), (1, False, False):
        for action in ["fight", "flee"] * 10:
            sketch.decide(action, seconds)
            if is_struck:
                sketch.strike()
        assert sketch.verdict(Flapping).is_met == is_met


def test_the_cause_of_leaving_a_decision_is_no_cause_to_go_back() -> None:
    sketch = Sketch()
    sketch.strike()
    sketch.decide("fight", 1)
    sketch.decide("none")
    assert sketch.verdict(Flapping).episodes == ["1.1 npc went back to none after 1.0 s of fight hero"]


def test_only_a_blow_or_a_rest_starts_the_minute_of_a_chase_again() -> None:
    sketch = Sketch()
    sketch.decide("fight", 50)
    sketch.strike()
    sketch.wait(50)
    sketch.decide("none")
    sketch.decide("fight", 50)
    assert sketch.verdict(Endlessness).is_met
    sketch.decide("search", 11)
    assert not sketch.verdict(Endlessness).is_met


def test_a_blow_needs_a_prompt_answer_and_a_look_is_none() -> None:
    for delay, action, is_met in (0.8, "search", True), (1, "fight", False), (0, "look_at", False):
        sketch = Sketch()
        sketch.strike()
        sketch.wait(delay)
        sketch.decide(action, 2)
        assert sketch.verdict(UnansweredBlows).is_met == is_met


def test_an_attack_is_blind_from_behind_from_afar_or_through_a_wall() -> None:
    door = complex(HOUSES[0].west + 1, HOUSES[0].south - 1)
    for npc, hero, is_met in [(FIELD, AHEAD, True), (FIELD, FIELD - 4j, True), (FIELD, BEHIND, False),
                              (FIELD, FIELD + 41j, False), (door, door + 15j, False)]:
        sketch = Sketch(at=npc)
        sketch.hero.at = hero
        sketch.decide("fight")
        assert sketch.verdict(BlindAttacks).is_met == is_met


def test_a_reaction_may_be_prompt_late_or_missing() -> None:
    for delay, action, is_met in (0.6, "fight", True), (0.7, "fight", False), (2, "look_at", False):
        sketch = Sketch()
        sketch.wait(5)
        sketch.hero.at = AHEAD
        sketch.wait(delay)
        sketch.decide(action)
        sketch.hero.at = BEHIND
        sketch.wait(1)
        verdict = sketch.verdict(ReactionTime)
        assert (verdict.is_met, verdict.figure.endswith(" of 1")) == (is_met, True)


def test_one_who_has_run_for_its_life_has_no_reason_to_act_from_afar_until_it_is_healed() -> None:
    for span, healing, samples in (35, 0, 0), (30, 0, 1), (35, 10, 1):
        sketch = Sketch()
        sketch.npc.health = 5
        sketch.emit("action", action="flee", reason="afraid", target="hero")
        sketch.decide("none")
        sketch.npc.health += healing
        sketch.hero.at = FIELD + span * (AHEAD - FIELD) / abs(AHEAD - FIELD)
        sketch.wait(2)
        sketch.hero.at = BEHIND
        sketch.wait(1)
        assert sketch.verdict(ReactionTime).figure.endswith(f" of {samples}")


def test_chatter_counts_only_in_an_empty_town() -> None:
    for hero, pause, is_met in (SQUARE, 10, True), (FIELD, 10, False), (FIELD, 100, True):
        sketch = Sketch("townsfolk", SQUARE)
        sketch.wait(200)
        sketch.hero.at = hero
        for action in "look_at", "none", "look_at", "none":
            sketch.decide(action, pause)
        assert sketch.verdict(IdleChatter).is_met == is_met


def test_a_measure_with_nothing_to_go_by_is_not_met() -> None:
    assert not Sketch().verdict(ReactionTime).is_met
    assert not Sketch().verdict(IdleChatter).is_met


def test_a_guard_that_is_born_again_need_not_know_the_culprit() -> None:
    for is_reborn in True, False:
        sketch = Sketch("guard")
        sketch.emit("crime", target="hero", witnesses=[])
        sketch.emit("removed" if is_reborn else "awareness")
        sketch.hero.at = AHEAD
        sketch.wait(2)
        sketch.decide("uphold_law")
        assert (sketch.verdict(ReactionTime).episodes == []) == is_reborn
