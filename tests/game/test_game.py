"""A short seeded game on the real binary."""

import os
from collections import Counter
from pathlib import Path

import pytest

import main
import modes
from game import Game
from link import connect
from measure import Verdict
from scenes import PARTS

Played = tuple[list[Verdict], Counter[str]]

SECONDS = 1200
MUST_HAPPEN = [
    "sent noise", "event woke", "event found_body", "event reset", "event crime (theft)",
    "event crime (assault)", "event crime (murder)", "fine paid", "arrest resisted", "climb", "respawn",
    *(f"death of a {role}" for role in ("player", "townsfolk", "bandit", "wolf", "deer")),
    *(f"action {action}" for action in ("look_at", "greet", "fight", "flee", "search", "investigate",
                                        "report", "uphold_law", "return")),
    *(f"scene {scene.__name__}" for scenes in PARTS.values() for scene in scenes),
]


@pytest.fixture(scope="module")
def played() -> Played:
    with connect(Path(os.environ["NPCD"])) as link:
        game = Game(link, modes.among_boxes(link, seed=1), seed=1)
        game.play(SECONDS)
    return game.referee.verdicts(), game.journal.take_counts()


def test_every_measure_meets_its_target(played: Played) -> None:
    assert [verdict for verdict in played[0] if not verdict.is_met] == []


def test_every_kind_of_scene_happens(played: Played) -> None:
    assert [what for what in MUST_HAPPEN if not any(each.startswith(what) for each in played[1])] == []


def test_the_classic_rules_miss_the_targets(capsys: pytest.CaptureFixture[str]) -> None:
    assert main.main(["--hours", "0.05", "--settings", '{"rules": "classic"}']) == 1
    printed = capsys.readouterr().out
    for title in "A chase, flight or search", "An attack on someone":
        assert f"MISS {title}" in printed


def test_a_seed_plays_the_same_game_again(tmp_path: Path) -> None:
    logs = [tmp_path / "first.log", tmp_path / "second.log"]
    for log in logs:
        main.main(["--hours", "0.02", "--seed", "7", "--log", str(log)])
    assert logs[0].read_text() == logs[1].read_text() != ""
