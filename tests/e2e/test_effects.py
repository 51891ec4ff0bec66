"""Timed effects, and the reports of threat."""

import pytest

from harness import each, npc, pick, player
from metres import doing, effect, events_of, make_world, report, state


@pytest.fixture
def world(daemon, vacant):
    return make_world(daemon, vacant.name)


@pytest.fixture
def raid(world):
    """A boss that is fighting the mage."""
    world.update(actors=[npc("boss", fight=100), player("tank", (0, 1, 0)), player("mage", (1, 1, 0))],
                 reports=[report("hit", "mage", "boss", damage=500)], step=4)
    assert doing(world, "boss") == ("fight", "mage")
    return world


def test_a_calm_lasts_to_the_millisecond_and_leaves_the_games_value_alone(raid):
    raid.update(reports=[effect("boss", "calm", 10, amount=100, actor="mage")], step=9.999)
    boss = raid.actor("boss")
    assert boss["calm"] == 0 and boss["state"]["action"] != "fight"
    assert boss["state"]["effects"] == [{"field": "calm", "amount": 100, "until": 14, "source": "mage"}]

    reply = raid.update(step=0.001)
    [ended] = events_of(reply, "effect_ended")
    assert pick(ended, "time", "actor", "field", "amount", "source") == (14, "boss", "calm", 100, "mage")
    assert doing(raid, "boss")[0] == "fight" and "effects" not in state(raid, "boss")


def test_effects_stack_on_whatever_the_game_writes_meanwhile(world):
    def fights():
        world.update(reports=[{"type": "truce", "actor": "lout", "duration": 0}], step=4)
        return doing(world, "lout")[0] == "fight"

    world.update(actors=[npc("lout", fight=30), player("hero", (0, 1, 0))],
                 reports=[effect("lout", "fight", 6, amount=30), effect("lout", "fight", 20, amount=30)])
    assert fights()
    world.update(step=2)
    assert not fights()
    world.update(actors=[{"id": "lout", "fight": 60}])
    assert fights()


def test_a_flag_holds_until_its_last_effect_ends(raid):
    stuns = [effect("boss", "incapacitated", 2), effect("boss", "incapacitated", 5)]
    reply = raid.update(reports=stuns, step=4.9)
    assert not events_of(reply, "attack") and state(raid, "boss")["reason"] == "incapacitated"
    assert events_of(raid.update(step=2), "attack")


def test_an_effect_is_no_write(world):
    world.update(actors=[player("ghost", ttl=2)], step=1)
    reply = world.update(reports=[effect("ghost", "luck", 0.5, amount=1)], step=1)
    assert each("type", reply["events"]) == ["effect_ended", "removed"]


def test_one_who_lives_by_an_effect_dies_with_it_even_after_an_export(raid, daemon):
    raid.update(reports=[effect("mage", "health", 3, amount=50)])
    raid.update(actors=[{"id": "mage", "health": -10}])
    copy = daemon.world(raid.name + "-copy")
    copy.post("/import", raid.download("/export")).expect(201)
    for world in (raid, copy):
        assert doing(world, "boss") == ("fight", "mage")
        world.update(step=3)
        assert doing(world, "boss") == ("fight", "tank")


def test_a_slowed_walker_takes_a_slower_path_and_then_a_faster(world):
    world.update(actors=[npc("wolf", fight=100, moved_by="npcd"), player("hero", (0, 30, 0))], scan=True)
    reply = world.update(reports=[effect("wolf", "run_speed", 2, amount=-3)], step=3)
    assert each("speed", events_of(reply, "path")) == [1.5, 4.5]


@pytest.mark.parametrize("keys, code, pointer, saying", [
    ({"field": "clam", "amount": 1}, "unknown_field", "field", "did you mean \"calm\""),
    ({"field": "position", "amount": 1}, "invalid_value", "field", "not for position"),
    ({"field": "ttl", "amount": 1}, "invalid_value", "field", "not for ttl"),
    ({"field": "calm"}, "invalid_value", "amount", "needs"),
    ({"field": "invisible", "amount": 1}, "invalid_value", "amount", "takes no amount"),
    ({"field": "invisible", "duration": None}, "invalid_value", "duration", "needs"),
])
def test_a_bad_effect(world, keys, code, pointer, saying):
    bad = {"type": "effect", "target": "a", "duration": 1, **keys}
    world.try_update(reports=[bad]).refused(code, f"/reports/0/{pointer}", saying)


def test_the_limits_of_effects_and_heals(raid):
    luck = effect("boss", "luck", 9, amount=1)
    raid.update(reports=[luck] * 255)
    raid.try_update(reports=[luck] * 2).refused("limit_exceeded", "/reports/1", "256")
    assert len(state(raid, "boss")["effects"]) == 255
    heal = report("heal", "tank", "mage", amount=1)
    raid.update(reports=[heal] * 1000)
    raid.try_update(reports=[heal] * 1001).refused("limit_exceeded", "/reports", "1000")


def test_a_taunt_holds_whatever_the_threat_and_then_gives_way_to_it(raid):
    raid.update(reports=[report("taunt", "tank", "boss", duration=5)])
    assert pick(state(raid, "boss"), "target", "reason", "taunt") == (
        "tank", "taunted", {"by": "tank", "until": 9})
    raid.update(reports=[report("hit", "mage", "boss", damage=500)], step=4.999)
    assert doing(raid, "boss") == ("fight", "tank")
    raid.update(step=0.001)
    assert doing(raid, "boss") == ("fight", "mage")


def test_a_taunter_keeps_the_boss_by_the_threat_that_it_rose_to(raid):
    raid.update(reports=[report("taunt", "tank", "boss", duration=1)], step=10)
    assert doing(raid, "boss") == ("fight", "tank")


def test_threat_rises_and_falls(raid):
    raid.update(reports=[report("threat", "tank", "boss", amount=600)], step=4)
    assert doing(raid, "boss") == ("fight", "tank")
    raid.update(reports=[report("threat", "tank", "boss", amount=-9000)], step=4)
    assert doing(raid, "boss") == ("fight", "mage")
    raid.update(reports=[report("threat", "tank", "boss", amount=600)], step=4)
    assert doing(raid, "boss") == ("fight", "tank"), "it fell to 0, and no lower"


def test_a_healer_behind_the_boss_draws_it(raid):
    raid.update(actors=[player("priest", (0, -20, 0)), npc("bystander", (3, 3, 0))],
                reports=[report("heal", "priest", "mage", amount=900)], step=1)
    assert doing(raid, "boss") == ("fight", "priest")
    assert state(raid, "bystander")["opponents"] == []


@pytest.mark.parametrize("field", ["incapacitated", "asleep"])
def test_a_long_stun_keeps_the_threat(raid, field):
    raid.update(reports=[report("hit", "tank", "boss", damage=5), effect("boss", field, 40)], step=41)
    assert doing(raid, "boss") == ("fight", "mage")


def test_one_whose_foes_left_while_it_was_stunned_searches_and_resets(raid):
    raid.update(reports=[effect("boss", "incapacitated", 40)], remove=["tank"],
                actors=[{"id": "mage", "position": [0, 500, 0]}], step=41)
    assert doing(raid, "boss") == ("search", "mage")
    assert each("reason", events_of(raid.update(step=30), "reset")) == ["lost_sight"]


def test_the_heals_of_one_update_reach_only_so_many(world):
    horde = [npc(f"n{number}", (number * 200, 0, 0)) for number in range(100)]
    world.update(actors=[*horde, player("hero"), player("early"), player("late")],
                 reports=[report("threat", "hero", each_one["id"], amount=9) for each_one in horde])
    early, late = (report("heal", healer, "hero", amount=1) for healer in ["early", "late"])
    world.update(reports=[early] * 500 + [late])
    assert state(world, "n7")["opponents"] == ["early", "hero"]
    world.update(reports=[late])
    assert state(world, "n7")["opponents"] == ["early", "hero", "late"]
