"""The routes, defaults and ranges of api/openapi.json are the daemon's."""

import re

import pytest

import contract
from harness import GUARD

SCHEMAS = contract.DOCUMENT["components"]["schemas"]


def nodes(node):
    """Every object in a JSON value."""
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from nodes(child)


def fields_with(*keywords):
    return [pytest.param(group, name, field, id=f"{group}.{name}")
            for group in ("WorldFields", "Settings", "ActorFields")
            for name, field in contract.schema(group)["properties"].items() if field.keys() & keywords]


def write(world, group, name, value):
    """Sets one field. Returns the reply, the field's pointer, and its value afterwards."""
    if group == "ActorFields":
        reply = world.put("/actors/guard", {**GUARD, name: value})
    else:
        reply = world.patch("", {"settings": {name: value}} if group == "Settings" else {name: value})
    if group == "Settings":
        return reply, f"/settings/{name}", reply.json.get("settings", {}).get(name)
    return reply, f"/{name}", reply.json.get(name)


def test_every_reference_resolves_and_every_component_is_used():
    references = [node for node in nodes(contract.DOCUMENT) if "$ref" in node]
    assert all(map(contract.follow, references))
    referred = {node["$ref"].partition("/properties/")[0] for node in references}
    referred |= {f"#/components/securitySchemes/{name}" for node in nodes(contract.DOCUMENT)
                 for choice in node.get("security", []) for name in choice}
    components = contract.DOCUMENT["components"]
    assert referred == {f"#/components/{kind}/{name}" for kind in components for name in components[kind]}


@pytest.mark.parametrize("name", [name for name, schema in SCHEMAS.items() if "examples" in schema])
def test_examples_fit_their_schemas(name):
    for example in SCHEMAS[name]["examples"]:
        contract.check(example, name)


def test_the_example_updates_work(world):
    for update in SCHEMAS["Update"]["examples"]:
        reply = world.update(**update)
        assert reply["events"] and not reply["unknown"]


def test_the_validator_notices_drift(world):
    [event] = world.emit("a")
    without_reason = {key: value for key, value in event.items() if key != "reason"}
    for drifted in [{**event, "target": "b"}, {**event, "type": "gossip"}, {**event, "seq": "1"},
                    without_reason]:
        with pytest.raises(AssertionError, match="disagrees"):
            contract.check(drifted, "Event")


@pytest.mark.parametrize("template", contract.DOCUMENT["paths"])
def test_each_path_allows_the_methods_described(api, template):
    described = {method for method, path, _ in contract.operations() if path == template}
    if "GET" in described:
        described.add("HEAD")
    reply = api.request("OPTIONS", re.sub(r"\{\w+\}", "x", template))
    reply.refused("method_not_allowed")
    assert set(reply.headers["Allow"].split(", ")) == described


def test_the_defaults_of_a_world(vacant):
    made = vacant.put().expect(201)
    assert made["settings"] == contract.defaults("Settings")
    assert contract.defaults("WorldFields").items() <= made.items()


def test_the_defaults_of_an_actor(world):
    made = world.put("/actors/a", {"kind": "npc", "position": [1, 2, 3]}).expect(201)
    assert made == {**contract.defaults("ActorFields"), "id": "a", "kind": "npc", "position": [1, 2, 3],
                    "home": [1, 2, 3], "state": made["state"]}


@pytest.mark.parametrize("group, name, field", fields_with("minimum", "anyOf"))
def test_ranges(world, group, name, field):
    bounds = field["anyOf"][-1] if "anyOf" in field else field
    low, high = bounds["minimum"], bounds["maximum"]
    is_whole = field["type"] == "integer"
    for value in [low, high] + ([] if is_whole else [low + 0.5]):
        assert write(world, group, name, value)[2] == (value % 24 if name == "hour" else value)
    for value in [low - 1, high + 1, low + 0.5] if is_whole else [low - 0.001, high + 0.001]:
        reply, pointer, _ = write(world, group, name, value)
        reply.refused("invalid_value", pointer, name)


@pytest.mark.parametrize("group, name, field", fields_with("enum"))
def test_choices(world, group, name, field):
    for value in field["enum"]:
        world.update(remove=["guard"])
        assert write(world, group, name, value)[2] == value
    reply, pointer, _ = write(world, group, name, "other")
    reply.refused("invalid_value", pointer, field["enum"])


def test_the_fields_that_a_template_takes(world):
    whole = world.put("/actors/guard", GUARD).expect(201)
    taken = {name for name in contract.schema("ActorFields")["properties"]
             if world.try_update(templates=[{"id": "a", name: whole[name]}]).status == 200}
    assert taken == set(contract.schema("TemplateFields")["properties"])


def test_the_fields_that_can_be_unset(world):
    world.update(actors=[GUARD])
    taken = {name for name in contract.schema("ActorFields")["properties"]
             if world.patch("/actors/guard", {"unset": [name]}).status == 200}
    assert taken == set(contract.schema("FieldName")["enum"])
