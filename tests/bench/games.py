"""The soak's games: worlds whose actors, spaces, parties, factions and clients come and go under new names.

Everything made here is removed a fixed number of ticks later, so the daemon has no cause to grow.
"""
import itertools
import json
import random
from collections import Counter, deque
from dataclasses import dataclass
from typing import Any

from daemon import Daemon
from processes import require
from workloads import TOWN, Place, packed_moves

TICK = 0.1  # seconds of a manual clock
RESIDENTS = 100
BAND = 30
BANDS_KEPT = 6
TICKS_PER_BAND = 10
TICKS_PER_GUEST = 30
TTL = 2
SIDE = 2000
HISTORY = 5000  # small enough to fill while the soak warms up

Json = dict[str, Any]


class Host:
    """What the games share: the daemon, dice, names that never repeat, and a count of what has been done."""

    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self.dice = random.Random("soak")
        self.tally: Counter[str] = Counter()

    def new(self, what: str) -> str:
        self.tally[what] += 1
        return f"{what}-{self.tally[what]:08}"

    def place(self) -> Place:
        return self.dice.randrange(SIDE), self.dice.randrange(SIDE), 0


class Client:
    def __init__(self, host: Host) -> None:
        self.daemon = host.daemon
        self.name = host.new("clients")
        self.token: str = self.daemon.call("PUT", f"/v1/clients/{self.name}")["token"]

    def send(self, method: str, path: str, body: bytes | Json | None = None) -> Any:
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        return json.loads(self.daemon.send(method, path, data, self.token) or b"null")

    def delete(self) -> None:
        self.daemon.send("DELETE", f"/v1/clients/{self.name}")


@dataclass
class Band:
    """Actors that arrive together, and leave together by `fate`: a key of an update, or their `ttl`."""
    ids: list[str]
    space: str
    faction: str
    fate: str


class Game:
    def __init__(self, host: Host, clock: str, sight: str) -> None:
        self.host = host
        self.is_manual = clock == "manual"
        self.owner = Client(host)
        self.path = f"/v1/worlds/{self.owner.name}:{host.new('worlds')}"
        self.owner.send("PUT", self.path, {"clock": clock, "history": HISTORY,
                                           "settings": {"scan_interval": 2, "sight": sight}})
        self.residents = [host.new("actors") for _ in range(RESIDENTS)]
        self.owner.send("POST", f"{self.path}/updates", {"actors": [
            {"id": name, "kind": role.kind, "guard": role.guard, "fight": role.fight, "faction": "residents",
             "position": host.place()} for name, role in zip(self.residents, TOWN)]})
        self.guest = self._invite()
        self._bands: deque[Band] = deque()
        self._fates = itertools.cycle([("ttl", True), ("remove", True), ("remove_spaces", False),
                                       ("ttl", False), ("remove", False)])
        self._ticks = 0

    def _invite(self) -> Client:
        """A second writer, which is the authority of one resident."""
        guest = Client(self.host)
        self.owner.send("PUT", f"{self.path}/members/{guest.name}", {"role": "writer"})
        self.owner.send("POST", f"{self.path}/updates",
                        {"actors": [{"id": self.residents[-1], "authority": guest.name}]})
        return guest

    def _replace_guest(self) -> None:
        leaving, self.guest = self.guest, self._invite()
        if self.host.dice.random() < 0.5:
            self.owner.send("DELETE", f"{self.path}/members/{leaving.name}")
        leaving.delete()

    def _arrival(self) -> Json:
        host = self.host
        fate, among_residents = next(self._fates)
        band = Band([host.new("actors") for _ in range(BAND)],
                    "main" if among_residents else host.new("spaces"), host.new("factions"), fate)
        self._bands.append(band)
        party = host.new("parties")
        actors = [{"id": name, "kind": "npc" if i else "player", "position": host.place(),
                   "space": band.space, "faction": band.faction, "ttl": TTL if fate == "ttl" else 0,
                   **({"party": party} if i % 3 == 0 else {"leader": band.ids[i - 1]} if i % 3 == 1 else {})}
                  for i, name in enumerate(band.ids)]
        admirer = {"id": host.dice.choice(self.residents[:-1]), "leader": band.ids[2],
                   "dispositions": {name: 90 for name in band.ids[:4]}}
        boxes = [{"min": (at := host.place()), "max": [n + 200 for n in at]} for _ in range(8)]
        wind = [0, host.dice.choice([-1, 0, 1]), 0]
        return {"actors": [*actors, admirer],
                "spaces": [{"id": band.space if fate == "remove_spaces" else "main", "wind": wind,
                            "boxes": boxes}],
                "settings": {"enemies": [[other.faction, "residents"] for other in self._bands]}}

    def _departure(self) -> Json:
        if len(self._bands) <= BANDS_KEPT:
            return {}
        band = self._bands.popleft()
        return {} if band.fate == "ttl" else {band.fate: band.ids if band.fate == "remove" else [band.space]}

    def _reports(self) -> list[Json]:
        band = self.host.dice.choice(self._bands)
        cast = band.ids[1:] + (self.residents[2:-1] if band.space == "main" else [])
        a, b, c, d = self.host.dice.sample(cast, 4)
        return [{"type": "hit", "actor": a, "target": b, "damage": 3},
                {"type": "engage", "actor": c, "target": a},
                {"type": "sight", "actor": b, "target": band.ids[0], "clear": True},
                {"type": "truce", "actor": d, "duration": 1}]

    def tick(self) -> None:
        host = self.host
        update: Json = {}
        if self._ticks % TICKS_PER_BAND == 0:
            update |= self._arrival() | self._departure()
        present = self.residents[:-1] + [name for band in self._bands for name in band.ids]
        movers = present[self._ticks % 5::5]
        if self._ticks % 2:
            self.owner.send("POST", f"{self.path}/moves", self.moves(movers))
        else:
            update["moves"] = {"ids": movers, "positions": [n for _ in movers for n in host.place()]}
        update |= {"key": host.new("keys"), "reports": self._reports()}
        if self.is_manual:
            update["step"] = TICK
        reply = self.owner.send("POST", f"{self.path}/updates", update)
        host.tally["expiries"] += sum(event.get("reason") == "expired" for event in reply["events"])

        self._ticks += 1
        if self._ticks % TICKS_PER_GUEST == 0:
            require(self.owner.send("POST", f"{self.path}/updates", update).get("duplicate"),
                    "an update was applied twice")
            self._look()
            self._replace_guest()

    def _look(self) -> None:
        self.guest.send("GET", f"{self.path}/actors?limit=50")
        self.guest.send("GET", f"{self.path}/actors/{self.residents[-1]}/explain")

    def moves(self, ids: list[str]) -> bytes:
        return packed_moves([(name, self.host.place()) for name in ids])

    def end(self) -> None:
        self.owner.send("DELETE", self.path)
        self.guest.delete()
        self.owner.delete()
