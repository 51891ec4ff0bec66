"""What the game knows of an actor, and how one walks and turns."""

from dataclasses import dataclass, field
from typing import NamedTuple

from boxes import direction
from paths import route

TICK = 0.1


class Build(NamedTuple):
    health: float
    damage: float
    run: float


BUILDS = {"townsfolk": Build(60, 3, 4), "guard": Build(150, 12, 5), "bandit": Build(100, 8, 4.8),
          "wolf": Build(70, 7, 6), "deer": Build(50, 2, 6.5), "companion": Build(150, 10, 6),
          "player": Build(200, 22, 5.5)}
WALK = 1.4


def _rounded(point: complex) -> complex:
    """To the millimetre. It is short to send, and npcd and the measures get the same figures."""
    return complex(round(point.real * 1000) / 1000, round(point.imag * 1000) / 1000)


@dataclass(eq=False, slots=True)
class Body:
    id: str
    role: str  # a template of the cast, or "player"
    at: complex
    facing: complex = 1j
    altitude: float = 0
    health: float = 100
    asleep: bool = False
    sneaking: bool = False
    resisting_arrest: bool = False
    bounty: float = 0
    moved: bool = False
    goal: complex | None = None
    way: list[complex] = field(default_factory=list)

    @property
    def build(self) -> Build:
        return BUILDS[self.role]

    def span(self, other: "Body") -> float:
        return abs(complex(abs(other.at - self.at), other.altitude - self.altitude))

    def place(self, at: complex, altitude: float = 0) -> None:
        self.at, self.altitude, self.goal, self.moved = _rounded(at), altitude, None, True

    def turn(self, heading: complex) -> None:
        facing = _rounded(direction(heading))
        if heading and facing != self.facing:
            self.facing, self.moved = facing, True

    def face(self, point: complex) -> None:
        self.turn(point - self.at)

    def walk(self, goal: complex, speed: float) -> bool:
        """Takes one tick's step, facing the way it goes. True once it is as near as it can get."""
        if goal != self.goal and (self.goal is None or abs(goal - self.goal) > 0.2 * abs(goal - self.at)):
            self.goal, self.way = goal, route(self.at, goal)
        if not self.way:
            if goal == self.goal:
                return True
            self.goal, self.way = goal, route(self.at, goal)
        offset, stride = self.way[-1] - self.at, speed * TICK
        self.turn(offset if abs(offset) > 0.01 else 0)
        self.at = _rounded(self.way.pop() if abs(offset) <= stride else self.at + direction(offset) * stride)
        self.moved = True
        return False
