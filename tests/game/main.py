"""Plays the stand-in game, and prints the measures for each hour or day. Exits with 1 on a miss."""

import argparse
import contextlib
import json
import os
import sys
from collections import Counter
from pathlib import Path

import modes
from days import DAY
from game import Game
from link import Link, connect
from measure import Verdict
from tracks import LEGEND, Tracks

HOUR = 3600


def show(verdicts: list[Verdict], counts: Counter[str], most_episodes: int) -> None:
    for verdict in verdicts:
        mark = "ok" if verdict.is_met else "MISS"
        print(f"{mark:5}{verdict.title:56}{verdict.figure:36}target {verdict.target}")
        for episode in verdict.episodes[:most_episodes]:
            print(f"       {episode}")
        if len(verdict.episodes) > most_episodes:
            print(f"       and {len(verdict.episodes) - most_episodes} more")
    for what, count in sorted(counts.items()):
        print(f"{count:7} {what}")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/game/run", description=__doc__)
    parser.add_argument("--hours", type=float, default=1, help="of world time (default: 1)")
    parser.add_argument("--seed", type=int, default=1, help="for the game and for npcd (default: 1)")
    parser.add_argument("--play", choices=modes.PLAYS, default="skirmishes",
                        help="a raid takes 5 minutes, and a day 0.8 hours (default: skirmishes)")
    parser.add_argument("--moved-by", choices=("game", "npcd"),
                        help="who moves the NPCs (default: game; on a --level, npcd)")
    parser.add_argument("--level", type=Path, metavar="FILE.obj", help="play on this, which is in metres")
    parser.add_argument("--up", choices=("y", "z"), default="z", help="in that file (default: z)")
    parser.add_argument("--log", type=Path, metavar="FILE", help="write all that happens")
    parser.add_argument("--tracks", type=Path, metavar="FILE.png", help=f"draw where everyone went: {LEGEND}")
    parser.add_argument("--during", type=float, nargs=2, default=(), metavar=("FROM", "TO"),
                        help="draw only these seconds")
    parser.add_argument("--area", type=float, nargs=4, metavar=("WEST", "SOUTH", "EAST", "NORTH"),
                        help="draw only this")
    parser.add_argument("--settings", type=json.loads, metavar="JSON", help="to send after those of the cast")
    parser.add_argument("--episodes", type=int, default=20, metavar="N",
                        help="the most to list for each measure (default: 20)")
    options = parser.parse_args(arguments)
    options.binary = Path(os.environ.get("NPCD", Path(__file__).parents[2] / "build/default/npcd"))
    if not os.access(options.binary, os.X_OK):
        parser.error(f"there is no {options.binary}: build it, or set NPCD to the path of the binary")
    if not 0 < options.hours < float("inf"):
        parser.error("--hours must be over 0")
    if options.level and not options.level.is_file():
        parser.error(f"there is no {options.level}")
    if options.level and options.moved_by == "game":
        parser.error("on a --level, only npcd can move the NPCs")
    if options.level and options.play != "skirmishes":
        parser.error("on a --level, only skirmishes can be played")
    if options.play == "days" and "day_length" in (options.settings or {}):
        parser.error("the measures of --play days go by the default day_length")
    if options.area and not (options.area[0] < options.area[2] and options.area[1] < options.area[3]):
        parser.error("--area must have WEST under EAST, and SOUTH under NORTH")
    return options


def choose_mode(link: Link, options: argparse.Namespace) -> modes.Mode:
    if options.level:
        return modes.on_level(link, options.seed, options.level, options.up)
    mode = modes.in_town if options.moved_by == "npcd" else modes.among_boxes
    return mode(link, options.seed, modes.PLAYS[options.play])


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    all_met = True
    seconds = round(options.hours * HOUR)
    tracks = Tracks(*options.during) if options.tracks else None
    with (options.log.open("w") if options.log else contextlib.nullcontext() as log,
          connect(options.binary) as link):
        game = Game(link, choose_mode(link, options), options.seed, options.settings, log, tracks)
        period = DAY if options.play == "days" else HOUR
        for start in range(0, seconds, period):
            game.play(min(period, seconds - start))
            print(f"Seed {options.seed}, from {start} s to {game.stage.now:.0f} s")
            verdicts = game.referee.verdicts()
            show(verdicts, game.journal.take_counts(), options.episodes)
            all_met &= all(verdict.is_met for verdict in verdicts)
    if tracks:
        options.tracks.write_bytes(tracks.draw(game.mode.triangles, options.area))
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
