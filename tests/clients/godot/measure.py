"""What `bench` runs."""

import pathlib
import sys
import tempfile

from client import PATIENCE
from engine import Godot, copy_project
from harness import Daemon
from stage import spread, url_of

WARM_UP = 5

ticks = int(sys.argv[1]) if sys.argv[1:] else 300
with tempfile.TemporaryDirectory() as name:
    directory = pathlib.Path(name)
    daemon = Daemon(directory).start()
    try:
        with Godot(copy_project(directory), "-s", "bench.gd", NPCD_URL=url_of(daemon),
                   TICKS=str(WARM_UP + ticks)) as game:
            assert game.process.wait(PATIENCE + ticks) == 0
        actors = daemon.world("godot").actors(fields="position")
        assert len(actors) == 1000 and actors[0]["position"][0] > 0.013 * ticks, "the moves must arrive"
    finally:
        daemon.stop()
    words = [line.partition(" ") for line in game.lines()]
    version = next(rest for first, _, rest in words if first == "version")
    samples = [float(rest) for first, _, rest in words if first == "tick"][WARM_UP:WARM_UP + ticks]
    print(f"Godot {version}, 1,000 moving actors, CPU per tick: {spread(samples)}")
