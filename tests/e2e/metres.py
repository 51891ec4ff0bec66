"""Worlds in metres, for the tests of roles, behaviours and routines."""

from harness import pick


def make_world(daemon, name, **settings):
    """Under the living rules, with z up. NPCs face along y."""
    return daemon.create_world(name, units_per_metre=1, settings={"rules": "living", **settings})


def report(kind, actor_id, target, **keys):
    return {"type": kind, "actor": actor_id, "target": target, **keys}


def effect(target, field, duration, **keys):
    return {"type": "effect", "target": target, "field": field, "duration": duration, **keys}


def events_of(reply, kind, actor_id=None):
    return [event for event in reply["events"]
            if event["type"] == kind and actor_id in (None, event["actor"])]


def state(world, actor_id):
    return world.actor(actor_id)["state"]


def doing(world, actor_id):
    return pick({"target": None, **state(world, actor_id)}, "action", "target")
