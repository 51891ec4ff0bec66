"""The town with an inn, which is a space of its own.

The inn lies where nobody goes in `main`, so the game can tell a body's space from its position.
"""

from boxes import Box, is_clear
from link import Json
from terrain import Passage, Spot
from town import Town

INN = Box(-76, -6, -60, 6, 0)
INN_WALLS = [Box(-77, -7, -76, 7, 4), Box(-60, -7, -59, 7, 4), Box(-77, -7, -59, -6, 4),
             Box(-77, 6, -59, 7, 4)]
TAPROOM = -68 + 1j
# The way in is at the south side of a house by the square.
WAY_IN, WAY_OUT = Passage(15 + 10j, -68 - 4.5j), Passage(-68 - 5j, 15 + 9.5j)
_PLOT = INN.grown(1)


def link_to(space: str, passage: Passage) -> Json:
    return {"id": "door", "from": Spot(passage.near).position(), "to": Spot(passage.far).position(),
            "space": space}


class TownWithInn(Town):
    def is_clear(self, a: complex, b: complex, a_height: float, b_height: float) -> bool:
        if _PLOT.holds(a) or _PLOT.holds(b):
            return is_clear(INN_WALLS, a, b, a_height, b_height)
        return super().is_clear(a, b, a_height, b_height)

    def space(self, at: complex) -> str:
        return "inn" if _PLOT.holds(at) else "main"

    def passage(self, start: complex, goal: complex) -> Passage | None:
        if _PLOT.holds(start) == _PLOT.holds(goal):
            return None
        return WAY_OUT if _PLOT.holds(start) else WAY_IN
