"""Why isn't she at work? Each answer agrees with the checks that follow, and each remedy works."""

import pytest

from explaining import as_text, explain, play, still_world
from harness import each, move, npc, pick, player
from levels import GATE, put_level, two_rooms
from metres import effect, events_of, report, state

WORK = {"from": 8, "activity": "work", "at": [50, 0, 0]}
DRINK = {"from": 18, "activity": "drink", "at": [3, 2, 0], "space": "inn"}
SLEEP = {"from": 22, "activity": "sleep", "asleep": True}
CHECK = {"step": 5}


@pytest.fixture
def town(daemon, vacant):
    """Ann has yet to check her routine, and the clock stands at a working hour."""
    world = still_world(daemon, vacant.name, day_length=0)
    world.update(hour=9, actors=[npc("ann", routine=[WORK, DRINK, SLEEP])])
    return world


def ann(**fields):
    return {"actors": [{"id": "ann", **fields}]}


def day_plan(world):
    return explain(world, "ann")["routine"]


def middle(plan):
    """The sentence between those on the entry that is due and on the next."""
    return plan["detail"].split(". ")[1]


ASLEEP = [{"hour": 23, **CHECK}]
THUG = {"actors": [player("thug", (0, 1, 0))], "reports": [report("hit", "thug", "ann")]}
FLIGHT = [CHECK, ann(flee=100, health=5), THUG, {"remove": ["thug"], "scan": True}]
HUM = {"behaviours": [{"id": "hum", "duration": 60}], **ann(behaviours=["hum"]), "scan": True}

# The updates, the stage, and what is said of it.
STAGES = {
    "not begun": ([], "due", "It begins that at its next check, at 2.936 s"),
    "not moved": ([CHECK], "on_its_way", "The game has yet to take it there, from 50 units away"),
    "in another space": ([{"hour": 19, **CHECK}], "on_its_way",
                         "The game has yet to take it there, from the space main"),
    "walking": ([ann(moved_by="npcd"), CHECK], "on_its_way", "It is on its way, from 47.11 units away"),
    "no link": ([ann(moved_by="npcd"), {"hour": 19, **CHECK}], "no_way",
                "No way leads there by links, so it stays where it is"),
    "there": ([CHECK, {"moves": move("ann", 49, 0, 0)}], "there", "It is there"),
    "at bed": ([ann(home=[9, 0, 0]), *ASLEEP, {"moves": move("ann", 9, 0, 0)}], "there",
               "It is there, and falls asleep at its next check, at 7.936 s"),
    "a fight": ([CHECK, THUG], "interrupted", "That is interrupted, as its action is fight on thug"),
    "a behaviour": ([CHECK, HUM], "on_its_way",
                    "The game has yet to take it there, from 50 units away, but it is busy with the "
                    "behaviour hum"),
    "stunned": ([{"reports": [effect("ann", "incapacitated", 60)]}], "interrupted",
                "That is interrupted, as it is incapacitated (by an effect, until 60 s)"),
    "following": ([{"actors": [player("hero"), {"id": "ann", "leader": "hero"}]}], "interrupted",
                  "That is interrupted, as it follows the player hero; would be free with ann's leader "
                  "cleared"),
    "after a fight": ([CHECK, THUG, {"remove": ["thug"], "scan": True}], "resuming",
                      "It resumes that at its next check, at 7.936 s"),
    "after a flight": (FLIGHT, "resting", "After a flight or being woken, it rests until 15 s"),
    "asleep": (ASLEEP, "asleep", "It is asleep; would wake at its next check with the hour at 8"),
    "morning": ([*ASLEEP, {"hour": 8}], "asleep", "It is asleep until its next check, at 7.936 s"),
    "carried off": ([*ASLEEP, {"moves": move("ann", 9, 0, 0)}], "asleep",
                    "It is asleep until its next check, at 7.936 s"),
}


@pytest.mark.parametrize("updates, stage, said", STAGES.values(), ids=STAGES)
def test_where_she_stands_with_her_routine(town, updates, stage, said):
    play(town, updates)
    explanation = explain(town, "ann")
    plan = explanation["routine"]
    assert (plan["stage"], middle(plan)) == (stage, said)
    assert plan["detail"] in as_text(town, "ann")

    reply = town.update(step=plan["next_check"] - explanation["time"])
    wakes = "until its next check" in said
    assert bool(events_of(reply, "woke")) == wakes
    assert bool(events_of(reply, "fell_asleep")) == ("falls asleep" in said)
    if not wakes:
        sets_out = [pick(plan, "next_check", "activity", "point")] if stage in ("due", "resuming") else []
        begun = events_of(reply, "activity")
        assert [pick(event, "time", "activity", "point") for event in begun] == sets_out


@pytest.mark.parametrize("updates, remedy, stage", [
    ([CHECK], ann(position=[50, 0, 0]), "there"),
    ([{"hour": 19, **CHECK}], ann(space="inn", position=[3, 2, 0]), "there"),
    (ASLEEP, {"hour": 8}, "on_its_way"),
    ([ann(asleep=True, incapacitated=True), CHECK], ann(asleep=False, incapacitated=False), "on_its_way"),
    ([{"actors": [player("hero"), {"id": "ann", "leader": "hero"}], **CHECK}], ann(leader=""), "on_its_way"),
], ids=["moved", "moved indoors", "woken", "roused", "dismissed"])
def test_a_remedy_gets_her_on(town, updates, remedy, stage):
    play(town, updates)
    assert day_plan(town)["remedy"] == remedy
    town.update(**remedy, **CHECK)
    assert day_plan(town)["stage"] == stage
    flags = pick(state(town, "ann")["routine"], "arrived", "asleep", "interrupted")
    assert flags == (stage == "there", False, False)


def test_she_resumes_at_her_first_check_after_the_rest(town):
    play(town, FLIGHT)
    until = day_plan(town)["until"]
    [resumed] = events_of(town.update(step=30), "activity")
    assert resumed["resumed"] and until <= resumed["time"] < until + 5


def test_a_shut_door_leaves_no_way(town):
    put_level(town, two_rooms())
    town.update(spaces=[{"id": "main", "doors": [{**GATE, "open": False}]}], step=30,
                **ann(moved_by="npcd", position=[5, 5, 0], routine=[{**WORK, "at": [15, 5, 0]}]))
    plan = day_plan(town)
    assert (plan["stage"], middle(plan)) == ("no_way", "No way leads there, so it gets as near as it can.")
    town.update(spaces=[{"id": "main", "doors": [{"id": "gate", "open": True}]}], step=60)
    assert day_plan(town)["stage"] == "there"


def test_the_next_entry_begins_when_it_says(town):
    assert day_plan(town)["next"] == {"activity": "drink", "from": 18}
    assert day_plan(town)["detail"].endswith("Next is drink, from hour 18, but the clock stands.")
    town.update(settings={"day_length": 777}, **CHECK)
    for _ in range(4):
        explanation = explain(town, "ann")
        following = explanation["routine"]["next"]
        reply = town.update(step=following["time"] - explanation["time"])
        assert [pick(event, "time", "activity") for event in events_of(reply, "activity")] == [
            pick(following, "time", "activity")]


def test_an_entry_that_falls_between_two_checks_is_not_promised(town):
    routine = [WORK, {"from": 9.0001, "activity": "sneeze"}, {**DRINK, "from": 9.0002}]
    town.update(settings={"day_length": 2880}, **ann(routine=routine))
    plan = day_plan(town)
    assert plan["next"] == {"activity": "sneeze", "from": 9.0001}
    assert middle(plan).startswith("That is over before its next check")
    assert plan["detail"].endswith("but that falls between two of its checks.")
    assert each("activity", events_of(town.update(**CHECK), "activity")) == ["drink"]


def test_the_leash_is_told_from_her_post(town):
    play(town, [ann(leash=5), CHECK, {"moves": move("ann", 50, 0, 0), **CHECK}])
    assert day_plan(town)["post"] == [50, 0, 0]
    assert explain(town, "ann")["summary"].startswith("ann would keep to its routine because")
    town.update(moves=move("ann", 70, 0, 0))
    assert explain(town, "ann")["summary"].startswith(
        "ann would go back to its post at [50,0,0] because it is 20 units from there")
