"""What `bench` runs."""

import pathlib
import sys
import tempfile

from building import build
from client import PATIENCE
from harness import Daemon
from stage import Program, spread, url_of

WARM_UP = 5

ticks = int(sys.argv[1]) if sys.argv[1:] else 300
with tempfile.TemporaryDirectory() as name:
    directory = pathlib.Path(name)
    program = build(directory, "tests/clients/c/crowd.c")
    daemon = Daemon(directory).start()
    game = Program([program, f"{url_of(daemon)}/v1/worlds/crowd", str(WARM_UP + ticks)], directory)
    try:
        assert game.process.wait(PATIENCE + ticks) == 0
        actors = daemon.world("crowd").actors(fields="position")
        assert len(actors) == 1000 and actors[0]["position"][0] > 0.013 * ticks, "the moves must arrive"
    finally:
        game.kill()
        daemon.stop()
    words = [line.partition(" ") for line in game.lines()]
    version = next(rest for first, _, rest in words if first == "version")
    samples = [float(rest) for first, _, rest in words if first == "tick"][WARM_UP:]
    print(f"C with {version}, 1,000 moving actors, CPU per tick: {spread(samples)}")
