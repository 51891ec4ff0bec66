"""Playing. The worlds are paused: the player moves all the same, and the town only when a test steps it."""

import pytest
from selenium.webdriver.common.keys import Keys

from harness import Daemon, TokenDaemon, actor_path, each, eventually, npc, player
from test_senses import drawn_at, switch

METRE = 70
PLAYER, GUARD, BAKER = "wren", "guard-aldric", "baker-maud"
PLAY, HUD, MESSAGE, NEWS = "#play button", "#play-hud", "#play-message", "#play-news"

SESSION = 'return (await load("play/state")).play.session'
WHERE_SHE_IS_DRAWN = f"{SESSION}?.pose.position;"
SOME_FRAMES = "for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);"


def paused(town):
    town.patch("", {"clock": "manual"}).expect(200)
    eventually(lambda: "recording" in town.read(), "the town is set up")
    return town


@pytest.fixture
def demo(tmp_path, endings):
    return paused(Daemon(tmp_path, "--demo").start_until(endings).world("demo"))


def begin(page):
    page.sees(PLAY, "Play")
    page.click(PLAY)
    page.sees(HUD, "Health")


def metres_of(town, actor_id=PLAYER):
    return [part / METRE for part in town.actor(actor_id)["position"]]


def put(page, town, east, north):
    """Moves her as a designer would, and waits until the page has followed."""
    position = [east * METRE, north * METRE, 0]
    town.patch(actor_path(PLAYER), {"position": position}).expect(200)
    page.until(lambda: page.run(WHERE_SHE_IS_DRAWN), position)


def rest(page):
    """Waits until npcd has her last move, and the map has caught up with her."""
    page.until(lambda: page.run('const {pose, sentPose, route} = (await load("play/state")).play.session;'
                                "return pose === sentPose && route.length === 0;"), True)
    page.run('const {camera} = await load("map/camera");'
             "for (let before; before !== JSON.stringify(camera); ) {"
             "    before = JSON.stringify(camera);"
             "    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);"
             "}")


def click_ground(page, east, north):
    page.pointer_at(east * METRE, north * METRE).click().perform()


def act(page, name):
    page.click(f"{HUD} [data-act={name}][aria-disabled=false]")


def play_until(town, condition):
    """Steps the clock, no faster than the page renews its claim."""
    def has_come():
        now = town.update(step=1, limit=1)["time"]
        eventually(lambda: town.actor(PLAYER)["vars"]["played_until"] > now + 3, "the claim is renewed")
        return condition()

    eventually(has_come, "the town has got there")


@pytest.mark.firefox
def test_she_walks_on_the_ground_and_not_through_walls_or_the_shut_gate(page, demo):
    begin(page.show(demo))

    # Heading north-east, she meets the town's wall at x = 14 m and slides along it.
    put(page, demo, 13, 24)
    with page.holding(Keys.ARROW_RIGHT, Keys.ARROW_UP, Keys.SHIFT):
        page.until(lambda: metres_of(demo), lambda at: at[1] > 26)
        assert 13.3 < metres_of(demo)[0] < 14
    rest(page)
    assert page.texts("#draft") == []

    put(page, demo, 13, -13)
    act(page, "door")
    page.sees(f"{HUD} [data-act=door]", "Open gate")
    assert not demo.get("/spaces/main").expect(200)["doors"][0]["open"]
    with page.holding("d"):
        page.until(lambda: metres_of(demo)[0], pytest.approx(13.6))
        page.run(SOME_FRAMES)
        assert page.run(WHERE_SHE_IS_DRAWN)[0] == pytest.approx(13.6 * METRE)
        page.press("g")
        page.until(lambda: metres_of(demo)[0], lambda east: east > 15)
    rest(page)

    # The way to the platform is round by its ramp.
    demo.update(remove=["guard-brenna"])
    put(page, demo, 9.5, 0)
    rest(page)
    page.press("r")
    click_ground(page, 11, 7)
    page.until(lambda: metres_of(demo), pytest.approx([11, 7, 1.6], abs=0.25))
    rest(page)
    assert page.camera()["x"] == pytest.approx(11 * METRE, abs=METRE / 2)

    # The knoll is 1.6 m high, though its polygon is much lower.
    put(page, demo, 36, 3)
    rest(page)
    click_ground(page, 34, 4)
    page.until(lambda: metres_of(demo), pytest.approx([34, 4, 1.6], abs=0.25))
    rest(page)

    # Dragged, she stands for as long as that is a preview, so that no step of hers writes over it.
    here = page.run(WHERE_SHE_IS_DRAWN)
    page.drag(here[:2], (30 * METRE, 4 * METRE))
    page.sees(MESSAGE, "Apply or discard")
    with page.holding("d"):
        page.until(lambda: drawn_at(page, PLAYER), pytest.approx([30 * METRE, 4 * METRE], abs=METRE / 2))
        page.run(SOME_FRAMES)
    assert page.run(WHERE_SHE_IS_DRAWN) == here
    page.click("#apply")
    page.until(lambda: page.run(WHERE_SHE_IS_DRAWN)[0], pytest.approx(30 * METRE, abs=METRE / 2))
    page.sees_no("#draft")

    # The layers and a field keep their keys, and after play so does the map.
    switch(page)
    page.fill("#search", "wq")
    assert page.value("#search") == "wq"
    page.press(Keys.ESCAPE)
    assert page.texts(HUD)
    page.press(Keys.ESCAPE)
    page.sees_no(HUD)
    before = page.camera()["x"]
    page.press(Keys.ARROW_RIGHT)
    page.until(lambda: page.camera()["x"], lambda x: x > before)


@pytest.mark.firefox
def test_the_town_answers_a_stone_a_theft_and_a_blow(page, demo):
    demo.update(settings={"fixed_roll": 99}, hour=8, actors=[{"id": BAKER, "routine": []}])
    begin(page.show(demo))
    put(page, demo, -16, -5)
    page.press("b")
    page.sees(MESSAGE, "You owe no fine")
    page.press("q")
    page.until(lambda: demo.actor(PLAYER)["sneaking"], True)
    act(page, "sneak")
    page.until(lambda: demo.actor(PLAYER)["sneaking"], False)

    rest(page)
    act(page, "throw")
    click_ground(page, -14, 7)
    page.sees(NEWS, f"{GUARD} goes to see what the noise was")
    assert demo.actor(GUARD)["state"]["point"][:2] == pytest.approx([-14 * METRE, 7 * METRE], abs=METRE / 4)
    click_ground(page, *metres_of(demo, GUARD)[:2])
    page.until(page.decision, ["investigate"])
    assert page.texts(HUD)

    put(page, demo, -23, 3)
    demo.update(actors=[{"id": GUARD, "position": [-METRE, 5 * METRE, 0]}])
    page.sees("#play-noticed", BAKER)
    act(page, "steal")
    page.sees(NEWS, "of a crime")
    play_until(demo, lambda: demo.history(type="arrived", actor=GUARD))
    page.sees("#play-bounty", "30")
    act(page, "pay")
    page.until(lambda: page.text("#play-bounty"), "Bounty0")
    assert "wanted_by" not in demo.actor(PLAYER)["state"]

    # A guard that a designer has placed takes blows and deals them, and she comes back from the dead.
    demo.update(templates=[{"id": "guard", "vars": {"damage": 500}}],
                actors=[{"id": "new", "template": "guard", "position": [21 * METRE, -22 * METRE, 0]}])
    put(page, demo, 20, -22)
    page.until(lambda: each("id", page.run(f"{SESSION}.neighbours;")), ["new", PLAYER])
    demo.update(actors=[{"id": PLAYER, "resisting_arrest": True}])
    act(page, "strike")
    page.until(lambda: demo.actor("new")["health"], 125)
    play_until(demo, lambda: demo.actor(PLAYER)["health"] == 0)
    page.sees(MESSAGE, "You are dead, and will wake at home in")
    demo.update(step=15)
    page.until(lambda: page.text("#play-health"), "Health200")
    page.until(lambda: page.run(WHERE_SHE_IS_DRAWN), demo.actor(PLAYER)["home"])


def test_the_script_gets_her_back_and_two_tabs_do_not_fight(page, demo):
    def await_the_script():
        before = demo.actor(PLAYER)["position"]
        eventually(lambda: demo.update(step=0.5) and demo.actor(PLAYER)["position"] != before, "she walks")

    begin(page.show(demo))
    page.click(PLAY)
    page.until(lambda: demo.actor(PLAYER)["vars"]["played_until"], 0)
    await_the_script()

    # Looking back ends play, and the claim that is left is not taken for another tab's.
    begin(page)
    page.click("#earlier")
    page.sees_no(HUD)
    page.sees("#subject h2", PLAYER)
    page.click("#present")
    page.element(f"{PLAY}[aria-disabled=false]")
    begin(page)

    # Another tab takes her. Taking her back needs a second click.
    demo.update(actors=[{"id": PLAYER, "vars": {"played_by": -1}}])
    page.sees("#toast", "Another tab has taken over wren")
    page.sees_no(HUD)
    page.click(PLAY)
    page.sees(PLAY, "Take over")
    page.sees("#toast", "is being played in another tab")
    assert demo.actor(PLAYER)["vars"]["played_by"] == -1
    page.click(PLAY)
    page.sees(HUD, "Health")

    # The claim is renewed as time passes, until the user has been idle for long.
    now = demo.update(step=6)["time"]
    page.until(lambda: demo.actor(PLAYER)["vars"]["played_until"], pytest.approx(now + 8))
    demo.update(step=120)
    page.sees("#toast", "idle")
    page.until(lambda: demo.actor(PLAYER)["vars"]["played_until"], 0)

    begin(page)
    page.driver.get("about:blank")
    await_the_script()


def test_play_needs_a_writer_and_waits_out_a_held_world(page, tmp_path, endings):
    daemon = TokenDaemon(tmp_path, "--demo").start_until(endings)
    town = paused(daemon.admin.world("demo"))
    guest = daemon.enrol("guest")
    shared = town.share(guest, "reader")
    page.tolerate("401", "403", "503")
    page.open(daemon, world=shared.name).sign_in(guest.token)
    page.click(f"{PLAY}[aria-disabled=true]")
    page.sees("#toast", "A reader can watch")

    town.put("/members/guest", {"role": "writer"}).expect(200)
    page.element(f"{PLAY}[aria-disabled=false]")
    begin(page)
    daemon.admin.api.put("/v1/holds/demo").expect(201)
    page.sees(MESSAGE, "holding this world")
    daemon.admin.api.delete("/v1/holds/demo").expect(204)
    act(page, "sneak")
    page.until(lambda: town.actor(PLAYER)["sneaking"], True)

    town.put("/members/guest", {"role": "reader"}).expect(200)
    town.update(step=2)
    page.sees("#toast", "Play has ended")
    page.sees_no(HUD)


def test_the_player_of_any_world_can_be_played(page, daemon):
    world = daemon.create_world(up="y", units_per_metre=1, settings={"fixed_roll": 99})
    door = {"id": "hatch", "min": [-9, 0, 1], "max": [9, 3, 1.2], "yaw": 30}
    world.update(spaces=[{"id": "main", "doors": [door]}],
                 actors=[player("hero", (0, 0, 0)), npc("ann", (0, 0, -1)), npc("bob", (2, 0, 1))])
    begin(page.show(world))
    page.sees(f"{HUD} [data-act=door]", "Open door")
    act(page, "strike")
    page.sees(NEWS, "ann attacks you")
    assert each("health", world.actors()) == [100, 100, 100]

    # The door is turned so that one who walks north slides along it to the west.
    with page.holding("w"):
        east, height, north = page.until(lambda: world.actor("hero")["position"], lambda at: at[0] < -1)
    assert height == 0 and north > 0.5

    # In a small window the controls leave the map's buttons free.
    page.resize(800, 600)
    controls = page.element(f"{HUD} .controls").rect
    assert controls["y"] + controls["height"] <= page.element("#zoom").rect["y"]


def test_a_remedy_that_is_applied_holds_in_the_demo(page, demo):
    """The script's next scenes must not write her bounty back to 0."""
    demo.update(settings={"fixed_roll": 99}, actors=[{"id": PLAYER, "position": [-14 * METRE, 9 * METRE, 0]}])
    page.show(demo, GUARD)
    page.click("#findings [data-key=uphold_law] [data-remedy]")
    page.until(page.decision, ["uphold law", PLAYER])
    page.click("#apply")
    bounty = page.until(lambda: demo.actor(PLAYER)["bounty"], lambda bounty: bounty > 0)
    assert demo.actor(GUARD)["state"]["action"] == "uphold_law"
    demo.update(step=8)
    eventually(lambda: demo.actor(PLAYER)["sneaking"], "the next scene has begun")
    assert demo.actor(PLAYER)["bounty"] == bounty and demo.actor(GUARD)["state"]["action"] == "uphold_law"
