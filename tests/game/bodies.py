"""What the game knows of an actor, and how one walks and turns."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from boxes import direction
from days import Entry
from playback import Path
from terrain import Spot, Terrain
from town import Town

TICK = 0.1


class Build(NamedTuple):
    health: float
    damage: float
    run: float


BUILDS = {"townsfolk": Build(60, 3, 4), "guard": Build(150, 12, 5), "bandit": Build(100, 8, 4.8),
          "wolf": Build(70, 7, 6), "deer": Build(50, 2, 6.5), "companion": Build(150, 10, 6),
          "player": Build(200, 22, 5.5), "beggar": Build(60, 3, 4), "shopkeeper": Build(60, 3, 4),
          "night_watch": Build(150, 12, 5), "boss": Build(3000, 16, 5), "spearman": Build(200, 6, 4.8),
          "archer": Build(200, 6, 4.8), "healer": Build(200, 5, 4.8)}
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
    gold: float = 0
    space: str = "main"  # as npcd knows it
    target: str = ""
    activity: str = ""  # the one that it is playing, or is on its way to
    day: tuple[Entry, ...] = ()
    effects: list[tuple[str, float]] = field(default_factory=list)  # field and amount, until npcd ends it
    moved: bool = False
    terrain: Terrain = field(default_factory=Town)
    goal: Spot | None = None
    way: list[Spot] = field(default_factory=list)
    path: Path | None = None  # the last that npcd gave, unless the game has moved the body since

    @property
    def build(self) -> Build:
        return BUILDS[self.role]

    @property
    def run_speed(self) -> float:
        return self.build.run + sum(amount for name, amount in self.effects if name == "run_speed")

    @property
    def can_act(self) -> bool:
        return self.health > 0 and not self.asleep and not self.is_under("incapacitated")

    def is_under(self, effect: str) -> bool:
        return any(name == effect for name, _ in self.effects)

    @property
    def spot(self) -> Spot:
        return Spot(self.at, self.altitude)

    def as_at(self, time: float) -> "Body":
        """Within a tick, only those that npcd moves are anywhere but where the tick found them."""
        if not self.path:
            return self
        (at, altitude), facing = self.path.pose(time)
        return replace(self, at=at, altitude=altitude, facing=facing)

    def span(self, other: "Body") -> float:
        return abs(complex(abs(other.at - self.at), other.altitude - self.altitude))

    def place(self, at: complex, altitude: float = 0) -> None:
        self.at, self.altitude, self.goal, self.moved = _rounded(at), altitude, None, True
        self.path = None

    def turn(self, heading: complex) -> None:
        facing = _rounded(direction(heading))
        if heading and facing != self.facing:
            self.facing, self.moved = facing, True

    def face(self, point: complex) -> None:
        self.turn(point - self.at)

    def walk(self, at: complex, speed: float, altitude: float = 0) -> bool:
        """Takes one tick's step, facing the way it goes. True once it is as near as it can get."""
        if not (passage := self.terrain.passage(self.at, at)):
            return self._step(Spot(at, altitude), speed)
        if self._step(Spot(passage.near), speed):
            self.place(passage.far)
        return False

    def _step(self, goal: Spot, speed: float) -> bool:
        if goal != self.goal and (self.goal is None or goal.span(self.goal) > 0.2 * goal.span(self.spot)):
            self.goal, self.way = goal, self.terrain.route(self.spot, goal)
        if not self.way:
            if goal == self.goal:
                return True
            self.goal, self.way = goal, self.terrain.route(self.spot, goal)
        offset, stride = self.way[-1].at - self.at, speed * TICK
        self.turn(offset if abs(offset) > 0.01 else 0)
        if abs(offset) <= stride:
            reached, self.altitude = self.way.pop()
        else:
            reached = self.at + direction(offset) * stride
            self.altitude += (self.way[-1].altitude - self.altitude) * stride / abs(offset)
        self.at, self.moved = _rounded(reached), True
        return False
