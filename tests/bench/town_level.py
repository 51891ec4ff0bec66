"""A town of any size, as a level in metres with z up: streets on rolling ground, and houses with doorways."""
import functools
import math
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

from workloads import Place

BLOCK = 50  # from the middle of one street to that of the next
STREET = 8
PATCH = 10  # the side of a square of the ground
WALL, DOORWAY, LINTEL, EAVES, FOOTING = 0.3, 1.6, 2.6, 4, 2

Face = list[Place]


def place(at: complex) -> Place:
    """On the ground, whose slopes reach about 10 degrees."""
    x, y = at.real, at.imag
    height = 6 * math.sin(x / 70) * math.cos(y / 55) + 3 * math.sin((x + y) / 45)
    return round(x, 3), round(y, 3), round(height, 3)


def _ring(low: complex, high: complex) -> list[complex]:
    return [low, complex(high.real, low.imag), high, complex(low.real, high.imag)]


def _solid(ring: list[complex], bottom: float, top: float) -> Iterator[Face]:
    for a, b in zip(ring, ring[1:] + ring):
        yield [(at.real, at.imag, height) for at, height in ((a, bottom), (b, bottom), (b, top), (a, top))]
    yield [(corner.real, corner.imag, top) for corner in ring]


class House(NamedTuple):
    centre: complex
    heading: complex  # of its own x axis, along which runs the wall with the doorway
    half: complex  # of its width and depth

    def _turned(self, low: complex, high: complex) -> list[complex]:
        return [self.centre + corner * self.heading for corner in _ring(low, high)]

    def faces(self) -> Iterator[Face]:
        x, y = self.half.real, self.half.imag
        floor, doorstep = place(self.centre)[2], place(self.centre - y * 1j * self.heading)[2]
        top, jamb = max(floor, doorstep) + EAVES, DOORWAY / 2
        for west, south, east, north in [(-x, -y, WALL - x, y), (x - WALL, -y, x, y), (-x, y - WALL, x, y),
                                         (-x, -y, -jamb, WALL - y), (jamb, -y, x, WALL - y)]:
            yield from _solid(self._turned(complex(west, south), complex(east, north)), floor - FOOTING, top)
        yield from _solid(self._turned(complex(-jamb, -y), complex(jamb, WALL - y)), doorstep + LINTEL, top)
        eaves = self._turned(-self.half, self.half)
        peak = self.centre.real, self.centre.imag, top + 1.3 * max(x, y)  # too steep to walk on
        for a, b in zip(eaves, eaves[1:] + eaves):
            yield [(a.real, a.imag, top), (b.real, b.imag, top), peak]


class Town:
    """Square, with four houses and a cart in each block."""

    def __init__(self, square_kilometres: float) -> None:
        self.blocks = max(2, round(1000 * math.sqrt(square_kilometres) / BLOCK))
        self.side = self.blocks * BLOCK
        dice = random.Random("town")
        self.houses = {(column, row): list(self._plan_block(BLOCK * complex(column + 0.5, row + 0.5), dice))
                       for column in range(self.blocks) for row in range(self.blocks)}

    @staticmethod
    def _plan_block(middle: complex, dice: random.Random) -> Iterator[House]:
        for offset in _ring(-11 - 11j, 11 + 11j):
            angle = dice.randrange(4) * math.tau / 4 + dice.uniform(-0.2, 0.2)
            yield House(middle + offset, complex(math.cos(angle), math.sin(angle)),
                        complex(dice.uniform(4, 7), dice.uniform(4, 7)))

    def _faces(self) -> Iterator[Face]:
        for x in range(-PATCH, self.side + PATCH, PATCH):
            for y in range(-PATCH, self.side + PATCH, PATCH):
                yield [place(corner) for corner in _ring(complex(x, y), complex(x + PATCH, y + PATCH))]
        dice = random.Random("carts")
        for (column, row), houses in self.houses.items():
            for house in houses:
                yield from house.faces()
            cart = complex(BLOCK * column + dice.uniform(10, 40), BLOCK * row + 2.5)
            yield from _solid(_ring(cart, cart + 3 + 1.5j), place(cart)[2] - 1, place(cart)[2] + 1.5)

    @functools.cached_property
    def obj(self) -> bytes:
        numbers: dict[Place, int] = {}
        faces = ["f " + " ".join([str(numbers.setdefault(corner, len(numbers) + 1)) for corner in face])
                 for face in self._faces()]
        return "\n".join([*("v %.3f %.3f %.3f" % corner for corner in numbers), *faces, ""]).encode()

    def _within(self, coordinate: float) -> float:
        """Reflected at the town's edges."""
        return abs((coordinate + self.side) % (2 * self.side) - self.side)

    def anywhere(self, dice: random.Random) -> complex:
        return self.near(complex(dice.uniform(0, self.side), dice.uniform(0, self.side)), 0, dice)

    def near(self, at: complex, distance: float, dice: random.Random) -> complex:
        """About that far from a point, in a street or, one time in four, in a house."""
        angle = dice.uniform(0, math.tau)
        x, y = (self._within(at.real + distance * math.cos(angle)),
                self._within(at.imag + distance * math.sin(angle)))
        aside = dice.uniform(-1.5, 1.5)
        if dice.random() < 0.25:
            block = min(int(x / BLOCK), self.blocks - 1), min(int(y / BLOCK), self.blocks - 1)
            return dice.choice(self.houses[block]).centre + complex(aside, dice.uniform(-1.5, 1.5))
        if dice.random() < 0.5:
            return complex(BLOCK * round(x / BLOCK) + aside, y)
        return complex(x, BLOCK * round(y / BLOCK) + aside)

    def gates(self, count: int) -> list[dict[str, Any]]:
        """Open doors, each across a street."""
        gates = []
        for column, row in random.Random("gates").sample(list(self.houses), min(count, len(self.houses))):
            x, y, z = place(complex(BLOCK * column, BLOCK * row + 14))
            gates.append({"id": f"gate-{column}-{row}", "min": [x - STREET, y - 0.2, z - 2],
                          "max": [x + STREET, y + 0.2, z + 4], "open": True})
        return gates


@functools.cache
def town_of(square_kilometres: float) -> Town:
    return Town(square_kilometres)
