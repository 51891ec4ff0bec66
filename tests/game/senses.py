"""What a body could see and hear, from the game's own geometry and the documented defaults."""

import math

from bodies import Body
from troupe import ROLES

HEAD = 120 / 70
VIEW_RANGE = 40
TRACKING_RANGE = 1.25 * VIEW_RANGE

HEARING = {each["id"]: each.get("hearing", 1) for each in ROLES.values()}
_VIEW_COSINE = {each["id"]: math.cos(math.radians(each.get("fov", 150) / 2)) for each in ROLES.values()}


def has_line(a: Body, b: Body) -> bool:
    return a.terrain.is_clear(a.at, b.at, a.altitude + HEAD, b.altitude + HEAD)


def could_see(npc: Body, other: Body) -> bool:
    """If it is awake."""
    offset = other.at - npc.at
    if abs(offset) > VIEW_RANGE or npc.span(other) > VIEW_RANGE:
        return False
    bearing = offset / npc.facing
    return bearing.real >= abs(bearing) * _VIEW_COSINE[npc.role] and has_line(npc, other)


def could_hear(npc: Body, other: Body) -> bool:
    return bool(npc.span(other) <= 5 * HEARING[npc.role])
