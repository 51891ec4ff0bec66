"""The hour that the game has set, kept so that a lost world does not begin again at midnight."""

import time
from collections.abc import Callable

from ._batch import Entry
from .events import Problem


class Day:
    def __init__(self, complain: Callable[[Problem], None]) -> None:
        self._complain = complain
        self._wanted: float | None = None
        self._sent: Entry | None = None
        self._accepted: tuple[float, float] | None = None  # the hour, and the game's time then
        self._day_length: float | None = None  # of a world that is yet to have its hour back

    @property
    def is_due(self) -> bool:
        return self._wanted is not None or self._day_length is not None

    def set(self, hour: float) -> None:
        try:
            if 0 <= hour <= 24:
                self._wanted = float(hour)
                return
        except (TypeError, ValueError):
            pass
        self._complain(Problem("invalid_value", "hour must be a number from 0 to 24"))

    def restore(self, day_length: float) -> None:
        self._day_length = day_length

    def take(self) -> list[Entry]:
        hour = self._wanted
        if hour is None and self._accepted and self._day_length is not None:
            hour, since = self._accepted
            if self._day_length:
                hour = (hour + 24 * (time.monotonic() - since) / self._day_length) % 24
        self._wanted = self._day_length = None
        self._sent = None if hour is None else Entry("hour", None, {"hour": hour})
        return [self._sent] if self._sent else []

    def settle(self) -> None:
        if self._sent and not self._sent.refused:
            self._accepted = self._sent.fields["hour"], time.monotonic()
        self._sent = None
