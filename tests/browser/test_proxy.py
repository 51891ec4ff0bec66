"""The inspector behind the project's HAProxy: over TLS and HTTP/2, with tokens, under a path prefix."""

import json

import pytest
from selenium.webdriver import Keys

from cluster import Cluster, make_certificate, name_on
from harness import GUARD, THIEF, move
from levels import METRES, yard
from test_level_bakes import ENDLESS, is_baking
from test_levels import OUTCOME, pick_file


@pytest.fixture
def cluster(endings, tmp_path, tmp_path_factory):
    # The path of a Unix socket must be short, which tmp_path is not.
    return Cluster(endings, tmp_path_factory.mktemp("c"), make_certificate(tmp_path))


@pytest.fixture
def router(cluster):
    return cluster.add_router("i", NPCD_ROUTER_INSPECTOR="/tools/npcd")


@pytest.mark.firefox
def test_a_designer_tunes_a_town_through_the_router(page, cluster, router, tmp_path):
    token = cluster.enrol("alice")
    town = router.create_world(name_on(0), token, settings={"fixed_roll": 99})
    town.put("/recording", {"rolling": True}).expect(201)
    town.update(actors=[GUARD, THIEF], scan=True)

    page.tolerate("401")
    page.driver.get(f"https://{router.address}/tools/npcd#actor=guard&world={town.name}")
    page.sign_in(token)
    page.until(page.decision, ["uphold law", "thief"])
    assert page.driver.current_url.startswith(f"https://{router.address}/tools/npcd/node0/#")
    assert page.run('return performance.getEntriesByType("navigation")[0].nextHopProtocol;') == "h2"
    assert page.run('return (await load("base/state")).state.worlds.map(({id}) => id);') == [town.name]

    town.update(step=10)
    town.emit("passer-by")
    page.sees("#events", "passer-by")

    page.click('#findings [data-remedy*="999"]')
    page.until(page.decision, ["look at", "thief"])
    _, changes = page.download("#download-draft")
    assert json.loads(changes)["actors"] == [{"id": "thief", "bounty": 999}]
    assert town.actor("thief")["bounty"] == 1500
    page.click("#apply")
    page.until(lambda: town.actor("thief")["bounty"], 999)
    page.sees_no("#draft")

    town.update(moves=move("thief", 0, 5000, 0), step=10)
    page.sees("#time", "0:20.0")
    page.element("#scrub").send_keys(Keys.HOME, Keys.ARROW_RIGHT)
    page.until(page.decision, ["uphold law", "thief"])
    page.click("#present")

    page.click("#tab-levels")
    pick_file(page, tmp_path / "yard.glb", yard().glb())
    page.click("#level-send")
    page.sees(".level", "20 m by 20 m", "m²")
    assert token not in router.log.read_text()


def test_cancelling_an_upload_ends_the_bake_behind_the_router(page, cluster, router, tmp_path):
    token = cluster.enrol("alice")
    town = router.create_world(name_on(0), token, **METRES)
    page.tolerate("401")
    page.driver.get(f"https://{router.address}/tools/npcd#world={town.name}")
    page.sign_in(token)
    page.click("#tab-levels")
    page.sees("#levels")
    pick_file(page, tmp_path / "plain.obj", ENDLESS)
    page.click("#level-send")
    page.sees(OUTCOME, "baking")
    page.until(lambda: is_baking(cluster.nodes[0]), True)
    page.click("#level-send")
    page.sees(OUTCOME, "Cancelled")
    page.until(lambda: is_baking(cluster.nodes[0]), False)
    assert town.get("/levels").expect(200)["levels"] == []
