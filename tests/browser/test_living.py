"""Worlds under the living rules: their actions, events, fields and settings."""

import json

import pytest
from selenium.webdriver import Keys

import contract
from forms import apply
from harness import npc, player

MARKUP = "<img src=x onerror=alert(1)>_x"
FEAR = {"from": "deer", "to": "@player", "stance": "fear"}
LIVING_FIELDS = ["view_range", "fov", "help_range", "patience", "safe_distance"]


@pytest.fixture
def vale(daemon):
    """In metres. Everyone faces north, so the guard has its back to the rest."""
    world = daemon.create_world(units_per_metre=1, settings={"rules": "living", "fixed_roll": 99})
    world.update(actors=[npc("guard", (0, 20, 0), guard=True), npc("baker", (0, -3, 0), flee=100),
                         player("thief", (0, 0, 0))])
    return world


def sentences(page):
    """Each event's actor and what it does, newest first."""
    return page.run("return [...document.querySelectorAll('.event')].map((row) =>"
                    "[...row.querySelectorAll(':scope > .link, .happening > *')]"
                    ".map((part) => part.textContent).join(' '));")


def tells(page, *wanted):
    page.until(lambda: sentences(page), lambda told: set(wanted) <= set(told))


def test_each_action_has_its_own_colour_in_the_key(page, vale):
    actions = json.loads((contract.ROOT / "api/openapi.json").read_bytes())["components"]["schemas"]["Action"]
    page.show(vale).sees("#legend", "investigate", "report")
    colours = page.run("return [...document.querySelectorAll('#legend [data-kind=action]')]"
                       ".map((glyph) => glyph.style.getPropertyValue('--colour'));")
    unknown = page.run('return (await load("base/palette")).colourOf("unknown");')
    assert len(set(colours) - {unknown}) == len(actions["enum"])


def test_an_action_with_no_target_says_where_it_is_aimed(page, vale):
    vale.update(actors=[npc("monk", (5, 10, 0), asleep=True)])
    page.show(vale, "monk").sees("#subject header", "asleep")
    vale.update(reports=[{"type": "noise", "position": [0.04, 10, 0], "range": 15}])
    tells(page, "monk wakes up", "guard investigate a noise at [0, 10, 0] m",
          "baker look at a noise at [0, 10, 0] m")
    page.sees("#subject header", "woken")
    page.click("#roster [data-actor=guard]")
    page.sees(".decision[data-key=Doing]", "investigate", "a noise at [0, 10, 0] m")

    vale.update(actors=[{"id": "guard", "position": [0, 10, 0], "hearing": 0, "fov": 0}], step=6)
    tells(page, "guard return to its post at [0, 20, 0] m")


def test_a_crime_is_told_and_found_by_its_words_which_are_only_text(page, vale):
    vale.update(settings={"crimes": {MARKUP: 50}},
                reports=[{"type": "crime", "actor": "thief", "crime": MARKUP, "target": "baker"}])
    vale.update(actors=[{"id": "baker", "position": [0, 15, 0]}], step=1)
    page.show(vale)
    told = f"guard learns of {MARKUP} by thief"
    tells(page, "baker report to guard", told)
    page.fill("#event-search", "onerror baker")
    page.until(lambda: sentences(page), [told])
    assert page.texts(".event .why") == ["against baker · bounty 50"]
    page.click("#tab-settings")
    page.sees("[data-field=crimes] .pair", MARKUP)
    assert page.run("return document.images.length;") == 1


def test_bodies_and_resets_are_told(page, vale):
    vale.update(actors=[npc("victim", (0, 30, 0), dead=True, suspended=True),
                        npc("wolf", (3, -1, 0), kind="creature", fight=100, leash=10)], step=1)
    vale.update(actors=[{"id": "guard", "facing": [0, -1, 0]}, {"id": "victim", "suspended": False},
                        {"id": "wolf", "position": [60, 0, 0]}], step=1)
    vale.update(actors=[{"id": "guard", "facing": [0, 1, 0]}], step=6,
                reports=[{"type": "hit", "actor": "thief", "target": "wolf"}])
    page.show(vale)
    tells(page, "guard finds the body of victim", "wolf gives up on thief",
          "wolf return home at [3, -1, 0] m", "wolf evades a blow from thief")


def test_every_weight_of_an_explanation_is_shown(page, vale):
    vale.update(settings={"relations": [FEAR]},
                actors=[npc("doe", (0, -8, 0), kind="creature", faction="deer")], step=1)
    page.show(vale, "doe").until(page.decision, ["flee", "thief"])
    [thief] = vale.explain("doe", target="thief", units="metres")["candidates"]
    assert sorted(page.texts(".card[data-key=thief] .weight .action")) == sorted(
        action.replace("_", " ") for action in thief["weights"])
    page.sees("[data-key=flee][data-outcome=chosen]", "1,000", "feared", thief["weights"]["flee"]["detail"])


def test_an_explanation_says_what_is_outside_the_view_and_what_is_to_come(page, vale):
    vale.update(reports=[{"type": "noise", "position": [0, 30, 0], "range": 15}])
    page.show(vale, "guard").sees(".plan", vale.explain("guard", units="metres")["plan"]["detail"])
    assert page.text(".card[data-key=thief] .verdict") == "outside view"
    page.click("#roster [data-actor=thief]")
    page.until(lambda: page.texts(".watcher .verdict"), ["notices", "outside view"])


def test_a_players_preview_has_the_same_watchers(page, vale):
    vale.update(actors=[npc("monk", (1, 0, 0), asleep=True)])
    page.show(vale, "thief").sees(".summary", "Noticed by 1")
    listed = page.texts(".watcher header")
    page.click("#tab-stats")
    page.fill("[data-field=luck] input", "41")
    page.click("#tab-why")
    page.sees(".summary", "Would be noticed by 1")
    assert page.texts(".watcher header") == listed


def test_only_the_settings_that_are_edited_are_sent(page, vale):
    page.show(vale, "guard").click("#tab-settings")
    page.until(lambda: page.value("[data-field=alert_interval] input"), "0.5")
    page.fill("[data-field=commitment] input", str(vale.read()["settings"]["commitment"]))
    page.fill('[aria-label="crimes murder"]', "1000")
    page.fill("[data-field=look_duration] input", "9")
    page.element("[data-field=rules] select").send_keys("classic")
    page.until(lambda: page.texts("#changes .what"), ["setting look_duration 9", "setting rules classic"])
    apply(page)
    page.until(lambda: [page.value(f"[data-field={name}] input")
                        for name in ["alert_interval", "commitment", "look_duration"]], ["0", "0", "9"])


def test_relations_are_previewed_then_applied(page, vale):
    vale.update(actors=[npc("doe", (0, -8, 0), kind="creature", faction="deer"),
                        npc("wolf", (900, 0, 0), kind="creature", faction=MARKUP)])
    page.show(vale, "doe").click("#tab-settings")
    page.click("[data-field=relations] button")
    page.click("[data-do=relate]")
    page.choose('[aria-label="relation 1 from"]', "deer")
    page.choose('[aria-label="relation 1 to"]', FEAR["to"])
    page.choose('[aria-label="relation 1 stance"]', "fear")
    page.until(page.decision, ["flee", "thief"])
    page.sees('[aria-label="relation 1 to"]', MARKUP)

    page.click("[data-do=relate]")
    page.choose('[aria-label="relation 2 from"]', "deer")
    page.choose('[aria-label="relation 2 to"]', FEAR["to"])
    page.sees("#relations .fault", "two stances")
    page.click('[aria-label="Remove relation 2"]')
    page.sees_no("#relations .fault")
    assert vale.read()["settings"]["relations"] == []
    apply(page)
    assert vale.read()["settings"]["relations"] == [FEAR]
    assert vale.actor("doe")["state"]["action"] == "flee"
    assert page.value('[aria-label="relation 1 stance"]') == "fear"


def test_only_the_crimes_that_change_are_sent_and_none_is_removed(page, vale):
    crimes = vale.read()["settings"]["crimes"]
    page.show(vale).click("#tab-settings")
    page.until(lambda: page.texts("[data-field=crimes] .pair bdi"), list(crimes))
    assert page.texts("[data-field=crimes] [data-do=remove]") == []

    page.fill("[data-field=crimes] .adder input", "poaching" + Keys.ENTER)
    page.fill('[aria-label="crimes poaching"]', "50" + Keys.ESCAPE)
    page.until(lambda: page.texts("#changes .what"), ["setting crimes poaching 50"])
    vale.update(settings={"crimes": {"murder": 5000}})
    page.until(lambda: page.value('[aria-label="crimes murder"]'), "5000")
    apply(page)
    assert vale.read()["settings"]["crimes"] == {**crimes, "poaching": 50, "murder": 5000}


def test_inheriting_shows_the_living_default(page, vale):
    vale.update(templates=[{"id": "bare"}],
                actors=[{"id": "guard", "template": "bare", **dict.fromkeys(LIVING_FIELDS, 7)}])
    page.show(vale, "guard").press("2")
    for name in LIVING_FIELDS:
        page.click(f"[data-field={name}] .origin button")
    baker = vale.actor("baker")
    page.until(lambda: [float(page.value(f"[data-field={name}] input")) for name in LIVING_FIELDS],
               [baker[name] for name in LIVING_FIELDS])
