"""The selected actor's panel: what it shows at a glance, and that it holds still as it refreshes."""

import pytest
from selenium.webdriver import ActionChains, Keys

from harness import npc, player
from metres import effect, make_world, report

HERO = ".card[data-key=hero]"
PREVIEW = f"{HERO} [data-key=uphold_law] .remedy"


@pytest.fixture
def square(daemon):
    """In metres: a guard, a hero with a petty bounty, and a row of bystanders."""
    world = make_world(daemon, "square", fixed_roll=99)
    world.update(actors=[npc("guard", guard=True), player("hero", (0, 4, 0), bounty=900),
                         *(npc(f"folk-{n}", (n, 2 ** n, 0)) for n in range(1, 5))], scan=True)
    return world


def top_of(page, selector):
    return page.run("return document.querySelector(arguments[0]).getBoundingClientRect().top;", selector)


def hover(page, selector):
    ActionChains(page.driver, duration=0).move_to_element(page.element(selector)).perform()
    page.until(lambda: page.texts(f"{selector}:hover"), bool)


def leave(page):
    hover(page, "#toolbar h1")
    page.run("document.activeElement.blur();")


def has_focus(page, selector):
    return page.run("return document.activeElement.matches(arguments[0]);", selector)


def wait_until_read(page, world):
    """Until the page has the world's present explanation, and has had a chance to draw it."""
    page.until(lambda: page.run('return (await load("base/state")).state.explanation?.time;'),
               world.read()["time"])
    page.run("await new Promise(requestAnimationFrame); await new Promise(requestAnimationFrame);")


@pytest.mark.firefox
def test_a_players_card_keeps_its_place_and_the_focus(page, square):
    page.show(square, "guard").sees(PREVIEW)
    page.run("document.querySelector(arguments[0]).focus();"
             'document.addEventListener("focusout", () => { window.hasBlurred = true; });', PREVIEW)
    tops = [top_of(page, PREVIEW), top_of(page, "#pane-why")]

    # The hero is no longer chosen, nor among the nearest, and a card appears above theirs.
    square.update(actors=[{"id": "hero", "position": [0, 30, 0]}, npc("wolf", (1, 1, 0), kind="creature"),
                          *(npc(f"crowd-{n}", (-3, n, 0)) for n in range(14))],
                  reports=[report("threat", "wolf", "guard", amount=5)], scan=True)
    page.sees(".threat", "wolf")
    page.sees(f"{HERO} header", "30 m")
    assert [top_of(page, PREVIEW), top_of(page, "#pane-why")] == pytest.approx(tops, abs=1)
    assert has_focus(page, PREVIEW) and not page.run("return window.hasBlurred;")
    page.press(Keys.ENTER)
    page.sees("#changes", "bounty 1000")
    page.click("#discard")

    # The focus stays nearby when what has it goes.
    square.update(remove=["wolf"], actors=[{"id": "hero", "position": [0, -9, 0]}])
    page.sees(f"{HERO} .perception .remedy", "turn guard")
    page.run("document.querySelector(arguments[0]).focus();", f"{HERO} .perception .remedy")
    square.update(actors=[{"id": "hero", "position": [0, 3, 0]}])
    page.sees_no(f"{HERO} .perception .remedy")
    assert has_focus(page, HERO)


def test_watchers_keep_their_order_under_the_pointer(page, square):
    page.show(square, "hero")
    before = ["folk-2", "folk-1", "guard", "folk-3", "folk-4"]
    page.until(lambda: page.texts(".watcher .link"), before)
    link = ".watcher[data-key=guard] .link"
    hover(page, link)
    top = top_of(page, link)

    square.update(actors=[{"id": "hero", "position": [4, 17, 0]}], remove=["folk-2"])
    page.sees(".watcher[data-key=folk-4]", "1 m")
    assert page.texts(".watcher .link") == before[1:]
    assert top_of(page, link) == pytest.approx(top, abs=1)

    square.update(actors=[{"id": "guard", "suspended": True}])
    page.sees(".watcher[data-stale]", "guard")
    assert top_of(page, link) == pytest.approx(top, abs=1)
    leave(page)
    page.until(lambda: page.texts(".watcher .link"), ["folk-4", "folk-3", "folk-1"])


def test_a_refresh_spoils_no_click_selection_or_scroll(page, square):
    page.resize(1024, 700)
    page.show(square, "guard").sees(PREVIEW)
    assert page.element("#pane-why").rect["height"] > 340

    scrolled = page.run('const pane = document.getElementById("pane-why");'
                        "pane.scrollTop = pane.scrollHeight; return pane.scrollTop;")
    square.update(remove=["folk-4"])
    page.sees_no(".card[data-key=folk-4]")
    assert page.run('return document.getElementById("pane-why").scrollTop;') == scrolled > 0

    chosen = page.run("getSelection().selectAllChildren(document.querySelector(arguments[0]));"
                      "return String(getSelection());", f"{HERO} [data-key=look_at] .more p")
    assert "4 m away" in chosen
    square.update(actors=[{"id": "hero", "position": [0, 5, 0]}], step=0.1)
    wait_until_read(page, square)
    assert page.run("return String(getSelection());") == chosen
    page.run("getSelection().removeAllRanges();")
    page.sees(f"{HERO} header", "5 m")

    page.run("document.querySelector(arguments[0]).scrollIntoView();", HERO)
    ActionChains(page.driver, duration=0).click_and_hold(page.element(PREVIEW)).perform()
    square.update(actors=[{"id": "hero", "bounty": 5000}], step=0.1)
    wait_until_read(page, square)
    ActionChains(page.driver, duration=0).release().perform()
    page.sees("#changes", "bounty 1000")


@pytest.mark.firefox
def test_actors_who_are_out_of_action_say_so(page, square):
    page.show(square, "hero").tolerate("404")
    for change, words in [({"health": 0}, "hero is dead, so no NPC notices them"),
                          ({"health": 9, "suspended": True}, "hero is suspended, so no NPC notices them"),
                          ({"suspended": False, "asleep": True}, "Noticed by")]:
        square.update(actors=[{"id": "hero", **change}])
        page.sees(".summary", words)
    page.run('(await load("draft/draft")).propose("hero", "dead", true);')
    page.sees(".summary", "hero would be dead, so no NPC would notice them")
    page.click("#discard")
    square.update(reports=[effect("hero", "health", 60, amount=-9)])
    page.sees("#subject", "player · dead", "hero is dead")
    square.update(remove=["hero"])
    page.sees("#subject .error", 'no actor "hero" any more: it has been removed')

    square.update(actors=[npc("wolf", (9, 0, 0), kind="creature", dead=True)])
    page.show(square, "wolf").sees("#subject", "creature · dead", "because it is dead")
    assert page.text("#findings") == "The dead perceive nobody and decide nothing."
    square.update(actors=[{"id": "wolf", "dead": False, "suspended": True}])
    page.sees("#subject", "creature · suspended", "because it is suspended")
    page.sees("#findings", "While it is suspended")
    square.update(actors=[{"id": "wolf", "suspended": False, "routine": [
        {"from": 0, "activity": "doze", "asleep": True}]}], step=15)
    page.sees("#subject", "· asleep", "because it is asleep by its routine")
    assert set(page.texts(".candidate .verdict")) == {"asleep"}


def test_threat_effects_a_leash_and_an_errand_are_shown_at_a_glance(page, square):
    square.update(actors=[npc("ogre", (100, 0, 0), home=[94, 0, 0], leash=24),
                          player("tank", (100, 2, 0)), player("mage", (100, 9, 0))],
                  reports=[report("threat", "tank", "ogre", amount=80),
                           report("threat", "mage", "ogre", amount=20),
                           effect("ogre", "view_range", 30, amount=-5)])
    square.update(actors=[{"id": "mage", "invisible": True}], step=4)
    page.show(square, "ogre").sees(".circumstances", "Leash: 6 m out of 24 m", "view_range -5 m", "26 s left")
    assert page.texts(".threat .amount") == ["80", "20"]
    assert page.texts(".threat .seen") == ["seen now", "seen 4 s ago"]
    tank, mage = page.run('return [...document.querySelectorAll(".threat .fill")]'
                          ".map((fill) => fill.offsetWidth);")
    assert mage / tank == pytest.approx(0.25, abs=0.02)

    square.update(actors=[{"id": "guard", "position": [0, -60, 0]}, {"id": "hero", "position": [4, 19, 0]}],
                  reports=[{"type": "crime", "actor": "hero", "crime": "theft"}], step=1)
    page.show(square, "folk-4").sees(".circumstances", "Witness: must tell guard about hero")


def test_previews_go_by_the_whole_draft(page, square):
    square.update(templates=[{"id": "rogue", "kind": "player"}, {"id": "watch", "guard": True}])
    square.update(actors=[{"id": "hero", "template": "rogue", "bounty": 1500}])
    page.show(square, "hero").sees(".summary", "Noticed by")
    page.run('(await load("draft/draft")).proposeAll({actors: [arguments[0]]});',
             {"id": "recruit", "fate": "new", "template": "watch", "space": "main", "position": [0, 3, 0]})
    page.sees(".watcher[data-key=recruit]", "1 m", "uphold law")
    page.click(".watcher[data-key=recruit] .link")
    page.sees("#subject", "only in the draft", "recruit would arrest hero")
    page.click(f"{HERO} .link")
    page.run('const {ownerOf} = await load("draft/update");'
             '(await load("draft/draft")).propose(ownerOf("templates", "rogue"), "suspended", true);')
    page.sees(".summary", "hero would be suspended")
    assert "recruit" not in square.actors()


def test_a_remedy_that_opens_a_door_is_previewed(page, square):
    square.update(spaces=[{"id": "main", "doors": [{"id": "gate", "min": [-1, 2, 0], "max": [1, 2.2, 3]}]}])
    page.show(square, "guard").sees(f"{HERO} .perception .remedy", "Preview: open gate")
    page.click(f"{HERO} .perception .remedy")
    page.sees(f"{HERO} .verdict", "perceived")
    page.sees(".summary[data-preview]")


def test_the_panel_says_when_it_explains_an_earlier_moment(page, square):
    square.put("/recording").expect(201)
    square.update(step=2)
    square.update(step=2)
    square.update(actors=[{"id": "hero", "position": [0, 7, 0]}, npc("newcomer", (1, 1, 0))], step=2)
    page.show(square, "guard").tolerate("404")
    page.sees(f"{HERO} header", "7 m")
    page.run('(await load("base/state")).update({at: 2});')
    page.sees(f"{HERO} header", "4 m")
    page.sees("#subject header", "As it was at 0:02.0")
    page.run('(await load("base/state")).select("newcomer");')
    page.sees("#subject .error", 'There was no actor "newcomer" at 0:02.0')


def test_nothing_of_the_previous_client_stays(page, square):
    page.show(square, "guard")
    page.fill("#target", "her" + Keys.ENTER)
    page.sees("#target-note", "About hero")
    left = page.run('const {state, update} = await load("base/state");'
                    'update({identity: state.identity + 1});'
                    'const pane = document.getElementById("pane-why");'
                    'return [pane.textContent, pane.querySelectorAll("option").length, '
                    'pane.querySelector("input").value, state.explanation, state.selected];')
    assert left == ["", 0, "", None, None]
