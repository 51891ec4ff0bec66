"""The thread that sends batches, one request at a time, until each is applied or refused."""

import itertools
import queue
import threading
import time
import uuid
from collections.abc import Callable
from typing import TypeVar

from ._batch import Batch, Entry, Move, Question, encode_moves, encode_update, locate
from ._link import Link, Refusal
from ._spaces import PARTS
from .events import Problem

_MAX_BYTES = 4 * 1024 * 1024
_MAX_ENTRIES = 10_000
_BAD_BODY = (400, 413, 422)

# An actor without one of these would be another actor, or elsewhere.
_ESSENTIAL = ("id", "kind", "template", "position", "space")
_ALL_OR_NOTHING = ("reports", "behaviours")

Item = TypeVar("Item", Move, Entry)


class Sender(threading.Thread):
    def __init__(self, link: Link) -> None:
        super().__init__(name="npcd sender", daemon=True)
        self.link = link
        self.batches: queue.SimpleQueue[Batch | None] = queue.SimpleQueue()  # None ends the thread
        run = uuid.uuid4().hex
        self._keys = (f"{run}-{number}" for number in itertools.count())

    def run(self) -> None:
        while batch := self.batches.get():
            for moves in batch.moves:
                self._send_moves(batch, moves)
            for entries in batch.updates:
                self._send_update(batch, entries)
            for question in batch.questions:
                self._ask(question)
            self.link.post(batch)
        self.link.hang_up()

    def _send_moves(self, batch: Batch, moves: list[Move]) -> None:
        refusal = self._deliver(batch, "/moves", encode_moves(moves)) if moves else None
        if refusal and len(moves) > 1:
            _in_halves(self._send_moves, batch, moves)
        elif refusal:
            self.link.post(Problem(refusal.code, refusal.detail, moves[0][0][1:].decode()))

    def _send_update(self, batch: Batch, entries: list[Entry]) -> None:
        if len(entries) > _MAX_ENTRIES:
            return _in_halves(self._send_update, batch, entries)
        while entries and (refusal := self._deliver(batch, "/updates", encode_update(entries))):
            entry, name, item = locate(entries, refusal.pointer)
            if entry is None and len(entries) > 1:
                return _in_halves(self._send_update, batch, entries)
            entry = entry or entries[0]
            self.link.post(Problem(refusal.code, refusal.detail, entry.id))
            if entry.section in _ALL_OR_NOTHING or name in _ESSENTIAL or name not in entry.fields:
                entry.refused, entry.fault = True, name
                entries = [other for other in entries if not other.refused]
                continue
            if name in PARTS and item.isdecimal() and int(item) < len(entry.fields[name]):
                del entry.fields[name][int(item)]
                continue
            if item.isdecimal():
                entry.cut[name] = entry.fields[name]
            # A misspelt name is likely to be in every entry, and would take a round trip for each.
            for other in entries if refusal.code == "unknown_field" and not item else [entry]:
                if other.section == entry.section:
                    other.fields.pop(name, None)

    def _deliver(self, batch: Batch, path: str, body: bytes) -> Refusal | None:
        """Repeats the same bytes under one key. Returns a refusal only if the body is at fault."""
        if len(body) > _MAX_BYTES:
            return Refusal.of(413, "too_large", "it is over 4 MiB")
        query = {"key": next(self._keys), "limit": 1}  # events come by the stream
        reply = self.link.insist("POST", path, query, body, _BAD_BODY)
        if reply is None or isinstance(reply, Refusal):
            return reply
        batch.unknown.update(reply.get("unknown", []))
        batch.denied.update(reply.get("denied", []))
        batch.times.append((reply.get("time", 0), time.monotonic()))
        return None

    def _ask(self, question: Question) -> None:
        method = "POST" if question.body else "GET"
        question.asked = time.monotonic()
        question.reply = self.link.insist(method, question.path, {}, question.body, (*_BAD_BODY, 404))
        question.answered = time.monotonic()
        if question.reply is not None:
            self.link.post(question)


def _in_halves(send: Callable[[Batch, list[Item]], None], batch: Batch, items: list[Item]) -> None:
    send(batch, items[:len(items) // 2])
    send(batch, items[len(items) // 2:])
