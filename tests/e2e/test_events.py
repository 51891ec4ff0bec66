"""Pages of events, their filters, and the long poll."""

import select

import pytest

from harness import GUARD, THIEF, each, npc, pick, player


def test_by_default_events_are_from_now_on(world):
    world.emit("earlier")
    page = world.events()
    assert page == {"time": 0, "cursor": world.read()["cursor"], "events": [], "more": False}
    later = world.emit("later")
    assert world.events(after=page["cursor"])["events"] == later


def test_each_event_has_a_cursor_to_go_on_from(world):
    events = world.emit("a", "b", "c")
    assert each("seq", events) == [1, 2, 3]
    assert world.events(after=0)["events"] == events
    for place, event in enumerate(events):
        assert world.events(after=event["cursor"])["events"] == events[place + 1:]


def test_limit_and_more(world):
    events = world.emit("a", "b", "c", "d")
    first = world.events(after=0, limit=2)
    assert pick(first, "events", "more", "cursor") == (events[:2], True, events[1]["cursor"])
    second = world.events(after=first["cursor"], limit=2)
    assert pick(second, "events", "more", "cursor") == (events[2:], False, events[3]["cursor"])


def test_a_page_has_a_thousand_events_by_default(world):
    ids = [f"p{number}" for number in range(1001)]
    world.update(actors=[player(actor_id) for actor_id in ids], remove=ids, limit=1)
    page = world.events(after=0)
    assert (each("seq", page["events"]), page["more"]) == (list(range(1, 1001)), True)


def test_a_page_ends_at_4_mib(world):
    # Each NPC notices 250 players with long ids: 32 KiB an event.
    crowd = [player(f"{number:0128}", (0, 1000, 0)) for number in range(250)]
    world.update(actors=crowd + [npc(f"n{number}") for number in range(140)], scan=True, limit=1)
    reply = world.get("/events", after=0, type="awareness")
    first = reply.expect(200)
    assert first["more"] and 3 << 20 < int(reply.headers["Content-Length"]) <= 4 << 20
    rest = world.events(after=first["cursor"], type="awareness")
    assert (len(first["events"]) + len(rest["events"]), rest["more"]) == (140, False)


@pytest.mark.parametrize("filters, expected", [
    ({"type": "action"}, [2]),
    ({"type": ["removed", "awareness"]}, [1, 3, 4]),
    ({"type": "sight_query"}, []),
    ({"actor": "guard"}, [1, 2]),
    ({"actor": ["rat", "bat", "nobody"]}, [3, 4]),
    ({"space": "cave"}, [3]),
    ({"space": ["cave", "main"]}, [1, 2, 3]),
    ({"authority": "nobody"}, []),
    ({"type": "removed", "space": ["main", "attic"]}, [4]),
], ids=str)
def test_filters_and_a_cursor_that_moves_past_them(world, filters, expected):
    world.update(actors=[GUARD, THIEF], scan=True)
    world.emit("rat", space="cave")
    [last] = world.emit("bat", space="attic")
    page = world.events(after=0, **filters)
    assert (each("seq", page["events"]), page["cursor"], page["more"]) == (expected, last["cursor"], False)


def test_an_event_names_its_actors_authority(world):
    world.emit("free")
    [held] = world.emit("held", authority="default")
    assert held["authority"] == "default"
    assert world.history(authority="default", type="removed") == [held]


def test_giving_up_an_actor_passes_the_former_holders_filter(world):
    world.update(actors=[{**GUARD, "authority": "default"}, THIEF], scan=True)
    [event] = world.update(actors=[{"id": "guard", "authority": ""}], authority=["default"])["events"]
    assert pick(event, "type", "previous", "action", "target") == (
        "authority", "default", "uphold_law", "thief")
    assert "authority" not in event


def test_more_counts_only_events_that_pass_the_filters(world):
    world.emit("a", "b", "c", "d")
    assert world.events(after=0, limit=1, actor=["a", "c"])["more"]
    assert not world.events(after=0, limit=2, actor=["a", "c"])["more"]


def test_a_long_poll_does_not_wait_if_there_are_events(world):
    events = world.emit("a")
    assert world.events(after=0, wait=60)["events"] == events


def test_a_long_poll_waits_for_an_event_that_passes_its_filters(world):
    poll = world.send("GET", "/events", after=0, wait=60, actor="wanted")
    world.emit("other")
    assert not select.select([poll.socket], [], [], 0.1)[0], "it replied with nothing to say"
    events = world.emit("wanted")
    assert poll.reply().expect(200)["events"] == events


def test_one_event_wakes_every_poll(world):
    polls = [world.send("GET", "/events", after=0, wait=60) for _ in range(5)]
    events = world.emit("a")
    assert [poll.reply().expect(200)["events"] for poll in polls] == [events] * 5


def test_a_wait_that_ends_empty_is_no_error(world):
    [other] = world.emit("other")
    page = world.events(after=0, wait=0.1, actor="wanted")
    assert pick(page, "events", "more", "cursor") == ([], False, other["cursor"])


def test_deleting_the_world_ends_a_long_poll(world):
    poll = world.send("GET", "/events", wait=60)
    world.read()
    world.delete().expect(204)
    poll.reply().refused("world_not_found")
