"""The game's clock, and the entries of a routine."""

from typing import NamedTuple

from link import Json
from terrain import Spot

DAY = 2880  # the default `day_length`
FIRST_HOUR = 17.5


def hour_at(time: float) -> float:
    return (FIRST_HOUR + 24 * time / DAY) % 24


class Entry(NamedTuple):
    hour: float
    activity: str
    points: tuple[complex, ...]  # several make a patrol
    wander: float = 0
    asleep: bool = False
    space: str = "main"

    def for_npcd(self) -> Json:
        points = [Spot(at).position() for at in self.points]
        entry: Json = {"from": self.hour, "activity": self.activity, "space": self.space}
        if len(points) > 1:
            return {**entry, "patrol": points}
        extras = {"wander": self.wander, "asleep": self.asleep}
        return {**entry, "at": points[0], **{key: value for key, value in extras.items() if value}}

    def is_at(self, at: complex, within: float) -> bool:
        return any(abs(point - at) <= self.wander + within for point in self.points)


def read_day(routine: list[Json], home: complex) -> tuple[Entry, ...]:
    """A template's routine, which names no place but the home."""
    return tuple(Entry(each["from"], each["activity"], (home,), each.get("wander", 0),
                       each.get("asleep", False)) for each in routine)


def due(day: tuple[Entry, ...], time: float) -> Entry:
    hour = hour_at(time)
    return min(day, key=lambda entry: (hour - entry.hour) % 24)
