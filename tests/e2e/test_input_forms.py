"""Each accepted form of a body gives exactly the result of the clean one, on each route that takes a body."""

import codecs
import functools
import json

import pytest

import contract
from bodies import (QUERY, ROUTES, WHAT_IF, Choice, Column, Id, Lines, Package, Ratings, Stage, Vector,
                    described_routes, encode)
from harness import TokenDaemon


def rewrite(value, change):
    """Applies `change` to every value, the innermost first."""
    if isinstance(value, dict):
        value = type(value)({key: rewrite(item, change) for key, item in value.items()})
    elif isinstance(value, list):
        value = type(value)(rewrite(item, change) for item in value)
    return change(value)


def each_of(kind, change):
    """The form in which each value of exactly that type is changed."""
    return lambda body: rewrite(body, lambda value: change(value) if type(value) is kind else value)


def each_key(spell):
    return each_of(dict, lambda members: {spell(key): item for key, item in members.items()})


def each_empty(empty):
    return lambda body: rewrite(body, lambda value: empty if value in ([], {}) else value)


def camel_case(word):
    first, *others = word.split("_")
    return first + "".join(other.title() for other in others)


def with_axes(vector):
    return dict(zip("zyx", reversed(vector)))


def vectors_in(column):
    return [Vector(column[at:at + 3]) for at in range(0, len(column), 3)]


def in_turn(*forms):
    return lambda body: functools.reduce(lambda value, form: form(value), forms, body)


VALUE_FORMS = {
    "reals for integers": each_of(int, float),
    "integers for ids": each_of(Id, int),
    "reals for ids": each_of(Id, lambda digits: float(digits) if len(digits) < 16 else digits),
    "objects for vectors": each_of(Vector, with_axes),
    "lists in columns": each_of(Column, vectors_in),
    "objects in columns": in_turn(each_of(Column, vectors_in), each_of(Vector, with_axes)),
    "null for a rating": each_of(Ratings, lambda ratings: Ratings(ratings, nobody=None)),
    "[] for empty": each_empty([]),
    "{} for empty": each_empty({}),
    "false for empty": each_empty(False),
    "AI before packages": each_of(Package, lambda package: Choice("AI" + package.title())),
    "camelCase choices": each_of(Choice, lambda choice: Choice(camel_case(choice.title()))),
    "UPPER_CASE choices": each_of(Choice, str.upper),
    "camelCase keys": each_key(camel_case),
    "UPPER_CASE keys": each_key(str.upper),
    "underscores in keys": each_key("_".join),
    "keys in reverse": each_of(dict, lambda members: dict(reversed(members.items()))),
}
VALUE_FORMS["all at once"] = in_turn(*VALUE_FORMS.values())


def with_tabs_and_crlf(body):
    text = encode(body).replace(b" ", b"\t") if isinstance(body, Lines) else json.dumps(body,
                                                                                        indent="\t").encode()
    return (text + b"\n").replace(b"\n", b"\r\n")


TEXT_FORMS = {
    "byte-order mark": lambda body: codecs.BOM_UTF8 + encode(body),
    "tabs and CRLF": with_tabs_and_crlf,
    "escaped letters": lambda body: encode(body).replace(b"o", b"\\u006f"),
}

CONTENT_TYPES = ["application/json", "text/plain; charset=utf-16", "application/x-www-form-urlencoded",
                 "multipart/form-data; boundary=x", "application/octet-stream"]


def cases():
    for name, route in ROUTES.items():
        clean = encode(route.body)
        for content_type in CONTENT_TYPES:
            yield pytest.param(name, clean, {"Content-Type": content_type}, id=f"{name}-{content_type}")
        if not route.takes_json:
            continue
        bodies = {form: change(route.body) for form, change in {**VALUE_FORMS, **TEXT_FORMS}.items()}
        if route.spare_key:
            bodies["null for not given"] = {**route.body, route.spare_key: None}
        for form, body in bodies.items():
            if encode(body) != clean:
                yield pytest.param(name, encode(body), {}, id=f"{name}-{form}")


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    shared = TokenDaemon(tmp_path_factory.mktemp("npcd")).start()
    shared.enrol("friend")
    yield shared
    shared.stop()


def outcome(stage, name, payload, headers=None):
    reply = stage.send(name, payload, headers)
    assert reply.status in (200, 201), reply.json
    return stage.comparable({"status": reply.status, "reply": reply.json, "after": stage.snapshot()})


@functools.cache
def clean_outcome(daemon, name):
    stage = Stage(daemon)
    before = stage.comparable(stage.snapshot())
    clean = outcome(stage, name, encode(ROUTES[name].body))
    if name == WHAT_IF:
        assert clean["after"] == before and clean["reply"] != stage.world.explain("7")
    elif name == QUERY:
        assert clean["after"] == before and clean["reply"]["paths"] and not clean["reply"]["rays"][0]["clear"]
    else:
        assert clean["after"] != before, "a body without effect would show nothing"
    return clean


def test_every_route_that_takes_a_body_is_tried():
    assert set(ROUTES) == described_routes()


def test_every_form_changes_an_update_and_the_update_has_every_key():
    route = ROUTES["POST /v1/worlds/{world}/updates"]
    for form, change in VALUE_FORMS.items():
        assert encode(change(route.body)) != encode(route.body), form
    assert set(contract.schema("Update")["properties"]) - set(route.body) == {"space", "authority"}


@pytest.mark.parametrize("name, payload, headers", list(cases()))
def test_a_form_gives_the_result_of_the_clean_body(daemon, name, payload, headers):
    clean = clean_outcome(daemon, name)
    assert outcome(Stage(daemon), name, payload, headers) == clean
