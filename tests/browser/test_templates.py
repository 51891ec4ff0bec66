"""Templates, and which of an actor's values are its own."""

import pytest
from selenium.webdriver import Keys

from forms import apply
from harness import THIEF, npc, pick

MARKUP = '<img src=x onerror="alert(1)"> & <b>/?#'


@pytest.fixture
def keep(daemon):
    world = daemon.create_world(settings={"fixed_roll": 99})
    world.update(templates=[{"id": "watch", "kind": "npc", "guard": True, "fight": 40, "alarm": 80},
                            {"id": "bare"}],
                 actors=[{"id": "captain", "template": "watch", "position": [0, 0, 0], "fight": 95},
                         {"id": "sentry", "template": "watch", "position": [200, 0, 0]},
                         npc("baker", (-200, 0, 0)), {**THIEF, "bounty": 0}])
    return world


def overrides(world, actor_id):
    return set(world.actor(actor_id)["state"]["overrides"])


def origins(page, *names):
    return [page.text(f"#stats [data-field={name}] .origin > span") for name in names]


def test_each_value_says_where_it_comes_from(page, keep):
    page.show(keep, "captain").sees("#subject header", "template watch")
    page.press("2")
    page.until(lambda: origins(page, "fight", "alarm", "flee", "position"),
               ["own", "template", "default", ""])
    assert page.texts("#stats .origin button") == ["Inherit"]
    keep.update(templates=[{"id": "watch", "flee": 5}])
    page.until(lambda: (origins(page, "flee"), page.value("[data-field=flee] input")), (["template"], "5"))

    page.click("#roster [data-actor=baker]")
    page.sees("#subject h2", "baker")
    page.sees_no("#stats .origin > *")
    assert "template" not in page.text("#subject header")


def test_only_what_is_edited_becomes_the_actors_own(page, keep):
    page.show(keep, "sentry").press("2")
    page.fill("[data-field=alarm] input", "80")
    page.click("[data-field=guard] input")
    page.click("[data-field=guard] input")
    page.click("[data-field=dispositions] input")
    page.fill("[data-field=luck] input", "7" + Keys.ESCAPE)
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.until(lambda: len(page.texts("#changes .what")), 2)
    assert overrides(keep, "sentry") == set()
    apply(page)
    assert overrides(keep, "sentry") == {"luck"}
    page.until(lambda: origins(page, "luck", "alarm"), ["own", "template"])


def test_inheriting_is_previewed_then_applied(page, keep):
    keep.update(actors=[{"id": "captain", "luck": 1}])
    page.show(keep, "captain").until(page.decision, ["fight", "thief"])
    page.press("2")
    page.click("[data-field=fight] .name")
    page.sees_no("#draft")
    for name in ["fight", "luck"]:
        page.click(f"[data-field={name}] .origin button")
    page.until(page.decision, ["look at", "thief"])
    page.until(lambda: page.texts("#changes .what"), ["captain fight inherited", "captain luck inherited"])
    assert [page.value(f"[data-field={name}] input") for name in ["fight", "luck"]] == ["40", "40"]
    assert overrides(keep, "captain") == {"fight", "luck"}
    page.press(Keys.ENTER)
    page.until(lambda: page.texts("#changes .what"), ["captain fight inherited"])
    page.press(Keys.ENTER)
    page.until(lambda: len(page.texts("#changes .what")), 2)
    page.press(Keys.ENTER, holding=Keys.CONTROL)
    page.sees_no("#stats .origin button")
    assert overrides(keep, "captain") == set()


def test_another_template_is_previewed_and_revives_nobody(page, keep):
    keep.update(actors=[THIEF])
    page.show(keep, "sentry").tolerate("422", "404")
    page.until(page.decision, ["uphold law", "thief"])
    page.press("2")
    page.fill("[data-field=template] input", "bar")
    page.sees("#draft-note", 'no template "bar"')
    page.press("e", Keys.ESCAPE)
    page.until(page.decision, ["look at", "thief"])
    apply(page)
    assert pick(keep.actor("sentry"), "template", "guard") == ("bare", False)

    page.until(lambda: origins(page, "guard"), ["default"])
    page.fill("[data-field=template] input", "watch" + Keys.ESCAPE)
    page.press(Keys.LEFT, holding=Keys.SHIFT)
    page.until(lambda: len(page.texts("#changes .what")), 2)
    keep.update(remove=["sentry"])
    page.click("#apply")
    page.sees("#toast", "sentry no longer exists")


def test_the_list_follows_the_world(page, keep, daemon):
    page.show(keep).press("5")
    page.until(lambda: page.texts(".template header"), ["bare0 actors", "watch2 actors"])
    assert sorted(page.texts("[data-key=watch] .terms > span")) == [
        "alarm 80", "fight 40", "guard true", "kind npc"]
    keep.update(remove=["sentry"], remove_templates=["bare"])
    page.until(lambda: page.texts(".template header"), ["watch1 actor"])

    keep.update(templates=[{"id": f"t{number:03}"} for number in range(120)])
    page.sees("#templates .empty", "21 more")
    page.fill("#templates-filter", "T11")
    page.until(lambda: page.texts(".template h3"), [f"t11{digit}" for digit in range(10)])
    daemon.create_world("other")
    page.choose("#world", "other")
    page.sees("#templates", "no templates")


def test_a_list_that_is_cut_short_says_so(page, daemon):
    world = daemon.create_world()
    world.update(templates=[{"id": f"t{number:05}"} for number in range(10000)], actors=[npc("ann")])
    page.show(world).press("5")
    page.sees("#templates", "9,900 more")
    assert "Only the first" not in page.text("#templates")
    world.update(templates=[{"id": "watch"}])
    page.sees("#templates", "Only the first 10,000 by id are searched.")


@pytest.mark.parametrize("name", [MARKUP, ".."], ids=["markup", "dots"])
def test_an_odd_id_is_only_text_and_leads_to_its_template(page, keep, name):
    keep.update(templates=[{"id": name, "faction": MARKUP, "dispositions": {MARKUP: 1}}],
                actors=[{"id": "baker", "template": name}])
    page.show(keep, "baker").sees("#subject header", f"template {name}")
    page.sees(".summary", "baker")
    page.press("2")
    page.until(lambda: origins(page, "faction"), ["template"])
    page.click("#subject [data-template]")
    page.until(lambda: page.texts(".template h3"), [name])
    page.sees(".template [data-field=dispositions]", MARKUP)
    page.click(".template h3 button")
    page.sees(".template[aria-current] .terms", f"faction {MARKUP}")
    assert page.run("return document.querySelectorAll('aside img').length;") == 0
