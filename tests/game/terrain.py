"""What the game asks of the place where it is played. The answers never come from npcd's rays."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple, Protocol

from link import Json


class Spot(NamedTuple):
    at: complex
    altitude: float = 0

    @staticmethod
    def read(position: list[float]) -> "Spot":
        return Spot(complex(position[0], position[1]), position[2])

    def position(self) -> list[float]:
        return [self.at.real, self.at.imag, self.altitude]

    def span(self, other: "Spot") -> float:
        return abs(complex(abs(other.at - self.at), other.altitude - self.altitude))

    def __str__(self) -> str:
        return f"{self.at.real:.2f},{self.at.imag:.2f},{self.altitude:.2f}"


class Passage(NamedTuple):
    """Whoever walks to `near` is then at `far`, in another space."""
    near: complex
    far: complex


class Terrain(Protocol):
    def is_clear(self, a: complex, b: complex, a_height: float, b_height: float) -> bool:
        """Whether the line from a to b touches nothing."""

    def floors(self, at: complex) -> list[float]:
        """The height of each surface over or under a point."""

    def beside(self, at: complex) -> complex:
        """The point, or if that is known to be out of an NPC's reach, the nearest that is not."""

    def route(self, start: Spot, goal: Spot) -> list[Spot]:
        """The points to walk to, last first, and at least one."""

    def space(self, at: complex) -> str:
        """The one that a point is in."""

    def passage(self, start: complex, goal: complex) -> Passage | None:
        """The way to take, if the goal is in another space."""

    def is_barred(self, at: complex) -> bool:
        """Whether a player who is here must wait."""

    def haven(self, dice: Random) -> Spot:
        """Where a player comes to life."""

    def change(self, now: float, occupied: Iterable[complex]) -> list[Json]:
        """Opens or shuts what is due, and returns the entries of `spaces` that say so."""
