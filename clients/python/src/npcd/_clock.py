"""The world's time, as the client estimates it from what it hears."""

import time
from dataclasses import dataclass

from ._values import Fields


@dataclass(frozen=True)
class Reading:
    """The world as the daemon described it, at some moment between two of the game's."""
    world: Fields
    asked: float
    answered: float


class Clock:
    def __init__(self) -> None:
        self._time = self._at = 0.0  # the world's time, and the game's at that moment
        self._is_running = False

    def now(self) -> float:
        return self._time_at(time.monotonic())

    def hear(self, world_time: float, at: float) -> None:
        """A reply or an event may have been long on its way, so it can only put the clock forward."""
        if world_time > self._time_at(at):
            self._time, self._at = world_time, at

    def set(self, reading: Reading) -> None:
        """Keeps the estimate if the reading allows it, so that a slow reply makes nobody jump."""
        estimate, earliest = self._time_at(reading.answered), reading.world["time"]
        self._is_running = reading.world["clock"] == "realtime"
        latest = earliest + (reading.answered - reading.asked if self._is_running else 0)
        self._time, self._at = min(max(estimate, earliest), latest), reading.answered

    def _time_at(self, at: float) -> float:
        return self._time + (at - self._at if self._is_running else 0)
