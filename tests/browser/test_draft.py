"""What Apply brings about, and that nothing entered is lost or changed unawares."""

import pytest
from selenium.webdriver import Keys

from forms import apply
from harness import GUARD, THIEF, npc, player

ARREST = ["uphold law", "thief"]
ARREST_REMEDY = ".card[data-key=thief] [data-key=uphold_law] .remedy"


def doing(world, actor_id):
    return world.actor(actor_id)["state"]["action"]


def focused(page):
    return page.run("return document.activeElement.ariaLabel;")


def before_each_update(page, script):
    """Runs a script in place of sending an update. In it, `send()` does send it."""
    page.run("const real = window.realFetch ??= window.fetch;"
             "window.fetch = async (url, options) => {"
             "  const send = () => real(url, options);"
             f"  if (String(url).includes('/updates')) {{ {script} }}"
             "  return send(); };")


@pytest.mark.firefox
def test_apply_prompts_those_whom_a_change_concerns(page, daemon):
    world = daemon.create_world(settings={"fixed_roll": 99})
    world.update(actors=[GUARD, {**THIEF, "bounty": 900}, npc("sentry", (0, 1500, 0), guard=True)], scan=True)
    world.update(actors=[npc("hermit", space="cave"), npc("bat", (0, 50, 0), space="cave")])
    world.update(actors=[{"id": "guard", "position": [0, -1000, 0]}], scan=["guard"])
    assert [doing(world, name) for name in ["guard", "sentry", "hermit"]] == ["none"] * 3
    page.show(world, "guard").click(ARREST_REMEDY)
    page.until(page.decision, ARREST)
    apply(page)
    assert page.text("#toast") == "Applied 1 change."
    assert [doing(world, name) for name in ["guard", "sentry", "hermit"]] == ["uphold_law"] * 2 + ["none"]

    page.click("#tab-settings")
    page.fill("[data-field=iCrimeThreshold] input", "5000")
    apply(page)
    assert [doing(world, name) for name in ["guard", "sentry", "hermit"]] == ["none", "none", "look_at"]


def test_a_walker_that_is_turned_does_what_the_preview_showed(page, daemon):
    """npcd turns it back to what it is looking at, so it never sees what is behind it."""
    world = daemon.create_world(units_per_metre=1, settings={"rules": "living", "fixed_roll": 99})
    world.update(actors=[npc("wolf", fight=100, moved_by="npcd"), npc("monk", (0, 6, 0)),
                         player("hero", (0, -15, 0))], step=1, scan=True)
    page.show(world, "wolf").click("#tab-stats")
    page.fill('[aria-label="facing y"]', "-1")
    page.sees('.decision[data-key="What if"]', "look at")
    apply(page)
    assert doing(world, "wolf") == "look_at"


def test_in_a_large_world_apply_prompts_those_on_the_map_and_long_lists_say_so(page, town):
    crowd = [npc(f"n{number}", (200 * number, 0, 0), space="far", faction=f"f{number}")
             for number in range(10_001)]
    town.update(actors=[*crowd, npc("sentry", (0, 900, 0), guard=True), {"id": "thief", "bounty": 900}],
                scan=["guard", "sentry"])
    assert doing(town, "sentry") == "look_at"
    page.show(town, "guard", space="main").fill("#target", "n1")
    page.until(lambda: page.run("return document.querySelector('#target-ids [label]')?.label;"),
               "1,092 more. Type on for those.")
    page.click("#tab-stats")
    page.sees("[data-field=faction] small", "Suggests 200 of 9,999")
    page.click("#tab-relations")
    page.sees("#relations", "first 10,000 actors")
    page.click("#tab-settings")
    page.fill("[data-field=iCrimeThreshold] input", "500")
    apply(page)
    assert [doing(town, name) for name in ["guard", "sentry", "n1"]] == ["uphold_law"] * 2 + ["none"]


def test_apply_says_when_the_world_has_moved_on(page, town):
    town.update(actors=[{"id": "thief", "bounty": 900}])
    page.show(town, "guard").click(ARREST_REMEDY)
    page.until(page.decision, ARREST)
    before_each_update(page, "await new Promise((resolve) => (window.letGo = resolve));")
    page.click("#apply")
    page.until(lambda: page.run("return 'letGo' in window;"), True)
    town.update(actors=[{"id": "thief", "invisible": True}])
    before_each_update(page, "")
    page.run("window.letGo();")
    page.sees("#toast", "Applied 1 change", "moved on", "not uphold law (thief)")


def test_a_remedy_may_set_the_hour_or_open_a_door(page, daemon):
    world = daemon.create_world(settings={"fixed_roll": 99, "day_length": 0})
    door = {"id": "gate", "min": [-200, 100, 0], "max": [200, 110, 300]}
    world.update(spaces=[{"id": "main", "doors": [door]}], actors=[{**GUARD, "behaviours": ["yawn"]}, THIEF],
                 behaviours=[{"id": "yawn", "when": [["hour", ">=", 22]]}])
    page.show(world, "guard").click(".finding .remedy")
    page.sees(".summary", "yawn")
    page.click(".perception .remedy")
    page.until(page.decision, ARREST)
    assert page.texts("#changes .what") == ["world hour 22:00", "main doors gate open"]
    apply(page)
    assert world.read()["hour"] == 22 and world.get("/spaces/main").expect(200)["doors"][0]["open"]


@pytest.mark.firefox
def test_an_invalid_entry_stays_and_blocks_apply_and_the_wheel_changes_nothing(page, town):
    before = town.snapshot()
    page.show(town, "guard").click("#tab-stats")
    for control, value in [("[data-field=fight] input", "30"), ("[data-field=package] select", "wander")]:
        page.element(control).send_keys(Keys.SHIFT)
        page.wheel(control, 40)
        assert page.value(control) == value
    page.fill("[data-field=luck] input", "41")
    page.fill("[data-field=fov] input", "12o")
    page.sees("[data-field=fov] .fault", "0 to 360")
    page.click("#roster [data-actor=wolf]")
    page.until(lambda: page.value("[data-field=fov] input"), "360")
    page.click("#tab-relations")
    page.until(lambda: page.texts("#changes .what"), ["guard luck 41", "guard fov not valid"])
    page.sees("#draft-note", "guard fov", "0 to 360")

    page.click("#apply")
    page.until(lambda: focused(page), "fov")
    assert page.value("[data-field=fov] input[aria-invalid=true]") == "12o"
    assert town.snapshot() == before
    page.press(Keys.END, Keys.BACKSPACE, "0")
    page.press(Keys.ENTER, holding=Keys.CONTROL)
    page.sees_no("#draft")
    assert (town.actor("guard")["fov"], town.actor("guard")["luck"]) == (120, 41)


def test_a_refusal_points_at_its_field_and_an_unknown_outcome_keeps_the_draft(page, town):
    page.show(town, "guard").tolerate("422")
    page.click("#tab-stats")
    page.fill("[data-field=template] input", "nobody")
    page.click("#tab-settings")
    page.click("#apply")
    page.until(lambda: focused(page), "template")
    page.sees("[data-field=template] .fault", 'no template "nobody"')
    page.click("#changes button")

    page.fill("[data-field=luck] input", "41")
    before_each_update(page, "await send(); throw new TypeError('the reply is lost');")
    page.click("#apply")
    page.sees("#draft-note", "did not say whether")
    assert page.texts("#changes .what") == ["guard luck 41"] and town.actor("guard")["luck"] == 41
    before_each_update(page, "")
    apply(page)


@pytest.mark.firefox
def test_no_way_of_leaving_drops_a_draft_unasked(page, daemon, town):
    daemon.create_world("other")
    page.show(town, "guard").tolerate("404")
    assert not page.warns_on_leaving()
    page.click("#tab-stats")
    page.fill("[data-field=luck] input", "lots" + Keys.ESCAPE)
    assert page.warns_on_leaving()
    for leave in [lambda: page.press(Keys.ESCAPE), lambda: page.choose("#world", "other"),
                  lambda: page.run("location.hash = 'world=other';")]:
        leave()
        page.sees("#drop-draft", "1 change to town")
        page.click("#drop-draft-no")
        page.until(lambda: (page.texts("#drop-draft"), page.value("#world")), ([], "town"))

    town.delete().expect(204)
    page.sees("#draft-note", "The world is gone")
    daemon.create_world().update(actors=[GUARD])
    page.until(lambda: page.texts("[data-field=luck] .fault"), any)
    assert page.value("[data-field=luck] input") == "lots"
    page.choose("#world", "other")
    page.click("#drop-draft-yes")
    page.sees_no("#draft")
    assert page.value("#world") == "other" and not page.warns_on_leaving()


def test_nothing_of_one_clients_forms_is_left_for_the_next(page, hub):
    alice, bob = hub.enrol("alice"), hub.enrol("bob")
    alice.create_world().update(actors=[GUARD], templates=[{"id": "secret-1", "faction": "secret-2"}])
    bob.create_world().update(actors=[GUARD])
    page.tolerate("401")
    page.open(hub, world="town", actor="guard").sign_in(alice.token)
    page.click("#tab-stats")
    page.fill("[data-field=party] input", "secret-3")
    page.click("#tab-templates")
    page.sees("#templates", "secret-1")
    page.fill("#templates .adder input", "secret-4")
    page.click("#tab-relations")
    page.click("#sign-out")
    page.click("#drop-draft-yes")
    page.sign_in(bob.token)
    page.sees("#role", "bob")
    for tab in ["relations", "templates"]:
        page.click(f"#tab-{tab}")
        page.sees(f"#{tab} .adder")
        assert "secret" not in page.run("return document.body.outerHTML + [...document.querySelectorAll("
                                        "'input')].map((input) => input.value);")
