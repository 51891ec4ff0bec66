"""Boxes that stand on the ground, and lines that meet them. A point of the ground is x + yj, in metres."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    west: float
    south: float
    east: float
    north: float
    top: float

    def grown(self, by: float) -> "Box":
        return Box(self.west - by, self.south - by, self.east + by, self.north + by, self.top)

    def holds(self, point: complex) -> bool:
        return self.west <= point.real <= self.east and self.south <= point.imag <= self.north

    def corners(self) -> list[complex]:
        return [complex(x, y) for x in (self.west, self.east) for y in (self.south, self.north)]

    def rim(self, point: complex) -> list[complex]:
        """The nearest point of each side, nearest first."""
        x, y = min(max(point.real, self.west), self.east), min(max(point.imag, self.south), self.north)
        points = complex(self.west, y), complex(self.east, y), complex(x, self.south), complex(x, self.north)
        return sorted(points, key=lambda each: abs(each - point))


def around(centre: complex, width: float, depth: float, top: float) -> Box:
    x, y = centre.real, centre.imag
    return Box(x - width / 2, y - depth / 2, x + width / 2, y + depth / 2, top)


def is_clear(boxes: Iterable[Box], a: complex, b: complex, a_height: float = 0, b_height: float = 0) -> bool:
    """Whether the line from a to b touches none of the boxes."""
    x, y, dx, dy = a.real, a.imag, b.real - a.real, b.imag - a.imag
    left, right = (x, b.real) if dx > 0 else (b.real, x)
    low, high = (y, b.imag) if dy > 0 else (b.imag, y)
    for west, south, east, north, top in boxes:
        if west > right or east < left or south > high or north < low:
            continue
        enters, leaves = 0.0, 1.0
        for start, change, least, most in (x, dx, west, east), (y, dy, south, north):
            if change:
                first, last = sorted(((least - start) / change, (most - start) / change))
                enters, leaves = max(enters, first), min(leaves, last)
        rise = b_height - a_height
        if enters <= leaves and a_height + min(enters * rise, leaves * rise) <= top:
            return False
    return True


def direction(offset: complex) -> complex:
    return offset / abs(offset) if offset else 1j
