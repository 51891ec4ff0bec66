"""Why didn't she heal? Each answer agrees with the try that follows, and each remedy works."""

import pytest

from explaining import as_text, explain, play, row, still_world
from harness import move, npc, pick, player
from metres import effect, events_of, report

MEND = {"id": "mend", "on": "ally", "range": 20, "below": 0.5, "cooldown": 8}
BOLT = {"id": "bolt", "range": 20, "min_range": 3}
CLUB = {"id": "club", "range": 2}
DOOR = {"id": "gate", "min": [-3, 5, 0], "max": [3, 5.2, 3], "open": False}
SCAN = {"scan": ["mia"]}


@pytest.fixture
def camp(daemon, vacant):
    """As it stands, mia would heal tank."""
    world = still_world(daemon, vacant.name)
    world.update(actors=[npc("mia", faction="camp", abilities=[MEND]),
                         npc("tank", (0, 10, 0), faction="camp", health=30)])
    return world


def change(actor_id, **fields):
    return {"actors": [{"id": actor_id, **fields}]}


def fight(*abilities, at=10):
    """Mia turns on hero, and is still winding up."""
    return {"actors": [{"id": "mia", "abilities": list(abilities)}, player("hero", (0, at, 0))],
            "reports": [report("engage", "mia", "hero")]}


def readiness(world, ability, target=None):
    return row(explain(world, "mia", target)["abilities"], ability)


def uses(reply):
    return [pick(event, "ability", "target") for event in events_of(reply, "attack", "mia")]


def next_uses(world):
    """Time enough to wind up."""
    return uses(world.update(step=1, **SCAN))


PAGE = {"actors": [npc("page", (3, 0, 0), faction="camp", health=10)]}

# The updates, the ability, whom the question is about, the reason, and the detail.
READINESS = {
    "ready": ([], "mend", "tank", "ready", "mia would use it on tank at its next try, at 2557.254 s"),
    "winding up": ([fight(BOLT)], "bolt", "hero", "busy",
                   "mia would use it on hero, but is not ready to attack until 1 s"),
    "cooldown": ([SCAN, {"step": 3}], "mend", "tank", "cooldown", "its cooldown ends in 5 s, at 8 s"),
    "stunned": ([{"reports": [effect("mia", "incapacitated", 2)]}], "mend", "tank", "out_of_action",
                "mia is incapacitated (by an effect, until 2 s)"),
    "no below": ([change("mia", abilities=[{"id": "bless", "on": "ally", "range": 20}])], "bless", "tank",
                 "not_fighting", "without \"below\" it is only for a fight, and mia's action is none"),
    "no fight": ([change("mia", abilities=[BOLT])], "bolt", "tank", "not_fighting",
                 "it is for a fight, and mia's action is none"),
    "going home": ([{**change("mia", home=[50, 0, 0], leash=5), **SCAN}], "mend", "tank", "not_fighting",
                   "no ability is used while the action is return"),
    "a stranger": ([change("tank", faction="")], "mend", "tank", "nobody",
                   "it is for friends, and tank is no friend of mia"),
    "dead": ([change("tank", health=0)], "mend", "tank", "nobody",
             "tank is dead, with a health of 0, and mia knows that already"),
    "a wall": ([{"spaces": [{"id": "main", "boxes": [{"min": DOOR["min"], "max": DOOR["max"]}]}]}],
               "mend", "tank", "out_of_sight",
               "tank is out of sight: a box blocks the line between their heads"),
    "one is needier": ([PAGE], "mend", "tank", "other_target",
                       "page comes first, by health and then by distance"),
    "another foe": ([fight(BOLT)], "bolt", "tank", "other_target", "mia is fighting hero"),
    "an earlier one": ([fight({**BOLT, "id": "dart"}, BOLT)], "bolt", "hero", "order",
                       "mia could use it on hero, but dart is earlier in its list"),
}


@pytest.mark.parametrize("updates, ability, target, reason, detail", READINESS.values(), ids=READINESS)
def test_what_becomes_of_an_ability(camp, updates, ability, target, reason, detail):
    play(camp, updates)
    told = readiness(camp, ability, target)
    assert pick(told, "reason", "detail") == (reason, detail)
    assert "remedy" not in told
    assert ((ability, target) in next_uses(camp)[:1]) == ("chosen" in told) == (reason in ("ready", "busy"))


CROWD = [{"settings": {"max_attackers": 1}, "actors": [npc("thug", (0, 2, 0)), player("hero", (0, 1, 0))],
          "reports": [report("engage", "thug", "hero")], "step": 1}]

# The updates, the ability, its target, the reason, and the detail.
REMEDIES = {
    "too far": ([{"moves": move("tank", 0, 26, 0)}], "mend", "tank", "too_far",
                "tank is 26 units away, beyond its range of 20; could use it 6 units closer"),
    "beyond the scan": ([{"settings": {"scan_range": 490}}], "mend", "tank", "too_far",
                        "tank is 10 units away, beyond the scan range of 7; could use it 3 units closer"),
    "healthy": ([change("tank", health=80)], "mend", "tank", "healthy",
                "tank, its neediest friend, has a health of 80 out of 100: a ratio of 0.8, which is not "
                "below 0.5; could use it with tank's health at 49"),
    "healthy and far": ([change("tank", health=50, position=[18, 24, 0])], "mend", "tank", "healthy",
                        "tank, its neediest friend, has a health of 50 out of 100: a ratio of 0.5, which "
                        "is not below 0.5; could use it 10.01 units closer with tank's health at 49"),
    "healthy by an effect": ([{"reports": [effect("tank", "health", 30, amount=40)]}], "mend", "tank",
                             "healthy",
                             "tank, its neediest friend, has a health of 70 (by an effect, until 30 s) "
                             "out of 100: a ratio of 0.7, which is not below 0.5; could use it with "
                             "tank's health at 9 (49 with its effects)"),
    "itself": ([change("mia", abilities=[{"id": "rest", "on": "self", "below": 0.9}])], "rest", "mia",
               "healthy",
               "mia has a health of 100 out of 100: a ratio of 1, which is not below 0.9; could use it "
               "with mia's health at 89"),
    "a door": ([{"spaces": [{"id": "main", "doors": [DOOR]}]}], "mend", "tank", "out_of_sight",
               "tank is out of sight: the shut door gate blocks the line between their heads; could use "
               "it with the door gate open"),
    "too near": ([fight(BOLT, at=2)], "bolt", "hero", "too_near",
                 "hero is 2 units away, nearer than its min_range of 3; could use it 1 unit farther"),
    "no place": ([*CROWD, fight(CLUB, at=1)], "club", "hero", "no_place",
                 "1 other is striking hero in melee, and max_attackers is 1; could use it with "
                 "max_attackers at 2"),
}


@pytest.mark.parametrize("updates, ability, target, reason, detail", REMEDIES.values(), ids=REMEDIES)
def test_a_remedy_has_her_use_it(camp, updates, ability, target, reason, detail):
    play(camp, updates)
    assert next_uses(camp) == []
    told = readiness(camp, ability, None if target == "mia" else target)
    assert pick(told, "reason", "target", "detail") == (reason, target, detail)
    assert uses(camp.update(**told["remedy"], step=1, **SCAN))[0] == (ability, target)


def test_the_summary_about_a_friend_is_about_the_heal(camp):
    assert explain(camp, "mia", "tank")["summary"] == (
        "The ability mend fits: mia would use it on tank at its next try, at 2557.254 s.")
    camp.update(moves=move("tank", 0, 26, 0))
    assert explain(camp, "mia", "tank")["summary"] == (
        "mia would not use mend on tank because tank is 26 units away, beyond its range of 20.")
    assert pick(readiness(camp, "mend"), "target", "distance", "health_ratio") == ("tank", 26, 0.3)
    assert "ABILITY REASON DETAIL mend too_far tank is 26 units away" in as_text(camp, "mia")


def test_a_cooldown_ends_when_it_says(camp):
    camp.update(**SCAN)
    camp.update(step=readiness(camp, "mend")["until"] - 0.001)
    assert uses(camp.update(**SCAN)) == []
    assert uses(camp.update(step=0.001)) + uses(camp.update(**SCAN)) == [("mend", "tank")]


def test_one_who_winds_up_strikes_when_it_says(camp):
    camp.update(**fight(BOLT))
    until = readiness(camp, "bolt")["until"]
    assert events_of(camp.update(step=1), "attack", "mia")[0]["time"] == until


def test_it_says_when_the_next_scan_would_change_the_answer(camp):
    camp.update(**change("mia", home=[50, 0, 0], leash=5))
    assert readiness(camp, "mend")["detail"].endswith("would make its action return")
    assert next_uses(camp) == []
    camp.update(actors=[npc("orc", (0, 500, 0), fight=100, abilities=[BOLT]), player("hero", (0, 510, 0))])
    assert explain(camp, "orc")["abilities"][0]["detail"].endswith("would make its action fight on hero")


def test_the_plan_has_the_distance_to_keep(camp):
    camp.update(**fight(CLUB, BOLT))
    explanation = explain(camp, "mia")
    assert explanation["decision"]["range"] == 20
    assert explanation["plan"]["detail"].startswith(
        "It keeps within 20 units of hero, the range of its main ability, bolt.")


def test_one_without_abilities_waits_its_turn_too(camp):
    play(camp, [*CROWD, fight(at=1)])
    plan = explain(camp, "mia")["plan"]
    assert plan["waits_for_place"]
    assert plan["detail"].startswith(
        "It has to wait its turn: 1 other is striking hero in melee, and max_attackers is 1.")
    assert not events_of(camp.update(step=3), "attack", "mia")
    camp.update(settings={"max_attackers": 2})
    assert "waits_for_place" not in explain(camp, "mia")["plan"]
    assert events_of(camp.update(step=1), "attack", "mia")
