"""Faults of walking that the raid has shown, each in a few steps on the real binary."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from link import Json, Link, connect

WALKER: Json = {"kind": "npc", "moved_by": "npcd"}
HUNTER: Json = {**WALKER, "fight": 100, "flee": -100}


@pytest.fixture
def link() -> Iterator[Link]:
    with connect(Path(os.environ["NPCD"])) as link:
        link.update({"settings": {"rules": "living"},
                     "actors": [{"id": "hero", "kind": "player", "position": [0, 0, 0]}]})
        yield link


def place_of(link: Link, name: str) -> complex:
    return complex(*link.call("GET", f"/actors/{name}")["position"][:2])


def test_one_who_is_stunned_on_its_way_through_another_is_given_room(link: Link) -> None:
    link.update({"actors": [{"id": "cook", **WALKER, "fight": 0, "position": [5.5, 0, 0]},
                            {"id": "wolf", **HUNTER, "position": [10, 0, 0], "facing": [-1, 0, 0]}],
                 "scan": True, "step": 1})
    link.update({"actors": [{"id": "wolf", "incapacitated": True}], "step": 2})
    assert place_of(link, "wolf") == 5.5
    assert abs(place_of(link, "cook") - 5.5) > 0.75


def test_an_archer_does_not_back_away_after_one_who_has_run_past(link: Link) -> None:
    archer = {"id": "archer", **HUNTER, "ranged": True, "reach": 20, "facing": [-1, 0, 0]}
    link.update({"actors": [{**archer, "position": [2, 0, 0]}], "scan": True, "step": 0.5})
    assert place_of(link, "archer").real > 2.5
    link.update({"actors": [{"id": "hero", "position": [10, 0, 0]}], "step": 4})
    assert place_of(link, "archer").real < 3.2
