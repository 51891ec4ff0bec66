"""Behaviours, abilities, effects and routines."""

from selenium.webdriver import Keys

from harness import npc, pick, player


def test_roles_behaviours_and_routines_are_shown_and_can_be_edited(page, daemon):
    world = daemon.create_world(up="y", units_per_metre=1, settings={"fixed_roll": 99, "day_length": 0})
    routine = [{"from": 7, "activity": "watch", "patrol": [[0, 0, 0], [9, 0, 0]]},
               {"from": 22, "activity": "rest", "asleep": True}]
    world.update(hour=7.5, behaviours=[{"id": "hum", "duration": 600}], step=5, actors=[
        npc("ann", routine=routine), npc("tam", (200, 0, 0), behaviours=["hum"], vars={"ale": 1}),
        npc("ogre", (400, 0, 0), abilities=[{"id": "bolt", "range": 20, "cooldown": 90}]),
        player("hero", (400, 0, 5))], reports=[
        {"type": "taunt", "actor": "hero", "target": "ogre", "duration": 60},
        {"type": "effect", "actor": "hero", "target": "ogre", "field": "luck", "amount": -5, "duration": 30},
        {"type": "effect", "target": "hero", "field": "sneaking", "duration": 1}])
    page.show(world, "ogre").sees("#hour", "07:30")
    page.sees(".circumstances", "Taunted by hero until 1:00.0", "within 20 m", "Cooldown: bolt until 1:3",
              "luck -5 from hero until 0:30.0")
    page.sees("#events", "begins watch at [0, 0, 0] m", "goes on to [9, 0, 0] m", "uses bolt", "hum",
              "no longer has sneaking")

    page.click('#roster [data-actor="ann"]')
    page.sees(".circumstances", "Routine: watch at [9, 0, 0] m")
    world.update(hour=23, step=5)
    page.sees("#events", "falls asleep")
    page.sees(".circumstances", "rest", "asleep")

    page.show(world, "tam").until(lambda: page.texts(".decision .chip"), ["hum", "hum"])
    assert page.texts(".decision .whom") == ["", ""]
    page.click("#tab-stats")
    page.sees("[data-field=vars] .pair", "ale")
    assert page.texts("[data-field=vars] [data-do=remove]") == []
    page.fill("[data-field=vars] .adder input", "gold" + Keys.ENTER)
    page.fill('[aria-label="vars gold"]', "2")
    page.fill("[data-field=abilities] .adder input", "jab" + Keys.ENTER)
    page.fill('[aria-label="ability jab cooldown"]', "3")
    page.click("#apply")
    page.until(lambda: world.actor("tam")["vars"], {"ale": 1, "gold": 2})
    assert pick(world.actor("tam")["abilities"][0], "id", "range", "cooldown") == ("jab", 2, 3)
