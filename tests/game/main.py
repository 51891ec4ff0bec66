"""Plays the stand-in game, and prints the measures for each hour. Exits with 1 if one misses its target."""

import argparse
import contextlib
import json
import os
import sys
from collections import Counter
from pathlib import Path

from game import Game
from link import connect
from measure import Verdict

HOUR = 3600


def show(verdicts: list[Verdict], counts: Counter[str], most_episodes: int) -> None:
    for verdict in verdicts:
        mark = "ok" if verdict.is_met else "MISS"
        print(f"{mark:5}{verdict.title:56}{verdict.figure:22}target {verdict.target}")
        for episode in verdict.episodes[:most_episodes]:
            print(f"       {episode}")
        if len(verdict.episodes) > most_episodes:
            print(f"       and {len(verdict.episodes) - most_episodes} more")
    for what, count in sorted(counts.items()):
        print(f"{count:7} {what}")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="tests/game/run", description=__doc__)
    parser.add_argument("--hours", type=float, default=1, help="of world time (default: 1)")
    parser.add_argument("--seed", type=int, default=1, help="for the game and for npcd (default: 1)")
    parser.add_argument("--log", type=Path, metavar="FILE", help="write all that happens")
    parser.add_argument("--settings", type=json.loads, metavar="JSON", help="to send after those of the cast")
    parser.add_argument("--episodes", type=int, default=20, metavar="N",
                        help="the most to list for each measure (default: 20)")
    options = parser.parse_args(arguments)
    binary = Path(os.environ.get("NPCD", Path(__file__).parents[2] / "build/default/npcd"))
    if not os.access(binary, os.X_OK):
        parser.error(f"there is no {binary}: build it, or set NPCD to the path of the binary")
    if not 0 < options.hours < float("inf"):
        parser.error("--hours must be over 0")

    all_met = True
    seconds = round(options.hours * HOUR)
    with options.log.open("w") if options.log else contextlib.nullcontext() as log, connect(binary) as link:
        game = Game(link, options.seed, options.settings, log)
        for start in range(0, seconds, HOUR):
            game.play(min(HOUR, seconds - start))
            print(f"Seed {options.seed}, from {start} s to {game.stage.now:.0f} s")
            verdicts = game.referee.verdicts()
            show(verdicts, game.journal.take_counts(), options.episodes)
            all_met &= all(verdict.is_met for verdict in verdicts)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
