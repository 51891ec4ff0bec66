"""What the client asks of the daemon: the game's queries, and what it needs itself to play paths back."""

import json
import time
from collections.abc import Callable
from urllib.parse import quote

from ._batch import Question
from ._clock import Reading
from ._handlers import call_safely
from ._link import Refusal
from ._paths import Paths
from ._values import Fields, to_json
from .events import Answer, Problem, Ray, Route, build, restate_path

_MAX_QUERIES = 1000
_MAX_LOOKUPS = 100  # in a batch, so that a large handover does not hold up the moves
_CLOCK_INTERVAL = 1


class Questions:
    def __init__(self, paths: Paths, post: Callable[[object], None]) -> None:
        self.queries: list[Question] = []
        self.handed_over: set[str] = set()  # actors whose last path went to another client
        self._paths = paths
        self._post = post
        self._next_reading = 0.0

    def ask(self, query: Fields, handler: Callable[[Answer], object]) -> None:
        def settle(question: Question) -> None:
            reply = question.reply
            if isinstance(reply, Refusal):
                self._post(problem := Problem(reply.code, reply.detail))
                call_safely(handler, Answer([], [], problem))
                return
            paths = [build(Route, each) for each in reply["paths"]]
            call_safely(handler, Answer(paths, [build(Ray, each) for each in reply["rays"]]))

        question = Question("/queries", settle)
        try:
            question.body = json.dumps(to_json(query)).encode()
        except (TypeError, ValueError):
            question.reply = Refusal.of(422, "invalid_value", "a query must be finite, and fit JSON")
        if len(self.queries) >= _MAX_QUERIES:
            question.reply = Refusal.of(429, "too_many_requests", f"{_MAX_QUERIES} queries are waiting")
        if question.reply:
            self._post(question)
        else:
            self.queries.append(question)

    def take(self, with_queries: bool) -> list[Question]:
        ids = [self.handed_over.pop() for _ in range(min(len(self.handed_over), _MAX_LOOKUPS))]
        taken = [Question(f"/actors/{quote(id, safe='')}", self._take_path) for id in ids]
        # No event says that the clock has been stopped, started or stepped.
        if self._paths.last and time.monotonic() >= self._next_reading:
            self._next_reading = time.monotonic() + _CLOCK_INTERVAL
            taken.append(Question("", self._set_clock))
        if with_queries:
            taken, self.queries = taken + self.queries, []
        return taken

    def _take_path(self, question: Question) -> None:
        path = restate_path(question.reply) if isinstance(question.reply, dict) else None
        if path and path.actor not in self._paths.last:
            self._paths.last[path.actor] = path
            self._post(path)

    def _set_clock(self, question: Question) -> None:
        if isinstance(question.reply, dict):
            self._paths.clock.set(Reading(question.reply, question.asked, question.answered))
