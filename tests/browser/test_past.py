"""Scrubbing back through a recording, and asking why there."""

import pytest
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from harness import move


def moment(page):
    return page.run('return (await load("base/state")).state.at;')


def drawn_at(page, actor):
    return page.run('return (await load("map/marks")).markOf(arguments[0])?.actor.position;', actor)


@pytest.mark.firefox
def test_scrubbing_shows_the_world_as_it_was_and_says_why(page, town):
    page.show(town, "guard").click("#record")
    page.sees("#past .moment", "last 0 s")
    assert town.read()["recording"]["rolling"]
    town.update(step=10)
    town.update(actors=[{"id": "thief", "bounty": 0}], moves=move("thief", 0, 900, 0), remove=["wolf"],
                step=10)
    page.until(page.decision, ["none"])
    page.sees("#time", "0:20.0")
    before = town.snapshot()

    slider = page.element("#scrub")
    grip = ActionChains(page.driver, duration=0).move_to_element_with_offset(slider, 30, 0).click_and_hold()
    grip.move_to_element_with_offset(slider, -slider.rect["width"] // 4, 0).release().perform()
    page.until(page.decision, ["uphold law", "thief"])
    assert 4 < moment(page) < 6
    page.until(lambda: (drawn_at(page, "thief"), "wolf" in page.listed()), ([0, 300, 0], True))

    page.press(Keys.HOME, Keys.ARROW_RIGHT)
    page.click("#later")
    page.sees("#past .moment", "0:01.1, 19 s ago")
    page.sees("#time", "0:01.1")

    page.click('#findings [data-remedy*="999"]')
    page.until(page.decision, ["look at", "thief"])
    assert not page.element("#apply").is_enabled()
    page.click("#discard")

    page.click("#present")
    page.until(lambda: (page.decision(), drawn_at(page, "thief")), (["none"], [0, 900, 0]))
    assert town.snapshot() == before


def test_a_moment_that_leaves_the_recording_gives_way_to_the_present(page, town):
    page.tolerate("410")
    town.put("/recording", {"keep_seconds": 5}).expect(201)
    town.update(step=3)
    page.show(town).click("#earlier")
    page.sees("#time", "0:02.0")
    for _ in range(4):
        town.update(step=5)
    page.sees("#time", "0:23.0")
    page.sees("#toast", "recording")
    assert moment(page) is None

    page.click("#stop-recording")
    page.answer(False)
    assert "recording" in town.read()
    page.click("#stop-recording")
    page.answer(True)
    page.sees("#record")
    assert "recording" not in town.read()


def test_only_the_owner_is_offered_it(page, hub):
    page.tolerate("401")
    world = hub.enrol("east").create_world()
    world.put("/recording").expect(201)
    guest = hub.enrol("west")
    world.share(guest, "writer")
    page.open(hub, world="east:town").sign_in(guest.token)
    page.sees("#role", "writer")
    page.sees_no("#past")
