"""What a scan would decide now, and why."""

from harness import GUARD, THIEF, each, npc, pick, player


def test_why_a_guard_pursues_a_thief(world):
    world.update(step=0.2)
    world.update(actors=[GUARD, THIEF], settings={"fixed_roll": 91})
    assert world.explain("guard") == {
        "actor": "guard", "time": 0.2, "state": world.actor("guard")["state"],
        "decision": {"action": "uphold_law", "target": "thief", "weight": 250, "reason": "wanted"},
        "candidates": [{
            "id": "thief", "distance": 300, "sight": "clear", "perceived": True,
            "awareness": {"stealth": 0, "vigilance": 31.875, "roll": 91, "notice_chance": 1, "noticed": True},
            "weights": {
                "look_at": {"weight": 100, "reason": "nearby"},
                "greet": {"weight": 0, "reason": "too_far"},
                "fight": {"weight": 0, "reason": "below_threshold",
                          "terms": {"fight": 30, "distance": 18.5, "disposition": 0}},
                "uphold_law": {"weight": 250, "reason": "wanted", "terms": {"alarm": 100, "bounty": 150}}}}],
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
    wall = {"min": [-500, 100, 0], "max": [500, 110, 400]}
    world.update(spaces=[{"id": "main", "boxes": [wall]}], actors=[GUARD, THIEF])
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
