"""Why isn't he begging? Each answer agrees with the scan that follows, and each remedy works."""

import pytest

from explaining import as_text, explain, play, row, still_world
from harness import move, npc, pick, player
from metres import effect, report, state

WHEN = [["other.kind", "==", "player"], ["distance", "<", 6], ["other.vars.gold", ">=", 100]]
BEG = {"id": "beg", "weight": 110, "duration": 4, "cooldown": 60, "when": WHEN}
SCAN = {"scan": ["tam"]}


@pytest.fixture
def street(daemon, vacant):
    """As it stands, tam would beg from hero."""
    world = still_world(daemon, vacant.name, day_length=0)
    world.update(behaviours=[BEG], hour=12,
                 actors=[npc("tam", behaviours=["beg"]), player("hero", (0, 4, 0), vars={"gold": 250})])
    return world


def tam(**fields):
    return {"actors": [{"id": "tam", **fields}]}


def hero(**fields):
    return {"actors": [{"id": "hero", **fields}]}


def beg(**keys):
    return {"behaviours": [{"id": "beg", **keys}]}


def also(*conditions):
    return beg(when=[*WHEN, *conditions])


def prospect(world, target=None):
    return row(explain(world, "tam", target)["behaviours"], "beg")


def begs_from(world):
    """Whom the next scan has him beg from, or None."""
    world.update(**SCAN)
    now = state(world, "tam")
    return now["target"] if now.get("behaviour") == "beg" else None


LORD = {"actors": [player("lord", (1, 2, 0), vars={"gold": 900})]}
HUM = {"behaviours": [{"id": "hum", "weight": 120}], **tam(behaviours=["beg", "hum"])}
NOISE = {"type": "noise", "position": [9, 0, 0], "range": 20}
RETREAT = [{**tam(fight=100, behaviours=[]), "moves": move("hero", 0, 9, 0), **SCAN},
           {"moves": move("tam", 0, 4, 0), "step": 20, **SCAN}, SCAN, tam(behaviours=["beg"])]
ARREST = [{"settings": {"commitment": 2}, **beg(weight=0), **SCAN,
           "actors": [{"id": "tam", "guard": True}, {"id": "hero", "bounty": 1000}]}, beg(weight=500)]

# The updates, the reason, and the detail.
PROSPECTS = {
    "chosen": ([], "chosen", "its conditions hold toward hero, and it would last until 4 s"),
    "running": ([SCAN, {"step": 1, **hero(vars={"gold": 0})}], "running", "it goes on toward hero until 4 s"),
    "no weight": ([beg(weight=0)], "no_weight", "with a weight of 0 it is never chosen"),
    "stunned": ([{"reports": [effect("tam", "incapacitated", 2)]}], "out_of_action",
                "tam is incapacitated (by an effect, until 2 s)"),
    "strayed": ([tam(home=[50, 0, 0], leash=5)], "strayed", "tam has strayed, and must go home first"),
    "retreating": (RETREAT, "retreating",
                   "it would go home instead: it gave up a chase at 20 s and is still 4 units from home, "
                   "and it takes no opponent until it is there or until 80 s"),
    "fighting": ([{"reports": [report("engage", "tam", "hero")]}], "in_fight", "it is in a fight with hero"),
    "afraid": ([{"settings": {"relations": [{"from": "@any", "to": "@player", "stance": "fear"}]}}],
               "in_fight", "it would flee from hero, which comes before any behaviour"),
    "another is nearer": ([LORD], "other_target", "lord suits it too, and is nearer"),
    "busy with another": ([LORD, SCAN, {"moves": move("hero", 0, 1, 0)}], "other_target",
                          "it is running toward lord"),
    "cooldown": ([SCAN, {"step": 10}], "cooldown", "its cooldown ends in 50 s, at 60 s"),
    "gone": ([hero(space="inn")], "nobody", "hero is in the space inn, and tam is in main"),
    "too light": ([beg(weight=20)], "outweighed", "look_at on hero weighs more, 100 to 20"),
    "a heavier behaviour": ([HUM], "outweighed", "the behaviour hum weighs more, 120 to 110"),
    "a noise": ([{"reports": [NOISE]}], "errand",
                "it would investigate [9,0,0] instead: it heard a noise there at 0 s"),
    "committed": (ARREST, "commitment",
                  "it would still arrest hero: it decided that 0 s ago, and with a commitment of 2 s the "
                  "decision stands until 2 s"),
}


@pytest.mark.parametrize("updates, reason, detail", PROSPECTS.values(), ids=PROSPECTS)
def test_what_becomes_of_a_behaviour(street, updates, reason, detail):
    play(street, updates)
    told = prospect(street, "hero")
    assert pick(told, "reason", "detail") == (reason, detail)
    assert "remedy" not in told
    assert (begs_from(street) == "hero") == ("chosen" in told) == (reason in ("chosen", "running"))


# The updates, and the detail.
REMEDIES = {
    "gold": ([hero(vars={"gold": 40})],
             "hero's vars.gold is 40, and must be at least 100; would begin with hero's vars.gold at 100"),
    "two conditions": ([hero(vars={"gold": 40}, position=[0, 9, 0])],
                       "the distance to hero is 9, and must be under 6 (1 more condition fails); would "
                       "begin 3.01 units closer with hero's vars.gold at 100"),
    "the hour": ([also(["hour", ">=", 18], ["hour", "<", 22])],
                 "the hour is 12, and must be at least 18; would begin with the hour at 18"),
    "a narrow band": ([also(["distance", ">", 5.99])],
                      "the distance to hero is 4, and must be over 5.99; would begin 1.99 units farther"),
    "a ratio": ([also(["self.health_ratio", "<", 0.5])],
                "tam's health_ratio is 1, and must be under 0.5; would begin with tam's health at 49"),
    "a flag": ([also(["other.weapon_drawn", "==", False]), hero(weapon_drawn=True)],
               "hero's weapon_drawn is true, and must be false; would begin with hero's weapon_drawn "
               "cleared"),
    "a choice": ([also(["self.package", "!=", "wander"])],
                 "tam's package is wander, and must not be wander; would begin with tam's package set to "
                 "none"),
    "a name": ([also(["other.faction", "==", "gentry"])],
               "hero's faction is \"\", and must be \"gentry\"; "
               "would begin with hero's faction set to gentry"),
    "a template's var": ([{"templates": [{"id": "poor", "vars": {"ale": 3}}], **tam(template="poor")},
                          also(["self.vars.ale", "<", 1])],
                         "tam's vars.ale is 3, and must be under 1; would begin with tam's vars.ale at 0"),
    "under an effect": ([also(["other.luck", ">=", 40]),
                         {"reports": [effect("hero", "luck", 9, amount=-15)]}],
                        "hero's luck is 25 (by an effect, until 9 s), and must be at least 40; would "
                        "begin with hero's luck at 55 (40 with its effects)"),
    "behind him": ([tam(facing=[0, -1, 0], hearing=0)],
                   "tam does not perceive hero: hero is 105 degrees outside the view of tam (180 from "
                   "straight ahead, where a fov of 150 covers 75 each way), and tam is deaf; would notice "
                   "with tam turned to face hero"),
}


@pytest.mark.parametrize("updates, detail", REMEDIES.values(), ids=REMEDIES)
def test_a_remedy_has_him_beg(street, updates, detail):
    play(street, updates)
    told = prospect(street)
    assert pick(told, "target", "detail") == ("hero", detail)
    assert detail in as_text(street, "tam")
    assert street.post("/actors/tam/explain", told["remedy"]).expect(200)["decision"]["behaviour"] == "beg"
    assert begs_from(street) is None
    street.update(**told["remedy"])
    assert begs_from(street) == "hero"


def test_the_failed_condition_has_both_numbers(street):
    street.update(**hero(vars={"gold": 40}))
    explanation = explain(street, "tam", "hero")
    [told] = explanation["behaviours"]
    assert told["condition"] == {"subject": "other.vars.gold", "comparison": ">=", "constant": 100,
                                 "value": 40}
    assert told["remedy"] == {"actors": [{"id": "hero", "vars": {"gold": 100}}]}
    assert explanation["candidates"][0]["behaviours"] == [told]
    assert explanation["summary"] == (
        "tam would look at hero but not begin the behaviour beg, because hero's vars.gold is 40, and must "
        "be at least 100.")


@pytest.mark.parametrize("updates, detail", [
    ([also(["other.id", "==", "king"])], "hero's id is \"hero\", and must be \"king\""),
    ([{"behaviours": [{"id": "beg", "when": [["distance", "==", 4], ["distance", "!=", 4]]}]}],
     "the distance to hero is 4, and must not be 4"),
    ([also(["other.flying", "==", False]), {"reports": [effect("hero", "flying", 9)]}],
     "hero's flying is true (by an effect, until 9 s), and must be false"),
    ([also(["self.health", "<=", 0])], "tam's health is 100, and must be at most 0"),
], ids=["who he is", "at odds", "a flag that an effect sets", "it would kill"])
def test_some_conditions_have_no_remedy(street, updates, detail):
    play(street, updates)
    told = prospect(street)
    assert pick(told, "reason", "detail") == ("condition", detail) and "remedy" not in told


@pytest.mark.parametrize("updates, proviso, reason", [
    ([HUM], "if nothing else came first", "outweighed"),
    ([HUM, {"behaviours": [{"id": "hum", "when": [["hour", ">=", 18], ["distance", "<", 3]]}]}, LORD],
     "if nothing else came first", "outweighed"),
    ([LORD], "if nobody else suited it first", "other_target"),
    ([hero(invisible=True)], "if it perceived them", "not_perceived"),
    ([{"reports": [NOISE]}], "if it had no errand", "errand"),
    ([beg(weight=500), {"reports": [NOISE]}, tam(fight=100)], "if it had no errand", "errand"),
], ids=["a rival", "a rival that it frees", "another target", "unseen", "an errand", "an errand put off"])
def test_a_remedy_says_what_would_still_be_in_the_way(street, updates, proviso, reason):
    play(street, [also(["hour", ">=", 18]), *updates])
    told = prospect(street, "hero")
    assert told["detail"].endswith(f"would begin with the hour at 18, {proviso}")
    street.update(**told["remedy"])
    assert prospect(street, "hero")["reason"] == reason


def test_a_remedy_that_brings_a_sneak_into_a_glimpse_says_so(street):
    play(street, [beg(weight=500, when=[["distance", "<", 15]]), tam(fight=87),
                  hero(position=[0, 30, 0], sneaking=True)])
    told = prospect(street)
    assert told["detail"].endswith("closer, if it had no errand")
    street.update(**told["remedy"])
    assert prospect(street)["reason"] == "errand"


def test_a_cooldown_ends_when_it_says(street):
    play(street, [SCAN, {"step": 10}])
    street.update(step=prospect(street)["until"] - 10.001)
    assert begs_from(street) is None
    street.update(step=0.001)
    assert begs_from(street) == "hero"


def test_with_no_target_it_tells_of_whoever_is_nearest_to_suiting(street):
    street.update(actors=[npc("dog", (0, 1, 0), vars={"gold": 500}), {"id": "hero", "position": [0, 20, 0]}])
    assert pick(prospect(street), "target", "reason") == ("hero", "condition")
    assert prospect(street, "dog")["condition"]["value"] == "npc"
    street.update(remove=["hero", "dog"])
    assert prospect(street)["detail"] == "it needs a target, and nobody is in play within its scan range"


def test_a_weight_that_loses_to_a_behaviour_says_so(street):
    explanation = explain(street, "tam")
    assert explanation["summary"] == (
        "tam would begin the behaviour beg toward hero because its conditions hold and it weighs 110, "
        "against 100 for look_at on hero.")
    assert explanation["candidates"][0]["weights"]["look_at"]["lost"] == {
        "reason": "behaviour", "detail": "the behaviour beg weighs more, 110 to 100"}
    assert explanation["candidates"][0]["weights"]["greet"]["detail"].endswith(
        "if a behaviour did not come first")
    street.update(**SCAN)
    assert explanation["decision"].items() <= state(street, "tam").items()
