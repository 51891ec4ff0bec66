"""The map of land.py as a terrain: as boxes, or as a level with a door in its east gate."""

import cmath
from collections.abc import Iterable
from random import Random

from boxes import Box, is_clear
from land import BOXES, GATE, GROUND, SHRINE
from link import Json
from mesh import Triangle
from paths import nearest_free, route
from terrain import Passage, Spot

GATEWAY = GATE.grown(0.7)  # more than a player's stride
OPEN_FOR, SHUT_FOR = (30, 90), (10, 25)


def spot_near(centre: complex, radius: float, dice: Random) -> complex:
    return nearest_free(centre + cmath.rect(radius * dice.random() ** 0.5, dice.uniform(0, cmath.tau)))


def extent(box: Box) -> Json:
    return {"min": [box.west, box.south, 0], "max": [box.east, box.north, box.top]}


def triangles(boxes: Iterable[Box] = (GROUND, *BOXES)) -> list[Triangle]:
    """The ground, and the top and sides of each box. The ground runs on inside, as it does in most games."""
    quads = []
    for box in boxes:
        ring = [(box.west, box.south), (box.east, box.south), (box.east, box.north), (box.west, box.north)]
        quads.append([(*corner, box.top) for corner in ring])
        if box.top:
            quads += [[(*a, 0), (*b, 0), (*b, box.top), (*a, box.top)]
                      for a, b in zip(ring, ring[1:] + ring)]
    return [triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]


class Town:
    """It has a gate if it has dice to time that by."""

    def __init__(self, dice: Random | None = None) -> None:
        self.dice = dice
        self.is_open = True
        self.boxes = BOXES
        self._due = dice.uniform(*OPEN_FOR) if dice else cmath.inf

    def is_clear(self, a: complex, b: complex, a_height: float, b_height: float) -> bool:
        return is_clear(self.boxes, a, b, a_height, b_height)

    def floors(self, at: complex) -> list[float]:
        """Only the ground: nothing leads an NPC on to a box."""
        return [0] if GROUND.holds(at) else []

    def beside(self, at: complex) -> complex:
        return nearest_free(at)

    def route(self, start: Spot, goal: Spot) -> list[Spot]:
        return [Spot(at) for at in route(start.at, goal.at)]

    def space(self, at: complex) -> str:
        return "main"

    def passage(self, start: complex, goal: complex) -> Passage | None:
        return None

    def is_barred(self, at: complex) -> bool:
        return not self.is_open and GATEWAY.holds(at)

    def haven(self, dice: Random) -> Spot:
        return Spot(spot_near(SHRINE, 5, dice))

    def change(self, now: float, occupied: Iterable[complex]) -> list[Json]:
        if not self.dice or now < self._due or (self.is_open and any(map(GATEWAY.holds, occupied))):
            return []
        self.is_open = not self.is_open
        self.boxes = BOXES if self.is_open else [*BOXES, GATE]
        self._due = now + self.dice.uniform(*OPEN_FOR if self.is_open else SHUT_FOR)
        return [{"id": "main", "doors": [{"id": "gate", "open": self.is_open}]}]
