"""The clock, and routines: of NPCs that the game moves, and of those that npcd does."""

import itertools
import math

import pytest

from harness import each, move, npc, pick, player
from metres import doing, events_of, make_world, report, state


@pytest.fixture
def world(daemon, vacant):
    return make_world(daemon, vacant.name)


WORK = {"from": 8, "activity": "work", "at": [50, 0, 0]}
DRINK = {"from": 18, "activity": "drink", "at": [3, 2, 0], "space": "inn"}
SLEEP = {"from": 2, "activity": "sleep", "asleep": True}
BEAT = [[0, 0, 0], [10, 0, 0], [10, 10, 0]]
DOORS = [{"id": "main", "links": [{"id": "in", "from": [20, 0, 0], "to": [0, 0, 0], "space": "inn"}]},
         {"id": "inn", "links": [{"id": "out", "from": [0, -1, 0], "to": [20, 1, 0], "space": "main"}]}]


def whereabouts(world, actor_id):
    return pick(world.actor(actor_id), "space", "position")


def test_the_clock(world):
    assert world.read()["hour"] == 0
    world.update(hour=23, step=180)
    assert world.read()["hour"] == 0.5
    world.update(settings={"day_length": 24}, step=2)
    assert world.read()["hour"] == 2.5
    world.update(settings={"day_length": 0}, step=99)
    assert world.read()["hour"] == 2.5


def test_each_entry_is_announced_once_and_a_town_sets_off_over_some_seconds(world):
    world.update(settings={"day_length": 480}, hour=7, step=10,
                 templates=[{"id": "folk", "routine": [DRINK, WORK, {**SLEEP, "asleep": False}]}],
                 actors=[npc(f"n{number}", template="folk") for number in range(50)])
    events = world.update(step=480, type=["activity"])["events"]
    own = [event for event in events if event["actor"] == "n7"]
    assert [(*pick(event, "activity", "point"), event.get("to_space")) for event in own] == [
        ("work", [50, 0, 0], None), ("drink", [3, 2, 0], "inn"), ("sleep", [0, 0, 0], None)]
    times = [event["time"] for event in events if event["activity"] == "work"]
    assert len(set(times)) > 45 and 20 <= min(times) < max(times) - 3 < 22


def test_one_that_the_game_moves_remembers_its_home_from_another_space(world):
    world.update(hour=19, actors=[npc("ann", (1, 1, 0), routine=[DRINK, SLEEP])], step=5)
    world.update(actors=[{"id": "ann", "space": "inn", "position": [3, 2, 0]}], step=5)
    reply = world.update(hour=3, step=5)
    assert [pick(event, "point", "to_space") for event in reply["events"]] == [([1, 1, 0], "main")]
    reply = world.update(actors=[{"id": "ann", "space": "main", "position": [1, 2, 0]}], step=5)
    assert events_of(reply, "fell_asleep") and not world.actor("ann")["asleep"]

    reply = world.update(actors=[{"id": "ann", "home": [9, 9, 0]}], step=5)
    assert events_of(reply, "woke") and events_of(reply, "activity")[0]["point"] == [9, 9, 0]


def test_the_game_is_given_each_point_of_a_patrol(world):
    world.update(actors=[npc("watch", (0, 5, 0), routine=[{"from": 0, "activity": "watch", "patrol": BEAT}])])
    points = [events_of(world.update(step=20), "activity")[0]["point"]]
    for _ in range(3):
        [event] = world.update(moves=move("watch", *points[-1]), step=20)["events"]
        points.append(event["point"])
    assert points == [*BEAT, BEAT[0]]


def test_the_leash_and_the_return_count_from_where_the_routine_had_it(world):
    world.update(hour=9, actors=[npc("ann", leash=10, routine=[WORK])], step=5)
    for x in (25, 50):
        assert not events_of(world.update(moves=move("ann", x, 0, 0), step=10), "action")
    world.update(actors=[player("thug", (51, 1, 0))], reports=[report("hit", "thug", "ann")])
    assert doing(world, "ann") == ("fight", "thug") and state(world, "ann")["routine"]["interrupted"]

    reply = world.update(moves=move("ann", 75, 0, 0), step=6)
    assert pick(events_of(reply, "action")[0], "action", "point") == ("return", [50, 0, 0])
    assert not events_of(reply, "activity")
    [event] = events_of(world.update(moves=move("ann", 50, 0, 0), remove=["thug"], step=20), "activity")
    assert pick(event, "activity", "resumed") == ("work", True)
    assert world.actor("ann")["home"] == [0, 0, 0]


def test_a_sleeper_sees_nothing_wakes_at_a_noise_and_goes_back_to_sleep(world):
    world.update(hour=3, actors=[npc("ann", routine=[SLEEP, WORK], moved_by="npcd")], step=10)
    assert not world.update(actors=[player("thief", (0, 2, 0))], step=10)["events"]
    reply = world.update(reports=[{"type": "noise", "position": [0, 9, 0], "range": 20}], step=60)
    assert each("reason", events_of(reply, "woke")) == ["noise"] and events_of(reply, "fell_asleep")
    assert whereabouts(world, "ann") == ("main", [0, 0, 0])
    assert each("reason", events_of(world.update(hour=8, step=5), "woke")) == ["routine"]


def test_a_walkers_day_leads_through_links_and_a_fight_on_the_way(world):
    world.update(spaces=DOORS, hour=8, step=15,
                 actors=[npc("ann", routine=[WORK, DRINK, SLEEP], moved_by="npcd", leash=10)])
    x = world.actor("ann")["position"][0]
    world.update(actors=[player("thug", (x, 4, 0))], reports=[report("hit", "thug", "ann")], step=6)
    assert doing(world, "ann") == ("fight", "thug") and 10 < x < 25
    assert len(events_of(world.update(remove=["thug"], step=60), "arrived")) == 1
    assert whereabouts(world, "ann") == ("main", [50, 0, 0])
    world.update(hour=18, step=60)
    assert whereabouts(world, "ann") == ("inn", [3, 2, 0])
    assert not world.update(step=60)["events"]
    world.update(hour=2, step=60)
    assert whereabouts(world, "ann") == ("main", [0, 0, 0]) and state(world, "ann")["routine"]["asleep"]


def test_after_a_noise_on_the_way_it_goes_straight_on(world):
    world.update(hour=8, actors=[npc("ann", routine=[WORK], moved_by="npcd")], step=10)
    reply = world.update(reports=[{"type": "noise", "position": [30, 5, 0], "range": 40}], step=60)
    assert each("action", events_of(reply, "action")) == ["investigate", "none"]
    assert whereabouts(world, "ann") == ("main", [50, 0, 0])


def test_after_a_noise_on_the_way_back_to_its_post_it_goes_to_the_post(world):
    world.update(hour=8, actors=[npc("ann", routine=[WORK], moved_by="npcd")], step=60)
    world.update(moves=move("ann", 10, 0, 0), step=5)
    reply = world.update(reports=[{"type": "noise", "position": [40, 5, 0], "range": 40}], step=60)
    actions = events_of(reply, "action")
    assert each("action", actions) == ["investigate", "return", "none"] and actions[1]["point"] == [50, 0, 0]


@pytest.mark.parametrize("space, count", [("main", 3), ("inn", 0)])
def test_a_wanderer_that_the_game_does_not_get_to_its_point_is_given_another(world, space, count):
    graze = {"from": 0, "activity": "graze", "at": [20, 0, 0], "wander": 6, "space": space}
    begun, *later = world.update(actors=[npc("cow", routine=[graze])], step=100)["events"]
    assert each("type", later) == ["waypoint"] * count
    assert [round(event["time"] - begun["time"], 3) for event in later] == [30, 60, 90][:count]
    assert all(math.dist(event["point"], graze["at"]) <= 6 for event in later)


def test_a_walker_waits_for_a_way_to_another_space(world):
    world.update(hour=18, actors=[npc("ann", routine=[DRINK], moved_by="npcd")], step=30)
    assert not state(world, "ann")["routine"]["arrived"]
    world.update(spaces=DOORS, step=30)
    assert whereabouts(world, "ann") == ("inn", [3, 2, 0])


def test_walkers_patrol_and_wander(world):
    reply = world.update(step=200, type=["path"], actors=[
        npc("watch", moved_by="npcd", routine=[{"from": 0, "activity": "watch", "patrol": BEAT}]),
        npc("cow", (90, 0, 0), moved_by="npcd", routine=[{"from": 0, "activity": "graze", "wander": 6}])])

    def ends(actor_id):
        return [path["points"][-1] for path in events_of(reply, "path", actor_id) if path["speed"]]

    assert ends("watch")[:6] == [*BEAT[1:], *BEAT, BEAT[0]] and len(ends("watch")) > 20
    assert len(ends("cow")) > 5 and 3 < max(math.dist(end, (90, 0, 0)) for end in ends("cow")) <= 6


def test_a_behaviour_stops_a_walker_only_for_its_duration(world):
    world.update(hour=8, actors=[npc("ann", routine=[WORK], moved_by="npcd")], step=10)
    world.update(behaviours=[{"id": "yawn", "cooldown": 999}], actors=[{"id": "ann", "behaviours": ["yawn"]}],
                 scan=True)
    stopped = whereabouts(world, "ann")
    assert not events_of(world.update(step=4.9), "arrived") and whereabouts(world, "ann") == stopped
    world.update(step=50)
    assert whereabouts(world, "ann") == ("main", [50, 0, 0])


def test_with_no_routine_left_a_walker_goes_home(world):
    world.update(hour=8, actors=[npc("ann", routine=[WORK], moved_by="npcd")], step=60)
    world.update(actors=[{"id": "ann", "routine": []}], step=60)
    assert whereabouts(world, "ann") == ("main", [0, 0, 0]) and "routine" not in state(world, "ann")


def test_a_players_follower_leaves_its_routine_until_it_is_dismissed(world):
    world.update(hour=8, step=30, actors=[npc("ann", routine=[WORK], moved_by="npcd", leader="hero"),
                                          player("hero", (-20, 0, 0))])
    assert world.actor("ann")["position"][0] < -15
    world.update(actors=[{"id": "ann", "leader": ""}], step=70)
    assert whereabouts(world, "ann") == ("main", [50, 0, 0])


@pytest.mark.parametrize("routine, code, pointer, saying", [
    ([{"activity": "a"}], "invalid_value", "/0/from", "needs"),
    ([{"from": 1}], "invalid_value", "/0/activity", "needs"),
    ([{**WORK, "from": 830}], "invalid_value", "/0/from", "at most 24"),
    ([{**WORK, "from": 0}, {**WORK, "from": 24}], "invalid_value", "/1/from", "same from"),
    ([{**WORK, "patrol": BEAT}], "invalid_value", "/0/patrol", "both"),
    ([{**SLEEP, "wander": 2}], "invalid_value", "/0/asleep", "both"),
    ([{**SLEEP, "space": "inn"}], "invalid_value", "/0/space", "needs"),
    ([{"from": 1, "activity": "a", "patrol": []}], "invalid_value", "/0/patrol", "one point"),
    ([{"from": 1, "activity": "a", "patrol": [[1, 2]]}], "invalid_value", "/0/patrol/0", "three numbers"),
    ([{"from": 1, "activity": "a", "patrol": BEAT * 86}], "limit_exceeded", "/0/patrol", "256"),
    ([{**WORK, "from": number / 9} for number in range(97)], "limit_exceeded", "", "96"),
], ids=itertools.count())
def test_a_bad_routine(world, routine, code, pointer, saying):
    world.try_update(templates=[{"id": "a", "routine": routine}]).refused(
        code, "/templates/0/routine" + pointer, saying)


@pytest.mark.parametrize("entry", [WORK, {"from": 8, "activity": "watch", "patrol": [[50, 0, 0], [0, 9, 0]]}])
def test_a_walker_that_is_rooted_on_its_way_has_not_arrived(world, entry):
    world.update(actors=[npc("ann", moved_by="npcd", routine=[entry])], step=10)
    root = {"type": "effect", "target": "ann", "field": "speed", "amount": -9, "duration": 20}
    assert world.update(reports=[root], step=19, type=["arrived"])["events"] == []
    assert state(world, "ann")["routine"]["point"] == [50, 0, 0]
    assert each("type", world.update(step=40, type=["arrived"])["events"]) == ["arrived"]


def test_a_behaviour_of_an_activity_waits_for_the_place_and_ends_with_the_entry(world):
    hammer = {"id": "hammer", "weight": 10, "when": [["self.activity", "==", "work"]]}
    reply = world.update(behaviours=[hammer], hour=9, step=60, type=["arrived", "action"],
                         actors=[npc("ann", moved_by="npcd", routine=[WORK, SLEEP], behaviours=["hammer"])])
    assert [event.get("action", event["type"]) for event in reply["events"]] == ["arrived", "custom"]
    assert each("type", world.update(hour=3, step=60, type=["fell_asleep"])["events"]) == ["fell_asleep"]
    assert whereabouts(world, "ann") == ("main", [0, 0, 0])


@pytest.mark.parametrize("duration, cooldown", [(5, 10), (2, 5), (4, 5)])
def test_a_walker_goes_on_between_behaviours(world, duration, cooldown):
    folk = [npc(f"n{number}", moved_by="npcd", routine=[WORK], behaviours=["sing"]) for number in range(5)]
    reply = world.update(behaviours=[{"id": "sing", "duration": duration, "cooldown": cooldown}], actors=folk,
                         step=300, type=["arrived", "activity"])
    assert sorted(each("type", reply["events"])) == ["activity"] * 5 + ["arrived"] * 5


def test_a_walker_takes_a_way_that_opened_during_a_behaviour(world):
    nap = {"id": "nap", "duration": 10, "cooldown": 999, "when": [["self.vars.tired", "==", 1]]}
    world.update(behaviours=[nap], actors=[npc("ann", moved_by="npcd", routine=[DRINK], behaviours=["nap"])],
                 step=9)
    world.update(actors=[{"id": "ann", "vars": {"tired": 1}}], scan=True)
    world.update(spaces=DOORS, step=9)
    assert whereabouts(world, "ann") == ("main", [0, 0, 0])
    world.update(step=30)
    assert whereabouts(world, "ann") == ("inn", [3, 2, 0])


def test_one_who_is_read_and_sent_back_while_out_keeps_its_home(world):
    world.update(spaces=DOORS, hour=19, step=60,
                 actors=[npc("ann", (5, 5, 0), moved_by="npcd", routine=[DRINK, SLEEP])])
    assert whereabouts(world, "ann") == ("inn", [3, 2, 0])
    world.put("/actors/ann", world.actor("ann")).expect(200)
    world.update(hour=3, step=60)
    assert whereabouts(world, "ann") == ("main", [5, 5, 0])
