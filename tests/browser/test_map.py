"""What the map draws, read back from its pixels, and how it is moved about."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from harness import move, npc, player

ARREST, IDLE, PLAYER, DEAD = "#ff9f43", "#8793a5", "#ffffff", "#4b5565"
EMPTY = {"#0d1117", "#151b24", "#222b38"}


def is_empty(colour):
    return colour in EMPTY


def is_painted(colour):
    return colour not in EMPTY


def test_actors_are_drawn_where_they_are_by_action_and_follow_the_world(page, town):
    page.show(town)
    assert page.listed() == ["thief", "guard", "wolf"]
    page.until(lambda: [page.colour_at(0, 0), page.colour_at(0, 300), page.colour_at(-900, -400)],
               [ARREST, PLAYER, IDLE])

    town.update(actors=[{"id": "guard", "dead": True}], moves=move("thief", -500, 100, 0), remove=["wolf"])
    page.until(lambda: [page.colour_at(0, 0), page.colour_at(-500, 100)], [DEAD, PLAYER])
    assert is_empty(page.colour_at(0, 300)) and is_empty(page.colour_at(-900, -400))


def test_facing_target_lines_boxes_and_wind(page, town):
    town.update(actors=[{"id": "wolf", "facing": [1, 0, 0]}],
                spaces=[{"id": "main", "boxes": [{"min": [-700, 100, 0], "max": [-500, 300, 10]}]}])
    page.show(town)
    page.until(lambda: page.colour_at(-600, 200), is_painted)
    assert is_empty(page.colour_at(-400, 200))
    assert is_painted(page.colour_at(-900, -400, right=14))
    assert is_empty(page.colour_at(-900, -400, right=-14))
    assert any(is_painted(page.colour_at(0, 150, right=right)) for right in (-1, 0))
    assert page.text("#wind") == ""

    town.update(spaces=[{"id": "main", "wind": [0, -0.9, 0]}], actors=[{"id": "guard", "suspended": True}])
    page.sees("#wind", "wind 0.9")
    page.until(lambda: {page.colour_at(0, 150, right=right) for right in (-1, 0)}, EMPTY.issuperset)


def test_a_world_with_y_up_in_metres(page, daemon):
    world = daemon.create_world(up="y", units_per_metre=1)
    world.update(actors=[player("north", (0, 500, 20)), npc("east", (30, -500, 0))])
    page.show(world, "north")
    page.until(lambda: [page.colour_at(0, 20), page.colour_at(30, 0)], [PLAYER, IDLE])
    assert page.text("#axes") == "x → z ↑"
    assert page.text("#scale") == "5 m"
    assert page.element("#scale-bar").rect["width"] == pytest.approx(5 * page.camera()["scale"], abs=1)

    page.press(Keys.UP, holding=Keys.SHIFT)
    page.sees("#changes", "[0, 500, 20.5]")


def test_a_flipped_map_turns_all_that_it_draws_and_moves(page, daemon):
    world = daemon.create_world(up="y", units_per_metre=1)
    world.update(actors=[player("hero", (0, 0, 20)), npc("smith", (30, 0, 0), facing=[0, 0, 1])],
                 spaces=[{"id": "main", "boxes": [{"min": [10, 0, 14], "max": [14, 3, 18]}]}])
    page.show(world, "hero")
    above = page.pixel_of(0, 20)
    page.press("v")
    page.sees("#axes", "z ↓")
    assert page.pixel_of(0, 20)[1] > above[1]
    page.until(lambda: [page.colour_at(0, 20), page.colour_at(30, 0)], [PLAYER, IDLE])
    assert is_painted(page.colour_at(12, 16)) and is_empty(page.colour_at(12, 4))
    assert is_painted(page.colour_at(30, 0, right=4, down=11))
    assert is_empty(page.colour_at(30, 0, right=4, down=-11))

    page.press(Keys.UP, holding=Keys.SHIFT)
    page.sees("#changes", "[0, 0, 19.5]")
    page.drag((30, 0), (25, 8))
    page.click("#apply")
    page.until(lambda: world.actor("smith")["position"], pytest.approx([25, 0, 8], abs=0.2))

    world.update(spaces=[{"id": "main", "wind": [0, 0, 0.5]}])
    assert "--angle: 1.571rad" in page.element("#wind .arrow").get_attribute("style")
    page.click("#flip")
    page.until(lambda: page.element("#wind .arrow").get_attribute("style"), lambda style: "-1.571" in style)


def test_a_flip_is_remembered_for_its_world(page, daemon, town):
    daemon.create_world("village").update(actors=[npc("farmer")])
    page.show(town).click("#flip")
    page.sees("#axes", "y ↓")
    page.show(town).sees("#axes", "y ↓")
    assert page.element("#flip").get_attribute("aria-pressed") == "true"
    page.choose("#world", "village")
    page.sees("#axes", "y ↑")
    page.choose("#world", "town")
    page.sees("#axes", "y ↓")
    page.click("#flip")
    page.sees("#axes", "y ↑")
    page.show(town).sees("#axes", "y ↑")


@pytest.mark.parametrize("is_flipped", [False, True])
def test_dragging_the_ground_pans_and_the_wheel_zooms_about_the_pointer(page, town, is_flipped):
    page.show(town)
    if is_flipped:
        page.click("#flip")
    goal = page.pixel_of(-300, -100)
    page.drag((-500, 200), (-300, -100))
    assert page.pixel_of(-500, 200) == pytest.approx(goal, abs=1.5)
    assert page.texts("#draft") == []

    scale, (left, top), corner = page.camera()["scale"], page.pixel_of(-500, 200), page.element("#map").rect
    pointer = ScrollOrigin.from_viewport(int(corner["x"] + left), int(corner["y"] + top))
    ActionChains(page.driver).scroll_from_origin(pointer, 0, -400).perform()
    page.until(lambda: page.camera()["scale"], lambda zoomed: zoomed > 2 * scale)
    assert page.pixel_of(-500, 200) == pytest.approx((left, top), abs=3)


def test_the_pickers_switch_worlds_and_spaces(page, daemon, town):
    town.update(actors=[npc("monk", (50000, 0, 0), space="crypt")])
    daemon.create_world("village").update(actors=[npc("farmer", space="field")])
    page.show(town, "guard")
    page.choose("#space", "crypt")
    page.until(page.listed, ["monk"])
    page.choose("#world", "village")
    page.until(page.listed, ["farmer"])
    page.until(lambda: page.driver.current_url.partition("#")[2], "world=village&space=field")


def test_a_crowd_is_polled_only_around_the_view(page, daemon):
    world = daemon.create_world()
    world.update(actors=[npc(f"a{n}", (n % 100 * 500, n // 100 * 500, 0)) for n in range(10000)] +
                 [player("hero", (250, 250, 0))], limit=1)
    page.show(world)
    page.sees("#roster-count", "10,001 in view")
    page.until(lambda: page.colour_at(250, 250), PLAYER)
    assert is_painted(page.colour_at(25000, 25000)) and is_empty(page.colour_at(25000, 51000))

    page.press("+" * 6)
    page.until(lambda: page.run('return (await load("map/scene")).scene.figures.size;'),
               lambda held: 0 < held < 1000)
    page.press("/", "a9999", Keys.ENTER)
    page.until(page.listed, ["a9999"])
    page.sees("#subject h2", "a9999")


def test_a_link_that_names_no_space_opens_that_of_its_actor(page, town):
    town.update(actors=[npc("monk", (50000, 0, 0), space="crypt")])
    page.show(town, "monk").until(page.listed, ["monk"])
    page.show(town, "monk", space="main").sees("#subject", "in crypt")
    assert page.listed() == ["thief", "guard", "wolf"]
