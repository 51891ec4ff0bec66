"""The tab of levels: uploading one, seeing what is walkable or why not, and giving it to spaces."""

import json
import os
import re

import pytest
from selenium.webdriver import Keys

from harness import each, npc
from levels import METRES, Level, put_level, two_rooms, yard
from test_level_bakes import ENDLESS, is_baking

OUTCOME = "#level-outcome"
WAYS_TO_WRITE = "#pane-levels :is(footer button, #level-zone):enabled"


def open_levels(page, world):
    page.open(world.daemon, world=world.name).click("#tab-levels")
    page.sees("#levels")


def pick_file(page, path, content):
    path.write_bytes(content)
    page.until(page.element("#level-zone").is_enabled, True)
    page.driver.find_element("id", "level-file").send_keys(str(path))


def drop(page, files):
    """Drops text files on the map."""
    page.run("const dataTransfer = new DataTransfer();"
             "for (const [name, text] of arguments[0]) dataTransfer.items.add(new File([text], name));"
             'const event = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});'
             'document.getElementById("map").dispatchEvent(event);', list(files.items()))


def level_ids(world):
    return each("id", world.get("/levels").expect(200)["levels"])


def levels_by_space(world):
    return {space["id"]: space.get("level", "") for space in world.get("/spaces").expect(200)["spaces"]}


def polygons_on_map(page):
    return page.run('return (await load("base/state")).state.navmesh?.polygons.length ?? 0;')


def is_plan_painted(page, right, down):
    """At that share of its width and height."""
    return page.run('const plan = document.querySelector("#levels canvas"), [right, down] = arguments;'
                    'const pen = new OffscreenCanvas(1, 1).getContext("2d");'
                    "pen.drawImage(plan, -right * plan.width, -down * plan.height);"
                    "return pen.getImageData(0, 0, 1, 1).data[3] > 0;", right, down)


@pytest.mark.firefox
def test_a_refused_file_is_mended_baked_given_replaced_and_deleted(page, daemon, tmp_path):
    """As Blender writes it, in metres with y up, for a world of centimetres with z up."""
    world = daemon.create_world(units_per_metre=100)
    world.update(actors=[npc("guard", (500, 500, 0))])
    page.tolerate("422")
    open_levels(page, world)
    ell = Level().floor(0, 0, 20, 10).floor(0, 10, 10, 20).block(4, 4, 5, 5)
    pick_file(page, tmp_path / "Old <b>Keep.OBJ", ell.turned_to_y_up().obj().replace(b"\n", b"\r\n"))
    page.click("#level-send")
    page.sees(OUTCOME, "Not uploaded", "nowhere to walk", "0.2 m tall", "“Unit length”", "“Up axis”")

    page.click("#level-as-exported")
    page.click("#level-form summary")
    page.fill("[name=agent_radius]", "wide" + Keys.ENTER)
    page.sees(OUTCOME, "Radius must be a number above 0")
    page.until(page.element("[name=agent_radius]").is_enabled, True)
    page.fill("[name=agent_radius]", "0.05")
    page.wheel("[name=agent_radius]", 40)
    page.press(Keys.ENTER)
    page.sees(OUTCOME, "“Radius” (0.05 m) must be from half of “Cell size” (0.2 m)")
    assert level_ids(world) == []
    page.until(page.element("[name=agent_radius]").is_enabled, True)
    page.fill("[name=agent_radius]", "0,5" + Keys.ENTER)
    page.sees(".level", "Old <b>Keep", "20 m by 20 m, 3 m tall", "m²", "0.5 m in radius")
    assert 230 < float(re.search(r"([\d.]+) m²", page.text(".level"))[1]) < 300
    assert [is_plan_painted(page, right, 0.25) for right in (0.4, 0.6)] == [True, False]
    [level] = world.get("/levels").json["levels"]
    assert (level["agent_radius"], level["bounds"]["max"]) == (50, [2000, 2000, 300])

    page.click("[data-give]")
    page.until(lambda: polygons_on_map(page), level["polygons"])
    page.until(page.camera, lambda camera: abs(camera["x"] - 1000) < 200 and abs(camera["y"] - 1000) < 200)

    pick_file(page, tmp_path / "Old <b>Keep.OBJ", yard().floor(20, 0, 30, 20).turned_to_y_up().obj())
    page.click("#level-send")
    assert "1 space will change" in page.answer(False)
    page.sees("#level-send", "Upload")
    assert world.get("/levels").json["levels"][0]["bounds"] == level["bounds"]
    page.click("#level-send")
    page.answer(True)
    page.sees(".level", "30 m by 20 m")
    page.until(page.camera, lambda camera: abs(camera["x"] - 1500) < 200)

    page.tolerate("404")  # The map may ask for the level once more.
    page.sees_disabled("[data-delete]")
    page.click("[data-take]")
    page.until(lambda: polygons_on_map(page), 0)
    page.click("[data-delete]")
    page.answer(True)
    page.sees("#levels", "no levels")
    assert (level_ids(world), levels_by_space(world)) == ([], {"main": ""})


def test_each_format_is_known_by_its_name_and_a_level_gets_a_space_of_its_own(page, daemon, tmp_path):
    world = daemon.create_world(up="y", units_per_metre=2)
    world.update(spaces=[{"id": "rooms"}])
    page.tolerate("400")
    open_levels(page, world)
    pick_file(page, tmp_path / "rooms.glb", two_rooms().glb())
    page.click("#level-send")
    page.sees(".level", "20 m by 20 m, 3 m tall")
    page.click("[data-new-space]")
    page.until(lambda: page.value("#space"), "rooms-2")
    page.until(lambda: polygons_on_map(page), bool)
    assert levels_by_space(world) == {"rooms": "", "rooms-2": "rooms"}

    page.click("#tab-why")
    drop(page, {"scene.fbx": ""})
    page.sees(OUTCOME, "can't read scene.fbx")
    text = json.dumps(yard().turned_to_y_up().json())
    drop(page, {"yard.mtl": "", "yard.json": text[:-9]})
    page.click("#level-send")
    page.sees(OUTCOME, "cut short")
    drop(page, {"yard.json": text})
    page.click("#level-send")
    page.sees(".level[data-key=yard]", "10 m by 10 m", "m²")


@pytest.mark.firefox
def test_a_file_that_is_exported_again_is_never_sent_in_part(page, daemon, tmp_path):
    open_levels(page, daemon.create_world(**METRES))
    pick_file(page, tmp_path / "yard.obj", yard().obj())
    page.sees("#level-zone", "yard.obj")
    (tmp_path / "yard.obj").write_bytes(yard().floor(20, 0, 30, 20).obj())
    os.utime(tmp_path / "yard.obj", (0, 0))
    page.click("#level-send")
    if page.driver.name == "firefox":
        page.sees(".level", "30 m by 20 m")
    else:
        page.sees(OUTCOME, "has changed", "Choose it again")


def test_cancelling_hangs_up_and_keeps_the_form(page, daemon, tmp_path):
    world = daemon.create_world(**METRES)
    open_levels(page, world)
    pick_file(page, tmp_path / "plain.obj", ENDLESS)
    page.click("#level-send")
    page.sees(OUTCOME, "baking")
    page.until(lambda: is_baking(daemon), True)
    assert page.warns_on_leaving()
    page.click("#level-send")
    page.sees(OUTCOME, "Cancelled")
    page.until(lambda: is_baking(daemon), False)
    assert level_ids(world) == []

    page.until(page.element("[name=scale]").is_enabled, True)
    page.fill("[name=scale]", "0.01" + Keys.ENTER)
    page.sees(".level", "20 m by 20 m")


def test_the_past_has_the_levels_that_it_had_and_they_cannot_be_changed(page, daemon):
    world = daemon.create_world(**METRES)
    put_level(world, yard())
    world.put("/recording", {"rolling": True}).expect(201)
    world.update(step=5)
    put_level(world, two_rooms(), "rooms", space=None)
    open_levels(page, world)
    page.sees(WAYS_TO_WRITE, "Take from main")
    page.run('(await load("base/state")).update({at: 1});')
    page.sees("#levels-note", "Go back to the present")
    page.until(lambda: page.texts(".level header"), ["keep"])
    page.sees_no(WAYS_TO_WRITE)


def test_a_writer_changes_levels_and_a_reader_only_sees_them(page, hub, tmp_path):
    world, bob = hub.enrol("alice").create_world(**METRES), hub.enrol("bob")
    put_level(world, yard())
    page.tolerate("401")
    page.open(hub, world=world.share(bob, "writer").name).sign_in(bob.token)
    page.click("#tab-levels")
    pick_file(page, tmp_path / "rooms.obj", two_rooms().obj())
    page.click("#level-send")
    page.click("[data-give=rooms]")
    page.sees("[data-take=rooms]")

    world.put("/members/bob", {"role": "reader"}).expect(200)
    page.sees("#levels-note", "A reader")
    page.sees_no(WAYS_TO_WRITE)
    page.click("[data-open=keep]")
    page.sees(".level[data-key=keep]", "m²")

    page.click("#sign-out")
    page.until(lambda: page.text("#pane-levels"), lambda text: "rooms" not in text)
