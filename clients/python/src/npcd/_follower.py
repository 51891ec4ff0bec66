"""The thread that makes the world, follows its events, and finds its place again after a gap."""

import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from ._clock import Reading
from ._link import Link, Refusal
from ._values import Fields
from .events import Event, decode

_SILENCE = 45  # seconds; the daemon sends a comment every 15


@dataclass(frozen=True)
class Census:
    """The world's actors, by id, at the point from which events follow."""
    actors: dict[str, Fields]
    reading: Reading
    was_lost: bool  # the world was found to be gone since the last census


@dataclass(frozen=True)
class Heard:
    event: Event
    at: float


class Follower(threading.Thread):
    def __init__(self, link: Link, world: bytes, authority: str | None, is_full: Callable[[], bool]) -> None:
        super().__init__(name="npcd follower", daemon=True)
        self.link = link
        self._world = world
        self._filter: dict[str, object] = {"authority": authority} if authority else {}
        self._is_full = is_full
        self._has_world = self._was_lost = False
        self._cursor: str | None = None

    def run(self) -> None:
        while not self.link.stopped.is_set():
            try:
                if not self._has_world:
                    self._join_world()
                if self._cursor is None:
                    self._take_census()
                self._follow()
            except Refusal as refusal:
                if refusal.code == "cursor_expired":
                    self._cursor = None
                    self.link.back_off()
                elif refusal.code == "world_not_found" and self._has_world:
                    self._has_world, self._was_lost = False, True
                    self.link.back_off()
                else:
                    self.link.fail(refusal)
            except Exception as error:  # whatever answers at that address, the thread must go on
                self.link.fail(error)
        self.link.hang_up()

    def _join_world(self) -> None:
        asked = time.monotonic()
        try:
            world = self.link.call("PUT", "", {}, self._world)
        except Refusal as refusal:
            if refusal.status != 403:
                raise
            world = self.link.call("GET", "", {})  # a member takes the world as its owner made it
        self._cursor = None if world["actor_count"] else world["cursor"]
        self._has_world = True
        if self._cursor:
            self._post_census({}, Reading(world, asked, time.monotonic()))

    def _post_census(self, actors: dict[str, Fields], reading: Reading) -> None:
        self.link.post(Census(actors, reading, self._was_lost))
        self._was_lost = False

    def _take_census(self) -> None:
        query: dict[str, object] = {"fields": "kind,space,authority,state", "limit": 10_000}
        first = page = self.link.call("GET", "/actors", query)
        actors = list(page["actors"])
        while "next" in page:
            page = self.link.call("GET", "/actors", {**query, "page": page["next"]})
            actors += page["actors"]
        asked = time.monotonic()
        reading = Reading(self.link.call("GET", "", {}), asked, time.monotonic())
        self._post_census({actor["id"]: actor for actor in actors}, reading)
        self._cursor = first["cursor"]

    def _follow(self) -> None:
        query: dict[str, object] = {"after": self._cursor, **self._filter}
        with self.link.open("GET", "/stream", query, timeout=_SILENCE) as stream:
            self.link.succeed()
            is_error = False
            for line in stream:
                is_error = is_error or line.startswith(b"event: error")
                if not line.startswith(b"data:") or not line.endswith(b"\n"):
                    continue
                data = json.loads(line[5:])
                if is_error:
                    self.link.hang_up()
                    raise Refusal(data["status"], line[5:])
                if event := decode(data):
                    self.link.post(Heard(event, time.monotonic()))
                self._cursor = data["cursor"]
                while self._is_full() and not self.link.stopped.wait(0.05):
                    pass  # the daemon keeps the rest until the game catches up
        raise ConnectionError("the stream of events ended")
