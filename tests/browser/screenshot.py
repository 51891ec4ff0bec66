"""Retakes docs/inspector.png, or the file named: `tests/browser/run screenshot [FILE]`."""

import sys
import tempfile
from pathlib import Path

import contract
from harness import Daemon, eventually
from page import Page, start_chromium

MOST_BYTES = 300_000
GUARD = "guard-aldric"


def play_until_the_arrest(town):
    """Steps the demo until a guard goes after the thief."""
    town.patch("", {"clock": "manual"}).expect(200)
    for _ in range(600):
        if town.actor(GUARD)["state"]["action"] == "uphold_law":
            return
        town.update(step=0.25, limit=1)
    raise AssertionError(f"{GUARD} never went after the thief")


def main(path=contract.ROOT / "docs" / "inspector.png"):
    with tempfile.TemporaryDirectory() as directory, start_chromium() as driver:
        daemon = Daemon(Path(directory), "--demo").start()
        try:
            [world] = eventually(lambda: daemon.api.get("/v1/worlds").json["worlds"], "the demo has begun")
            town = daemon.world(world["id"])
            play_until_the_arrest(town)
            page = Page(driver).show(town, GUARD)
            page.sees(".weight[data-outcome=chosen]")
            page.sees(".event")
            driver.save_screenshot(str(path))
        finally:
            daemon.stop()
    size = Path(path).stat().st_size
    assert size < MOST_BYTES, f"{path} has {size} bytes"
    print(f"{path}: {size} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
