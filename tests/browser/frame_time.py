"""Measures the map's frames over a town of walkers: `tests/browser/run frame_time [WALKERS]`.

npcd moves them all, on a level: half wander and half patrol. All are in view, one is selected, and every
layer is on. Two peers run in the same browser while the town goes on: an animation that paints nothing, and
one that paints an arc for each walker and asks the daemon nothing. Chromium has no GPU, and shares the
machine with the daemon. The processor times are per frame, and suffer less from a busy machine than the rest.
"""

import math
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import Daemon, npc
from page import Page, start_chromium

FRAMES = 600
LATE_MS = 1.5 * 1000 / 60
BLOCK, HOUSE, WALKERS_PER_BLOCK = 24, 12, 12

# Runs EACH_FRAME so many times, and returns the milliseconds from each frame to the next.
ANIMATION = """
    const gaps = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < arguments[0];) {
        EACH_FRAME;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
    }
    return gaps;
"""
MAP = 'const {pan, zoom} = await load("map/camera");'
LEVEL = """
    const {rereadLevel} = await load("map/level");
    window.formerNavmesh = (await load("base/state")).state.navmesh;
"""
CANVAS = """
    const [, width, height, count] = arguments;
    const canvas = Object.assign(document.createElement("canvas"), {width, height});
    document.body.replaceChildren(canvas);
    const context = canvas.getContext("2d", {alpha: false});
"""
ARCS = """
    context.clearRect(0, 0, width, height);
    context.fillStyle = "grey";
    for (let at = 0; at < count; at++) {
        context.beginPath();
        context.arc((at * 7.31 + gaps.length) % width, (at * 3.77) % height, 1.5, 0, 2 * Math.PI);
        context.fill();
    }
"""


def build_level(blocks):
    """Flat ground, with a house of four walls and a doorway in the middle of each block."""
    side = blocks * BLOCK
    faces = [[(0, 0, 0), (side, 0, 0), (side, side, 0), (0, side, 0)]]
    walls = [(2, 0), (HOUSE, 0), (HOUSE, HOUSE), (0, HOUSE), (0, 0)]
    for block in range(blocks ** 2):
        west, south = (index * BLOCK + (BLOCK - HOUSE) / 2 for index in divmod(block, blocks))
        corners = [(west + east, south + north) for east, north in walls]
        faces += [[(*a, 0), (*b, 0), (*b, 3), (*a, 3)] for a, b in zip(corners, corners[1:])]
    return {"vertices": [part for face in faces for corner in face for part in corner],
            "triangles": [4 * face + corner for face in range(len(faces)) for corner in (0, 1, 2, 0, 2, 3)]}


def build_town(daemon, count):
    dice = random.Random(1)
    blocks = math.ceil(math.sqrt(count / WALKERS_PER_BLOCK))
    world = daemon.create_world(clock="realtime", units_per_metre=1, settings={"rules": "living"})
    world.put("/levels/town", build_level(blocks), format="json").expect(201)
    world.update(spaces=[{"id": "main", "level": "town"}])

    def walker(number):
        west, south = (dice.randrange(blocks) * BLOCK for _ in range(2))
        corners = [[west + east + dice.uniform(-2, 2), south + north + dice.uniform(-2, 2), 0]
                   for east, north in [(3, 3), (BLOCK - 3, 3), (BLOCK - 3, BLOCK - 3), (3, BLOCK - 3)]]
        way = {"patrol": corners} if number % 2 else {"wander": 15}
        return npc(f"walker-{number}", dice.choice(corners), moved_by="npcd",
                   routine=[{"from": 0, "activity": "stroll", **way}])

    for first in range(0, count, 2000):
        world.update(actors=[walker(number) for number in range(first, min(count, first + 2000))], limit=1)
    return world


def processor_seconds(pid):
    """Of a process and all below it."""
    try:
        user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        children = [child for task in Path(f"/proc/{pid}/task").iterdir()
                    for child in (task / "children").read_text().split()]
    except OSError:
        return 0  # It has just ended.
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK") + sum(map(processor_seconds, children))


def read_clocks(driver, daemon):
    """The seconds spent by the page's main thread, by all of the browser, by the daemon, and on the wall."""
    driver.execute_cdp_cmd("Performance.enable", {})
    metrics = driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    thread = next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")
    return (thread, processor_seconds(driver.service.process.pid), processor_seconds(daemon.process.pid),
            time.monotonic())


def report(name, page, daemon, setup, each_frame, *arguments):
    before = read_clocks(page.driver, daemon)
    gaps = page.run(setup + ANIMATION.replace("EACH_FRAME", each_frame), FRAMES, *arguments)
    after = read_clocks(page.driver, daemon)
    thread, browser, npcd, wall = (end - start for start, end in zip(before, after))
    percentiles = statistics.quantiles(gaps, n=100, method="inclusive")
    print(f"{name:22}{FRAMES / sum(gaps) * 1000:6.1f}{sum(gap > LATE_MS for gap in gaps) / FRAMES:7.1%}"
          f"{percentiles[49]:8.1f}{percentiles[94]:7.1f}{percentiles[98]:7.1f}{max(gaps):7.1f}"
          f"{1000 * thread / FRAMES:13.1f}{1000 * browser / FRAMES:9.1f}{npcd / wall:8.1%}", flush=True)


def main(count=10000):
    count = int(count)
    with tempfile.TemporaryDirectory() as directory, start_chromium() as driver:
        daemon = Daemon(Path(directory)).start()
        try:
            world = build_town(daemon, count)
            driver.set_script_timeout(600)
            page = Page(driver).show(world, "walker-1")
            time.sleep(8)  # Routines begin over the first five seconds.
            in_view, walking = page.run('const marks = (await load("map/marks")).visibleMarks();'
                                        "return [marks.length, marks.filter((m) => m.isWalking).length];")
            camera = page.camera()
            print(f"{in_view} walkers in view, {walking} of them under way, on a level of "
                  f"{world.get('/levels/town').json['polygons']} polygons; the map is "
                  f"{camera['width']} x {camera['height']} pixels. Times are in ms.")
            print(f"{'':22}   fps   late  median   95th   99th  worst  main thread  browser    npcd")
            report("The map", page, daemon, "", "")
            report("The map, panning", page, daemon, MAP,
                   "pan(Math.cos(gaps.length / 10), Math.sin(gaps.length / 10))")
            report("The map, zooming", page, daemon, MAP, "zoom(1 - Math.sin(gaps.length / 10) / 100)")
            report("The map, level read", page, daemon, LEVEL, "if (gaps.length === 10) rereadLevel()")
            assert page.run('return (await load("base/state")).state.navmesh !== window.formerNavmesh;')
            driver.get("about:blank")
            size = camera["width"], camera["height"], count
            report("Peer: nothing painted", page, daemon, CANVAS, "", *size)
            report("Peer: an arc for each", page, daemon, CANVAS, ARCS, *size)
        finally:
            daemon.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
