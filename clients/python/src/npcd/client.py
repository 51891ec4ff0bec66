"""What the game calls."""

import json
import os
import pathlib
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, TypeVar

from ._batch import Batch, Question
from ._follower import Census, Follower, Heard
from ._handlers import Handlers
from ._levels import Levels, Outcome, Upload
from ._link import Health, Link
from ._mirror import Mirror
from ._paths import Paths, Pose
from ._questions import Questions
from ._sender import Sender
from ._values import Fields, Vector
from .events import (Action, Activity, Answer, Authority, Entered, Event, Level, Path, Problem, Removed,
                     Status, Woke, restate_path, restate_routine)

_MAX_WAITING = 10_000
_DECISION = ("action", "target", "weight", "reason", "point", "behaviour", "range")
_FORMATS = {".obj": "obj", ".glb": "glb", ".json": "json"}

News = TypeVar("News", bound=Event | Level | Status | Problem)


class Client:
    """A game's connection to one world. Use it from one thread, and call `flush` once a frame.

    No call but `close` waits for the daemon, and none raises because of it. `up`, `units_per_metre` and
    `settings` are the world's. Actors outlive the game by `ttl` seconds, or for ever with 0. In a shared
    world, `authority` is this client's name: its actors are stamped with it, and it hears only their events.
    """

    def __init__(self, world: str, *, url: str = "http://127.0.0.1:7168", token: str | None = None,
                 up: Literal["y", "z"] | None = None, units_per_metre: float | None = None,
                 settings: Mapping[str, object] | None = None, ttl: float = 10,
                 authority: str | None = None) -> None:
        if ttl != 0 and not 0.05 <= ttl <= 1e9:
            raise ValueError("ttl must be 0, or 0.05 seconds or more")
        fields = {"up": up, "units_per_metre": units_per_metre, "settings": dict(settings or {})}
        self._authority = authority
        self._inbox: deque[object] = deque()  # from the threads, and from the mirror
        self._handlers = Handlers()
        post = self._inbox.append
        self._paths = Paths()
        self._questions = Questions(self._paths, post)
        self._levels = Levels(Link(url, world, token, post))
        self._mirror = Mirror({"ttl": ttl, "authority": authority} if authority else {"ttl": ttl}, post,
                              self._paths, self._levels.is_pending)
        self._sender = Sender(Link(url, world, token, post))
        self._follower = Follower(Link(url, world, token, post), json.dumps(fields, allow_nan=False).encode(),
                                  authority, lambda: len(self._inbox) >= _MAX_WAITING)
        self._health = {self._sender.link: True, self._levels.link: True, self._follower.link: False}
        self._status: Status | None = None
        self._has_joined = self._is_sending = self._is_flushing = self._is_closed = False
        self._sender.start()
        self._follower.start()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def connected(self) -> bool:
        """Whether changes and events were getting through, as of the last `flush`."""
        return all(self._health.values()) and not self._is_closed

    @property
    def pending(self) -> bool:
        """Whether the daemon has yet to answer for something, as of the last `flush`."""
        return (self._is_sending or self._mirror.has_changes or self._levels.are_pending
                or bool(self._questions.queries))

    @property
    def time(self) -> float:
        """The world's time, by the client's estimate."""
        return self._paths.clock.now()

    def on(self, kind: type[News], handler: Callable[[News], object]) -> None:
        """Has `flush` call the handler with each of that kind, such as `Action`, `Event` or `Problem`."""
        self._handlers.listed.append((kind, handler))

    def set_actor(self, id: str, /, **fields: object) -> None:
        """Creates an actor, which takes `position` and `kind` or `template`, or changes the fields given."""
        self._mirror.set_actor(_checked(id), fields)

    def set_template(self, id: str, /, **fields: object) -> None:
        """Creates a template, or changes the fields given. Only the world's owner may."""
        self._mirror.set_template(_checked(id), fields)

    def set_behaviour(self, id: str, /, **fields: object) -> None:
        """Creates a behaviour, or changes the fields given. Only the world's owner may."""
        self._mirror.set_behaviour(_checked(id), fields)

    def remove_behaviour(self, id: str) -> None:
        """Removes a behaviour, and takes it out of every list that names it. Only the world's owner may."""
        self._mirror.remove_behaviour(_checked(id))

    def set_hour(self, hour: float) -> None:
        """Sets the clock that routines go by, from 0 to 24. Only the world's owner may."""
        self._mirror.day.set(hour)

    def move(self, id: str, position: Iterable[float], facing: Iterable[float] | None = None) -> None:
        """Does nothing for an id that `set_actor` has not been given. Moves travel as 32-bit floats.

        For an NPC that npcd moves, each call is a knock-back or a teleport.
        """
        self._mirror.move(id, position, facing)

    def position(self, id: str) -> Vector | None:
        """Where its last path has brought an NPC that npcd moves. None for any other, or with no path yet."""
        return pose[0] if (pose := self._pose(id)) else None

    def facing(self, id: str) -> Vector | None:
        """The way that it faces there."""
        return pose[1] if (pose := self._pose(id)) else None

    def remove(self, id: str) -> None:
        """Removes one of this client's actors."""
        self._mirror.remove(id)

    def set_level(self, id: str, file: bytes | str | os.PathLike[str], /, **options: object) -> None:
        """Uploads a file's bytes, or the file at a path, whose suffix gives the `format` unless you do.

        A `Level` comes when it is baked, or else a `Problem`. Raises OSError if the path can't be read.
        """
        options = {name: value for name, value in options.items() if value is not None}
        if isinstance(file, (str, os.PathLike)):
            options.setdefault("format", _FORMATS.get(pathlib.Path(file).suffix.lower(), "obj"))
            file = pathlib.Path(file).read_bytes()
        self._levels.add(Upload(_checked(id), bytes(file), options))

    def set_space(self, id: str, *, wind: Iterable[float] | None = None,
                  boxes: Iterable[Mapping[str, object]] | None = None, level: str | None = None,
                  doors: Iterable[Mapping[str, object]] | None = None,
                  links: Iterable[Mapping[str, object]] | None = None,
                  remove_doors: Iterable[str] | None = None,
                  remove_links: Iterable[str] | None = None) -> None:
        """Changes the fields given. `boxes` are replaced whole, while `doors` and `links` merge by id."""
        self._mirror.set_space(_checked(id), {
            "wind": wind, "boxes": boxes, "level": level, "doors": doors, "links": links,
            "remove_doors": remove_doors, "remove_links": remove_links})

    def query(self, handler: Callable[[Answer], object], /, *, paths: Iterable[Mapping[str, object]] = (),
              rays: Iterable[Mapping[str, object]] = ()) -> None:
        """Asks for ways and lines of sight, each as {"from": point, "to": point} and perhaps a "space".

        It goes after the changes made so far, and a later `flush` calls the handler.
        """
        self._questions.ask({"paths": paths, "rays": rays}, handler)

    def hit(self, actor: str, target: str, damage: float | None = None) -> None:
        """Reports a blow. It doesn't lower the target's `health`, which is the game's to set."""
        self._mirror.report(type="hit", actor=actor, target=target, damage=damage)

    def engage(self, actor: str, target: str) -> None:
        """Sets one actor on another."""
        self._mirror.report(type="engage", actor=actor, target=target)

    def truce(self, actor: str, duration: float | None = None) -> None:
        """Ends an actor's fights, as for a surrender or a respawn."""
        self._mirror.report(type="truce", actor=actor, duration=duration)

    def sight(self, actor: str, target: str, clear: bool) -> None:
        """Answers a `SightQuery`."""
        self._mirror.report(type="sight", actor=actor, target=target, clear=clear)

    def noise(self, position: Iterable[float], range: float, actor: str | None = None,
              space: str | None = None) -> None:
        """Reports a sound that carries so far. Its maker and their allies pay it no heed."""
        self._mirror.report(type="noise", position=position, range=range, actor=actor, space=space)

    def crime(self, actor: str, crime: str, target: str | None = None, value: float | None = None) -> None:
        """Reports a crime, by its key in the setting `crimes`. `value` is that of what a `theft` took."""
        self._mirror.report(type="crime", actor=actor, crime=crime, target=target, value=value)

    def effect(self, target: str, field: str, duration: float, amount: float | None = None,
               actor: str | None = None) -> None:
        """For so many seconds, adds `amount` to a number, or sets a flag. `actor` is the source."""
        self._mirror.report(type="effect", target=target, field=field, duration=duration, amount=amount,
                            actor=actor)

    def threat(self, actor: str, target: str, amount: float) -> None:
        """Adds to the threat that `target` holds for `actor`, or with a negative amount takes from it."""
        self._mirror.report(type="threat", actor=actor, target=target, amount=amount)

    def taunt(self, actor: str, target: str, duration: float) -> None:
        """Makes `target` fight `actor` for so many seconds."""
        self._mirror.report(type="taunt", actor=actor, target=target, duration=duration)

    def heal(self, actor: str, target: str, amount: float) -> None:
        """Draws the threat of those who fight `target`. Its `health` is the game's to set."""
        self._mirror.report(type="heal", actor=actor, target=target, amount=amount)

    def flush(self) -> None:
        """Calls the handlers with what has come, then sends what has changed unless a batch is under way."""
        if self._is_flushing:
            return
        self._is_flushing = True
        try:
            for _ in range(len(self._inbox)):
                if not self._is_closed:
                    self._receive(self._inbox.popleft())
        finally:
            self._is_flushing = False
        if not self._has_joined or self._is_closed:
            return
        self._levels.send_next()
        if not self._is_sending:
            must_wait = self._levels.are_pending and self._mirror.awaits_level
            self._send(self._questions.take(with_queries=not must_wait))

    def close(self, timeout: float = 1) -> None:
        """Removes the actors that it created, waiting so many seconds at most. `ttl` is the fallback."""
        if self._is_closed:
            return
        self._is_closed = True
        self._follower.link.stop()
        self._levels.link.stop()
        for actor in list(self._mirror.actors.values()):
            if actor.own:
                self._mirror.remove(actor.id)
        if self._has_joined:
            self._send([])
        self._sender.batches.put(None)
        self._sender.join(timeout)
        self._sender.link.stop()

    def _pose(self, id: str) -> Pose | None:
        return None if self._mirror.mover_of(id) == "game" else self._paths.pose(id)

    def _send(self, questions: list[Question]) -> None:
        batch = self._mirror.take() or Batch()
        batch.questions = questions
        if batch.updates or questions:
            self._is_sending = True
            self._sender.batches.put(batch)

    def _receive(self, news: object) -> None:
        if isinstance(news, Batch):
            self._is_sending = False
            self._mirror.settle(news)
            for world_time, at in news.times:
                self._paths.clock.hear(world_time, at)
        elif isinstance(news, Question):
            news.settle(news)
        elif isinstance(news, Outcome):
            self._levels.settle(news)
            if news.news:
                self._handlers.call(news.news)
        elif isinstance(news, Census):
            self._resynchronise(news)
        elif isinstance(news, Health):
            self._note_health(news)
        elif isinstance(news, Heard):
            self._paths.clock.hear(news.event.time or 0, news.at)
            self._take_event(news.event)
        else:
            self._handlers.call(news)

    def _take_event(self, event: Event) -> None:
        id = event.actor
        if isinstance(event, Path):
            self._paths.last[id] = event
        elif isinstance(event, Entered):
            facing = self.facing(id)
            self._paths.last[id] = Path(actor=id, space=event.space, points=[event.point], speed=0,
                                        facing=list(facing) if facing else None)
        elif isinstance(event, Removed):
            self._mirror.resend(id)
            self._paths.last.pop(id, None)
        elif isinstance(event, Authority):
            self._note_handover(event)
        elif isinstance(event, Woke) and event.reason != "routine":
            self._mirror.note_waking(id)
        elif isinstance(event, Activity):
            self._mirror.note_routine(id)
        self._handlers.call(event)
        if isinstance(event, Removed):
            self._announce_rebirth(event)

    def _note_handover(self, event: Authority) -> None:
        """A client with a name hears an NPC's paths only while it holds the NPC. One follows a handover."""
        self._mirror.note_holder(event.actor, event.authority)
        if self._authority:
            self._paths.last.pop(event.actor, None)

    def _announce_rebirth(self, removed: Removed) -> None:
        """An NPC that is sent again starts at `none`, and no event will say so."""
        actor = self._mirror.actors.get(removed.actor)
        if actor and not actor.foreign and actor.own and actor.fields and actor.kind != "player":
            self._handlers.call(Action(actor=actor.id, space=removed.space, authority=removed.authority,
                                       action="none", resync=True))

    def _note_health(self, health: Health) -> None:
        self._health[health.link] = health.status.connected
        is_news = self._status is None or self._status.connected != self.connected
        if is_news and health.status.connected == self.connected:
            self._status = health.status
            self._handlers.call(health.status)

    def _resynchronise(self, census: Census) -> None:
        is_first, self._has_joined = not self._has_joined, True
        for id, actor in census.actors.items():
            self._mirror.note_holder(id, actor["authority"])
        if census.was_lost:
            self._mirror.day.restore(census.reading.world["settings"]["day_length"])
        self._levels.restore_all()
        self._mirror.resend_all({id for id, actor in census.actors.items() if "path" in actor["state"]})
        self._restate_paths(census)
        # An NPC that the daemon has lost starts again at `none`, and no event will say so.
        lost: dict[str, Fields] = {
            id: {"space": "main", **actor.fields, "kind": actor.kind, "state": {"action": "none"}}
            for id, actor in self._mirror.actors.items() if actor.own and actor.fields}
        for id, actor in (lost | census.actors).items():
            holder, state = actor.get("authority") or None, actor["state"]
            if actor["kind"] == "player" or (self._authority and holder != self._authority):
                continue
            if state.get("woken"):
                self._take_event(Woke(actor=id, space=actor["space"], authority=holder, resync=True))
            if not is_first or state["action"] != "none":
                decision = {key: state[key] for key in _DECISION if key in state}
                self._handlers.call(
                    Action(actor=id, space=actor["space"], authority=holder, resync=True, **decision))
            for event in restate_routine(id, actor):
                self._take_event(event)

    def _restate_paths(self, census: Census) -> None:
        self._paths.up = census.reading.world["up"]
        self._paths.clock.set(census.reading)
        paths = [path for actor in census.actors.values()
                 if (path := restate_path(actor)) and self._authority in (None, "", path.authority)]
        self._paths.last = {path.actor: path for path in paths}
        for path in paths:
            self._take_event(path)


def _checked(id: str) -> str:
    if not isinstance(id, str):
        raise TypeError(f"an id must be a str, not {type(id).__name__}")
    return id
