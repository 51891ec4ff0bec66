"""The comparison passes a binary against itself, and reports each kind of difference."""

import json
import math
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

import compare
from difference import Actors, Explanations, same_export, same_json, same_recording
from pair import Pair
from play import WORLD
from server import Failure, Json, Request, Server, parse
from tally import Tally

NPCD = os.environ.get("NPCD", "")
Output = pytest.CaptureFixture[str]


@pytest.fixture(autouse=True)
def leave_nothing_behind(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_a_binary_agrees_with_itself(capsys: Output) -> None:
    assert compare.main(["--old", NPCD, "--new", NPCD, "--seeds", "1-8"]) == 0
    assert "No difference in 8 worlds" in capsys.readouterr().out


def test_worlds_that_reach_too_little_fail(capsys: Output, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(compare, "TURNS", 0)
    monkeypatch.setattr(compare, "HANDOVERS", {})
    assert compare.main(["--old", NPCD, "--new", NPCD, "--seeds", "1"]) == 1
    assert "proves too little: action, attack" in capsys.readouterr().out


def test_a_difference_is_reported_with_both_replies(tmp_path: Path, capsys: Output) -> None:
    other = tmp_path / "other"
    other.write_text(f'#!/bin/sh\nexec "{Path(NPCD).absolute()}" --max-actors 3 "$@"\n')
    other.chmod(0o755)
    assert compare.main(["--old", NPCD, "--new", str(other), "--seeds", "2"]) == 1
    output = capsys.readouterr().out
    assert output.startswith("Seed 2, update 1, from the start: the status was 200, and is now 422\n")
    assert '\nold: 200 {"time":' in output and '\nnew: 422 {"status":422' in output


class OneBitOff(Server):
    """Its actors are born with their `luck` off by its last bit, which no reply shows."""

    def send(self, request: Request) -> None:
        if request.path.startswith(f"{WORLD}/updates"):
            actors = [{"luck": math.nextafter(40, 41), **actor} for actor in request.body["actors"]]
            request = replace(request, body={**request.body, "actors": actors})
        super().send(request)


class Forgetful(Server):
    """It loses its database whenever it starts."""

    def start(self) -> None:
        for path in self.folder.glob("npcd.db*"):
            path.unlink()
        super().start()


@pytest.mark.parametrize("kind, complaint", [
    (OneBitOff, "luck was nothing, and is now 40.00000000000001"),
    (Forgetful, "database after .*: the status was 200, and is now 404")])
def test_a_changed_binary_is_caught(tmp_path: Path, kind: type[Server], complaint: str) -> None:
    pair = Pair(Server("old", Path(NPCD), tmp_path / "old"), kind("new", Path(NPCD), tmp_path / "new"))
    with pytest.raises(Failure, match=complaint):
        compare.play_world(pair, 1, Tally())


@pytest.mark.parametrize("old, new", [
    ("0", "-0"), ("1", "true"), ("0.1", "0.10000000000000002"), ("[1]", "[1,1]"), ("[1,2]", "[2,1]"),
    ("{}", '{"a":null}'), ('{"a":1}', "{}"), ('{"cursor":"a-1"}', '{"cursor":"a-2"}'),
    ('{"target":"a-1"}', '{"target":"b-1"}')])
def test_values_that_differ(old: str, new: str) -> None:
    assert same_json(old, new)
    assert same_recording(f'{{"event":{old}}}\n', f'{{"event":{new}}}\n')


def test_epochs_and_the_order_of_keys_do_not_count() -> None:
    assert not same_json('{"cursor":"a-1","time":5}', '{"time":5.0,"cursor":"b-1"}')


def test_only_keys_that_the_old_contract_lacks_are_ignored() -> None:
    actors = Actors({"ActorFields": {"properties": ["id", "dispositions"]},
                     "ListedActor": {"properties": {"state": {"properties": ["target"]}}}})

    def differs(**changes: Json) -> bool:
        old = {"id": "a", "dispositions": {}, "state": {}}
        pair = old, {**old, **changes}
        found = bool(actors.same_one(*map(json.dumps, pair)))
        assert found == bool(actors.same_list(*(json.dumps({"actors": [actor]}) for actor in pair)))
        return found

    assert not differs(mood=1, state={"mood": 1})
    assert differs(state={"target": "b"})
    assert differs(dispositions={"b": 1})


def test_an_export_may_add_only_defaults() -> None:
    def export(memory: Json = None, **fields: Json) -> str:
        lines = [{"version": 1, "world": {"settings": {}}},
                 {"actor": {"id": "a", **fields}, "memory": memory}, {"end": {}}]
        return "\n".join(map(json.dumps, lines))

    old, shown = export(fight=90), {"a": parse('{"fight":90,"flee":30,"height":1.71428571428571}')}
    assert not same_export(old, export(flee=30, height=120 / 70, fight=90), shown)
    assert same_export(old, export(flee=31, fight=90), shown)
    assert same_export(old, export(), shown)
    assert same_export(old, export({"hit": 1}, fight=90), shown)


def test_an_explanation_may_add_only_keys_that_the_old_contract_has_nowhere() -> None:
    same = Explanations({"Weight": {"properties": {"lost": {"properties": {"reason": {}}}}},
                         "Explanation": {"properties": {"omitted": {}}}}).same
    old = '{"candidates":[{"id":"a"}]}'
    assert not same(old, '{"candidates":[{"id":"a","sense":"heard"}],"plan":{},"reason":"ally"}')
    assert same(old, '{"candidates":[{"id":"a"}],"omitted":1}')
    assert same(old, '{"candidates":[{"id":"a","reason":"ally"}]}')
    assert same(old, '{"candidates":[{"id":"b"}]}') and same(old, '{"candidates":[]}')
