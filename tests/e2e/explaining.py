"""For the tests of what explanations say of roles, behaviours and routines."""

import contract
from metres import make_world


def still_world(daemon, name, **settings):
    """In metres. Nobody scans unless prompted, so that a test can stop between a cause and its effect."""
    return make_world(daemon, name, **{"alert_interval": 0, "scan_interval": 3600, "fixed_roll": 99,
                                       "commitment": 0, **settings})


def play(world, updates):
    for update in updates:
        world.update(**update)


def explain(world, npc_id, target=None):
    explanation = world.explain(npc_id, **({"target": target} if target else {}))
    contract.check(explanation, "Explanation")
    return explanation


def row(rows, name):
    [found] = [item for item in rows if item["id"] == name]
    return found


def as_text(world, npc_id):
    """With each run of white space as one space."""
    return " ".join(world.get(f"/actors/{npc_id}/explain", format="text").body.decode().split())
