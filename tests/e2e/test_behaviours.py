"""A game's own behaviours, their conditions, and vars."""

import itertools

import pytest

from harness import each, move, npc, pick, player
from metres import doing, effect, events_of, make_world, report, state


@pytest.fixture
def world(daemon, vacant):
    return make_world(daemon, vacant.name)


BEG = {"id": "beg", "weight": 110, "duration": 4, "cooldown": 60,
       "when": [["other.kind", "==", "player"], ["distance", "<", 6], ["other.vars.gold", ">=", 100]]}


def customs(reply):
    return [event for event in events_of(reply, "action") if event["action"] == "custom"]


@pytest.fixture
def street(world):
    """Tam has just begun to beg."""
    world.update(behaviours=[BEG], scan=True,
                 actors=[npc("tam", behaviours=["beg"]), player("poor", (0, 1, 0), vars={"gold": 5}),
                         player("rich", (0, 4, 0), vars={"gold": 250})])
    assert pick(state(world, "tam"), "action", "behaviour", "target", "weight") == (
        "custom", "beg", "rich", 110)
    return world


def test_it_lasts_for_its_duration_and_waits_for_its_cooldown(street):
    street.update(moves=move("rich", 0, 9, 0), step=3.999)
    assert doing(street, "tam") == ("custom", "rich")
    street.update(moves=move("rich", 0, 4, 0), step=0.001)
    assert "behaviour" not in state(street, "tam")
    [again] = customs(street.update(step=60))
    assert 60 <= again["time"] <= 60.5


def test_it_never_outranks_a_fight(street):
    street.update(behaviours=[{"id": "beg", "weight": 1e9, "cooldown": 0}])
    reply = street.update(reports=[report("hit", "poor", "tam")], step=70)
    assert not customs(reply) and doing(street, "tam") == ("fight", "poor")


def test_one_that_names_no_other_needs_no_target_and_goes_on_in_silence(world):
    pray = {"id": "pray", "when": [["hour", ">=", 20], ["self.health_ratio", "<", 1]]}
    reply = world.update(behaviours=[pray], actors=[npc("monk", behaviours=["pray"], health=9)], step=10)
    assert not customs(reply)
    [event] = customs(world.update(hour=20, step=60))
    assert event["behaviour"] == "pray" and "target" not in event


def test_the_heaviest_wins_toward_the_nearest_npc_that_suits_and_is_perceived(world):
    world.update(
        behaviours=[{"id": "hum"}, {"id": "chat", "weight": 120, "when": [["other.faction", "==", "town"]]}],
        actors=[npc("gossip", behaviours=["hum", "chat"]), npc("stranger", (0, 1, 0)),
                npc("behind", (0, -6, 0), faction="town"), npc("near", (0, 8, 0), faction="town"),
                npc("far", (0, 9, 0), faction="town")], scan=["gossip"])
    assert pick(state(world, "gossip"), "behaviour", "target") == ("chat", "near")


@pytest.mark.parametrize("condition, holds", [
    (["self.luck", "==", 45], True), (["self.luck", "<", 45], False), (["other.sneaking", "!=", True], True),
    (["other.id", "==", "hero"], True), (["other.id", "!=", "hero"], False),
    (["self.action", "==", "none"], True), (["self.template", "==", "folk"], True),
    (["self.space", "==", "inn"], False), (["self.vars.a", ">", 0], True), (["self.vars.b", "==", 3], True),
    (["self.vars.c", "==", 0], True), (["distance", "<=", 2], True), (["distance", ">", 2], False),
    (["Self.maxHealth", ">=", 100], True), (["other.party", "==", ""], True)])
def test_conditions(world, condition, holds):
    reply = world.update(
        behaviours=[{"id": "it", "when": [condition]}],
        templates=[{"id": "folk", "behaviours": ["it"], "vars": {"a": 1, "b": 2}}],
        actors=[npc("tam", template="folk", vars={"b": 3}), player("hero", (0, 2, 0))],
        reports=[effect("tam", "luck", 9, amount=5)], scan=True)
    assert bool(customs(reply)) == holds


def test_vars_merge_by_key(world):
    world.update(templates=[{"id": "folk", "vars": {"a": 1}}, {"id": "folk", "vars": {"b": 2}}],
                 actors=[npc("tam", template="folk", vars={"c": 3}), {"id": "tam", "vars": {"b": 4}}])
    world.update(templates=[{"id": "folk", "vars": {"d": 5}}], actors=[{"id": "tam", "vars": {"c": 6}}])
    assert world.actor("tam")["vars"] == {"a": 1, "b": 4, "c": 6, "d": 5}
    assert world.patch("/actors/tam", {"unset": ["vars"]}).expect(200)["vars"] == {"a": 1, "b": 2, "d": 5}


def test_the_limit_of_vars_counts_those_that_it_has(world):
    world.update(actors=[npc("tam", vars={f"v{number}": 1 for number in range(255)})])
    entries = [{"id": "tam", "vars": {key: 2}} for key in ["v0", "x", "x", "y"]]
    world.try_update(actors=entries).refused("limit_exceeded", "/actors/3/vars", "256")
    world.update(actors=entries[:3])


def test_entries_merge_and_are_read_back(street):
    street.update(behaviours=[{"id": "beg", "weight": 5}, {"id": "hum"}])
    assert street.get("/behaviours/beg").expect(200) == {**BEG, "weight": 5}
    assert each("id", street.get("/behaviours").expect(200)["behaviours"]) == ["beg", "hum"]
    street.get("/behaviours/sing").refused("not_found")


def test_a_removal_ends_it_and_takes_it_out_of_every_list(street):
    street.update(behaviours=[{"id": "hum"}], templates=[{"id": "folk", "behaviours": ["hum", "beg"]}])
    street.update(remove_behaviours=["beg", "never"])
    assert street.actor("tam")["behaviours"] == [] and doing(street, "tam")[0] != "custom"
    assert street.template("folk")["behaviours"] == ["hum"]
    street.try_update(actors=[{"id": "tam", "behaviours": ["hum", "beg"]}]).refused(
        "invalid_value", "/actors/0/behaviours/1", "no behaviour")


def test_the_limit_of_behaviours(world):
    world.update(behaviours=[{"id": f"b{number}"} for number in range(4096)])
    world.try_update(behaviours=[{"id": "b0"}, {"id": "more"}]).refused("limit_exceeded", "/behaviours/1")


@pytest.mark.parametrize("when, code, pointer, saying", [
    ([["other.helth", "<", 1]], "unknown_field", "/0/0", "did you mean \"health\""),
    ([["health", "<", 1]], "invalid_value", "/0/0", "self."),
    ([["self.position", "==", 1]], "invalid_value", "/0/0", "can't be compared"),
    ([["self.vars", "==", 1]], "invalid_value", "/0/0", "self.vars.gold"),
    ([["hour", "=", 1]], "invalid_value", "/0/1", "=="),
    ([["other.kind", "<", "player"]], "invalid_value", "/0/1", "only == and !="),
    ([["other.kind", "==", "plyer"]], "invalid_value", "/0/2", "player"),
    ([["hour", "<", 1], ["distance", "<", "6"]], "invalid_value", "/1/2", "a number"),
    ([["self.guard", "==", 1]], "invalid_value", "/0/2", "true or false"),
    (["distance", "<", 6], "invalid_value", "/0", "a list of three"),
    ([["other.gold", ">", 1]], "unknown_field", "/0/0", "vars.gold"),
    ([["other.distance", "<", 1]], "invalid_value", "/0/0", "distance by itself"),
    ([["hour", ">", 25]], "invalid_value", "/0/2", "0 to 24"),
    ([["self.health_ratio", "<", 50]], "invalid_value", "/0/2", "0 to 1"),
    ([["other.dead", "==", True]], "invalid_value", "/0/2", "never true"),
    ([["other.suspended", "!=", False]], "invalid_value", "/0/2", "never true"),
    ([["hour", ">=", 22], ["distance", "<", 6], ["hour", "<", 6]], "invalid_value", "/2", "midnight"),
    ([["self.vars.a", "<", 6], ["self.vars.a", ">=", 6]], "invalid_value", "/1", "never hold together"),
    ([["other.kind", "==", "npc"], ["other.kind", "==", "player"]], "invalid_value", "/1", "two behaviours"),
    ([["other.party", "==", "a"], ["other.party", "==", "b"]], "invalid_value", "/1", "two behaviours"),
    ([["hour", "<", 1]] * 33, "limit_exceeded", "", "32"),
], ids=itertools.count())
def test_bad_conditions(world, when, code, pointer, saying):
    world.try_update(behaviours=[{"id": "a", "when": when}]).refused(
        code, "/behaviours/0/when" + pointer, saying)


def test_conditions_that_can_hold_together_are_taken(world):
    when = [["hour", ">=", 6], ["hour", "<=", 6], ["hour", "!=", 7], ["self.vars.a", "<", 1],
            ["self.vars.b", ">", 2], ["other.vars.a", ">", 2], ["other.dead", "==", False]]
    world.update(behaviours=[{"id": "a", "when": when}])
    assert world.get("/behaviours/a").expect(200)["when"] == when


@pytest.mark.parametrize("update", [{"hour": 1}, {"behaviours": [BEG]}, {"remove_behaviours": ["beg"]}])
def test_they_and_the_hour_are_the_owners(start_with_tokens, update):
    hub = start_with_tokens()
    shared = hub.enrol("alice").create_world().share(hub.enrol("bob"), "writer")
    shared.try_update(**update).refused("forbidden", "/" + next(iter(update)))
