"""Explanations, watchers and what-ifs under the living rules."""

import pytest

from harness import GUARD, THIEF, move, npc, pick, player

WALL = {"min": [-500, 100, 0], "max": [500, 110, 400]}
BANDIT = npc("bandit", fight=100)
HERO = player("hero", (0, 600, 0))
DEER = npc("deer", kind="creature", faction="deer")
WOLF = npc("wolf", (0, 900, 0), kind="creature", faction="wolves")
BAKER = npc("baker", (100, 300, 0), faction="town")
THEFT = {"type": "crime", "actor": "thief", "crime": "theft", "value": 50}
NOISE = {"type": "noise", "position": [900, 0, 0], "range": 1400}


@pytest.fixture
def living(world):
    """Nobody scans unless prompted, so that a test can stop between a cause and its effect."""
    world.update(settings={"rules": "living", "alert_interval": 0, "scan_interval": 3600, "fixed_roll": 99,
                           "commitment": 2})
    return world


def relation(source, to, stance):
    return {"relations": [{"from": source, "to": to, "stance": stance}]}


def hit(actor, target):
    return {"type": "hit", "actor": actor, "target": target}


def engage(actor, target):
    return {"type": "engage", "actor": actor, "target": target}


def scanned(*actors, **update):
    return {"actors": list(actors), "scan": True, **update}


def play(world, updates):
    for update in updates:
        world.update(**update)


def candidate(world, npc_id, target):
    return world.explain(npc_id, target=target)["candidates"][0]


GIVEN_UP = [scanned(BANDIT, HERO), {"step": 20}, {"scan": True}]
GLIMPSE = [{"actors": [BANDIT, player("hero", (0, 1000, 0), sneaking=True)]}]
LOOKED = [scanned(npc("smith"), HERO), {"step": 4}]
WITNESS = [{"actors": [npc("smith"), player("thief", (0, 300, 0))]}]
FAR_GUARD = {"actors": [npc("guard", (20000, 0, 0), guard=True)]}
ASSAULT = [{"actors": [GUARD, BAKER, npc("thug", (0, 300, 0))], "reports": [engage("thug", "baker")]},
           {"reports": [hit("thug", "baker")]}]
FEAR = relation("deer", "@any", "fear")

BLOCK = {"spaces": [{"id": "main", "boxes": [WALL]}]}
BEHIND = {"position": [0, -600, 0]}


@pytest.mark.parametrize("guard, thief, sense, cause, remedy", [
    ({}, BEHIND, "outside_view",
     "thief is 105 degrees outside the view of guard (180 from straight ahead, where a fov of 150 covers 75 "
     "each way), and out of earshot (600 units away, where it hears within 350)",
     "with guard turned to face thief"),
    ({}, {"position": [0, -2000, 0], "visibility": 0.5}, "beyond_view",
     "thief is 600 units beyond the view of guard (which sees 1400 units at a visibility of 0.5), and out of "
     "earshot (2000 units away, where it hears within 350)",
     "600 units closer with guard turned to face thief"),
    ({"hearing": 0}, {"visibility": 0}, "beyond_view",
     "thief is 300 units beyond the view of guard (which sees 0 units at a visibility of 0), and guard is "
     "deaf", "with thief's visibility at 1"),
    ({"asleep": True}, {}, "asleep", "guard is asleep", "with guard's asleep cleared"),
    ({}, {"invisible": True}, "concealed",
     "thief is invisible; one who is concealed is sensed only within 140 units, not at 300",
     "with thief's invisible cleared"),
], ids=["behind", "far", "dark", "asleep", "invisible"])
def test_why_did_the_guard_not_see_me(living, guard, thief, sense, cause, remedy):
    living.update(actors=[{**GUARD, **guard}, {**THIEF, **thief}])
    seen = candidate(living, "guard", "thief")
    assert pick(seen, "sense", "perceived", "detail") == (sense, False, f"{cause}; would notice {remedy}")
    assert pick(seen["awareness"], "notice_chance", "noticed") == (0, False)
    living.update(**seen["remedy"])
    assert living.explain("guard")["decision"]["action"] == "uphold_law"


def test_a_wall_is_named_too_and_has_no_remedy(living):
    living.update(actors=[{**GUARD, "facing": [0, -1, 0]}, HERO], **BLOCK)
    seen = candidate(living, "guard", "hero")
    assert seen["detail"].endswith("within 350); besides, a box blocks the line between their heads")
    assert "remedy" not in seen


def test_watchers_have_a_sense_and_no_chance_without_one(living):
    living.update(actors=[player("thief"), npc("a", (0, 100, 0)), npc("b", (0, -500, 0)),
                          npc("c", (0, 600, 0)), npc("d", (0, -3000, 0)), npc("sleeper", asleep=True)])
    watchers = living.get("/actors/thief/watchers").expect(200)["watchers"]
    assert [pick(watcher, "id", "sense", "notice_chance", "perceived") for watcher in watchers] == [
        ("a", "heard", 1, True), ("b", "in_view", 1, True), ("c", "outside_view", 0, False),
        ("d", "beyond_view", 0, False)]


def test_ranges_end_where_the_senses_do_and_flight_needs_relations(living):
    living.update(actors=[{**BANDIT, "fight": 200, "faction": "deer"}, HERO])
    assert living.explain("bandit")["ranges"] == {"look_at": 640, "greet": 180, "fight": 2800, "scan": 7168,
                                                  "view": 2800, "earshot": 350}
    assert "flee" not in candidate(living, "bandit", "hero")["weights"]
    living.update(settings=FEAR)
    assert living.explain("bandit")["ranges"]["flee"] == 2240
    assert candidate(living, "bandit", "hero")["weights"]["flee"]["chosen"]


RETREAT = [scanned(BANDIT, HERO), {"moves": move("bandit", 0, 300, 0), "scan": True, "step": 20},
           {"scan": True}]
COMMITTED = [scanned(npc("smith"), HERO),
             {"actors": [player("zed", (0, 500, 0))], "moves": move("hero", 0, 700, 0), "step": 1}]
HEARD = [{"actors": [GUARD, HERO], "reports": [NOISE]}]

# The updates, the NPC, the target, and the summary.
SUMMARIES = {
    "noise": (
        HEARD, "guard", None,
        "guard would investigate [900,0,0] because it heard a noise there at 0 s."),
    "glance": (
        [{"actors": [{**GUARD, "flee": 100}], "reports": [NOISE]}], "guard", None,
        "guard would look at [900,0,0] because it heard a noise there at 0 s."),
    "going back": (
        HEARD + [{"moves": move("guard", 900, 0, 0), "step": 30}], "guard", None,
        "guard would go back to [0,0,0] because it was done with looking or chasing at 30 s."),
    "call": (
        [{"actors": [{**GUARD, "facing": [0, -1, 0]}, {**BAKER, "position": [0, 800, 0]}, WOLF],
          "reports": [engage("baker", "wolf")]}],
        "guard", None,
        "guard would investigate [0,800,0] because it heard a call for help from there at 0 s."),
    "body": (
        [{"actors": [GUARD, {**BAKER, "dead": True}]}], "guard", None,
        "guard would investigate the body of baker because it came upon it at 0 s."),
    "known death": (
        [{"actors": [GUARD, BAKER]}, {"actors": [{"id": "baker", "dead": True}]}], "guard", "baker",
        "guard would ignore baker because baker is dead, and guard knows that already."),
    "body too far": (
        [{"actors": [{**GUARD, "leash": 100}, {**BAKER, "dead": True}]}], "guard", "baker",
        "guard would find the body of baker, but stay away because the body is beyond its leash."),
    "glimpse": (
        GLIMPSE, "bandit", "hero",
        "bandit would investigate hero because it caught a glimpse of hero sneaking at 0 s."),
    "report": (
        WITNESS + [FAR_GUARD, {"reports": [THEFT]}], "smith", "thief",
        "smith would report a crime to guard because it saw thief commit theft at 0 s, and guard, 20000 "
        "units away, is a guard who would act on that."),
    "untold": (
        WITNESS + [{"actors": [{**GUARD, "position": [0, 2500, 0], "facing": [0, -1, 0]}],
                    "reports": [THEFT]}],
        "guard", "thief",
        "guard would not arrest thief because bounty 0 is below iCrimeThreshold 1000; smith saw a crime by "
        "thief, but has told no guard."),
    "patience": (
        GIVEN_UP[:2], "bandit", None,
        "bandit would give up on hero and go home because it has struck no blow and gained no ground for "
        "20 s, and its patience is 20."),
    "failed search": (
        [scanned(BANDIT, HERO), {**BLOCK, "step": 3}, {"scan": True, "step": 13}], "bandit", None,
        "bandit would give up on hero because it has not seen hero for 16 s, and forget_after is 15."),
    "retreat": (
        RETREAT, "bandit", "hero",
        "bandit would go home because it gave up a chase at 20 s and is still 300 units from home, and it "
        "takes no opponent until it is there or until 80 s."),
    "commitment": (
        COMMITTED, "smith", None,
        "smith would still look at hero because it decided that 1 s ago, and with a commitment of 2 s the "
        "decision stands until 2 s."),
    "fear": (
        [{"settings": FEAR, "actors": [DEER, WOLF]}], "deer", None,
        "deer would flee from wolf because deer fears wolf: the relation from deer to @any is fear."),
    "wolf": (
        [{"actors": [{**GUARD, "faction": "town"}, WOLF], "settings": FEAR}], "guard", "wolf",
        "guard would not attack wolf because wolf is neither a player nor a player's ally, and no relation "
        "applies from the faction town to the faction wolves; a guard goes for a wild creature that "
        "attacks a person, but wolf is in no fight."),
    "victim": (
        ASSAULT, "guard", "baker",
        "guard would not attack baker because baker is neither a player nor a player's ally, and guard has "
        "no faction; baker is only hitting back at thug, who began the fight."),
    "frenzy": (
        [{"actors": [npc("smith", frenzy=10), npc("baker", (0, 90, 0))]}], "smith", None,
        "smith would attack baker because smith has a frenzy of 10, and turns on whoever is nearest: baker "
        "is 90 units away."),
    "ward": (
        [{"settings": relation("@any", "town", "protect"), "actors": [npc("smith"), BAKER, WOLF],
          "reports": [engage("wolf", "baker")]}],
        "smith", "wolf",
        "smith would attack wolf because wolf is in a fight with baker, whom smith protects: the relation "
        "from @any to town is protect."),
}


@pytest.mark.parametrize("updates, npc_id, target, summary", SUMMARIES.values(), ids=SUMMARIES)
def test_summaries(living, updates, npc_id, target, summary):
    play(living, updates)
    explanation = living.explain(npc_id, **({"target": target} if target else {}))
    assert explanation["summary"] == summary
    living.update(scan=[npc_id])
    assert explanation["decision"].items() <= living.actor(npc_id)["state"].items()


# The updates, the NPC, the target, the action, and its detail.
WEIGHTS = {
    "glimpsed": (
        GLIMPSE + [{"scan": True, "step": 1}], "bandit", "hero", "fight",
        "hero is sneaking 1000 units away, beyond the glimpse range of 700, so it takes a second sighting, "
        "from 5 s on; would attack 300 units closer"),
    "given_up": (
        GIVEN_UP, "bandit", "hero", "fight",
        "bandit gave up on reaching hero at 20 s, and that stands until hero is within its reach of 128, "
        "or is over 210 units from [0,600,0] (now 0) from 25 s on; would attack 472 units closer"),
    "looked_enough": (
        LOOKED, "smith", "hero", "look_at",
        "smith has looked at hero for 4 s, and look_duration is 4"),
    "looked_lately": (
        LOOKED + [{"scan": True}], "smith", "hero", "look_at",
        "smith has looked at hero lately, and looks at them again at 34 s (look_pause is 30)"),
    "far_enough": (
        [{"settings": FEAR, "actors": [DEER, {**WOLF, "position": [0, 2500, 0]}]}], "deer", "wolf", "flee",
        "deer is afraid of wolf, who is 2500 units away, and with a safe_distance of 2800 it runs only "
        "from one within 2240; would flee 261 units closer"),
    "ignored": (
        [{"settings": relation("@any", "@player", "ignore"), "actors": [BANDIT, HERO]}],
        "bandit", "hero", "fight",
        "the relation from @any to @player is ignore"),
    "calmed": (
        [{"actors": [{**GUARD, "calm": 5}, THIEF]}], "guard", "thief", "uphold_law",
        "guard has a calm of 5; would arrest with guard's calm at 0"),
    "keeping_peace": (
        [{**ASSAULT[0], "actors": ASSAULT[0]["actors"][1:]}, {"actors": [GUARD]}], "guard", "thug", "fight",
        "thug has attacked baker, who was peaceful; would not attack with guard's calm at 1"),
}


@pytest.mark.parametrize("reason", WEIGHTS)
def test_weights_and_their_remedies(living, reason):
    updates, npc_id, target, action, detail = WEIGHTS[reason]
    play(living, updates)
    weight = candidate(living, npc_id, target)["weights"][action]
    assert pick(weight, "reason", "detail") == (reason, detail)
    living.update(**weight.get("remedy", {}))
    after = candidate(living, npc_id, target)["weights"][action]
    assert (bool(after["weight"]) != bool(weight["weight"])) == ("remedy" in weight)


@pytest.mark.parametrize("updates, npc_id, target, action, reason", [
    (HEARD, "guard", "hero", "look_at", "errand"),
    (COMMITTED, "smith", "zed", "look_at", "commitment"),
    (RETREAT, "bandit", "hero", "look_at", "retreating"),
    (GIVEN_UP[:2], "bandit", "hero", "fight", "gave_up"),
])
def test_why_an_option_lost(living, updates, npc_id, target, action, reason):
    play(living, updates)
    assert candidate(living, npc_id, target)["weights"][action]["lost"]["reason"] == reason


@pytest.mark.parametrize("updates, npc_id, key, end", [
    (HEARD, "guard", "lead_until", 30), (COMMITTED, "smith", "committed_until", 2),
    ([scanned(BANDIT, HERO), {"step": 5}], "bandit", "patient_until", 20),
])
def test_a_plan_ends_when_it_says(living, updates, npc_id, key, end):
    play(living, updates)
    before = living.explain(npc_id)
    assert before["plan"][key] == end
    living.update(step=end - before["time"] - 0.001)
    assert living.explain(npc_id)["decision"] == before["decision"]
    living.update(step=0.001)
    assert living.explain(npc_id)["decision"] != before["decision"]


def test_a_witness_with_nobody_to_tell(living):
    play(living, WITNESS + [{"reports": [THEFT]}])
    assert living.explain("smith")["plan"] == {
        "detail": "It saw thief commit theft at 0 s, but no guard in its space would act on that."}
    living.update(**FAR_GUARD)
    assert living.explain("smith")["plan"] == {"culprit": "thief", "guard": "guard"}


# A camp whose members can't perceive each other, so that only a call links them.
CAMP = [{"settings": {"scan_range": 500},
         "actors": [npc("scout", faction="camp", fight=100, help_range=5000),
                    npc("cook", (4000, 0, 0), faction="camp"), player("hero", (0, 300, 0))]}]
ONLOOKERS = [npc(f"onlooker{number}", (number, -7000, 0), view_range=1e9) for number in range(32)]

# The updates before, the what-if, the NPC, and the reason of its decision.
WHAT_IFS = {
    "a body": ([{"actors": [GUARD, {**BAKER, "dead": True, "position": [0, -900, 0]}]}],
               {"actors": [{"id": "guard", "facing": [0, -1, 0]}]}, "guard", "body"),
    "a far guard": (WITNESS + [FAR_GUARD, {"reports": [THEFT]}], {}, "smith", "witness"),
    "a guard by template": (WITNESS + [{"templates": [{"id": "watch"}], "reports": [THEFT],
                                        "actors": [npc("sentry", (20000, 0, 0), template="watch")]}],
                            {"templates": [{"id": "watch", "guard": True}]}, "smith", "witness"),
    "a call": (CAMP, {"actors": [{"id": "scout", "rally": 1}]}, "cook", "lost_sight"),
    "a death that many see": ([{"actors": [npc("smith", (0, 900, 0)), player("hero"), *ONLOOKERS]}],
                              {"actors": [{"id": "hero", "dead": True}, {"id": "smith", "hello": 1}]},
                              "smith", "nothing_to_do"),
    "classic rules": ([{"actors": [GUARD, {**THIEF, **BEHIND}]}], {"settings": {"rules": "classic"}},
                      "guard", "wanted"),
    "a noise": ([{"actors": [GUARD]}], {"reports": [NOISE]}, "guard", "noise"),
    "a noise that three are nearer to": (
        [{"actors": [GUARD, *(npc(name, (20000, 0, 0)) for name in "abc")]}],
        {"reports": [{**NOISE, "position": [20000, 0, 0], "range": 30000}]}, "guard", "noise"),
    "a crime": (WITNESS + [FAR_GUARD], {"reports": [THEFT]}, "smith", "witness"),
    "a crime that a guard is told of": (
        WITNESS + [{"actors": [{**GUARD, "position": [0, -600, 0], "facing": [0, -1, 0]}]}],
        {"reports": [THEFT]}, "guard", "known_culprit"),
}


@pytest.mark.parametrize("updates, body, npc_id, reason", WHAT_IFS.values(), ids=WHAT_IFS)
def test_a_what_if_changes_nothing_and_equals_the_real_thing(living, updates, body, npc_id, reason):
    play(living, updates)
    before = living.snapshot()
    foretold = living.post(f"/actors/{npc_id}/explain", body).expect(200)
    assert living.snapshot() == before
    living.update(**body)
    assert living.explain(npc_id) == foretold
    assert foretold["decision"]["reason"] == reason


def test_a_what_if_takes_no_other_reports(living):
    living.update(actors=[GUARD, THIEF])
    reply = living.post("/actors/guard/explain", {"reports": [NOISE, hit("thief", "guard")]})
    reply.refused("invalid_value", "/reports/1/type", "noise and crime")
