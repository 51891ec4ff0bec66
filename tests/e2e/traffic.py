"""Writers and subscribers that keep account of what they were told, to be checked against the world."""

import contextlib
import http.client
import json

import websockets

from harness import each, eventually, npc, player
from sockets import HandshakeRefused, status_of

CUT_OFF = (ConnectionError, http.client.HTTPException, websockets.ConnectionClosed,
           websockets.InvalidMessage)


class Unavailable(AssertionError):
    """A 503."""


def expect_success(call):
    call.response.begin()
    if call.response.status == 503:
        raise Unavailable(call.response.read())
    assert call.response.status == 200, call.response.read()
    return call.response


def fetch(world, path, **query):
    """Reads without the check against openapi.json, which is too slow for so much."""
    with world.send("GET", path, **query) as call:
        return json.loads(expect_success(call).read())


def events_after(world, cursor):
    page, events = {"cursor": cursor, "more": True}, []
    while page["more"]:
        page = fetch(world, "/events", after=page["cursor"], limit=10000)
        events += page["events"]
    return events


class Writer:
    """Sends numbered updates, each until it is acknowledged. An update leaves its number in actors, a space,
    two templates and two events, and adds a second to the clock, so a part that is missing or repeated shows.
    Of the templates, one lasts and is changed, and the other is replaced."""

    def __init__(self, world, name, size):
        self.world, self.name = world, name
        self.ids = [f"{name}-{index}" for index in range(size)]
        self.acknowledged = 0
        self.applied = 0  # as of the last audit
        self.duplicates = 0
        self.events = []

    def marks(self, number):
        return [f"{self.name}/{number}/{half}" for half in "ab"]

    def templates(self, number):
        return [self.name, f"{self.name}/{number}"]

    def update(self, number):
        label = f"{number:0128}"
        lasting, passing = self.templates(number)
        return {"key": f"{self.name}/{number}", "step": 1, "scan": True, "remove": self.marks(number),
                "spaces": [{"id": self.name, "wind": [number / 1e6, 0, 0]}],
                "templates": [{"id": lasting, "luck": number}, {"id": passing, "luck": number}],
                "remove_templates": self.templates(number - 1)[1:],
                "actors": [*(npc(actor_id, (number, 10000 * index, 0), space=self.name, faction=label,
                                 party=label, template=[passing, lasting][index % 2],
                                 **({"unset": ["sneak"]} if number % 2 else {"sneak": number}))
                             for index, actor_id in enumerate(self.ids)),
                           *map(player, self.marks(number))]}

    def try_next(self):
        """Returns the reply, which is 200 or 503."""
        number = self.acknowledged + 1
        reply = self.world.try_update(**self.update(number))
        if reply.status != 200:
            reply.refused("storage_unavailable")
            return reply
        assert each("actor", reply.json["events"]) == self.marks(number)
        assert reply.json.get("duplicate", False) == (self.applied == number)
        self.duplicates += self.applied == number
        self.events += reply.json["events"]
        self.acknowledged = number
        return reply

    def run(self):
        """Until the daemon is gone."""
        with contextlib.suppress(*CUT_OFF):
            while True:
                self.try_next().expect(200)

    def audit(self, actors, spaces, templates, marks):
        own = [mark for mark in marks if mark.startswith(self.name + "/")]
        number = self.applied = len(own) // 2
        assert number in (self.acknowledged, self.acknowledged + 1), f"{self.name} has lost updates"
        assert own == [mark for earlier in range(1, number + 1) for mark in self.marks(earlier)]
        assert {actor["id"]: (actor["position"][0], int(actor["faction"]), int(actor["party"]),
                              actor["luck"], actor["sneak"])
                for actor in actors if actor["space"] == self.name} == {
                    actor_id: (number, number, number, number, 5 if number % 2 else number)
                    for actor_id in self.ids if number}
        assert {template["id"]: template["luck"] for template in templates
                if template["id"].partition("/")[0] == self.name} == {
                    name: number for name in self.templates(number) if number}
        assert [round(space["wind"][0] * 1e6) for space in spaces if space["id"] == self.name] == (
            [number] if number else [])


def streamed(response):
    """The events of a stream, up to its end. One that is cut off in the middle does not count."""
    for line in response:
        if line.startswith(b"data: ") and line.endswith(b"\n"):
            yield json.loads(line.removeprefix(b"data: "))


class Subscriber:
    """Follows a world by one of the WAYS, carrying on from the last event that it had."""
    WAYS = ["stream", "socket", "poll"]

    def __init__(self, world, way):
        self.world, self.way = world, way
        self.events = []

    def _stream(self, after):
        with self.world.send("GET", "/stream", after=after) as call:
            yield from streamed(expect_success(call))

    def _socket(self, after):
        try:
            socket = self.world.socket(after=after)
        except HandshakeRefused as error:
            raise Unavailable() if status_of(error) == 503 else error
        with socket:
            while True:
                yield socket.next()

    def _poll(self, after):
        while True:
            page = fetch(self.world, "/events", after=after, wait=20)
            yield from page["events"]
            after = page["cursor"]

    def _follow(self, is_done):
        """False if it is turned away for now."""
        feed = getattr(self, "_" + self.way)(self.events[-1]["cursor"] if self.events else 0)
        try:
            with contextlib.suppress(*CUT_OFF), contextlib.closing(feed):
                while not is_done(self.events) and (event := next(feed, None)):
                    self.events.append(event)
        except Unavailable:
            return False
        return True

    def run(self, is_done=lambda events: False):
        """Until the daemon is gone, or its events are all that is wanted."""
        eventually(lambda: self._follow(is_done), "the world can be followed")

    def catch_up(self, count):
        self.run(lambda events: len(events) >= count)


class Traffic:
    """A new world with a writer for each name, of so many actors, and a subscriber of each way."""

    def __init__(self, daemon, name, **sizes):
        self.world = daemon.create_world(name, history=10_000_000)
        self.writers = [Writer(self.world, writer, size) for writer, size in sizes.items()]
        self.subscribers = [Subscriber(self.world, way) for way in Subscriber.WAYS]

    def audit(self):
        """Asserts that the world is whole updates and no more, and has all that anyone was told of. Nobody
        may be writing. Returns its events."""
        history = events_after(self.world, 0)
        assert each("seq", history) == list(range(1, len(history) + 1))
        actors = fetch(self.world, "/actors", limit=10000)["actors"]
        spaces = fetch(self.world, "/spaces")["spaces"]
        templates = fetch(self.world, "/templates")["templates"]
        for writer in self.writers:
            writer.audit(actors, spaces, templates, each("actor", history))
            assert [history[event["seq"] - 1] for event in writer.events] == writer.events
        applied = sum(writer.applied for writer in self.writers)
        assert (self.world.read()["time"], len(history)) == (applied, 2 * applied)
        assert len(actors) == sum(len(writer.ids) for writer in self.writers if writer.applied)
        for subscriber in self.subscribers:
            assert subscriber.events == history[:len(subscriber.events)], subscriber.way
        return history

    def settle(self):
        """Has each writer send once more and each subscriber catch up, and audits that."""
        for writer in self.writers:
            writer.try_next().expect(200)
        history = self.audit()
        for subscriber in self.subscribers:
            subscriber.catch_up(len(history))
            assert subscriber.events == history, subscriber.way
