"""The list of events, and the clock."""

import pytest
from selenium.webdriver import Keys

from harness import npc, player

ACTORS = ".event > .link"


def test_events_are_listed_newest_first_and_select_their_actor(page, town):
    page.show(town)
    page.until(lambda: page.texts(ACTORS), [event["actor"] for event in reversed(town.history())])
    town.update(remove=["wolf"])
    page.sees(".event:first-child", "removed", "wolf", "deleted")
    page.click(".event > [data-actor=guard]")
    page.sees("#subject h2", "guard")


def test_filters_by_type_word_and_selected_actor(page, town):
    town.emit("rat-1", "rat-2")
    page.show(town, "guard")
    page.choose("#event-type", "removed")
    page.until(lambda: page.texts(ACTORS), ["rat-2", "rat-1"])
    page.fill("#event-search", "RAT-1")
    page.until(lambda: page.texts(ACTORS), ["rat-1"])
    page.click("#event-selected")
    page.sees("#events", "No event matches")
    page.fill("#event-search", "")
    page.choose("#event-type", "")
    page.until(lambda: page.texts(ACTORS), ["guard", "guard"])


def test_a_search_says_when_it_has_not_reached_the_oldest_events(page, town):
    town.emit(*(f"rat-{number}" for number in range(2000)))
    page.show(town).sees(".event")
    page.fill("#event-search", "wanted")
    page.sees("#events", "No match in the newest 2,000 events")
    page.click("#events [data-more]")
    page.sees(".event", "wanted")

    page.fill("#event-search", "wante")
    page.sees("#events", "No match in the newest 2,000 events")
    page.choose("#event-type", "action")
    page.sees(".event", "wanted")


@pytest.mark.firefox
def test_a_row_is_found_by_every_word_that_it_shows(page, town):
    town.update(actors=[npc("monk", (0, -90, 0), routine=[{"from": 0, "activity": "pray"}])], remove=["wolf"],
                reports=[{"type": "effect", "target": "thief", "field": "luck", "amount": -5, "duration": 1},
                         {"type": "hit", "actor": "thief", "target": "guard"}], step=6)
    page.show(town).sees("#events", "leaves the world", "no longer has luck -5", "begins pray", "weight 250")
    rows = page.run("""
        const parts = (row) => [...row.querySelectorAll(":scope > :not(.happening), .happening > *")];
        return [...document.querySelectorAll(".event")].map((row) =>
            [row.textContent, parts(row).map((part) => part.textContent).join(" ")]);""")
    for row, words in rows:
        page.fill("#event-search", words.upper())
        page.run("await new Promise(requestAnimationFrame);")
        page.until(lambda: page.texts(".event"), lambda found: row in found and len(found) < len(rows))


def test_a_long_list_says_where_it_stops_and_shows_more(page, town):
    town.emit(*(f"rat-{number}" for number in range(250)))
    newest_first = [event["actor"] for event in reversed(town.history())]
    page.show(town)
    for shown in 100, 200:
        page.sees("#events .empty", f"newest {shown} of {len(newest_first)} events")
        assert page.texts(ACTORS) == newest_first[:shown]
        page.element("#events [data-more]").send_keys(Keys.ENTER)
    page.until(lambda: page.texts(ACTORS), newest_first)
    assert page.texts("#events .empty") == []


def test_a_flood_gets_few_rows_until_it_ends(page, daemon):
    world = daemon.create_world(clock="realtime", settings={"max_attackers": 0})
    brutes = [npc(f"brute-{number}", attack_duration=0.05) for number in range(600)]
    world.update(actors=[*brutes, player("dummy")], limit=1,
                 reports=[{"type": "engage", "actor": brute["id"], "target": "dummy"} for brute in brutes])
    page.show(world).sees("#events .empty", "newest 12 of")
    world.patch("", {"clock": "manual"}).expect(200)
    page.sees("#events .empty", "newest 100 of")


def test_hold_keeps_the_list_still_and_loses_nothing(page, town):
    page.show(town).sees(".event")
    page.click("#event-hold")
    town.emit("rat")
    page.until(lambda: page.run('return (await load("base/feed")).entries.at(-1).actor;'), "rat")
    page.run("await new Promise(requestAnimationFrame);")
    assert "rat" not in page.texts(ACTORS)
    page.click("#event-hold")
    page.sees(".event:first-child", "rat")


def test_a_long_history_is_caught_up_with_and_an_endless_one_skipped(page, town):
    def add_events(thousands):
        ids = [f"rat-{number}" for number in range(5000)]
        for _ in range(thousands // 5):
            town.update(actors=[player(name, space="sewer") for name in ids], remove=ids, limit=1)

    town.patch("", {"history": 1_000_000}).expect(200)
    add_events(25)
    town.emit("latest")
    page.show(town).sees(".event:first-child", "latest")

    add_events(100)
    page.show(town).sees(".gap:first-child", "Skipped")
    town.emit("straggler")
    page.sees(".event:first-child", "straggler")


def test_the_owner_steps_resumes_and_pauses(page, town):
    town.patch("", {"settings": {"scan_interval": 2.5}}).expect(200)
    page.show(town).sees("#link", "Paused")
    page.click("#step")
    page.sees("#time", "0:01.0")
    page.choose("#step-size", "scan")
    page.element("#map").send_keys(".")
    page.sees("#time", "0:03.5")
    assert town.read()["time"] == 3.5

    page.click("#pause")
    page.sees("#link", "Live")
    page.sees_disabled("#step")
    assert town.read()["clock"] == "realtime"
    page.press("p")
    page.sees("#link", "Paused")
    assert town.read()["clock"] == "manual"


@pytest.mark.parametrize("width", [390, 900])
def test_a_narrow_window_cuts_off_neither_events_nor_previewed_changes(page, town, width):
    page.resize(width, 1400)
    page.show(town, "guard").sees(".event", "wanted · weight 250")
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees("#changes", "guard position [-0.5, 0, 0] m")
    cut_off = page.run("""
        const edge = document.getElementById("events").getBoundingClientRect().right;
        return [...document.querySelectorAll(".event :is(.link, .why), #changes .what")]
            .filter((part) => part.scrollWidth > part.clientWidth ||
                part.getBoundingClientRect().right > edge)
            .map((part) => part.textContent);""")
    assert cut_off == []
