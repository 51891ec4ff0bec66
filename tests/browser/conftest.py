"""Fixtures. Each test has a daemon of its own, and fails if anything reaches the browser's console."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("page")

from browsers import BROWSERS  # noqa: E402 (it must come after the line above)
from harness import GUARD, LONG, THIEF, npc  # noqa: E402
from page import Page  # noqa: E402

CHOSEN_BROWSERS = os.environ.get("NPCD_BROWSERS", "").split()
SCREENSHOTS = os.environ.get("NPCD_SCREENSHOTS")


def pytest_configure(config):
    config.addinivalue_line("markers", "firefox: runs in Firefox too, even without --long")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        in_firefox = "driver" in item.fixturenames and item.callspec.params["driver"] == "firefox"
        return not in_firefox or LONG or CHOSEN_BROWSERS or item.get_closest_marker("firefox")

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session", params=CHOSEN_BROWSERS or list(BROWSERS))
def driver(request, tmp_path_factory):
    with BROWSERS[request.param](tmp_path_factory.mktemp("downloads")) as browser:
        yield browser


@pytest.fixture
def page(driver, endings, request):
    own = Page(driver, SCREENSHOTS and Path(SCREENSHOTS, request.node.name.replace("/", "_")))
    yield own
    own.close()
    assert own.complaints() == []


@pytest.fixture
def town(daemon):
    """On the manual clock: a guard who is after a thief, and a wolf in the distance."""
    world = daemon.create_world(settings={"fixed_roll": 99})
    world.update(actors=[GUARD, THIEF, npc("wolf", (-900, -400, 0), kind="creature")], scan=True)
    return world
