"""Fixtures. Each test has a daemon of its own, and fails if anything reaches the browser's console."""

import pytest

pytest.register_assert_rewrite("page")

from harness import GUARD, THIEF, npc  # noqa: E402 (it must come after the line above)
from page import Page, start_chromium  # noqa: E402


@pytest.fixture(scope="session")
def driver():
    with start_chromium() as chromium:
        yield chromium


@pytest.fixture
def page(driver, endings):
    own = Page(driver)
    yield own
    if driver.current_url.startswith("http"):
        own.run("sessionStorage.clear(); localStorage.clear();")
    driver.get("about:blank")
    assert own.complaints() == []


@pytest.fixture
def town(daemon):
    """On the manual clock: a guard who is after a thief, and a wolf in the distance."""
    world = daemon.create_world(settings={"fixed_roll": 99})
    world.update(actors=[GUARD, THIEF, npc("wolf", (-900, -400, 0), kind="creature")], scan=True)
    return world
