"""Threat, taunts and effects in explanations; and what-ifs and watchers with all of roles."""

import pytest

from explaining import as_text, explain, play, row, still_world
from harness import each, move, npc, pick, player
from metres import doing, effect, report
from roles import cast_roles


@pytest.fixture
def lair(daemon, vacant):
    """Ogre fights rogue. The priest is behind it, and out of earshot."""
    world = still_world(daemon, vacant.name)
    world.update(actors=[npc("ogre"), player("rogue", (0, 1, 0)), player("tank", (1, 1, 0)),
                         player("priest", (0, -15, 0))], reports=[report("hit", "rogue", "ogre", damage=30)])
    return world


@pytest.fixture
def road(daemon, vacant):
    world = still_world(daemon, vacant.name)
    world.update(actors=[npc("bandit"), player("hero", (0, 8, 0))])
    return world


def candidate(world, npc_id, target):
    return explain(world, npc_id, target)["candidates"][0]


def watchers(world, actor_id="hero"):
    reply = world.get(f"/actors/{actor_id}/watchers").expect(200)
    return [pick(watcher, "id", "sense") for watcher in reply["watchers"]]


NAP = {"from": 0, "activity": "nap", "asleep": True}
TAUNT = report("taunt", "tank", "ogre", duration=6)
HEAL = report("heal", "priest", "rogue", amount=90)


def test_a_taunt_is_named_with_its_end(lair):
    lair.update(reports=[TAUNT, report("threat", "rogue", "ogre", amount=500)])
    explanation = explain(lair, "ogre")
    assert explanation["summary"] == "ogre would attack tank because tank has taunted it, until 6 s."
    taunter = row(explanation["candidates"], "tank")["weights"]["fight"]
    assert pick(taunter, "chosen", "reason", "detail") == (
        True, "taunted",
        "tank has taunted ogre until 6 s, with a threat of 30; would not attack with ogre's calm at 1")
    assert row(explanation["candidates"], "rogue")["weights"]["fight"]["lost"] == {
        "reason": "taunted", "detail": "tank has taunted ogre, until 6 s"}
    lair.update(step=explanation["plan"]["taunted_until"] - 0.001, scan=True)
    assert doing(lair, "ogre") == ("fight", "tank")
    lair.update(step=0.001)
    assert doing(lair, "ogre") == ("fight", "rogue")


def test_a_taunter_weighs_100_even_to_the_frenzied(lair):
    lair.update(actors=[{"id": "ogre", "frenzy": 50}], reports=[TAUNT])
    explanation = explain(lair, "ogre", "tank")
    [taunter] = explanation["candidates"]
    assert taunter["weights"]["fight"]["weight"] == explanation["decision"]["weight"] == 100


def test_why_did_it_turn_on_the_healer(lair):
    lair.update(reports=[HEAL])
    assert explain(lair, "ogre")["summary"] == (
        "ogre would attack priest because priest is already an opponent of ogre, with a threat of 90.")
    assert candidate(lair, "ogre", "rogue")["weights"]["fight"]["lost"] == {
        "reason": "threat", "detail": "priest is the greater threat, 99 to 30"}


def test_a_marked_healer_has_a_watcher_whose_back_is_turned(lair):
    assert watchers(lair, "priest") == [("ogre", "outside_view")]
    lair.update(reports=[{**HEAL, "amount": 1}])
    assert doing(lair, "ogre") == ("fight", "rogue") and watchers(lair, "priest") == [("ogre", "tracked")]
    assert candidate(lair, "ogre", "priest")["detail"] == (
        "priest is an opponent marked by a threat, a taunt or a heal, and needs no roll")


def test_watchers_go_by_effects_and_leave_out_those_asleep_by_routine(road):
    road.update(actors=[npc("cook", routine=[NAP])])
    assert watchers(road) == [("bandit", "in_view"), ("cook", "in_view")]
    road.update(step=5, reports=[effect("hero", "invisible", 6)])
    assert watchers(road) == [("bandit", "concealed")]
    road.update(step=1, reports=[effect("bandit", "incapacitated", 2)])
    assert watchers(road) == []
    road.update(step=1)
    assert watchers(road) == [("bandit", "in_view")]


def test_one_asleep_by_its_routine_would_notice_without_that(road):
    road.update(actors=[{"id": "bandit", "routine": [NAP]}], step=5)
    seen = candidate(road, "bandit", "hero")
    assert seen["detail"] == "bandit is asleep by its routine; would notice with bandit's routine cleared"
    road.update(**seen["remedy"])
    assert doing(road, "bandit") == ("look_at", "hero")


def test_the_fields_that_effects_change_are_listed(road):
    road.update(reports=[effect("bandit", "fight", 9, amount=40), effect("bandit", "fight", 4, amount=5),
                         effect("bandit", "calm", 4, amount=-5), effect("hero", "flying", 2),
                         effect("hero", "flying", 7)])
    explanation = explain(road, "bandit")
    assert explanation["effects"] == [{"field": "fight", "given": 30, "value": 75, "until": 4}]
    assert explanation["candidates"][0]["effects"] == [{"field": "flying", "until": 7}]
    assert "By effects, bandit's fight is 75 in place of 30 until 4 s." in as_text(road, "bandit")


# The bandit's own fields, the effect, the action, and its detail.
WEIGHTS = {
    "enraged": ({}, effect("bandit", "fight", 9, amount=70), "fight",
                "the urge to fight is 117.2 (fight 100 + distance 17.2); that is due to an effect, which "
                "ends at 9 s; would not attack with bandit's fight at 12 (82 with its effects)"),
    "cowed": ({"fight": 100}, effect("bandit", "fight", 9, amount=-70), "fight",
              "the urge to fight is 47.2 (fight 30 + distance 17.2), short of 100; that is due to an "
              "effect, which ends at 9 s; would attack with bandit's fight at 153 (83 with its effects)"),
    "calmed": ({"fight": 100}, effect("bandit", "calm", 9, amount=20), "fight",
               "bandit has a calm of 20; that is due to an effect, which ends at 9 s"),
    "framed": ({"guard": True}, effect("hero", "bounty", 9, amount=400), "uphold_law",
               "bounty 400 is below iCrimeThreshold 1000; would arrest with hero's bounty at 600 (1000 "
               "with its effects)"),
    "framed for more": ({"guard": True}, effect("hero", "bounty", 9, amount=4000), "uphold_law",
                        "a bounty of 4000 weighs 500 (alarm 100 + bounty 400); that is due to an effect, "
                        "which ends at 9 s; would not arrest with bandit's alarm at 0"),
    "hushed": ({"position": [0, 7, 0]}, effect("bandit", "hello", 9, amount=-30), "greet",
               "bandit has a hello of 0; that is due to an effect, which ends at 9 s; would greet with "
               "bandit's hello at 60 (30 with its effects)"),
    "hidden": ({}, effect("hero", "invisible", 9), "look_at",
               "hero is invisible; that is due to an effect, which ends at 9 s"),
}


@pytest.mark.parametrize("fields, cause, action, detail", WEIGHTS.values(), ids=WEIGHTS)
def test_a_remedy_allows_for_an_effect_or_is_left_out(road, fields, cause, action, detail):
    road.update(actors=[{"id": "bandit", **fields}], reports=[cause])
    weight = candidate(road, "bandit", "hero")["weights"][action]
    assert weight["detail"] == detail
    road.update(**weight.get("remedy", {"step": 9}))
    assert bool(candidate(road, "bandit", "hero")["weights"][action]["weight"]) != bool(weight["weight"])


@pytest.mark.parametrize("cause, detail", [
    (effect("hero", "invisible", 9),
     "hero is invisible; one who is concealed is sensed only within 2 units, not at 8.54; that is due to "
     "an effect, which ends at 9 s"),
    (effect("bandit", "fov", 9, amount=-150),
     "hero is 20.56 degrees outside the view of bandit (20.56 from straight ahead, where a fov of 0 "
     "covers 0 each way), and out of earshot (8.54 units away, where it hears within 5); that is due to "
     "an effect, which ends at 9 s; would notice with bandit turned to face hero and bandit's fov at 151 "
     "(1 with its effects)"),
    (effect("hero", "visibility", 9, amount=-1),
     "hero is 8.54 units beyond the view of bandit (which sees 0 units at a visibility of 0), and out of "
     "earshot (8.54 units away, where it hears within 5); that is due to an effect, which ends at 9 s; "
     "would notice with hero's visibility at 2 (1 with its effects)"),
], ids=["invisible", "blinkered", "dark"])
def test_an_effect_that_hides_is_named_with_its_end(road, cause, detail):
    road.update(moves=move("hero", 3, 8, 0), reports=[cause])
    seen = candidate(road, "bandit", "hero")
    assert pick(seen, "perceived", "detail") == (False, detail)
    road.update(**seen.get("remedy", {"step": 9}))
    assert candidate(road, "bandit", "hero")["perceived"]


DAY = [{"from": 8, "activity": "work", "at": [9, 0, 0]}, {"from": 20, "activity": "rest"}]
NIGHT_OWL = {"behaviours": [{"id": "hoot", "when": [["hour", ">=", 20]]}],
             "actors": [npc("owl", (500, 0, 0), behaviours=["hoot"], routine=DAY)]}

# The updates before, the what-if, the NPC, and the action and target or behaviour of its decision.
WHAT_IFS = {
    "a taunt": ([], {"reports": [TAUNT]}, "ogre", ("fight", "tank")),
    "threat": ([], {"reports": [report("threat", "tank", "ogre", amount=90)]}, "ogre", ("fight", "tank")),
    "a heal": ([], {"reports": [HEAL]}, "ogre", ("fight", "priest")),
    "a heal from afar": ([{"moves": move("priest", 0, -9000, 0)}], {"reports": [HEAL]}, "ogre",
                         ("fight", "rogue")),
    "a stun": ([], {"reports": [effect("ogre", "incapacitated", 2)]}, "ogre", ("none", None)),
    "an effect on its target": ([{"reports": [{**HEAL, "amount": 1}]}],
                                {"reports": [effect("rogue", "health", 2, amount=-100)]}, "ogre",
                                ("fight", "priest")),
    "effects that there are": ([{"reports": [effect("ogre", "asleep", 9)]}], {}, "ogre", ("none", None)),
    "the hour": ([NIGHT_OWL], {"hour": 21}, "owl", ("custom", "hoot")),
    "a changed behaviour": ([NIGHT_OWL], {"behaviours": [{"id": "hoot", "when": []}]}, "owl",
                            ("custom", "hoot")),
    "a new behaviour": ([], {**NIGHT_OWL, "hour": 20}, "owl", ("custom", "hoot")),
    "a shorter day": ([NIGHT_OWL, {"hour": 19.99, "step": 5}], {"settings": {"day_length": 60}}, "owl",
                      ("custom", "hoot")),
}


@pytest.mark.parametrize("updates, body, npc_id, decided", WHAT_IFS.values(), ids=WHAT_IFS)
def test_a_what_if_changes_nothing_and_equals_the_real_thing(lair, updates, body, npc_id, decided):
    play(lair, updates)
    before = lair.snapshot()
    foretold = lair.post(f"/actors/{npc_id}/explain", body).expect(200)
    assert lair.snapshot() == before
    lair.update(**body)
    assert explain(lair, npc_id) == foretold
    decision = foretold["decision"]
    assert (decision["action"], decision.get("behaviour", decision.get("target"))) == decided


def test_an_empty_what_if_has_every_memory_of_roles(daemon, vacant):
    world = still_world(daemon, vacant.name, scan_interval=1, alert_interval=0.25)
    cast_roles(world)
    for _ in range(4):
        for npc_id in ("ogre", "whelp", "crone", "tam", "shepherd", "lad", "watchman"):
            assert world.post(f"/actors/{npc_id}/explain", {}).expect(200) == explain(world, npc_id)
        world.update(step=5)


@pytest.mark.parametrize("body, code, pointer", [
    ({"hour": 25}, "invalid_value", "/hour"),
    ({"behaviours": [{"id": "beg", "when": [["gold", ">", 1]]}]}, "invalid_value", "/behaviours/0/when/0/0"),
    ({"actors": [{"id": "ogre", "behaviours": ["beg"]}]}, "invalid_value", "/actors/0/behaviours/0"),
    ({"reports": [effect("ogre", "ttl", 1, amount=1)]}, "invalid_value", "/reports/0/field"),
    ({"remove_behaviours": ["beg"]}, "unknown_field", "/remove_behaviours"),
])
def test_a_what_if_is_checked_like_an_update(lair, body, code, pointer):
    lair.post("/actors/ogre/explain", body).refused(code, pointer)


def test_a_what_if_passes_over_reports_about_nobody(lair):
    body = {"reports": [effect("ghost", "calm", 1, amount=1), report("heal", "priest", "shade", amount=1),
                        report("taunt", "wisp", "ogre", duration=1)]}
    foretold = lair.post("/actors/ogre/explain", body).expect(200)
    assert sorted(foretold.pop("unknown")) == ["ghost", "shade", "wisp"]
    assert foretold == explain(lair, "ogre")
    assert each("id", foretold["candidates"])[0] == "rogue"
