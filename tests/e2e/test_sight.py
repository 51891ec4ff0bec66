"""Sight on request: with `sight` at `ask`, a scan that falls due waits for the game to cast its rays."""

import pytest

from harness import GUARD, THIEF, each, npc, pick, player, sight

SETTINGS = {"sight": "ask", "fixed_roll": 0}


@pytest.fixture
def town(world):
    world.update(settings=SETTINGS, actors=[GUARD, THIEF])
    return world


def step_to_scan(world, **query):
    """The reply to a step that ends just as the guard's scan falls due."""
    due = world.actor("guard")["state"]["next_scan"]
    return world.update(step=round(due - world.read()["time"], 3), **query)


def ask(world):
    """Returns the query that the guard's next scan begins with."""
    [query] = step_to_scan(world, actor=["guard"])["events"]
    assert query["type"] == "sight_query"
    return query


def decisions(reply):
    return [pick(event, "action", "target") for event in reply["events"] if event["type"] == "action"]


def test_a_scan_asks_and_then_runs_with_the_answer(town):
    query = ask(town)
    assert pick(query, "actor", "targets") == ("guard", ["thief"])
    assert town.update(step=0.5)["events"] == []
    reply = town.update(reports=[sight("guard", "thief")])
    assert decisions(reply) == [("uphold_law", "thief")]
    assert each("time", reply["events"]) == [pytest.approx(query["time"] + 0.5)] * 2
    assert ask(town)["time"] == pytest.approx(query["time"] + 5), "the rhythm has not moved"


def test_a_blocked_ray_hides_the_target(town):
    ask(town)
    assert town.update(reports=[sight("guard", "thief", False)], step=2)["events"] == []
    assert town.actor("guard")["state"]["reason"] == "nothing_to_do"


def test_the_scan_sees_every_report_of_the_update(town):
    town.update(actors=[player("murderer", (0, 400, 0), bounty=5000)])
    assert ask(town)["targets"] == ["murderer", "thief"]
    reply = town.update(reports=[sight("guard", "thief"), sight("guard", "murderer")])
    assert decisions(reply) == [("uphold_law", "murderer")]


def test_without_an_answer_it_runs_a_second_later_with_what_is_known(town):
    assert town.update(reports=[sight("guard", "thief")])["events"] == [], "a report prompts nothing"
    ask(town)
    assert town.update(step=0.999)["events"] == []
    assert decisions(town.update(step=0.001)) == [("uphold_law", "thief")]


def test_with_no_report_at_all_sight_is_blocked(town):
    assert each("type", town.update(step=15)["events"]) == ["sight_query"] * 3
    assert town.explain("guard")["candidates"][0]["sight"] == "blocked"


def test_another_npcs_report_does_not_end_the_wait(town):
    town.update(actors=[npc("hermit", (0, 90000, 0))], reports=[sight("guard", "thief")])
    ask(town)
    assert town.update(reports=[sight("hermit", "thief")])["events"] == []


def test_a_waiting_npc_asks_nothing_more(town):
    town.update(settings={"scan_interval": 0.3})
    first = ask(town)
    assert town.update(step=0.999)["events"] == []
    assert each("time", town.update(step=0.3)["events"]) == [pytest.approx(first["time"] + 1.2)]


def test_opponents_come_first_then_the_best_then_the_nearest_players_up_to_16(town):
    crowd = [player(f"p{number:02}", (0, 2000 - 10 * number, 0)) for number in range(20)]
    town.update(actors=[*crowd, player("murderer", (0, 3000, 0), bounty=5000), npc("baker", (50, 0, 0)),
                        player("customer", (0, 100, 0)), player("brawler", (0, 5000, 0)),
                        player("unnoticed", (0, 10, 0), invisible=True)],
                reports=[{"type": "engage", "actor": "guard", "target": "brawler"}])
    assert ask(town)["targets"] == ["brawler", "murderer", "thief", "customer", *each("id", crowd[:7:-1])]


@pytest.mark.parametrize("change, reason", [
    ({"actors": [npc("baker", (50, 0, 0))], "remove": ["thief"]}, "nothing_to_do"),
    ({"actors": [{"id": "guard", "incapacitated": True}]}, "incapacitated"),
], ids=["nobody to ask about", "out of action"])
def test_a_scan_that_no_ray_could_change_runs_at_once(town, change, reason):
    town.update(**change)
    assert step_to_scan(town)["events"] == []
    assert town.actor("guard")["state"]["reason"] == reason


def test_a_prompted_scan_runs_at_once(town):
    reply = town.update(reports=[sight("guard", "thief")], scan=["guard"])
    assert each("type", reply["events"]) == ["awareness", "action"]


def test_geometry_never_asks(town):
    assert each("type", town.update(settings={"sight": "geometry"}, step=10)["events"]) == [
        "awareness", "action"]


def test_a_waiting_npc_may_be_removed(town):
    ask(town)
    assert each("type", town.update(remove=["guard"], step=2)["events"]) == ["removed"]


@pytest.mark.parametrize("end", ["kill", "stop"])
@pytest.mark.parametrize("finish", [{"reports": [sight("guard", "thief")]}, {"step": 0.001}],
                         ids=["answered", "timed out"])
def test_the_wait_and_the_reports_survive_a_restart(start, end, finish):
    daemon = start()
    town = daemon.create_world(settings=SETTINGS)
    town.update(actors=[GUARD, THIEF], reports=[sight("guard", "thief")])
    query = ask(town)
    town.update(step=0.5)
    getattr(daemon, end)()
    daemon.start()
    town.update(step=0.499)
    assert town.history() == [query]
    assert decisions(town.update(**finish)) == [("uphold_law", "thief")]


def test_a_game_answers_in_real_time(daemon, vacant):
    town = daemon.create_world(vacant.name, clock="realtime", settings={**SETTINGS, "scan_interval": 0.1})
    cursor = town.update(actors=[GUARD, THIEF])["cursor"]
    query = town.events(after=cursor, type="sight_query", wait=20)["events"][0]
    town.update(reports=[sight(query["actor"], target) for target in query["targets"]])
    assert decisions(town.events(after=cursor, type="action", wait=20)) == [("uphold_law", "thief")]
