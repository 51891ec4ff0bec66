"""Scrubbing back through a recording, and asking why there."""

import pytest
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

from harness import move, npc
from test_senses import Site, drawn_at, floor, says, switch, withhold_listings


def moment(page):
    return page.run('return (await load("base/state")).state.at;')


def look_at(page, time):
    page.run('(await load("base/state")).update({at: arguments[0]});', time)
    page.sees("#time", f"0:{time:02}.0")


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
    page.until(lambda: (drawn_at(page, "thief"), "wolf" in page.listed()), ([0, 300], True))

    page.press(Keys.HOME, Keys.ARROW_RIGHT)
    page.click("#later")
    page.sees("#past .moment", "0:01.1, 19 s ago")
    page.sees("#time", "0:01.1")

    page.click('#findings [data-remedy*="999"]')
    page.until(page.decision, ["look at", "thief"])
    page.sees_disabled("#apply")
    page.click("#discard")

    page.click("#present")
    page.until(lambda: (page.decision(), drawn_at(page, "thief")), (["none"], [0, 900]))
    assert town.snapshot() == before


def test_the_map_has_the_walkers_noises_doors_and_views_of_that_moment(page, daemon):
    site = Site(daemon, page)
    at, world = site.at, site.world
    site.build(floor(-20, -20, 24, 20), doors=[{"id": "gate", "min": at(6, -2), "max": at(6.3, 2, 3)}])
    world.put("/recording").expect(201)
    patrol = [{"from": 0, "activity": "watch", "patrol": [at(-18, 18), at(20, 18)]}]
    world.update(actors=[npc("guard", facing=at(1, 0), fov=60, view_range=16, hearing=0),
                         npc("walker", at(-18, -18), moved_by="npcd", speed=2, hearing=0, routine=patrol)])
    world.update(step=4)
    world.update(reports=[{"type": "noise", "position": at(-10, 10), "range": 2}], step=1)
    then = pytest.approx(world.actor("walker")["position"][:2], abs=0.01)
    world.update(step=1)
    world.update(spaces=[{"id": "main", "doors": [{"id": "gate", "open": True}]}], step=24)
    page.show(world, "guard")
    switch(page, "cones", "ranges", "names")
    before_door, past_door = (4, 1.2), (12, 2)
    page.until(lambda: site.lit(before_door, past_door), [before_door, past_door])

    # The map goes to where the selected actor was.
    page.run('(await load("map/camera")).pan(5000, 0);')
    look_at(page, 5)
    page.until(lambda: page.camera()["x"], 0)
    says(page, "gate, shut", "noise 2 m")
    page.until(lambda: drawn_at(page, "walker"), then)
    page.until(lambda: site.lit(before_door, past_door), [before_door])

    # The path that a walker had at one moment does not place it at another.
    withhold_listings(page)
    look_at(page, 29)
    says(page, "gate, open")
    assert drawn_at(page, "walker") == then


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
    page.sees("#past", "Only the world's owner")
    page.sees_no("#past :is(button, input)")
