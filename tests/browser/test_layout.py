"""The frame of the page: room for the map, panels that fold, and the tabs."""

import pytest
from selenium.webdriver import Keys

from harness import npc

TABS = ["why", "stats", "routine", "settings", "templates", "relations", "behaviours", "levels"]


def share_of_map(page):
    return page.run('const {width, height} = document.getElementById("map").getBoundingClientRect();'
                    "return width * height / (innerWidth * innerHeight);")


def overflowing(page):
    """The parts of the frame that reach out of the window, or are too small for what is in them."""
    return page.run("""
        const frame = "html, #toolbar, #toolbar > *, #tabs button, .strip, #subject, [role=tabpanel], " +
            "main > *, #stage > :not(canvas), #roster, #events";
        return [...document.querySelectorAll(frame)].filter((part) => {
            const {left, top, right, bottom} = part.getBoundingClientRect();
            const isOut = left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
            const isTooTall = part === document.documentElement && part.scrollHeight > innerHeight;
            return part.checkVisibility() && (isOut || isTooTall || part.scrollWidth > part.clientWidth + 1);
        }).map((part) => part.id || part.outerHTML.slice(0, 80));""")


@pytest.mark.firefox
def test_the_map_has_most_of_a_small_window_and_folds_are_remembered(page, town):
    town.put("/recording", {"rolling": True}).expect(201)
    page.resize(1024, 700)
    page.show(town, "guard").sees(".summary")
    roomy = page.until(lambda: share_of_map(page), lambda share: share > 0.5)

    page.press("/", "wol", Keys.ENTER)
    page.sees("#subject h2", "wolf")
    page.sees("#roster", "wolf")
    page.click("#fold-timeline")
    page.sees(".event")
    assert share_of_map(page) < roomy
    page.click("#fold-details")
    page.sees_no("#tabs")

    page.driver.refresh()
    page.sees(".event")
    assert page.texts("#tabs, #roster") == []
    page.press("4")
    page.sees("#pane-settings")


def test_nothing_overflows_and_each_tab_has_its_number(page, town):
    town.put("/recording", {"rolling": True}).expect(201)
    page.show(town, "guard").sees(".summary")
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees("#draft")
    for size in (800, 600), (1024, 700), (1920, 1080):
        page.resize(*size)
        for number, tab in enumerate(TABS, 1):
            page.press(str(number))
            page.sees(f"#pane-{tab}")
            page.until(lambda: overflowing(page), [])


@pytest.mark.parametrize("size", [(930, 700), (1024, 700), (1200, 800), (1366, 768), (1536, 864)], ids=str)
def test_the_map_stays_put_whatever_the_world_and_the_role(page, hub, size):
    page.tolerate("401", "404")
    camp = "the-camp-beyond-the-western-gate"
    guest = hub.enrol("the-western-server")
    guest.create_world(camp).update(actors=[npc("hero", kind="player")])
    hub.enrol("east").create_world().share(guest, "reader")
    page.resize(*size)
    page.open(hub, world=camp).sees("#sign-in")
    page.sees("#past", "Open a world")
    page.run("""
        const map = document.getElementById("map");
        window.places = new Set();
        const note = () => window.places.add(JSON.stringify(map.getBoundingClientRect()));
        new ResizeObserver(note).observe(map);""")

    page.sign_in(guest.token)
    page.sees("#record")
    page.sees("#play button")
    assert overflowing(page) in ([], ["role"]), "only the client's name may be cut short"
    page.choose("#world", "east:town")
    page.sees("#past", "Only the world's owner")
    page.run('location.hash = "world=nowhere";')
    page.sees("#notice", "No such world")
    page.choose("#world", camp)
    page.sees("#record")
    assert len(page.run("return [...window.places];")) == 1
