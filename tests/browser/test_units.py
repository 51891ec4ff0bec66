"""The page shows every length and place in metres, whatever the world's unit."""

import re

import pytest

from harness import npc, player
from metres import effect, report

# So large that a length in the game's units stands out from any other number on the page.
METRE = 10_000
BARE = re.compile(r"\bunits?\b|(?<![\d.,])(?:[1-9]\d{4,}|[1-9]\d+,\d{3})")

# These are no lengths.
INNOCENT = re.compile(r"per unit of (boot_weight|value)")

READ_EVERYTHING = """
    const shown = [...document.body.querySelectorAll("*")].filter((element) => element.checkVisibility());
    return [document.body.innerText, ...shown.flatMap((element) => [
        element.title, element.ariaLabel, element.placeholder,
        element.matches("input, textarea") && `${element.ariaLabel} ${element.value}`,
    ])].filter(Boolean).join("\\n");
"""


def at(*metres):
    return [METRE * part for part in metres]


def bare_units(page):
    lines = INNOCENT.sub("", page.run(READ_EVERYTHING)).splitlines()
    return {line for line in lines if BARE.search(line)}


@pytest.mark.firefox
def test_no_length_is_in_bare_units(page, daemon):
    world = daemon.create_world(up="y", units_per_metre=METRE, settings={"rules": "living", "fixed_roll": 99})
    routine = [{"from": 0, "activity": "watch", "patrol": [at(2, 0, 2), at(9, 0, 2)]},
               {"from": 12, "activity": "stroll", "at": at(5, 0, 5), "wander": 3 * METRE}]
    world.update(
        behaviours=[{"id": "beg", "when": [["distance", "<", 2 * METRE]]},
                    {"id": "roam", "when": [["self.reach", ">", 6 * METRE]]}],
        templates=[{"id": "archer", "leash": 30 * METRE, "speed": 2 * METRE,
                    "abilities": [{"id": "bow", "min_range": 2 * METRE, "range": 20 * METRE}]}],
        actors=[npc("ann", at(2, 0, 2), template="archer", moved_by="npcd", routine=routine,
                    behaviours=["beg", "roam"]),
                npc("ogre", at(-6, 0, 3), template="archer"), npc("baker", at(9, 0, -9)),
                player("hero", at(-3, 0, 9))], step=6)
    world.update(reports=[{"type": "noise", "position": at(12, 0, -12), "range": 8 * METRE},
                          report("threat", "hero", "ogre", amount=9),
                          effect("ogre", "view_range", 30, amount=-5 * METRE)], step=1)

    page.show(world, "hero").sees(".watcher", " m")
    page.sees("#events", "[12, 0, -12] m")
    found = bare_units(page)
    for actor, words in [("baker", "heads for [12, 0, -12] m"), ("ogre", "view_range -5 m"),
                         ("ann", "must be under 2 m")]:
        page.click(f"#roster [data-actor={actor}]")
        page.sees("#findings", words)
        page.run('for (const fold of document.querySelectorAll(".weight .fold[aria-expanded=false]"))'
                 "fold.click();")
        page.sees_no(".weight .fold[aria-expanded=false]")
        found |= bare_units(page)

    for remedy in ["position", "reach"]:
        page.click(f".finding [data-remedy*={remedy}]")
        page.sees("#changes", remedy)
    for tab in ["stats", "routine", "settings", "templates", "relations", "behaviours", "levels"]:
        page.click(f"#tab-{tab}")
        page.sees(f"#pane-{tab}")
        found |= bare_units(page)
    assert found == set()
