"""The starter cast, and the recipes that are built on it."""

import json
import math

import pytest

import contract
from harness import each
from pages import Page, shell

CAST = contract.ROOT / "deploy/cast.json"
FRAMES = [(1, "y"), (70, "z"), (100, "z"), (0.25, "y")]


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "deploy").mkdir()
    (tmp_path / "deploy/cast.json").write_bytes(CAST.read_bytes())
    return tmp_path


def place(units_per_metre, up, across, ahead):
    return [metres * units_per_metre for metres in ([across, 0, ahead] if up == "y" else [across, ahead, 0])]


def scaled_cast(checkout, units_per_metre):
    """By the page's own command."""
    shell(Page("recipes.md").blocks("sh").replace(" 70 ", f" {units_per_metre} "), checkout)
    return json.loads((checkout / "my-cast.json").read_text())


def test_the_recipes_print_what_the_page_shows(start, checkout):
    for printed in filter(None, Page("recipes.md").play(start(), checkout)):
        reply = contract.parse(printed)
        contract.check(reply, "Actor" if "state" in reply else "UpdateReply")


# Pairs, each far from the others: an NPC, what is ahead of it, how many metres off, and what it does.
MEETINGS = [
    ("townsfolk", "player", 2, "greet"), ("townsfolk", "bandit", 30, "flee"),
    ("townsfolk", "wolf", 30, "flee"),
    ("townsfolk", "deer", 30, "none"), ("guard", "bandit", 30, "fight"), ("guard", "player", 30, "none"),
    ("guard", "deer", 30, "none"), ("bandit", "player", 39, "fight"), ("bandit", "player", 41, "none"),
    ("bandit", "player", -10, "none"), ("bandit", "townsfolk", 30, "fight"), ("bandit", "bandit", 3, "none"),
    ("wolf", "player", 39, "fight"), ("wolf", "player", -8, "fight"), ("wolf", "deer", 30, "fight"),
    ("deer", "player", 30, "flee"), ("deer", "wolf", 30, "flee"), ("deer", "deer", 3, "none"),
    ("deer", "guard", 30, "none"), ("companion", "deer", 30, "none"),
    ("archer", "player", 30, "fight"), ("healer", "player", 30, "fight"), ("boss", "player", -30, "fight"),
    ("boss", "archer", 30, "none"),
]


@pytest.mark.parametrize("units_per_metre, up", FRAMES)
def test_the_cast_behaves_alike_in_any_units_and_axes(daemon, vacant, units_per_metre, up):
    def actor(name, role, across, ahead):
        sort = {"kind": "player"} if role == "player" else {"template": role}
        return {"id": name, **sort, "position": place(units_per_metre, up, across, ahead)}

    world = daemon.create_world(vacant.name, units_per_metre=units_per_metre, up=up)
    world.update(**json.loads(CAST.read_text()))
    actors = [one for number, (role, other, ahead, _) in enumerate(MEETINGS)
              for one in (actor(f"npc-{number}", role, 500 * number, 0),
                          actor(f"other-{number}", other, 500 * number, ahead))]
    events = world.update(actors=actors, step=5, type="action")["events"]

    first = {event["actor"]: event["action"] for event in reversed(events)}
    assert [(*meeting[:3], first.get(f"npc-{number}", "none"))
            for number, meeting in enumerate(MEETINGS)] == MEETINGS


# Scenes, each far from the others: an NPC, its health, what is ahead of it, how many metres off, that one's
# health, and the first ability that the NPC uses.
USES = [
    ("archer", 100, "player", 24, 100, "shoot"), ("archer", 100, "player", 26, 100, None),
    ("archer", 100, "player", 1.5, 100, "stab"),
    ("healer", 100, "player", 14, 100, "bolt"), ("healer", 35, "player", 14, 100, "mend_self"),
    ("healer", 100, "bandit", 19, 50, "mend"), ("healer", 100, "bandit", 21, 50, None),
    ("healer", 100, "bandit", 19, 70, None),
    ("boss", 100, "player", 3.5, 100, "slam"), ("boss", 100, "player", 5, 100, None),
    ("boss", 100, "player", -20, 100, "hurl"), ("boss", 1, "player", 2, 100, "enrage"),
]


@pytest.mark.parametrize("units_per_metre, up", FRAMES)
def test_the_scaled_cast_uses_its_abilities_alike(daemon, vacant, checkout, units_per_metre, up):
    def actor(name, role, health, across, ahead):
        sort = {"kind": "player"} if role == "player" else {"template": role}
        return {"id": name, **sort, "health": health, "position": place(units_per_metre, up, across, ahead)}

    world = daemon.create_world(vacant.name, units_per_metre=units_per_metre, up=up)
    world.update(**scaled_cast(checkout, units_per_metre))
    actors = [one for number, (role, health, other, ahead, other_health, _) in enumerate(USES)
              for one in (actor(f"npc-{number}", role, health, 500 * number, 0),
                          actor(f"other-{number}", other, other_health, 500 * number, ahead))]
    events = world.update(actors=actors, step=6, type="attack")["events"]

    first = {event["actor"]: event.get("ability") for event in reversed(events)}
    assert [(*use[:5], first.get(f"npc-{number}")) for number, use in enumerate(USES)] == USES


@pytest.mark.parametrize("units_per_metre, up", FRAMES)
@pytest.mark.parametrize("role, roams, activities", [
    ("shopkeeper", 10, ["work", "stroll", "sleep", "work"]),
    ("night_watch", 25, ["rest", "watch", "sleep", "rest"])])
def test_the_routines_of_the_scaled_cast_need_only_a_home(daemon, vacant, checkout, units_per_metre, up,
                                                          role, roams, activities):
    world = daemon.create_world(vacant.name, units_per_metre=units_per_metre, up=up)
    world.update(**scaled_cast(checkout, units_per_metre))
    home = place(units_per_metre, up, 300, -200)
    world.update(hour=15, actors=[{"id": "tam", "template": role, "moved_by": "npcd", "position": home}])
    events = world.update(step=world.read()["settings"]["day_length"])["events"]

    def of_type(name):
        return [event for event in events if event["type"] == name]

    assert each("activity", of_type("activity")) == activities
    assert len(of_type("fell_asleep")) == len(of_type("woke")) == 1
    farthest = max(math.dist(path["points"][-1], home) for path in of_type("path")) / units_per_metre
    assert roams / 2 < farthest <= roams
    assert world.actor("tam")["position"] == pytest.approx(home)


def test_an_archer_and_a_healer_of_the_watch_fight_for_the_town(daemon, vacant):
    world = daemon.create_world(vacant.name, units_per_metre=1)
    world.update(**json.loads(CAST.read_text()))
    events = world.update(step=5, type="attack", actor=["archer", "healer"], actors=[
        {"id": "archer", "template": "archer", "faction": "watch", "position": [0, 0, 0]},
        {"id": "healer", "template": "healer", "faction": "watch", "position": [2, 0, 0]},
        {"id": "hero", "kind": "player", "position": [0, 5, 0]},
        {"id": "robber", "template": "bandit", "position": [0, 12, 0]}])["events"]
    assert set(each("actor", events)) == {"archer", "healer"} and set(each("target", events)) == {"robber"}
