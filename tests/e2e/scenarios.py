"""The worked examples of tests/scenarios/, whose README has the format."""

import json
from dataclasses import dataclass, field

import pytest

from contract import ROOT


@dataclass
class Scenario:
    name: str
    world: dict
    lines: list = field(default_factory=list)


def load(pattern="*.jsonl"):
    """The scenarios of the files that match, as parameters for a test."""
    found = []
    for path in sorted((ROOT / "tests" / "scenarios").glob(pattern)):
        for line in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if "world" in line:
                found.append(Scenario(f"{path.stem}: {line['name']}", line["world"]))
            else:
                found[-1].lines.append(line)
    assert found, f"no scenario matches {pattern}"
    return [pytest.param(scenario, id=scenario.name) for scenario in found]


def assert_events(events, expected):
    """Each event has the expected keys, its cursor, and no others."""
    assert len(events) == len(expected), f"got {events}\nexpected {expected}"
    for event, model in zip(events, expected):
        close = {key: pytest.approx(value, rel=1e-9, abs=1e-9) for key, value in model.items()}
        assert event == {**close, "cursor": event["cursor"]}
