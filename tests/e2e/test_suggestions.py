"""What npcd offers for a word that it doesn't know: one that is close, and else no guess."""

import re

import pytest

from harness import refusal


def suggestion(text):
    return next(iter(re.findall(r'did you mean "?([^"?]+)', text)), None)


@pytest.mark.parametrize("given, meant", [
    ("sneeking", "sneaking"), ("gaurd", "guard"), ("helth", "health"), ("pos", "position"),
    ("maxHelth", "max_health"), ("warrant", "death_warrant"), ("resist_arrest", "resisting_arrest"),
    ("lead", "leader"), ("stealth", None),
    ("fow", "fov"), ("hp", None), ("x", None), ("sped", "speed"), ("mana", None),
    ("name", None), ("level", None), ("", None)])
def test_a_field_of_an_actor(world, given, meant):
    problem = world.try_update(actors=[{"id": "a", given: 1}]).refused("unknown_field")
    assert suggestion(problem["detail"]) == meant
    if given:
        assert suggestion(world.get("/actors", fields=given).refused("bad_request")["detail"]) == meant


def test_where_the_choice_is_small_it_is_listed(world):
    report = {"type": "hit", "actor": "a", "target": "b", "direction": [0, 0, 0]}
    problem = world.try_update(reports=[report]).refused("unknown_field", saying="takes type, actor, target")
    assert suggestion(problem["detail"]) is None


@pytest.mark.parametrize("given, meant", [("limt", "limit"), ("since", None)])
def test_an_option(world, given, meant):
    assert suggestion(world.get("/events", **{given: 1}).refused("bad_request")["detail"]) == meant


@pytest.mark.parametrize("given, meant", [
    ("--lisen", "--listen"), ("--token-file", "--admin-token-file"), ("--max_actors", "--max-actors"),
    ("--port", None), ("-v", None)])
def test_a_flag(tmp_path, given, meant):
    assert suggestion(refusal(tmp_path, given)) == meant
