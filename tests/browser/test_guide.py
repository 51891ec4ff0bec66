"""The commands that an empty daemon shows, run as they stand."""

import os
import subprocess

import pytest

from client import PATIENCE
from test_connection import PrefixProxy


def follow_guide(page, **variables):
    commands = page.until(lambda: page.text("#notice pre"), any)
    subprocess.run(["sh", "-ec", commands], env={"PATH": os.environ["PATH"], **variables}, check=True,
                   timeout=PATIENCE, capture_output=True)
    page.until(lambda: page.texts(".event"), lambda rows: any("uphold lawthief" in row for row in rows))
    page.until(page.listed, ["thief", "guard"])
    page.sees_no("#notice")


@pytest.mark.firefox
def test_on_an_empty_daemon_a_guard_comes_to_arrest_a_player(page, daemon):
    page.open(daemon).sees("#notice", "No worlds yet", "--demo")
    follow_guide(page)
    page.sees("#events", "reaches")


def test_it_fits_a_token_a_prefix_and_the_axes_and_units_of_an_empty_world(page, hub, endings):
    alice = hub.enrol("alice")
    world = alice.create_world("moor", up="y", units_per_metre=1, settings={"rules": "living"})
    page.tolerate("401")
    page.open(PrefixProxy(hub, endings), PrefixProxy.PREFIX).sign_in(hub.admin.token)
    page.sees("#notice", "No actors yet", "$TOKEN", f"{PrefixProxy.PREFIX}/v1/worlds/alice:moor")
    assert hub.admin.token not in page.text("#notice")
    follow_guide(page, TOKEN=hub.admin.token)
    assert world.actor("thief")["position"] == [0, 0, 6]
