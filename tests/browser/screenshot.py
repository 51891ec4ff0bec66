"""Retakes docs/inspector.png, or the file named: `tests/browser/run screenshot [FILE]`."""

import sys
import tempfile
import time
from pathlib import Path

import contract
from harness import Daemon, eventually
from page import Page, start_chromium

MOST_BYTES = 300_000
GUARD = "guard-aldric"

# The stone has just landed, and the guard has set off after it.
SECONDS = 18


def play_until(town, seconds):
    """Steps the demo, which answers each step with its moves some time later."""
    town.patch("", {"clock": "manual"}).expect(200)
    while town.read()["time"] < seconds:
        town.update(step=0.5, limit=1)
        time.sleep(0.15)


def main(path=contract.ROOT / "docs" / "inspector.png"):
    with tempfile.TemporaryDirectory() as directory, start_chromium() as driver:
        daemon = Daemon(Path(directory), "--demo").start()
        try:
            [world] = eventually(lambda: daemon.api.get("/v1/worlds").json["worlds"], "the demo has begun")
            town = daemon.world(world["id"])
            play_until(town, SECONDS)
            page = Page(driver).show(town, GUARD)
            page.sees("#subject .summary", GUARD)
            page.click("#fold-actors")
            page.click("#fold-timeline")
            page.click("#fit")
            time.sleep(2)  # for the rays of the views
            driver.save_screenshot(str(path))
        finally:
            daemon.stop()
    size = Path(path).stat().st_size
    assert size < MOST_BYTES, f"{path} has {size} bytes"
    print(f"{path}: {size} bytes")


if __name__ == "__main__":
    main(*sys.argv[1:])
