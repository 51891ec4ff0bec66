"""Two raids and an evening in the town on the real binary, whoever moves the NPCs."""

import os
from collections.abc import Callable
from pathlib import Path

import pytest

import modes
from game import Game
from link import connect
from troupe import ABILITIES

RAID = ["sent taunt", "sent threat", "sent heal", "event effect_ended", "action fight (taunted)",
        "death of a boss", *(f"ability {ability}" for ability in ABILITIES)]
EVENING = ["event activity", "event fell_asleep", "event woke", "action custom (behaviour)", "sent hit",
           "action flee", "action uphold_law", "scene brawl_at_the_inn"]


@pytest.mark.parametrize("mode", [modes.among_boxes, modes.in_town])
@pytest.mark.parametrize("play, seconds, must_happen", [("raid", 450, RAID), ("days", 720, EVENING)],
                         ids=["raid", "days"])
def test_every_measure_meets_its_target(mode: Callable[..., modes.Mode], play: str, seconds: int,
                                        must_happen: list[str]) -> None:
    with connect(Path(os.environ["NPCD"])) as link:
        game = Game(link, mode(link, 1, modes.PLAYS[play]), seed=1)
        game.play(seconds)
    counts = game.journal.take_counts()
    assert [what for what in must_happen if not any(each.startswith(what) for each in counts)] == []
    assert [verdict for verdict in game.referee.verdicts() if not verdict.is_met] == []
