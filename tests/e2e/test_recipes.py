"""The starter cast, and the recipes that are built on it."""

import json

import pytest

import contract
from pages import Page

CAST = contract.ROOT / "deploy/cast.json"


def test_the_recipes_print_what_the_page_shows(start, tmp_path):
    (tmp_path / "deploy").mkdir()
    (tmp_path / "deploy/cast.json").write_bytes(CAST.read_bytes())
    for printed in filter(None, Page("recipes.md").play(start(), tmp_path)):
        contract.check(contract.parse(printed), "UpdateReply")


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
]


@pytest.mark.parametrize("units_per_metre, up", [(1, "y"), (70, "z"), (100, "z"), (0.25, "y")])
def test_the_cast_behaves_alike_in_any_units_and_axes(daemon, vacant, units_per_metre, up):
    def actor(name, role, across, ahead):
        metres = [across, 0, ahead] if up == "y" else [across, ahead, 0]
        sort = {"kind": "player"} if role == "player" else {"template": role}
        return {"id": name, **sort, "position": [each * units_per_metre for each in metres]}

    world = daemon.create_world(vacant.name, units_per_metre=units_per_metre, up=up)
    world.update(**json.loads(CAST.read_text()))
    actors = [each for number, (role, other, ahead, _) in enumerate(MEETINGS)
              for each in (actor(f"npc-{number}", role, 500 * number, 0),
                           actor(f"other-{number}", other, 500 * number, ahead))]
    events = world.update(actors=actors, step=5, type="action")["events"]

    first = {event["actor"]: event["action"] for event in reversed(events)}
    assert [(*meeting[:3], first.get(f"npc-{number}", "none"))
            for number, meeting in enumerate(MEETINGS)] == MEETINGS
