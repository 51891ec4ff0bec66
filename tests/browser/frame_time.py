"""Measures the map's frames while it pans over a living crowd: `tests/browser/run frame_time [ACTORS]`.

Chromium runs with no GPU, on the machine that also runs the daemon and moves the crowd.
"""

import contextlib
import math
import random
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

from harness import Daemon, npc, pack_moves
from page import Page, start_chromium

FRAMES = 400
UNITS_PER_ACTOR = 600

# Pans on every frame, so that each is painted. Then times painting alone; reading a pixel makes it finish.
MEASURE = """
    const [{pan}, {paint}, {visibleMarks}, {on}] =
        await Promise.all(["camera", "map", "marks", "state"].map(load));
    const gaps = [], paints = [];
    let polls = 0;
    on(["scene"], () => polls++);
    for (let last = await new Promise(requestAnimationFrame); gaps.length < arguments[0];) {
        pan(Math.cos(gaps.length / 10), Math.sin(gaps.length / 10));
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        last = now;
    }
    const context = document.getElementById("map").getContext("2d");
    while (paints.length < 50) {
        const began = performance.now();
        paint();
        context.getImageData(0, 0, 1, 1);
        paints.push(performance.now() - began);
    }
    return {gaps, paints, polls, visible: visibleMarks().length};
"""


def populate(world, count):
    dice = random.Random(1)
    reach = math.sqrt(count) * UNITS_PER_ACTOR / 2
    actors = [npc(f"actor-{number}", (dice.uniform(-reach, reach), dice.uniform(-reach, reach), 0),
                  kind=dice.choices(["npc", "creature", "player"], [80, 18, 2])[0],
                  guard=dice.random() < 0.02, bounty=dice.choice([0, 0, 0, 1500]),
                  fight=dice.choices([30, 85], [95, 5])[0]) for number in range(count)]
    for first in range(0, count, 10000):
        world.update(actors=actors[first:first + 10000], limit=1)
    world.update(scan=True, limit=1)
    return actors


@contextlib.contextmanager
def wandering(world, actors):
    """Moves every actor twice a second."""
    ids = [actor["id"] for actor in actors]
    frames = [pack_moves(ids, [c + step * math.sin(number + axis) * (axis < 2)
                               for number, actor in enumerate(actors)
                               for axis, c in enumerate(actor["position"])]) for step in (0, 40, 80, 40)]
    is_over = threading.Event()

    def wander():
        while not is_over.wait(0.5):
            frames.append(frames.pop(0))
            world.post("/moves", frames[0], limit=1).expect(200)

    thread = threading.Thread(target=wander)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def report_listing(world):
    for fields in [{}, {"fields": "kind,position,facing,health,dead,state.action,state.target"}]:
        times = []
        for _ in range(9):
            began = time.perf_counter()
            with world.send("GET", "/actors", limit=10000, **fields) as call:
                call.response.begin()
                size = len(call.response.read())
            times.append(1000 * (time.perf_counter() - began))
        print(f"A page {'with the fields of the map' if fields else 'of whole actors'}: "
              f"{size / 1e6:.1f} MB, median {statistics.median(times):.0f} ms")


def report_frames(page):
    result = page.run(MEASURE, FRAMES)
    gaps = result["gaps"]
    print(f"{result['visible']:6} in view: between frames median {statistics.median(gaps):.1f} ms, "
          f"95th percentile {statistics.quantiles(gaps, n=20)[-1]:.1f}, worst {max(gaps):.1f}; "
          f"painting median {statistics.median(result['paints']):.1f} ms; "
          f"{1000 * result['polls'] / sum(gaps):.1f} polls/s")


def main(count=10000):
    with tempfile.TemporaryDirectory() as directory, start_chromium() as driver:
        daemon = Daemon(Path(directory)).start()
        try:
            world = daemon.create_world(clock="realtime")
            actors = populate(world, int(count))
            report_listing(world)
            driver.set_script_timeout(600)
            page = Page(driver).show(world, "actor-0")
            with wandering(world, actors):
                for factor in [1, 8, 3]:
                    page.run('(await load("camera")).zoom(arguments[0]);', factor)
                    report_frames(page)
        finally:
            daemon.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
