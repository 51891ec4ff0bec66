"""Roles, behaviours and routines."""

import contextlib
import json

import pytest

from harness import eventually
from packages.roles import *  # noqa: F401, F403
from packages.roles import SETTINGS, Director


def source(value):
    """As GDScript."""
    if isinstance(value, tuple):
        return f"Vector3{value}"
    if isinstance(value, list):
        return f"[{', '.join(map(source, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}": {source(item)}' for key, item in value.items()) + "}"
    return json.dumps(value)


class GodotDirector(Director):
    def __init__(self, world, game, relay):
        super().__init__(world)
        self.game, self.relay = game, relay

    def do(self, calls):
        lines = [f"client.{name}({source(arguments)[1:-1]})" for name, *arguments in calls]
        self.game.do("\n".join(lines) or "pass")

    def heard(self):
        """to_json() writes a Vector3 as "(1, 2, 3)"."""
        return [{**event, "point": json.loads(f"[{event.get('point', '()')[1:-1]}]")}
                for event in self.game.heard("event_received")]

    def problems(self):
        return [(problem["entry"] or {}).get("id") for problem in self.game.heard("refused")]

    @contextlib.contextmanager
    def away(self):
        self.relay.shut()
        self.game.becomes(is_online=False)
        yield
        self.relay.is_shut = False


@pytest.fixture
def director(daemon, relay, play):
    world = daemon.create_world("godot", up="y", units_per_metre=1)
    return GodotDirector(world, play(relay, ttl=0, settings=SETTINGS), relay)


def test_a_node_has_its_behaviour_range_and_activity_and_says_its_fields_again(director):
    game, world = director.game, director.world
    game.do("""
        client.set_behaviour("hum", {"duration": 600})
        game.spawn("tam", "npc", Vector3(0, 0, 900),
                {"behaviours": PoolStringArray(["hum"]), "vars": {"a": 1}})
        game.spawn("ann", "npc", Vector3(500, 0, 0), {"routine": [{"from": 0, "activity": "watch",
                "patrol": PoolVector3Array([Vector3(500, 0, 0), Vector3(509, 0, 0)])}]})
        game.spawn("archer", "npc", Vector3.ZERO, {"abilities": [{"id": "bolt", "range": 20}]})
        game.spawn("prey", "player", Vector3(0, 0, -5))
        client.taunt("prey", "archer", 600)""")
    eventually(lambda: "taunt" in (director.field("archer", "state") or {}), "all has arrived")
    world.update(step=5)
    game.hears("ann.activity_changed", activity="watch")
    game.hears("ann.waypoint_changed")
    game.hears("tam.action_changed", action="custom")
    assert game.do("""
        var ann = client.find_actor("ann")
        return [client.find_actor("tam").behaviour, client.find_actor("archer").fight_range, ann.activity,
                ann.activity_point.x]""") == ["hum", 20, "watch", 509]

    game.do("""
        client.remove_behaviour("hum")
        client.find_actor("tam").set_fields({"vars": {"b": 2}})
        var body = game.body_of("tam")
        game.root.remove_child(body)
        game.root.add_child(body)""")
    game.hears("removed", actor="tam")
    eventually(lambda: director.field("tam", "vars") == {"a": 1, "b": 2}, "he is back")
    assert director.problems() == []
