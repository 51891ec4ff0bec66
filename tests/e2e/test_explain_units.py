"""Explanations in metres: `units=metres`."""

import random
import re

import pytest

import contract
from explaining import as_text, row, still_world
from harness import npc, player
from metres import effect, report

SENTENCES = ("summary", "detail")

# A remedy moves by whole notches, whose size depends on the world's unit.
SHIFT = re.compile(r"([\d.]+) m (closer|farther)")

# A part of each sentence that has a length or a place.
PHRASES = [
    "within the look range of", "not within the greeting range of", "beyond the scan range of",
    "beyond the view of", "out of earshot", "within the earshot of", "concealed is sensed only within",
    "too near to hide", "beyond the glimpse range of", "keeps track of", "beyond its leash of",
    "its leash allows", "beyond the territory of", "is afraid of", "is safe at", "call for help (range",
    "m apart", "is nearer, at", "heads for [", "goes back to [", "would investigate [", "guard who would act",
    "turns on whoever is nearest", "beyond its range of", "nearer than its min_range of", "keeps within",
    "the distance to", "'s leash is", "'s leash at", "'s speed is", "its routine has", "m away. ",
    "its post at [", "gave up on reaching", "Bystanders, with their distances", "view_range is",
]


def sentences(value):
    if isinstance(value, list):
        return [text for item in value for text in sentences(item)]
    if not isinstance(value, dict):
        return []
    return [text for key, item in value.items() for text in ([item] if key in SENTENCES else sentences(item))]


def without_sentences(value):
    if isinstance(value, list):
        return [without_sentences(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: without_sentences(item) for key, item in value.items() if key not in SENTENCES}


def busy_town(daemon, metre):
    """Plays the same turmoil in a world with so many units to a metre. Returns all that is said of it."""
    dice = random.Random(8)

    def spot(spread=14):
        return [metre * dice.randint(-4 * spread, 4 * spread) / 4 for _ in "xy"] + [0]

    def someone(name, **fields):
        return npc(name, spot(), **fields)

    world = daemon.create_world(f"town-{metre}", units_per_metre=metre, settings={
        "rules": "living", "territory": 350, "fixed_roll": 99,
        "relations": [{"from": "deer", "to": "@player", "stance": "fear"},
                      {"from": "wolves", "to": "deer", "stance": "enemy"}]})
    bow = {"id": "bow", "min_range": 6 * metre, "range": 8 * metre}
    cast = [someone("guard", guard=True), someone("baker"), someone("smith"), someone("mad", frenzy=100),
            someone("dog", kind="creature", fight=100, leash=9 * metre, patience=2),
            someone("wolf", kind="creature", faction="wolves", fight=100, patience=2, view_range=4 * metre),
            someone("doe", kind="creature", faction="deer", safe_distance=10 * metre),
            someone("archer", fight=100, abilities=[bow], view_range=12 * metre),
            someone("tam", behaviours=["beg", "roam", "dash"]),
            someone("ann", leash=30 * metre, routine=[{"from": 0, "activity": "work", "at": spot()}])]
    world.update(actors=[*cast, player("hero", health=1e6), player("far", (0, 200 * metre, 0))], behaviours=[
        {"id": "beg", "when": [["distance", "<=", 2 * metre]]},
        {"id": "roam", "when": [["self.leash", ">=", 5 * metre]]},
        {"id": "dash", "when": [["self.speed", ">=", 3 * metre]]}])

    said = []
    for turn in range(24):
        hero = {"id": "hero", "position": spot(), "sneaking": turn % 4 == 1, "invisible": turn % 6 == 5}
        happenings = [{"type": "noise", "position": spot(), "range": 20 * metre},
                      {"type": "crime", "actor": "hero", "crime": "theft"},
                      effect("archer", "view_range", 5, amount=-3 * metre),
                      report("threat", "hero", "wolf", amount=5)]
        moves = [{"id": dice.choice(cast)["id"], "position": spot()} for _ in range(3)]
        if turn % 12 == 11:
            moves.append({"id": "wolf", "position": [hero["position"][0] + metre, *hero["position"][1:]]})
        world.update(actors=[hero, *moves], reports=[happenings[turn % 4]], step=3)
        for actor in cast:
            said += sentences(world.explain(actor["id"], units="metres"))
        said += sentences(world.explain("guard", target="far", units="metres"))
        taunt = {"reports": [report("taunt", "hero", "wolf", duration=5)]}
        said += sentences(world.post("/actors/wolf/explain", taunt, units="metres").expect(200))
        table = world.get("/actors/archer/explain", format="text", units="metres")
        said.append(" ".join(table.body.decode().split()))
    return [SHIFT.sub(r"so much \2", text) for text in said]


def test_the_words_in_metres_do_not_depend_on_the_worlds_unit(daemon):
    said = busy_town(daemon, 1)
    for in_metres, in_small_units in zip(said, busy_town(daemon, 64), strict=True):
        assert in_small_units == in_metres
    everything = "\n".join(said)
    assert [phrase for phrase in PHRASES if phrase not in everything] == []
    assert re.findall(r".{20}(?:\bunits?\b|\d\](?! m))", everything) == []


def test_only_the_words_change(daemon):
    world = daemon.create_world("market")
    world.update(actors=[npc("guard", guard=True), player("thief", (0, 300, 0), bounty=900)], scan=True)
    plain, in_metres = world.explain("guard"), world.explain("guard", units="metres")
    contract.check(in_metres, "Explanation")
    assert without_sentences(in_metres) == without_sentences(plain)
    assert world.explain("guard", units="game") == world.explain("guard") == plain
    assert "300 units away, not within the greeting range of 180;" in as_text(world, "guard")

    weights = in_metres["candidates"][0]["weights"]
    assert weights["greet"]["detail"] == (
        "thief is 4.3 m away, not within the greeting range of 2.6 m; would greet 1.73 m closer")
    assert "(fight 30 + distance 18.5)" in weights["fight"]["detail"]

    body = {"actors": [{"id": "thief", "position": [0, 181, 0]}]}
    what_if = world.post("/actors/guard/explain", body, units="metres").expect(200)
    assert what_if["candidates"][0]["weights"]["greet"]["detail"].startswith(
        "thief is 2.59 m away, not within the greeting range of 2.57 m;")
    assert "metres" in world.get("/actors/guard/explain", units="feet").expect(400)["detail"]


@pytest.mark.parametrize("metre", [0.5, 70, 1000])
def test_a_move_in_metres_is_far_enough(daemon, metre):
    world = daemon.create_world(f"street-{metre}", units_per_metre=metre, settings={"fixed_roll": 99})

    def greeting(metres):
        body = {"actors": [npc("baker"), player("hero", (0, metres * metre, 0))]}
        what_if = world.post("/actors/baker/explain", body, units="metres").expect(200)
        return what_if["candidates"][0]["weights"]["greet"]

    for distance in [2.5, 2.5714, 2.57143, 2.58, 3.333, 8.7654]:
        before = greeting(distance)
        shift, way = SHIFT.search(before["detail"]).groups()
        after = greeting(distance + float(shift) * (1 if way == "farther" else -1))
        assert float(shift) > 0 and (after["weight"] > 0) != (before["weight"] > 0)


def test_an_explanation_has_what_the_npc_remembers_of_its_opponents(daemon):
    world = still_world(daemon, "lair")
    world.update(actors=[npc("ogre"), player("tank", (0, 2, 0)), player("mage", (0, 9, 0))], step=1)
    assert "opponents" not in world.explain("ogre")
    world.update(reports=[report("threat", "tank", "ogre", amount=80),
                          report("threat", "mage", "ogre", amount=20)])
    world.update(actors=[{"id": "mage", "position": [0, 90, 0]}], step=2)
    world.update(scan=True)
    explanation = world.explain("ogre")
    contract.check(explanation, "Explanation")
    assert row(explanation["opponents"], "tank") == {
        "id": "tank", "threat": 80, "seen": 3, "seen_at": [0, 2, 0]}
    assert row(explanation["opponents"], "mage") == {
        "id": "mage", "threat": 20, "seen": 1, "seen_at": [0, 9, 0]}
