"""Prints a game's own CPU cost for 1,000 actors that all move every tick: cost.py LANGUAGE [TICKS]"""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from harness import Daemon
from project import Project

GAMES = {"python": ("venv/bin/python", "crowd.py"), "javascript": ("node", "crowd.mjs")}
ACTORS = 1000


def measure(project, language, daemon, ticks):
    """The game leaves its actors behind, as proof that their last moves arrived."""
    runtime, game = GAMES[language]
    warm_up = ticks // 4
    project.add(game)
    output = project.run(f"{runtime} {game} http://{daemon.address} {ACTORS} {warm_up + ticks}").stdout
    figures = json.loads(output)
    heights = [actor["position"][2] for actor in daemon.world("crowd").actors(fields="position")]
    assert heights == [warm_up + ticks] * ACTORS

    lines = [f"{figures['runtime']}: {ACTORS} actors, each with a new position and facing; {ticks} ticks",
             "CPU ms per tick   median     p10     p90"]
    for label, key in ("calling thread", "thread"), ("whole process", "process"):
        deciles = statistics.quantiles(figures[key][warm_up:], n=10, method="inclusive")
        lines.append(f"{label:16}{deciles[4]:8.2f}{deciles[0]:8.2f}{deciles[8]:8.2f}")
    return "\n".join(lines)


def main(language, ticks="400"):
    with tempfile.TemporaryDirectory(prefix="npcd-cost-") as folder:
        project = Project(language, Path(folder)).install()
        daemon = Daemon(Path(folder)).start()
        try:
            print(measure(project, language, daemon, int(ticks)))
        finally:
            daemon.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
