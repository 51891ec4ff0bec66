"""Plays seeded worlds on two npcd binaries, and fails at the first difference. scripts/compare runs it."""

import argparse
import re
import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

from handovers import HANDOVERS
from pair import Pair
from play import Play
from server import Failure, Server
from tally import ESSENTIAL, Tally

TURNS = 12  # between one handover and the next


def play_world(pair: Pair, seed: int, tally: Tally) -> None:
    play = None
    stage = "from the start"
    try:
        for server in pair.both:
            server.start()
        play = Play(pair, seed, tally)
        play.begin()
        for handover in [None, *play.random.sample([*HANDOVERS], len(HANDOVERS))]:
            if handover:
                stage = f"going on from the {handover}"
                HANDOVERS[handover](play)
                tally.add("handovers", handover)
            play.inspect()
            for _ in range(TURNS):
                play.turn()
        play.inspect()
        play.check_recordings()
        for server in pair.both:
            server.end(signal.SIGTERM)
    except Failure as failure:
        raise Failure(f"Seed {seed}, update {play.updates if play else 0}, {stage}: {failure}") from None
    finally:
        for server in pair.both:
            server.abandon()


def seeds(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or not (chosen := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise argparse.ArgumentTypeError("give one seed, or a range such as 1-200")
    return chosen


def binary(text: str) -> Path:
    if not (found := shutil.which(Path(text).absolute())):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return Path(found)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="scripts/compare", description=__doc__)
    parser.add_argument("--old", type=binary, required=True)
    parser.add_argument("--new", type=binary, required=True)
    parser.add_argument("--seeds", type=seeds, default="1-20")
    options = parser.parse_args(arguments)

    tally = Tally()
    began = time.monotonic()
    for seed in options.seeds:
        folder = Path(tempfile.mkdtemp(prefix="npcd-compare-"))
        pair = Pair(Server("old", options.old, folder / "old"), Server("new", options.new, folder / "new"))
        try:
            play_world(pair, seed, tally)
        except Failure as failure:
            print(f"{failure}\n\nRepeat it with --seeds {seed}. The databases, the logs and any request and "
                  f"replies are whole in {folder}.")
            return 1
        shutil.rmtree(folder)

    print(f"{tally}\n\nNo difference in {len(options.seeds)} worlds, "
          f"with {tally.seen['events'].total()} events, in {time.monotonic() - began:.0f} s.")
    if missed := tally.missed(ESSENTIAL):
        print(f"But these were never seen, so it proves too little: {', '.join(missed)}. Play more seeds.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
