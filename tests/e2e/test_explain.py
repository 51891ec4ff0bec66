"""What a scan would decide now, and why."""

import unicodedata

import pytest

from harness import GUARD, THIEF, actor_path, each, npc, pick, player

WALL = {"min": [-500, 100, 0], "max": [500, 110, 400]}


def test_why_a_guard_pursues_a_thief(world):
    world.update(step=0.2)
    world.update(actors=[GUARD, THIEF], settings={"fixed_roll": 91})
    assert world.explain("guard") == {
        "actor": "guard", "time": 0.2, "state": world.actor("guard")["state"],
        "summary": "guard would arrest thief because a bounty of 1500 weighs 250 (alarm 100 + bounty 150).",
        "decision": {"action": "uphold_law", "target": "thief", "weight": 250, "reason": "wanted"},
        "ranges": {"look_at": 640, "greet": 180, "fight": 0, "scan": 7168},
        "candidates": [{
            "id": "thief", "kind": "player", "distance": 300, "sense": "in_view", "sight": "clear",
            "perceived": True,
            "detail": "stealth 0 against vigilance 31.88 is always noticed",
            "awareness": {"stealth": 0, "vigilance": 31.875, "roll": 91, "notice_chance": 1, "noticed": True},
            "weights": {
                "look_at": {
                    "weight": 100, "reason": "nearby", "terms": {"distance": 300, "range": 640},
                    "detail": "thief is 300 units away, within the look range of 640; "
                              "would not look 340 units farther",
                    "remedy": {"actors": [{"id": "thief", "position": [0, 640, 0]}]},
                    "lost": {"reason": "weight", "detail": "uphold_law on thief weighs more, 250 to 100"}},
                "greet": {
                    "weight": 0, "reason": "too_far", "terms": {"distance": 300, "range": 180},
                    "detail": "thief is 300 units away, not within the greeting range of 180; "
                              "would greet 121 units closer, if its present choice did not rank higher",
                    "remedy": {"actors": [{"id": "thief", "position": [0, 179, 0]}]}},
                "fight": {
                    "weight": 0, "reason": "below_threshold",
                    "terms": {"fight": 30, "distance": 18.5, "disposition": 0},
                    "detail": "the urge to fight is 48.5 (fight 30 + distance 18.5), short of 100; "
                              "would attack with guard's fight at 82, if its present choice did not "
                              "rank higher",
                    "remedy": {"actors": [{"id": "guard", "fight": 82}]}},
                "uphold_law": {
                    "weight": 250, "reason": "wanted", "terms": {"alarm": 100, "bounty": 150}, "chosen": True,
                    "detail": "a bounty of 1500 weighs 250 (alarm 100 + bounty 150); "
                              "would not arrest with thief's bounty at 999",
                    "remedy": {"actors": [{"id": "thief", "bounty": 999}]}}}}],
        "omitted": 0}


def test_explaining_changes_nothing_and_foretells_the_scan(world):
    world.update(actors=[GUARD, player("visitor", (0, 100, 0))])
    before = world.snapshot()
    decision = world.explain("guard")["decision"]
    assert decision["action"] == "greet"
    assert world.snapshot() == before
    assert decision.items() <= world.update(scan=True)["events"][-1].items()
    assert world.explain("guard")["candidates"][0]["weights"]["greet"]["reason"] == "already_greeted"


def test_the_chosen_one_comes_first_then_the_nearest_then_by_id(world):
    bystanders = [npc("far", (0, 900, 0)), npc("b", (50, 0, 0)), npc("a", (-50, 0, 0)), npc("c", (0, 9, 0))]
    strangers = [npc("beyond", (0, 7169, 0)), npc("indoors", space="inn"), npc("corpse", dead=True)]
    world.update(actors=[GUARD, THIEF, *bystanders, *strangers])
    assert each("id", world.explain("guard")["candidates"]) == ["thief", "c", "a", "b", "far"]

    cut = world.explain("guard", limit=2)
    assert (each("id", cut["candidates"]), cut["omitted"]) == (["thief", "c"], 3)


def test_twenty_candidates_are_shown_by_default(world):
    world.update(actors=[npc(f"n{number}", (number, 0, 0)) for number in range(24)])
    explanation = world.explain("n0")
    assert (len(explanation["candidates"]), explanation["omitted"]) == (20, 3)


def test_a_candidate_behind_a_wall_is_still_weighed(world):
    world.update(spaces=[{"id": "main", "boxes": [WALL]}], actors=[GUARD, THIEF])
    explanation = world.explain("guard")
    assert explanation["decision"] == {"action": "none", "weight": 0, "reason": "nothing_to_do"}
    [thief] = explanation["candidates"]
    assert (thief["sight"], thief["perceived"], thief["awareness"]["noticed"]) == ("blocked", False, True)
    assert thief["weights"]["uphold_law"]["weight"] == 250


def test_the_chance_of_noticing(world):
    world.update(settings={"fixed_roll": 18}, actors=[GUARD, {**THIEF, "chameleon": 50}])
    [thief] = world.explain("guard")["candidates"]
    assert thief["awareness"] == {"stealth": 50, "vigilance": 31.875, "roll": 18, "notice_chance": 0.81,
                                  "noticed": False}
    assert pick(thief, "sight", "perceived") == ("clear", False)


def test_the_terms_of_an_urge_add_up_to_its_weight(world):
    world.update(settings={"enemies": [["town", "wolves"]]},
                 actors=[npc("hunter", faction="town", disposition=40, frenzy=5),
                         {**THIEF, "faction": "wolves", "werewolf": True}])
    fight = world.explain("hunter")["candidates"][0]["weights"]["fight"]
    assert pick(fight, "weight", "reason") == (215.5, "aggression")
    assert sum(fight["terms"].values()) == 215.5


def test_distance_is_in_game_units(world):
    world.patch("", {"units_per_metre": 1}).expect(200)
    world.update(actors=[GUARD, player("visitor", (3, 4, 0))])
    assert world.explain("guard")["candidates"][0]["distance"] == 5


def test_an_npc_out_of_action_says_so(world):
    world.update(actors=[{**GUARD, "incapacitated": True}, THIEF])
    explanation = world.explain("guard")
    assert explanation["decision"] == {"action": "none", "weight": 0, "reason": "incapacitated"}
    assert each("id", explanation["candidates"]) == ["thief"]


def test_only_an_npc_can_be_explained(world):
    world.update(actors=[THIEF])
    world.get("/actors/thief/explain").refused("invalid_value", saying="player")
    world.get("/actors/ghost/explain").refused("actor_not_found", saying="ghost")
    world.update(actors=[GUARD])
    world.get("/actors/guard/explain", target="ghost").refused("actor_not_found", saying="ghost")


def test_a_remedy_clears_every_row_that_stands_in_the_way(world):
    world.update(actors=[npc("clerk", alarm=0), player("thief", (0, 300, 0), invisible=True, bounty=5)])
    law = world.explain("clerk")["candidates"][0]["weights"]["uphold_law"]
    assert law["detail"] == (
        "clerk has an alarm of 0; would arrest with clerk's alarm at 100 and clerk's guard set "
        "and thief's bounty at 1000 and thief's invisible cleared")
    world.update(**law["remedy"])
    assert world.explain("clerk")["decision"]["action"] == "uphold_law"


@pytest.mark.parametrize("update, proviso", [
    ({}, ""),
    ({"spaces": [{"id": "main", "boxes": [WALL]}]}, ", if it perceived them"),
    ({"actors": [{"id": "guard", "leash": 100}]}, ", if its leash allowed"),
    ({"actors": [{"id": "guard", "leash": 100, "home": [500, 0, 0]}]}, ", if it had not strayed"),
    ({"actors": [{"id": "guard", "incapacitated": True}]}, ", if it were in action"),
    ({"actors": [player("killer", bounty=5000)]}, ", if its present choice did not rank higher"),
])
def test_a_remedy_promises_the_action_only_if_nothing_else_is_in_the_way(world, update, proviso):
    world.update(actors=[GUARD, {**THIEF, "bounty": 900}])
    world.update(**update)
    law = world.explain("guard", target="thief")["candidates"][0]["weights"]["uphold_law"]
    assert law["detail"].endswith("would arrest with thief's bounty at 1000" + proviso)
    world.update(**law["remedy"])
    assert (world.explain("guard")["decision"].get("weight") == 200) == (not proviso)


def test_a_figure_just_short_of_its_threshold_is_not_rounded_up_to_it(world):
    world.update(actors=[npc("thug", fight=81), player("hero", (0, 200.5, 0))])
    assert world.explain("thug")["candidates"][0]["weights"]["fight"]["detail"] == (
        "the urge to fight is 99.9975 (fight 81 + distance 19), short of 100; would attack 1 unit closer")


def test_distances_and_ranges_are_in_game_units(world):
    world.patch("", {"units_per_metre": 1}).expect(200)
    world.update(actors=[npc("wolf", kind="creature", fight=87), player("hiker", (30, 0, 0))])
    explanation = world.explain("wolf")
    assert explanation["ranges"] == pytest.approx({"look_at": 640 / 70, "greet": 0, "fight": 20,
                                                   "scan": 102.4})
    assert explanation["candidates"][0]["weights"]["fight"]["detail"].endswith("would attack 10 units closer")


@pytest.mark.parametrize("fields, reason, detail", [
    ({"space": "inn"}, "other_space", "thief is in the space inn, and guard is in main"),
    ({"health": 0}, "dead", "thief is dead, with a health of 0"),
    ({"suspended": True}, "suspended", "thief is suspended"),
    ({"position": [0, 8000, 0]}, "out_of_range", "thief is 8000 units away, beyond the scan range of 7168"),
])
def test_a_target_that_is_no_candidate(world, fields, reason, detail):
    world.update(actors=[GUARD, {**THIEF, **fields}, npc("baker")])
    explanation = world.explain("guard", target="thief")
    assert pick(explanation, "candidates", "omitted") == ([], 1)
    assert explanation["excluded"] == {"id": "thief", "reason": reason, "detail": detail}
    assert explanation["summary"] == f"guard would ignore thief because {detail}."


@pytest.mark.parametrize("update, summary", [
    ({"actors": [{"id": "thief", "bounty": 900}]},
     "guard would look at thief but not arrest, because bounty 900 is below iCrimeThreshold 1000."),
    ({"spaces": [{"id": "main", "boxes": [WALL]}]},
     "guard does not perceive thief because a box blocks the line between their heads."),
    ({"settings": {"sight": "ask"}},
     "guard does not perceive thief because the setting sight is ask, and the "
     "game has sent no sight report for the two."),
    ({"settings": {"fixed_roll": 18}, "actors": [{"id": "thief", "chameleon": 50}]},
     "guard does not perceive thief because a roll of 18 misses the 19 needed for stealth 50 against "
     "vigilance 31.88 (81% chance, rolled again at 4.03 s)."),
    ({"actors": [player("killer", (0, 900, 0), bounty=5000)]},
     "guard would not arrest thief because uphold_law on killer weighs more, 600 to 250."),
    ({"actors": [{"id": "guard", "leash": 100}]},
     "guard would look at thief but not arrest, because thief stands 300 units from the home of guard, "
     "beyond its leash of 100."),
    ({"actors": [{"id": "guard", "leash": 100, "home": [500, 0, 0]}]},
     "guard would go home because it is 500 units from there, and its leash allows 100 just now."),
    ({"actors": [{"id": "guard", "dead": True}]}, "guard would do nothing because it is dead."),
    ({"actors": [{"id": "guard", "flee": 100}],
      "reports": [{"type": "hit", "actor": "thief", "target": "guard"}]},
     "guard would flee from thief because its fear is 100, and 100 is enough."),
], ids=lambda value: value[:60] if isinstance(value, str) else "")
def test_why_did_the_guard_ignore_me(world, update, summary):
    world.update(actors=[GUARD, THIEF])
    world.update(**update)
    assert world.explain("guard", target="thief")["summary"] == summary


def engage(*targets):
    return [{"type": "engage", "actor": "guard", "target": target} for target in targets]


A, B = npc("a", (0, 200, 0)), npc("b", (0, 200, 0))
LOSSES = {
    "out_of_action": ("look_at", {"actors": [B, {"id": "guard", "incapacitated": True}]}),
    "strayed": ("look_at", {"actors": [B, {"id": "guard", "leash": 1, "home": [9, 9, 9]}]}),
    "not_perceived": ("look_at", {"actors": [B], "spaces": [{"id": "main", "boxes": [WALL]}]}),
    "beyond_leash": ("uphold_law", {"actors": [{**THIEF, "id": "b"}, {"id": "guard", "leash": 1}]}),
    "order": ("greet", {"actors": [player("b")], "settings": {"selection": "first"}}),
    "running_fight": ("uphold_law", {"actors": [A, {**THIEF, "id": "b"}], "reports": engage("a")}),
    "weight": ("look_at", {"actors": [B, THIEF]}),
    "urgency": ("look_at", {"actors": [player("b")]}),
    "perception": ("fight",
                   {"actors": [B], "reports": engage("b"), "spaces": [{"id": "main", "boxes": [WALL]}]},
                   {"actors": [player("a", resisting_arrest=True)]}),
    "threat": ("fight", {"actors": [A, B], "reports": [
        {"type": "hit", "actor": name, "target": "guard", "damage": damage} for name,
        damage in zip("ab", (9, 1))]}),
    "player": ("look_at", {"actors": [B, player("a", (0, 500, 0))]}),
    "target": ("look_at", {"actors": [A, B], "scan": ["guard"]}),
    "distance": ("look_at", {"actors": [B, npc("z")]}),
    "id": ("look_at", {"actors": [A, B]}),
}


@pytest.mark.parametrize("reason", LOSSES)
def test_why_an_option_lost(world, reason):
    action, *updates = LOSSES[reason]
    for update in {"actors": [GUARD]}, *updates:
        world.update(**update)
    [candidate] = world.explain("guard", target="b")["candidates"]
    assert candidate["weights"][action]["lost"]["reason"] == reason


def text_of(world, actor_id, **query):
    reply = world.get(actor_path(actor_id) + "/explain", format="text", **query)
    reply.expect(200)
    assert reply.headers["Content-Type"] == "text/plain; charset=utf-8"
    return reply.body.decode()


def test_text_opens_with_the_sentence_and_marks_the_choice(world):
    world.update(actors=[GUARD, THIEF, npc("baker", (100, 0, 0)), npc("smith", (200, 0, 0))])
    lines = text_of(world, "guard", limit=2).splitlines()
    assert lines[:2] == [world.explain("guard")["summary"], ""]
    assert [line.split()[:4]
            for line in lines if line.startswith("*")] == [["*", "uphold_law", "250", "wanted"]]
    assert lines[-2].startswith(
        "Bystanders, with their distances: baker (100). Farther candidates not shown: 1.")


@pytest.mark.parametrize("letter", ["x", "\u00e9", "\u72fc", "%s "])
def test_text_fits_100_columns_whatever_the_ids_and_numbers(world, letter):
    name = letter * (127 // len(letter.encode()))
    world.update(actors=[npc(name + "1", guard=True, fight=1e9, frenzy=1e9),
                         player(name + "2", (1 / 3, 0, 0), bounty=1e9), npc(name + "3")])
    text = text_of(world, name + "1")
    widths = [sum(1 + (unicodedata.east_asian_width(each) == "W") for each in line)
              for line in text.splitlines()]
    assert 90 < max(widths) <= 100
    assert "".join(world.explain(name + "1")["summary"].split()) in "".join(text.split())
