"""What the client asks of the daemon: the game's queries, and what it needs itself to play paths back."""

import json
import time
from collections.abc import Callable

from ._batch import Question
from ._clock import Reading
from ._handlers import call_safely
from ._link import Refusal
from ._paths import Paths
from ._values import Fields, to_json
from .events import Answer, Problem, Ray, Route, build

_MAX_QUERIES = 1000
_CLOCK_INTERVAL = 1


class Questions:
    def __init__(self, paths: Paths, post: Callable[[object], None]) -> None:
        self.queries: list[Question] = []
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
        taken = []
        # No event says that the clock has been stopped, started or stepped.
        if self._paths.last and time.monotonic() >= self._next_reading:
            self._next_reading = time.monotonic() + _CLOCK_INTERVAL
            taken.append(Question("", self._set_clock))
        if with_queries:
            taken, self.queries = taken + self.queries, []
        return taken

    def _set_clock(self, question: Question) -> None:
        if isinstance(question.reply, dict):
            self._paths.clock.set(Reading(question.reply, question.asked, question.answered))
