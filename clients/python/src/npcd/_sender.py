"""The thread that sends batches, one request at a time, until each is applied or refused."""

import itertools
import queue
import threading
import uuid
from collections.abc import Callable
from typing import TypeVar

from ._batch import Batch, Entry, Move, encode_moves, encode_update, locate
from ._link import Link, Refusal
from .events import Problem

_MAX_BYTES = 4 * 1024 * 1024
_MAX_ENTRIES = 10_000

# An actor without one of these would be another actor, or elsewhere.
_ESSENTIAL = ("id", "kind", "template", "position", "space")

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
            entry, name = locate(entries, refusal.pointer)
            if entry is None and len(entries) > 1:
                return _in_halves(self._send_update, batch, entries)
            entry = entry or entries[0]
            self.link.post(Problem(refusal.code, refusal.detail, entry.id))
            if entry.section == "reports" or name in _ESSENTIAL or name not in entry.fields:
                entry.refused, entry.fault = True, name
                entries = [other for other in entries if not other.refused]
                continue
            # A misspelt name is likely to be in every entry, and would take a round trip for each.
            for other in entries if refusal.code == "unknown_field" else [entry]:
                if other.section == entry.section:
                    other.fields.pop(name, None)

    def _deliver(self, batch: Batch, path: str, body: bytes) -> Refusal | None:
        """Repeats the same bytes under one key. Returns a refusal only if the body is at fault."""
        if len(body) > _MAX_BYTES:
            return Refusal(413, b'{"code": "too_large", "detail": "it is over 4 MiB"}')
        query = {"key": next(self._keys), "limit": 1}  # events come by the stream
        while not self.link.stopped.is_set():
            try:
                reply = self.link.call("POST", path, query, body)
                batch.unknown.update(reply["unknown"])
                batch.denied.update(reply["denied"])
                self.link.succeed()
                break
            except Refusal as refusal:
                if refusal.status in (400, 413, 422) or refusal.pointer == "/templates":  # not the owner
                    self.link.succeed()
                    return refusal
                if refusal.code == "world_not_found":
                    self.link.back_off()  # the follower is making it again
                else:
                    self.link.fail(refusal)
            except Exception as error:  # whatever answers at that address, the thread must go on
                self.link.fail(error)
        return None


def _in_halves(send: Callable[[Batch, list[Item]], None], batch: Batch, items: list[Item]) -> None:
    send(batch, items[:len(items) // 2])
    send(batch, items[len(items) // 2:])
