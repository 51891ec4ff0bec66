"""The living rules as the API offers them: defaults, refusals, limits and storage. tests/scenarios has what
they decide."""

import json

import pytest

import scenarios
from harness import each, npc, pick, player
from replays import assert_replays
from storage import query

LIVING = {"rules": "living"}
FOLLOWING = ["alert_interval", "commitment", "look_duration", "glimpse_range", "concealed_range"]
SENSES = ["view_range", "fov", "help_range", "patience", "safe_distance"]
NOISE = {"type": "noise", "position": [0, 300, 0], "range": 900}
THEFT = {"type": "crime", "actor": "thief", "crime": "theft", "value": 3}


def relation(source, target, stance):
    return {"from": source, "to": target, "stance": stance}


def version_of(world):
    return json.loads(world.download("/export").splitlines()[0])["version"]


def test_the_rules_change_only_the_defaults_and_what_the_game_gave_stays(start):
    daemon = start()
    town = daemon.create_world(units_per_metre=100, settings={"commitment": 0})
    town.update(templates=[{"id": "owl", "fov": 360}],
                actors=[npc("cook"), npc("owl", template="owl", patience=0)])
    assert pick(town.read()["settings"], *FOLLOWING) == (0, 0, 0, 0, 0)
    assert pick(town.actor("cook"), *SENSES) == (1e9, 360, 0, 0, 0)

    daemon.crash_and_restart()
    town.update(settings=LIVING)
    daemon.stop()
    assert query(daemon.database, "SELECT fov FROM actors ORDER BY id") == [(150,), (360,)]
    daemon.start()
    copy = daemon.world("copy")
    copy.post("/import", town.download("/export")).expect(201)
    for world in town, copy:
        assert pick(world.read()["settings"], *FOLLOWING) == (0.5, 0, 4, 700, 140)
        assert pick(world.actor("cook"), *SENSES) == (4000, 150, 1500, 20, 4000)
        assert pick(world.actor("owl"), *SENSES) == (4000, 360, 1500, 0, 4000)
        world.update(settings={"rules": "classic"})
        assert pick(world.read()["settings"], *FOLLOWING) == (0, 0, 0, 0, 0)


def test_relations_keep_their_order_and_crimes_merge_by_key(start):
    daemon = start()
    relations = [relation("wolves", "@player", "enemy"), relation("@any", "Zo\u00eb's", "fear"),
                 relation("a", "b", "protect"), relation("a", "c", "ignore")]
    town = daemon.create_world(settings={"relations": relations, "crimes": {"poaching": 50}})
    town.update(settings={"crimes": {"theft": 0.5, "arson": 300}})
    daemon.crash_and_restart()
    settings = town.read()["settings"]
    assert settings["relations"] == relations
    assert settings["crimes"] == {"trespass": 5, "pickpocket": 25, "assault": 40, "murder": 1000,
                                  "theft": 0.5, "poaching": 50, "arson": 300}


@pytest.mark.parametrize("update, code, pointer, saying", [
    ({"settings": {"rules": "alive"}}, "invalid_value", "/settings/rules", "living"),
    ({"settings": {"alert_interval": 0.01}}, "invalid_value", "/settings/alert_interval", "0.05"),
    ({"settings": {"relations": [relation("a", "b", "love")]}}, "invalid_value",
     "/settings/relations/0/stance", "protect"),
    ({"settings": {"relations": [{"from": "a", "stance": "fear"}]}}, "invalid_value",
     "/settings/relations/0/to", "needs"),
    ({"settings": {"relations": [relation("a", "@players", "fear")]}}, "invalid_value",
     "/settings/relations/0/to", "@player or @any"),
    ({"settings": {"relations": [relation("a", "b", "fear"), relation("a", "b", "enemy")]}}, "invalid_value",
     None, "two stances"),
    ({"settings": {"relations": [relation("a", f"b{i}", "fear") for i in range(4097)]}}, "limit_exceeded",
     "/settings/relations", "--max-enemies"),
    ({"settings": {"crimes": {"theft": -1}}}, "invalid_value", "/settings/crimes/theft", "at least 0"),
    ({"settings": {"crimes": {f"c{i}": 1 for i in range(252)}}}, "limit_exceeded", "/settings/crimes", "256"),
    ({"actors": [npc("owl", fov=361)]}, "invalid_value", "/actors/0/fov", "360"),
    ({"reports": [{**THEFT, "crime": "arson"}]}, "invalid_value", "/reports/0/crime", "setting crimes"),
    ({"reports": [{"type": "noise", "position": [0, 0, 0]}]}, "invalid_value", "/reports/0/range", "needs"),
    ({"reports": [{**NOISE, "target": "x"}]}, "unknown_field", "/reports/0/target", "position"),
    ({"reports": [NOISE] * 500 + [THEFT] * 501}, "limit_exceeded", "/reports", "1000"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_update_is_refused_whole(world, update, code, pointer, saying):
    before = world.snapshot()
    world.try_update(**update, spaces=[{"id": "inn"}]).refused(code, pointer, saying)
    assert world.snapshot() == before


def test_the_most_noises_and_crimes_are_taken_and_each_crime_has_one_event(world):
    events = world.update(
        settings={**LIVING, "crimes": {f"c{i}": 1 for i in range(251)}},
        actors=[npc(f"guard{i}", guard=True) for i in range(20)] + [player("thief", (0, 100, 0))],
        reports=[NOISE] * 500 + [{**THEFT, "crime": "c250"}] * 500, type="crime", limit=10000)["events"]
    assert [pick(event, "actor", "bounty") for event in events] == [("guard0", 1)] * 500
    assert len(events[0]["witnesses"]) == len(world.actor("thief")["state"]["wanted_by"]) == 16


def test_a_report_counts_although_an_actor_that_it_need_not_name_is_unknown(world):
    world.update(actors=[npc("guard", guard=True), npc("cook", (0, 9000, 0)), player("thief", (0, 100, 0))])
    reply = world.update(reports=[{**THEFT, "target": "chest"},
                                  {**NOISE, "position": [0, 9100, 0], "actor": "grenade"}])
    assert reply["unknown"] == ["chest", "grenade"] and "crime" in each("type", reply["events"])
    assert pick(world.actor("cook")["state"], "action", "point") == ("investigate", [0, 9100, 0])


def test_alert_scans_count_toward_the_limit_of_a_step(start):
    town = start("--max-step-scans", "500").create_world(settings=LIVING)
    town.update(actors=[npc(f"npc{i}") for i in range(10)] + [player("ann", (0, 90000, 0))], step=30)
    town.update(actors=[player("ann", (0, 100, 0))])
    town.try_update(step=30).refused("limit_exceeded", "/step", "alert scans")
    assert town.read()["time"] == 30 and town.actor("npc0")["state"]["next_scan"] <= 30.5


@pytest.mark.parametrize("update, version", [
    ({}, 1), ({"templates": [{"id": "owl"}]}, 2), ({"settings": LIVING}, 3),
    ({"settings": {"commitment": 0}}, 3), ({"settings": {"crimes": {"theft": 2}}}, 3),
    ({"templates": [{"id": "owl", "fov": 360}]}, 3), ({"actors": [{"id": "cook", "hearing": 1}]}, 3),
    ({"reports": [NOISE]}, 3)])
def test_an_export_has_the_lowest_version_that_holds_its_world(world, update, version):
    world.update(actors=[npc("cook", fight=100), player("ann", (0, 9000, 0)), npc("rat", (0, 9050, 0))],
                 reports=[{"type": "hit", "actor": "ann", "target": "rat"}], step=6)
    world.update(**update)
    assert version_of(world) == version


@pytest.mark.parametrize("scenario", scenarios.load("living_*.jsonl"))
def test_every_memory_survives_a_kill_to_the_bit_and_the_recording_replays(start, tmp_path, scenario):
    daemon = start()
    town = daemon.create_world(**scenario.world)
    town.put("/recording").expect(201)
    for line in scenario.lines:
        scenarios.assert_events(town.update(**line["update"])["events"], line["events"])
        export = town.download("/export")
        daemon.crash_and_restart()
        assert town.download("/export") == export
    assert_replays(tmp_path, town.download("/recording"))


def test_outside_its_territory_an_npc_attacks_only_players_and_says_so(world):
    world.update(settings={**LIVING, "territory": 1000, "relations": [relation("orcs", "@any", "enemy")]},
                 actors=[npc("orc", (0, 900, 0), faction="orcs", home=[0, 0, 0]), npc("cook", (0, 1001, 0))],
                 scan=["orc"])
    fight = world.explain("orc", target="cook")["candidates"][0]["weights"]["fight"]
    assert fight["reason"] == "outside_territory" and "1001 units from the home of orc" in fight["detail"]
    assert world.post("/actors/orc/explain", fight["remedy"]).expect(200)["decision"]["target"] == "cook"
    world.update(actors=[player("ann", (0, 2000, 0))], scan=["orc"])
    assert pick(world.actor("orc")["state"], "action", "target") == ("fight", "ann")
