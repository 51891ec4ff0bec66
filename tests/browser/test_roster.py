"""The list of actors, and its search."""

import pytest
from selenium.webdriver import Keys

from harness import npc


@pytest.mark.firefox
def test_the_search_finds_actors_anywhere_in_the_world(page, town):
    town.update(templates=[{"id": "cleric"}], actors=[
        npc("Brother_Anselm", (50000, 0, 0), space="crypt", template="cleric"),
        npc("old-wolfhound", space="crypt", faction="kennel")])
    page.show(town)
    searches = {"ANSEL": ["Brother_Anselm"], "wolf": ["wolf", "old-wolfhound"], "creature": ["wolf"],
                "uphold law": ["guard"], "kennel": ["old-wolfhound"], "cleric": ["Brother_Anselm"],
                "crypt hound": ["old-wolfhound"]}
    for text, found in searches.items():
        page.fill("#search", text)
        page.until(page.listed, found)
    page.sees("#roster .row", "in crypt")
    page.fill("#search", "dragon")
    page.sees("#roster", "No actor in this world matches")

    page.fill("#search", "ansel" + Keys.ENTER)
    page.sees("#subject h2", "Brother_Anselm")
    page.until(lambda: page.value("#space"), "crypt")
    page.fill("#search", "")
    page.sees("#roster-count", "1 in view")
    page.fill("#search", "hound")
    page.until(page.listed, ["old-wolfhound"])
    page.click("#roster [data-actor=old-wolfhound]")
    page.sees("#subject h2", "old-wolfhound")
    page.fill("#search", "")
    page.until(page.listed, ["old-wolfhound"])


def test_a_long_list_says_where_it_stops_and_shows_more(page, daemon):
    world, ids = daemon.create_world(), [f"rat-{number:03}" for number in range(130)]
    world.update(actors=[npc(name) for name in ids])
    page.show(world).sees("#roster [data-more]", "30 more")
    page.click("#roster [data-more]")
    page.until(page.listed, ids)
    assert page.texts("#roster [data-more]") == []
