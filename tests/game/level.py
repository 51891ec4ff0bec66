"""Any level as a terrain. Sight and footing go by the game's own triangles; players' ways come from npcd."""

import math
from collections.abc import Iterable
from random import Random

from link import Json, Link
from mesh import Mesh, Triangle
from terrain import Passage, Spot

SAMPLES = 400
STEEPEST = math.radians(40)


def _footing(triangle: Triangle) -> float:
    """Twice its area seen from above, or 0 if it is too steep to stand on."""
    (ax, ay, az), (bx, by, bz), (cx, cy, cz) = triangle
    ux, uy, uz, vx, vy, vz = bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az
    flat = abs(ux * vy - uy * vx)
    return flat if math.hypot(uy * vz - uz * vy, uz * vx - ux * vz) <= flat * math.tan(STEEPEST) else 0


def _spot_on(triangle: Triangle, dice: Random) -> Spot:
    low, high = sorted((dice.random(), dice.random()))
    return Spot.read([round(low * a + (high - low) * b + (1 - high) * c, 3) for a, b, c in zip(*triangle)])


class Level(Mesh):
    """npcd must have the level in the space `main` already."""

    def __init__(self, triangles: list[Triangle], link: Link, dice: Random) -> None:
        super().__init__(triangles)
        self.link = link
        chosen = dice.choices(triangles, [_footing(triangle) for triangle in triangles], k=SAMPLES)
        self.spots = self._largest_island([_spot_on(triangle, dice) for triangle in chosen])
        # Three places that are far apart, for the town, the camp and the players.
        self.poles = [self.farthest(self.spots[:1])]
        while len(self.poles) < 3:
            self.poles.append(self.farthest(self.poles))

    def _paths(self, start: Spot, goals: list[Spot]) -> list[Json]:
        asked = [{"from": start.position(), "to": goal.position()} for goal in goals]
        paths: list[Json] = self.link.call("POST", "/queries", {"paths": asked})["paths"]
        return paths

    def _largest_island(self, samples: list[Spot]) -> list[Spot]:
        """Those of the samples that are on it, as npcd's ground has them."""
        largest: list[Spot] = []
        while len(samples) > len(largest):
            paths = self._paths(samples[0], samples)
            ends = [(sample, Spot.read(path["points"][-1])) for sample, path in zip(samples, paths)
                    if path["complete"]]
            largest = max(largest, [end for sample, end in ends if end.span(sample) < 0.5], key=len)
            samples = [sample for sample, path in zip(samples[1:], paths[1:]) if not path["complete"]]
        return largest

    def farthest(self, others: list[Spot]) -> Spot:
        return max(self.spots, key=lambda spot: min(map(spot.span, others)))

    def around(self, centre: Spot, count: int) -> list[Spot]:
        """The nearest of its spots."""
        return sorted(self.spots, key=centre.span)[:count]

    def beside(self, at: complex) -> complex:
        return at

    def route(self, start: Spot, goal: Spot) -> list[Spot]:
        points = [Spot.read(point) for point in self._paths(start, [goal])[0]["points"]]
        return points[:0:-1] or [start]

    def space(self, at: complex) -> str:
        return "main"

    def passage(self, start: complex, goal: complex) -> Passage | None:
        return None

    def is_barred(self, at: complex) -> bool:
        return False

    def haven(self, dice: Random) -> Spot:
        return dice.choice(self.around(self.poles[2], 10))

    def change(self, now: float, occupied: Iterable[complex]) -> list[Json]:
        return []
