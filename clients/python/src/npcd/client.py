"""What the game calls."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Literal, TypeVar

from ._batch import Batch
from ._follower import Census, Follower
from ._handlers import Handlers
from ._link import Health, Link
from ._mirror import Mirror
from ._sender import Sender
from ._values import Fields
from .events import Action, Authority, Event, Problem, Removed, Status, Woke

_MAX_WAITING = 10_000
_DECISION = ("action", "target", "weight", "reason", "point")

News = TypeVar("News", bound=Event | Status | Problem)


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
        self._inbox: deque[object] = deque()  # from both threads, and from the mirror
        self._handlers = Handlers()
        post = self._inbox.append
        self._mirror = Mirror({"ttl": ttl, "authority": authority} if authority else {"ttl": ttl}, post)
        self._sender = Sender(Link(url, world, token, post))
        self._follower = Follower(Link(url, world, token, post), json.dumps(fields, allow_nan=False).encode(),
                                  authority, lambda: len(self._inbox) >= _MAX_WAITING)
        self._health = {self._sender.link: True, self._follower.link: False}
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
        return self._is_sending or self._mirror.has_changes

    def on(self, kind: type[News], handler: Callable[[News], object]) -> None:
        """Has `flush` call the handler with each of that kind, such as `Action`, `Event` or `Problem`."""
        self._handlers.listed.append((kind, handler))

    def set_actor(self, id: str, /, **fields: object) -> None:
        """Creates an actor, which takes `position` and `kind` or `template`, or changes the fields given."""
        self._mirror.set_actor(_checked(id), fields)

    def set_template(self, id: str, /, **fields: object) -> None:
        """Creates a template, or changes the fields given. Only the world's owner may."""
        self._mirror.set_template(_checked(id), fields)

    def move(self, id: str, position: Iterable[float], facing: Iterable[float] | None = None) -> None:
        """Does nothing for an id that `set_actor` has not been given. Moves travel as 32-bit floats."""
        self._mirror.move(id, position, facing)

    def remove(self, id: str) -> None:
        """Removes one of this client's actors."""
        self._mirror.remove(id)

    def set_space(self, id: str, *, wind: Iterable[float] | None = None,
                  boxes: Iterable[dict[str, Iterable[float]]] | None = None) -> None:
        """Sets the wind, or the boxes that block sight, each as {"min": corner, "max": corner}."""
        self._mirror.set_space(_checked(id), {"wind": wind, "boxes": boxes})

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
        if self._has_joined and not self._is_sending and not self._is_closed:
            self._send()

    def close(self, timeout: float = 1) -> None:
        """Removes the actors that it created, waiting so many seconds at most. `ttl` is the fallback."""
        if self._is_closed:
            return
        self._is_closed = True
        self._follower.link.stop()
        for actor in list(self._mirror.actors.values()):
            if actor.own:
                self._mirror.remove(actor.id)
        if self._has_joined:
            self._send()
        self._sender.batches.put(None)
        self._sender.join(timeout)
        self._sender.link.stop()

    def _send(self) -> None:
        if batch := self._mirror.take():
            self._is_sending = True
            self._sender.batches.put(batch)

    def _receive(self, news: object) -> None:
        if isinstance(news, Batch):
            self._is_sending = False
            self._mirror.settle(news)
        elif isinstance(news, Census):
            self._resynchronise(news)
        elif isinstance(news, Health):
            self._note_health(news)
        else:
            if isinstance(news, Removed):
                self._mirror.resend(news.actor)
            elif isinstance(news, Authority):
                self._mirror.note_holder(news.actor, news.authority)
            elif isinstance(news, Woke):
                self._mirror.note_waking(news.actor)
            self._handlers.call(news)
            if isinstance(news, Removed):
                self._announce_rebirth(news)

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
        self._mirror.resend_all()
        # An NPC that the daemon has lost starts again at `none`, and no event will say so.
        lost: dict[str, Fields] = {
            id: {"space": "main", **actor.fields, "kind": actor.kind, "state": {"action": "none"}}
            for id, actor in self._mirror.actors.items() if actor.own and actor.fields}
        for id, actor in (lost | census.actors).items():
            holder, state = actor.get("authority") or None, actor["state"]
            if actor["kind"] == "player" or (self._authority and holder != self._authority):
                continue
            if state.get("woken"):
                self._receive(Woke(actor=id, space=actor["space"], authority=holder, resync=True))
            if not is_first or state["action"] != "none":
                decision = {key: state[key] for key in _DECISION if key in state}
                self._handlers.call(
                    Action(actor=id, space=actor["space"], authority=holder, resync=True, **decision))


def _checked(id: str) -> str:
    if not isinstance(id, str):
        raise TypeError(f"an id must be a str, not {type(id).__name__}")
    return id
