"""The game's handlers, and the log that stands in where it has none."""

import logging
from collections.abc import Callable
from typing import Any

from .events import Problem, Status

_MAX_REMEMBERED = 1000

_log = logging.getLogger("npcd")


def call_safely(handler: Callable[[Any], object], news: object) -> None:
    try:
        handler(news)
    except Exception:
        _log.exception("a handler of %s failed", type(news).__name__)


class Handlers:
    def __init__(self) -> None:
        self.listed: list[tuple[type, Callable[[Any], object]]] = []
        self._logged: set[Problem] = set()

    def call(self, news: object) -> None:
        handlers = [handler for kind, handler in self.listed if isinstance(news, kind)]
        for handler in handlers:
            call_safely(handler, news)
        if not handlers:
            self._write_log(news)

    def _write_log(self, news: object) -> None:
        if isinstance(news, Status) and news.connected:
            _log.info("npcd is connected")
        elif isinstance(news, Status):
            _log.warning("npcd is away: %r", news.detail)
        elif isinstance(news, Problem) and news not in self._logged:
            if len(self._logged) >= _MAX_REMEMBERED:
                self._logged.clear()
            self._logged.add(news)
            _log.warning("npcd: %r", news)
