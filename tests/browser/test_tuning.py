"""The editors of templates, behaviours and routines, placing actors, and downloading the result."""

import json

import pytest
from selenium.webdriver import Keys

from forms import apply, labelled
from harness import THIEF, each, npc, pick, player


@pytest.fixture
def village(daemon):
    """In centimetres, with y up."""
    world = daemon.create_world(up="y", units_per_metre=100, settings={"fixed_roll": 99, "day_length": 0})
    world.update(hour=9, templates=[{"id": "folk", "kind": "npc", "hello": 0, "luck": 7}, {"id": "spare"}],
                 actors=[{"id": "ann", "template": "folk", "position": [0, 0, 0]},
                         npc("folk-2", (90000, 0, 0), space="far"), npc("tam", (-800, 0, -800)),
                         player("hero", (0, 0, 500), vars={"gold": 40})])
    return world


def click_map(page, east, north):
    page.sees("#map-prompt")
    page.pointer_at(east, north).click().perform()


def near(*point):
    return pytest.approx(point, abs=15)


@pytest.mark.firefox
def test_templates_are_made_edited_and_removed_and_actors_placed_from_them(page, village):
    before = village.snapshot()
    page.show(village, "ann").tolerate("404", "409")
    page.click("#tab-templates")
    page.fill(labelled("New template's id"), "folk" + Keys.ENTER)
    page.sees("#templates .fault", "There is a template with this id")
    page.fill(labelled("New template's id"), " wolf " + Keys.ENTER)
    for field, text in [("Fight", "120"), ("leash ", "11,1 m")]:
        page.fill(labelled("A field to give"), field + Keys.ENTER)
        page.fill(f"#templates [data-field={field.lower()}] input", text)
    page.click("[data-do=place]")
    click_map(page, 400, 0)
    page.until(page.decision, ["fight", "hero"])
    page.press(Keys.ESCAPE)
    page.fill(".placed input", "tam" + Keys.ENTER)
    page.sees(".placed .fault", "Another actor has this id")
    page.fill(".placed input", "fang " + Keys.ENTER)
    page.sees("#subject h2", "fang")

    page.click(".template[data-key=spare] h3 button")
    page.click("#templates [data-do=remove]")
    page.click(".template[data-key=folk] h3 button")
    page.click(labelled("Unset luck"))
    page.click("[data-do=place]")
    click_map(page, -400, 0)
    page.sees("#subject h2", "folk-3")  # folk-2 is taken, though it is not on the map.
    page.press(Keys.ESCAPE)
    page.click("#roster [data-actor=tam]")
    page.click("#tab-stats")
    page.sees("#subject header", "tam", "health")
    page.click("#stats .actions [data-do=remove]")
    page.sees("#draft-note", "can't remove", "only suspended")
    assert village.snapshot() == before

    apply(page)
    assert each("id", village.actors()) == ["ann", "fang", "folk-2", "folk-3", "hero"]
    assert village.templates() == [{"id": "folk", "kind": "npc", "hello": 0, "actor_count": 2},
                                   {"id": "wolf", "fight": 120, "leash": 1110, "actor_count": 1}]
    fang = village.actor("fang")
    assert (fang["position"], fang["state"]["action"]) == (near(400, 0, 0), "fight")

    page.click("#tab-templates")
    page.click("#templates .actions [data-do=remove]")
    page.click("#tab-why")
    page.click("#apply")
    page.sees(".template[data-key=folk] .fault", "folk")


def test_a_behaviour_is_written_given_out_and_removed(page, village):
    page.show(village, "ann").click("#tab-behaviours")
    page.fill(labelled("New behaviour's id"), "beg" + Keys.ENTER)
    page.fill("#behaviours [data-field=weight] input", "110")
    for number in [1, 2, 3]:
        page.click("[data-field=when] [data-do=add]")
        page.sees(labelled(f"condition {number} subject"))
    page.fill(labelled("condition 2 value"), "6.5")
    page.choose(labelled("condition 3 subject"), "other.vars.")
    page.sees("#draft-note", "which var")
    page.fill(labelled("condition 3 subject: the var"), "gold")
    page.fill(labelled("condition 3 value"), "40")
    page.click("[data-do=give]")
    page.until(page.decision, ["beg", "beg", "hero"])
    page.fill(labelled("Give to a template"), "spare" + Keys.ENTER)
    page.sees(".holders .tag", "spare")
    apply(page)
    assert village.get("/behaviours/beg").expect(200) == {
        "id": "beg", "weight": 110, "duration": 5, "cooldown": 0,
        "when": [["other.kind", "==", "player"], ["distance", "<", 650], ["other.vars.gold", ">=", 40]]}
    assert village.template("spare")["behaviours"] == ["beg"]
    assert village.actor("ann")["state"]["behaviour"] == "beg"

    page.click("#behaviours .actions [data-do=remove]")
    page.until(page.decision, ["look at", "hero"])
    page.sees("#draft-note", "only weighs 0")
    apply(page)
    assert village.actor("ann")["behaviours"] == []


def test_a_day_is_planned_on_the_map(page, village):
    page.show(village, "ann").click("#tab-routine")
    page.click("#routine [data-do=add]")
    page.fill(labelled("task 1 from"), "7.30")
    page.click(".task [data-do=pick]")
    click_map(page, 500, -500)
    page.choose(labelled("task 1 how"), "wander")
    page.fill(labelled("task 1 wander"), "2.5")
    page.click("#routine [data-do=add]")
    page.fill(labelled("task 2 from"), "7.5")
    page.sees("#routine .fault", "same time")
    page.fill(labelled("task 2 from"), "10 pm")
    page.fill(labelled("task 2 activity"), "watch")
    page.choose(labelled("task 2 where"), "patrol")
    page.sees(".task [data-do=pick]", "Draw")
    page.click(".task:last-child [data-do=pick]")
    for number, east in enumerate([-500, 300], 1):
        page.sees("#map-prompt", f"point {number}")
        click_map(page, east, 300)
    page.sees("#map-prompt", "point 3")
    page.press(Keys.ESCAPE)
    page.until(lambda: page.texts(".day button"), ["work", "watch", "watch"])
    page.click("[data-do=walk]")
    page.sees("#changes", "ann moved_by npcd")

    page.choose(labelled("Whose routine"), "spare")
    page.sees("#routine", "no routine")
    page.click("#routine [data-do=add]")
    page.choose(labelled("task 1 how"), "asleep")
    apply(page)
    assert village.template("spare")["routine"] == [{"from": 8, "activity": "work", "asleep": True}]
    assert village.actor("ann")["routine"] == [
        {"from": 7.5, "activity": "work", "at": near(500, 0, -500), "space": "main", "wander": 250},
        {"from": 22, "activity": "watch", "patrol": [near(-500, 0, 300), near(300, 0, 300)], "space": "main"}]

    page.choose(labelled("Whose routine"), "")
    east, _, north = village.actor("ann")["routine"][0]["at"]
    drawn = page.until(lambda: page.colour_at(east, north, right=4), lambda colour: colour[5:] > "80")
    page.click("#tab-why")
    page.until(lambda: page.colour_at(east, north, right=4), lambda colour: colour != drawn)


def test_lengths_are_typed_in_metres_and_the_rest_keeps_its_digits(page, town):
    routine = [{"from": 7.123456, "activity": "work", "at": [100.123456789, 1, 0], "wander": 33.3333333333}]
    town.update(actors=[{"id": "guard", "leash": 1000, "routine": routine}])
    page.show(town, "guard").click("#tab-stats")
    page.until(lambda: page.value("[data-field=leash] input"), "14.28571")
    page.fill("[data-field=leash] input", "14.28571")
    page.fill("[data-field=speed] input", "0.1")
    page.click("#tab-routine")
    page.fill(labelled("task 1 at y"), "-2")
    page.click("#tab-settings")
    page.fill("[data-field=look_range] input", "10")
    page.until(lambda: page.texts("#changes .what"),
               ["guard speed 0.1 m/s", "guard routine 1 task", "setting look_range 10 m"])
    routine = town.actor("guard")["routine"]
    apply(page)
    routine[0]["at"][1] = -140
    assert pick(town.actor("guard"), "leash", "speed", "routine") == (1000, 7, routine)
    assert town.read()["settings"]["look_range"] == 700


def test_numbers_and_times_are_read_as_people_type_them(page, town):
    numbers = {"1,5": "1.5", " 2 m ": "2", "1,000,000": "1000000", "12 500.5": "12500.5", "0,125": "0.125",
               "m": ""}
    hours = {"8:30": 8.5, "8.30": 8.5, "8,5": 8.5, "0830": 8.5, "8h30": 8.5, "8:30 PM": 20.5, "12am": 0,
             "12 pm": 12, "24": 24, "24:01": None, "8:75": None, "13 pm": None, "": None}
    assert page.show(town).run(
        'const {plainNumber, hourOf} = await load("edit/typing"), [numbers, hours] = arguments;'
        'return [numbers.map((text) => plainNumber(text, "m")), hours.map((text) => String(hourOf(text)))];',
        list(numbers), list(hours)) == [
            list(numbers.values()), ["NaN" if hour is None else str(hour) for hour in hours.values()]]
    page.show(town, "guard").click("#tab-stats")
    page.fill("[data-field=leash] input", "1,250 m")
    page.sees("[data-field=leash]", "That could be 1250 or 1.25.")


def tuning_of(world):
    """All but what NPCs are doing, and where they have got to."""
    actors = [{**actor, "state": actor["state"].get("overrides"), "position": None, "facing": None}
              for actor in world.actors() if actor["kind"] != "player"]
    lists = [world.get(f"/{name}").expect(200) for name in ["spaces", "behaviours", "templates"]]
    return world.read()["settings"], world.read()["hour"], lists, actors


def send(world, content):
    world.post("/updates", content).expect(200)


@pytest.mark.firefox
def test_the_draft_and_the_town_are_downloaded_as_updates(page, daemon, village):
    gate = {"id": "gate", "min": [0, 0, 3000], "max": [100, 200, 3010], "open": True}
    village.update(
        settings={"rules": "living", "crimes": {"poaching": 5}}, behaviours=[{"id": "hum", "weight": 0}],
        spaces=[{"id": "main", "doors": [gate], "boxes": [{"min": [0, 0, 0], "max": [1, 1, 1]}]}],
        actors=[{"id": "ann", "fight": 30, "behaviours": ["hum"], "moved_by": "npcd",
                 "routine": [{"from": 0, "activity": "work", "at": [900, 0, 0]}]}], step=20)
    assert village.actor("ann")["position"] != [0, 0, 0]
    page.show(village, "tam").tolerate("404")  # He may be read once more as he is removed.
    page.click("#tab-stats")
    page.click("#stats .actions [data-do=remove]")
    page.click("#tab-settings")
    page.fill("[data-field=seed] input", "4")
    name, changes = page.download("#download-draft")
    assert (name, json.loads(changes)) == ("town-changes.json", {"settings": {"seed": 4}, "remove": ["tam"]})

    name, content = page.download("#download-town")
    assert name == "town-town.json"
    copy = daemon.create_world("copy", up="y", units_per_metre=100)
    for _ in range(2):
        send(copy, content)
        assert tuning_of(copy) == tuning_of(village)
        assert copy.actor("ann")["position"] == [0, 0, 0] and copy.read()["actor_count"] == 3
    send(copy, changes)
    apply(page)
    assert tuning_of(copy) == tuning_of(village)

    village.update(actors=[{"id": "ann", "health": 0, "dead": True},
                           {"id": "folk-2", "health": 7, "max_health": 300, "fatigue": 1}])
    for name, expected in [("healed", [(100, 100, False), (300, 100, False)]),
                           ("hurt", [(0, 100, True), (7, 1, False)])]:
        copy = daemon.create_world(name, up="y", units_per_metre=100)
        send(copy, page.download("#download-town")[1])
        assert [pick(actor, "health", "fatigue", "dead") for actor in copy.actors()] == expected
        page.click("#download-healed")


def test_a_town_too_large_for_one_update_is_downloaded_as_several(page, daemon, town):
    likes = {f"{'é' * 60}{number}": number for number in range(1000)}
    for first in [0, 20]:
        send(town, json.dumps({"actors": [npc(f"n{first + n}", space="far", dispositions=likes)
                                          for n in range(20)]}, ensure_ascii=False).encode())
    page.show(town).click("#tab-settings")
    name, content = page.download("#download-town")
    assert name.endswith(".jsonl") and len(content.splitlines()) == 2
    copy = daemon.create_world("copy")
    for line in content.splitlines():
        send(copy, line)
    assert copy.actors(fields="dispositions") == [
        actor for actor in town.actors(fields="dispositions") if actor["id"] != THIEF["id"]]
