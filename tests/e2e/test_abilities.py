"""Abilities, the distance to keep, and taking turns in melee."""

import itertools
import math

import pytest

from harness import each, move, npc, pick, player
from metres import doing, events_of, make_world, state


@pytest.fixture
def world(daemon, vacant):
    return make_world(daemon, vacant.name)


BOW = {"id": "bow", "range": 25, "min_range": 5, "cooldown": 2}
KNIFE = {"id": "knife", "range": 2}
FIREBALL = {"id": "fireball", "range": 30, "cooldown": 10}
MEND = {"id": "mend", "on": "ally", "range": 20, "below": 0.5, "cooldown": 8}


def duel(world, abilities, distance, **fields):
    return world.update(actors=[npc("foe", fight=100, abilities=abilities, **fields),
                                player("hero", (0, distance, 0))], scan=True, step=20)


def test_it_uses_the_first_that_is_ready_and_fits(world):
    attacks = events_of(duel(world, [FIREBALL, KNIFE], 1), "attack")
    assert attacks[0]["ability"] == "fireball" and len(attacks) > 9
    first, second = [attack["time"] for attack in attacks if attack["ability"] == "fireball"]
    assert 10 <= second - first < 12
    assert {pick(attack, "ability", "style") for attack in attacks} == {
        ("fireball", "missile"), ("knife", "melee")}
    assert state(world, "foe")["cooldowns"] == {"fireball": round(second + 10, 3)}


@pytest.mark.parametrize("distance, used", [(1, {"knife"}), (3, set()), (10, {"bow"}), (26, set())])
def test_the_two_ranges(world, distance, used):
    assert set(each("ability", events_of(duel(world, [BOW, KNIFE], distance), "attack"))) == used


def test_a_use_takes_its_own_duration(world):
    first, second, *_ = events_of(duel(world, [{**KNIFE, "duration": 5}], 1), "attack")
    assert second["time"] == round(first["time"] + 5 + first["delay"], 3)


@pytest.mark.parametrize("abilities, fields, kept", [
    ([KNIFE, BOW], {}, 25), ([FIREBALL, KNIFE], {}, 2), ([FIREBALL, KNIFE], {"ranged": True}, 30),
    ([FIREBALL], {}, 30), ([MEND], {}, 20), ([{"id": "roar", "on": "self"}], {"reach": 3}, 3)])
def test_the_distance_to_keep(world, abilities, fields, kept):
    assert events_of(duel(world, abilities, 1, **fields), "action")[0]["range"] == kept


def test_a_new_distance_is_announced(world):
    assert "range" not in events_of(duel(world, [], 1), "action")[0]
    [event] = events_of(world.update(actors=[{"id": "foe", "abilities": [BOW]}]), "action")
    assert pick(event, "action", "target", "range") == ("fight", "hero", 25)


def test_an_archer_that_npcd_moves_holds_back_and_gives_way(world):
    duel(world, [BOW], 35, moved_by="npcd")
    here = world.actor("foe")["position"]
    assert 15 < math.dist(here, (0, 35, 0)) <= 25
    near = (here[0], here[1] + 4.5, 0)
    assert events_of(world.update(moves=move("hero", *near), step=8), "attack")
    assert math.dist(world.actor("foe")["position"], near) > 5


def test_she_heals_the_neediest_friend_that_she_can_see_even_in_peace(world):
    def hurt(name, place, health, faction="camp"):
        return npc(name, place, health=health, faction=faction)

    reply = world.update(
        spaces=[{"id": "main", "boxes": [{"min": [-6, -1, 0], "max": [-5, 1, 9]}]}],
        actors=[hurt("shaman", (0, 0, 0), 2) | {"abilities": [{"id": "bless", "on": "self"}, MEND]},
                hurt("bruised", (1, 0, 0), 40), hurt("bleeding", (9, 0, 0), 20), hurt("far", (21, 0, 0), 1),
                hurt("hidden", (-9, 0, 0), 1), hurt("stranger", (2, 0, 0), 1, "town")], scan=True)
    assert [pick(attack, "ability", "target") for attack in events_of(reply, "attack")] == [
        ("mend", "bleeding")]


@pytest.mark.parametrize("abilities", [[], [KNIFE]])
def test_only_so_many_strike_at_a_time_and_another_takes_the_place_of_one_who_falls(world, abilities):
    pack = [npc(f"wolf{number}", fight=100, party="pack", abilities=abilities) for number in range(7)]
    archer = npc("archer", fight=100, party="pack", ranged=True)
    reply = world.update(actors=[*pack, archer, player("hero", (0, 1, 0))], scan=True, step=10)
    biters = set(each("actor", events_of(reply, "attack"))) - {"archer"}
    assert len(biters) == 4 and events_of(reply, "attack", "archer")
    assert all(doing(world, wolf["id"]) == ("fight", "hero") for wolf in pack)

    reply = world.update(actors=[{"id": min(biters), "dead": True}], step=0.5)
    assert len(set(each("actor", events_of(reply, "attack"))) - biters - {"archer"}) == 1


@pytest.mark.parametrize("abilities", [[], [KNIFE]])
def test_all_get_a_turn(world, abilities):
    pack = [npc(f"wolf{number}", fight=100, party="pack", abilities=abilities) for number in range(9)]
    attacks = world.update(actors=[*pack, player("hero", (0, 1, 0))], step=50, type=["attack"])["events"]
    assert len(set(each("actor", attacks))) == 9
    assert all(fifth["time"] - first["time"] > 0.999 for first, fifth in zip(attacks, attacks[4:]))


@pytest.mark.parametrize("abilities", [[], [KNIFE]])
def test_one_who_waits_gets_a_turn_before_it_would_give_up(world, abilities):
    pack = [npc(f"wolf{number}", fight=100, party="pack", abilities=abilities) for number in range(30)]
    reply = world.update(actors=[*pack, player("hero", (0, 1, 0))], step=58, type=["attack", "reset"])
    assert set(each("type", reply["events"])) == {"attack"} and len(set(each("actor", reply["events"]))) == 30


def test_walkers_with_no_room_to_stand_keep_their_patience(world):
    pack = [npc(f"wolf{number}", (number - 7, 0, 0), fight=100, party="pack", moved_by="npcd", patience=10)
            for number in range(16)]
    world.update(actors=[*pack, player("hero", (0, 6, 0))], step=50)
    assert {doing(world, wolf["id"]) for wolf in pack} == {("fight", "hero")}


def test_waiting_in_reach_is_no_blow(world):
    world.update(settings={"max_attackers": 1}, step=2,
                 actors=[npc("ogre", fight=100, party="pack", attack_duration=99), player("hero", (0, 1, 0))])
    reply = world.update(actors=[npc("wolf", fight=100, party="pack")], scan=True, step=70)
    [reset] = events_of(reply, "reset")
    assert (reset["actor"], reset["reason"]) == ("wolf", "gave_up") and 60 <= reset["time"] < 61


def test_a_target_that_is_in_reach_only_during_the_wind_up_is_given_up_in_time(world):
    world.update(settings={"fCombatDelayNPC": 99, "fCombatDelayCreature": 99}, scan=True,
                 actors=[npc("wolf", fight=100), npc("healer", fight=100, abilities=[MEND]),
                         npc("giant", fight=100, abilities=[{**KNIFE, "cooldown": 90}]),
                         player("hero", (0, 1, 0))])
    [reset] = events_of(world.update(step=70), "reset")
    assert reset["actor"] == "wolf" and 58 <= reset["time"] < 59


@pytest.mark.parametrize("abilities, code, pointer, saying", [
    ([{"range": 1}], "invalid_value", "/0/id", "needs"),
    ([{"id": "a"}], "invalid_value", "/0/range", "needs"),
    ([KNIFE, {**BOW, "min_range": 26}], "invalid_value", "/1/min_range", "25"),
    ([{**MEND, "below": 50}], "invalid_value", "/0/below", "at most 1"),
    ([{**MEND, "on": "friend"}], "invalid_value", "/0/on", "ally"),
    ([{**BOW, "cooldwn": 1}], "unknown_field", "/0/cooldwn", "cooldown"),
    ([KNIFE, BOW, KNIFE], "invalid_value", "/2/id", "same id"),
    (KNIFE, "invalid_value", "", "a list"),
    ([{"id": f"a{number}", "range": 1} for number in range(65)], "limit_exceeded", "", "64"),
], ids=itertools.count())
def test_bad_abilities(world, abilities, code, pointer, saying):
    world.try_update(actors=[npc("a", abilities=abilities)]).refused(
        code, "/actors/0/abilities" + pointer, saying)
