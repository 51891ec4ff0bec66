"""Short seeded games on the real binary, with npcd moving every NPC."""

import os
import zlib
from pathlib import Path

import pytest

import main
import modes
from game import Game
from link import connect
from mesh import write_obj
from tracks import COLOURS

SECONDS = 600
MUST_HAPPEN = ["event path", "event arrived", "gate shut", "gate opened", "knock-back", "climb", "fine paid",
               *(f"action {action}" for action in ("fight", "flee", "search", "investigate", "return"))]

# A yard with a wall, and a ramp up to a gallery that hangs over the yard.
QUADS = [[(0, 0, 0), (70, 0, 0), (70, 50, 0), (0, 50, 0)], [(35, 0, 0), (35, 30, 0), (35, 30, 4), (35, 0, 4)],
         [(10, 40, 0), (25, 40, 4), (25, 50, 4), (10, 50, 0)],
         [(25, 40, 4), (70, 40, 4), (70, 50, 4), (25, 50, 4)]]


def test_in_the_town_every_measure_meets_its_target() -> None:
    with connect(Path(os.environ["NPCD"])) as link:
        game = Game(link, modes.in_town(link, seed=1), seed=1)
        game.play(SECONDS)
    counts = game.journal.take_counts()
    assert [what for what in MUST_HAPPEN if not any(each.startswith(what) for each in counts)] == []
    assert [verdict for verdict in game.referee.verdicts() if not verdict.is_met] == []


def test_a_level_with_y_up_is_played_and_drawn(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    level, picture = tmp_path / "yard.obj", tmp_path / "yard.png"
    quads = [[(x, z, -y) for x, y, z in quad] for quad in QUADS]
    level.write_text(write_obj([triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]))
    status = main.main(["--level", str(level), "--up", "y", "--hours", "0.04", "--tracks", str(picture)])
    assert status == 0, capsys.readouterr().out
    pixels = zlib.decompressobj().decompress(picture.read_bytes().partition(b"IDAT")[2])
    assert all(bytes.fromhex(COLOURS[doing][1]) in pixels for doing in ("player", "fight", "flee"))
