"""Explanations, watchers and the what-if."""

import pytest
from selenium.webdriver import Keys

from harness import npc, player
from test_map import EMPTY, is_empty

ARREST = ["uphold law", "thief"]
THIEF_CARD = ".card[data-key=thief]"


def test_clicking_an_npc_shows_its_weights_and_ranges(page, town):
    page.show(town)
    assert is_empty(page.colour_at(-600, 0))
    page.pointer_at(0, 0).click().perform()
    explanation = town.explain("guard")
    page.sees(".summary", explanation["summary"])
    assert page.decision() == ARREST
    assert page.texts(f"{THIEF_CARD} .amount") == ["250", "0", "0", "100"]
    assert page.texts("[data-outcome=chosen] .terms span") == ["alarm 100", "bounty 150"]
    assert explanation["candidates"][0]["weights"]["look_at"]["lost"]["detail"] in page.text(".lost")
    law, fight, greet, look = page.run("return [...document.querySelectorAll(arguments[0])]"
                                       ".map((fill) => fill.offsetWidth);", f"{THIEF_CARD} .fill")
    assert (law / look, fight / look, greet) == pytest.approx((2.5, 0.485, 0), abs=0.06)

    assert page.texts(".ranges li") == ["greeting2.6 m", "aggressionnone", "look9.1 m", "scan102.4 m"]
    page.until(lambda: page.colour_at(-600, 0), lambda colour: colour not in EMPTY)
    assert is_empty(page.colour_at(-680, 0))

    assert page.texts(".card[data-key=wolf] .weight") == []
    page.click(".card[data-key=wolf] .fold")
    page.sees(".card[data-key=wolf] [data-key=greet]", "not player")
    assert page.texts(".card[data-key=wolf] .more") == []
    page.click(".card[data-key=wolf] [data-key=greet] .fold")
    page.sees(".card[data-key=wolf] .more", explanation["candidates"][1]["weights"]["greet"]["detail"])


def test_asking_about_one_actor(page, town):
    town.update(actors=[npc("monk", space="crypt")])
    page.show(town, "guard").tolerate("404")
    page.fill("#target", "ON" + Keys.ENTER)
    page.sees("#findings", town.explain("guard", target="monk")["excluded"]["detail"])
    assert page.text("#target-note") == "About monk."
    page.until(lambda: page.run('return [...document.getElementById("target").list.options]'
                                ".map((option) => option.value);"), ["monk"])
    town.update(remove=["monk"])
    page.sees("#target-note.error", 'no actor "monk"')
    page.sees(THIEF_CARD)

    page.fill("#target", "wolf" + Keys.ENTER)
    page.until(lambda: page.texts(".candidate .link"), ["wolf"])
    page.fill("#target", "")
    page.sees(THIEF_CARD)
    page.fill("#target", "nobody" + Keys.ENTER)
    page.sees("#target-note.error", "nobody")
    assert page.value("#target") == "nobody"


def test_a_player_shows_its_watchers_and_previews_them(page, town):
    page.show(town, "thief")
    page.sees(".summary", "Noticed by 2 of 2 NPCs in range")
    assert page.texts(".watcher .link") == ["guard", "wolf"]
    page.click("#tab-stats")
    page.fill("[data-field=chameleon] input", "500")
    page.sees(".summary", "Would be noticed by 0 of the nearest 2")
    page.click("#tab-why")
    assert page.texts(".watcher .amount") == ["0%", "0%"]
    assert town.actor("thief")["chameleon"] == 0


def test_a_players_preview_does_not_depend_on_what_the_map_shows(page, town):
    town.update(actors=[npc("monk", space="crypt"), npc("hermit", (0, 20000, 0))])
    page.show(town, "thief")
    page.press("m", Keys.RIGHT * 30)
    page.until(lambda: page.run('return (await load("map/scene")).scene.figures.size;'), 0)
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees(".summary", "Would be noticed by 2 of the nearest 2")

    page.run('(await load("draft/draft")).propose("hermit", "position", [0, 350, 0]);')
    page.until(lambda: page.texts(".watcher .link"), ["hermit", "guard", "wolf"])
    page.press("2")
    page.fill("[data-field=space] input", "crypt")
    page.click("#tab-why")
    page.until(lambda: page.texts(".watcher .link"), ["monk"])


def test_a_players_preview_leaves_out_whom_the_watchers_leave_out(page, town):
    town.update(actors=[npc(f"squire-{n}", (n, 310, 0), package="follow", leader="thief") for n in range(6)] +
                [npc("sleeper", (0, 320, 0), incapacitated=True), npc("corpse", (0, 330, 0), dead=True)])
    page.show(town, "thief").until(lambda: page.texts(".watcher .link"), ["guard", "wolf"])
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees(".summary", "Would be noticed")
    assert page.texts(".watcher .link") == ["guard", "wolf"]

    town.update(actors=[npc(f"page-{n}", (n, 340, 0), package="follow", leader="thief") for n in range(30)])
    page.sees(".summary", "None of the NPCs that were asked")


def test_a_drag_previews_and_only_apply_changes_the_world(page, town):
    town.update(actors=[{"id": "thief", "bounty": 0, "position": [0, 300, 25]}], scan=True)
    before = town.snapshot()
    page.show(town, "guard").until(page.decision, ["look at", "thief"])
    page.drag((0, 300), (-100, 50))
    page.until(page.decision, ["greet", "thief"])
    page.sees(".decision[data-key=Without]", "look at")
    assert town.snapshot() == before

    page.click("#apply")
    page.sees("#toast", "Applied 1 change")
    page.sees_no("#draft")
    assert town.actor("thief")["position"] == pytest.approx([-100, 50, 25], abs=6)


def test_edits_last_across_selections_until_taken_back(page, town):
    before = town.snapshot()
    page.show(town, "thief")
    page.click("#tab-stats")
    page.fill("[data-field=bounty] input", "10")
    page.click("[data-field=sneaking] input")
    page.click("#roster [data-actor=guard]")
    page.until(page.decision, ["look at", "thief"])
    assert page.value("[data-field=bounty] input") == "0"
    assert page.texts("#changes .what") == ["thief bounty 10", "thief sneaking true"]

    page.click("#changes li:first-child button")
    page.until(page.decision, ARREST)
    page.click("#discard")
    page.sees_no("#draft")
    assert town.snapshot() == before


def test_a_remedy_is_previewed_with_one_click(page, town):
    town.update(actors=[{"id": "thief", "bounty": 900}])
    page.show(town, "guard").until(page.decision, ["look at", "thief"])
    page.click(f"{THIEF_CARD} [data-key=uphold_law] .remedy")
    page.until(page.decision, ARREST)
    assert town.explain("guard")["decision"]["action"] == "look_at"


def test_settings_come_from_the_contract_and_are_previewed_then_applied(page, town):
    page.show(town, "guard")
    page.click("#tab-settings")
    page.until(lambda: sorted(page.texts("#settings .name")), sorted(["hour", *town.read()["settings"]]))
    assert page.run("return [...document.querySelectorAll('[data-field=selection] option')]"
                    ".map((option) => option.value);") == ["best", "first"]
    page.fill("[data-field=fixed_roll] input", "100")
    page.sees("[data-field=fixed_roll] .note", "whole number: -1 to 99")
    page.sees("#draft-note", "fixed_roll")
    page.fill("[data-field=fixed_roll] input", "99")
    page.sees_no("#draft")

    page.fill("#settings-filter", "crimeth")
    page.until(lambda: page.texts("#settings .name"), ["iCrimeThreshold"])
    page.fill("[data-field=iCrimeThreshold] input", "2000")
    page.until(page.decision, ["look at", "thief"])
    assert town.read()["settings"]["iCrimeThreshold"] == 1000
    page.click("#apply")
    page.until(lambda: town.read()["settings"]["iCrimeThreshold"], 2000)


def test_a_preview_with_nobody_selected_says_where_to_see_its_effect(page, town):
    page.show(town).click("#tab-settings")
    page.fill("[data-field=iCrimeThreshold] input", "2000")
    page.sees("#draft-note", "Select an actor")
    page.click("#roster [data-actor=guard]")
    page.until(page.decision, ["look at", "thief"])
    assert page.text("#draft-note") == ""


def test_a_change_that_the_daemon_refuses_shows_its_reason(page, town):
    page.show(town, "guard").tolerate("422")
    page.click("#tab-stats")
    page.fill("[data-field=facing] input:nth-child(2)", "0")
    page.sees("#draft-note", "Can't preview", "facing")
    page.click("#apply")
    page.sees("#toast", "Could not apply", "facing")
    assert page.texts("#changes .what") == ["guard facing [0, 0, 0]"]


def test_editing_one_coordinate_keeps_every_digit_of_the_others(page, town):
    town.update(actors=[{"id": "guard", "position": [0.123456789012, 0, 0]}])
    page.show(town, "guard")
    page.click("#tab-stats")
    page.fill("[data-field=position] input:nth-child(2)", "-7.5")
    page.click("#apply")
    page.until(lambda: town.actor("guard")["position"], [0.123456789012, -525, 0])


def test_the_keyboard_alone_selects_moves_and_applies(page, town):
    page.show(town)
    page.press("]")
    page.sees("#subject h2", "thief")
    page.press(Keys.DOWN * 4, Keys.LEFT, holding=Keys.SHIFT)
    page.sees("#changes", "thief position [-0.5, 2.3, 0] m")
    page.press("]")
    page.sees(f"{THIEF_CARD} header", "2.3 m")
    page.press(Keys.ENTER, holding=Keys.CONTROL)
    page.until(lambda: town.actor("thief")["position"], [-35, 160, 0])
    page.sees_no("#draft")

    page.press("/", Keys.DOWN, Keys.END, Keys.ENTER)
    page.sees("#subject h2", "wolf")
    page.press("c")
    assert (page.camera()["x"], page.camera()["y"]) == (-900, -400)
    page.press("m", Keys.RIGHT)
    assert page.camera()["x"] > -900
    page.press(Keys.UP, holding=Keys.SHIFT)
    page.sees("#draft")
    page.press(Keys.ESCAPE)
    page.click("#drop-draft-yes")
    page.sees_no("#draft")
    page.press(Keys.ESCAPE, "?")
    page.sees("#subject h2", "Nobody")
    page.sees("#help", "Keyboard")
    assert town.actor("wolf")["position"] == [-900, -400, 0]


@pytest.mark.parametrize("name", ["<img src=x onerror=alert(1)>", "a/b?c#d%2F&\"'", "__proto__", "狼 🐺"])
def test_an_id_is_only_text(page, daemon, name):
    world = daemon.create_world()
    world.update(actors=[npc(name, space=name), npc("other", (0, 99, 0), space=name)], scan=True)
    page.show(world, name)
    page.sees(".summary", name)
    page.until(lambda: page.texts("#events .link").count(name), 2)
    assert name in page.listed() and page.text("#subject h2") == page.value("#space") == name
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees("#changes", name)
    assert page.run("return document.images.length;") == 1
    page.click("#apply")
    page.until(lambda: world.actor(name)["position"], [-35, 0, 0])


@pytest.mark.parametrize("name", [".", ".."])
def test_an_id_that_a_url_cannot_hold_says_so_and_spoils_no_other_preview(page, town, name):
    town.update(actors=[npc(name, (0, 250, 0))])
    page.show(town, name).sees("#subject .error", f'"{name}" in a URL', "curl --path-as-is")
    assert town.get(f"/actors/{name}/explain").expect(200)["actor"] == name
    page.press("2")
    page.sees("#stats-note", "can't be read")

    page.click("#roster [data-actor=thief]")
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.sees(".summary", "Would be noticed by 2 of the nearest 2", f'leaves out "{name}"')


def test_the_spaces_in_an_id_are_shown(page, daemon):
    world = daemon.create_world()
    world.update(actors=[npc(" old  tom")])
    page.show(world, " old  tom").sees(".summary")
    shown = page.run('return [...document.querySelectorAll("#roster bdi, #subject h2 bdi")]'
                     ".map((id) => id.innerText);")
    assert shown == [" old  tom"] * 2


def test_behaviours_abilities_and_a_routine_are_explained(page, daemon):
    world = daemon.create_world(settings={"day_length": 0})
    world.update(behaviours=[{"id": "beg", "weight": 110, "when": [["other.vars.gold", ">=", 100]]},
                             {"id": "yawn", "when": [["hour", ">=", 22]]}],
                 actors=[npc("tam", behaviours=["beg", "yawn"], abilities=[{"id": "jab", "range": 100}],
                             routine=[{"from": 0, "activity": "loiter"}]),
                         player("hero", (0, 300, 0), vars={"gold": 40})])
    page.show(world, "tam").sees("#findings", "hero's vars.gold is 40, and must be at least 100",
                                 "it is for a fight", "its routine has loiter", "with the hour at 22")
    assert page.texts(".finding .remedy") == ["Preview: hero vars gold 100", "Preview: hour 22:00"]
    page.click(".finding .remedy")
    page.sees(".summary", "tam would begin the behaviour beg toward hero")
    assert world.actor("hero")["vars"] == {"gold": 40}
