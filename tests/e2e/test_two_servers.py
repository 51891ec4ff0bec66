"""Two game servers in one world, one on WebSocket and one on long poll, through a handover and a death.

Both are writers, so the takeover rests on `authority_timeout` and not on an owner's rights. The world's owner
only moves the clock.
"""

import pytest

from harness import each, eventually, move, npc, pick, player


class Server:
    """Keeps every event that it is given, in the order given."""

    def __init__(self, world):
        self.world = world
        self.events = []

    def catch_up(self, last):
        while len(self.events) < last["seq"]:
            self.listen()


class SocketServer(Server):
    def connect(self, cursor):
        self.socket = self.world.socket(after=cursor)

    def update(self, **update):
        reply = self.socket.update(**update)
        self.events += reply["events"]
        return reply

    def listen(self):
        self.events.append(self.socket.next())

    def die(self):
        self.socket.drop()


class PollingServer(Server):
    def connect(self, cursor):
        self.poll = self.world.send("GET", "/events", after=cursor, wait=60)

    def update(self, **update):
        return self.world.update(**update)

    def listen(self):
        page = self.poll.reply().expect(200)
        self.events += page["events"]
        self.connect(page["cursor"])

    def die(self):
        self.poll.close()


@pytest.mark.parametrize("kinds", [(SocketServer, PollingServer), (PollingServer, SocketServer)],
                         ids=["the poller dies", "the socket dies"])
def test_a_fight_is_handed_over_and_taken_back(hub, kinds):
    town = hub.admin.create_world(settings={"fixed_roll": 0})
    east, west = (kind(town.share(hub.enrol(name), "writer")) for kind, name in zip(kinds, ["east", "west"]))
    for server in east, west:
        server.connect(town.read()["cursor"])

    def tick(seconds, *servers):
        """Moves the clock, and returns the attacks that the servers hear of meanwhile."""
        events = town.update(step=seconds)["events"]
        for server in servers:
            server.catch_up(events[-1])
        return [pick(event, "target", "authority") for event in events if event["type"] == "attack"]

    # Each has a player. The troll is east's, and west's player picks a fight with it.
    east.update(actors=[player("erin", (0, -100, 0), authority="east", ttl=10),
                        npc("troll", kind="creature", authority="east")])
    west.update(actors=[player("will", (0, 100, 0), authority="west", ttl=10)],
                reports=[{"type": "hit", "actor": "will", "target": "troll", "damage": 20}])
    east.update(reports=[{"type": "hit", "actor": "erin", "target": "troll", "damage": 5}])
    assert tick(2, east, west) == [("will", "east")] * 2

    # East hands it over in mid-fight, and its late moves are denied.
    fighting = town.actor("troll")["state"]
    east.update(actors=[{"id": "troll", "authority": "west"}])
    assert town.actor("troll")["state"] == fighting
    assert west.update(moves={"ids": ["will", "troll"], "positions": [0, 110, 0, 0, 10, 0]})["denied"] == []
    late = east.update(moves={"ids": ["erin", "troll"], "positions": [0, -90, 0, 500, 0, 0]})
    assert late["denied"] == ["troll"]
    assert each("position", town.actors()) == [[0, -90, 0], [0, 10, 0], [0, 110, 0]]
    assert tick(2, east, west) == [("will", "west")] * 2

    # West is killed. Its player expires, and the troll turns on the other.
    west.die()
    for _ in range(4):
        east.update(moves=move("erin", 0, -90, 0))
        tick(2, east)
    assert [pick(event, "actor", "reason", "time") for event in east.events
            if event["type"] == "removed"] == [("will", "expired", 12)]

    # East takes the troll back, once west has been silent for long enough.
    claim = {"actors": [{"id": "troll", "authority": "east"}]}
    town.update(settings={"authority_timeout": 3600})
    assert east.update(**claim)["denied"] == ["troll"]
    town.update(settings={"authority_timeout": 0.5})
    eventually(lambda: not east.update(**claim)["denied"], "west has lapsed")
    assert east.update(moves=move("troll", 0, 0, 0))["denied"] == []
    assert tick(2, east) == [("erin", "east")] * 2

    # West comes back with the last cursor that it saw. Neither has missed an event or seen one twice.
    history = town.history()
    assert len(west.events) < len(history)
    west.connect(west.events[-1]["cursor"])
    west.catch_up(history[-1])
    history += town.emit("last")
    for server in east, west:
        server.catch_up(history[-1])
        server.die()
        assert server.events == history
    assert each("seq", history) == list(range(1, len(history) + 1))
    assert [pick(event, "previous", "authority", "action", "target") for event in history
            if event["type"] == "authority"] == [("east", "west", "fight", "will"),
                                                 ("west", "east", "fight", "erin")]
