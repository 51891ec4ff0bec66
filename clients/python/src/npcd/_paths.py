"""The last path of each NPC that npcd moves, and where that has brought it by now."""

import itertools
import math

from ._clock import Clock
from ._values import Vector
from .events import Path

Pose = tuple[Vector, Vector | None]  # a position and a facing


class Paths:
    def __init__(self) -> None:
        self.clock = Clock()
        self.up = "z"
        self.last: dict[str, Path] = {}

    def pose(self, id: str) -> Pose | None:
        path = self.last.get(id)
        if path is None:
            return None
        left = path.speed * max(self.clock.now() - (path.time or 0), 0)
        facing = (path.facing[0], path.facing[1], path.facing[2]) if path.facing else None
        for start, end in itertools.pairwise(path.points):
            x, y, z = end[0] - start[0], end[1] - start[1], end[2] - start[2]
            facing = self._heading(x, y, z) or facing
            length = math.hypot(x, y, z)
            if left < length:
                share = left / length
                return (start[0] + x * share, start[1] + y * share, start[2] + z * share), facing
            left -= length
        x, y, z = path.points[-1]
        return (x, y, z), facing

    def _heading(self, x: float, y: float, z: float) -> Vector | None:
        """A direction as seen from above. Straight up a ladder there is none."""
        y, z = (0, z) if self.up == "y" else (y, 0)
        length = math.hypot(x, y, z)
        return (x / length, y / length, z / length) if length else None
