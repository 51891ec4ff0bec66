"""The state of play, and the update that tells npcd what has changed in it."""

from typing import Any

from bodies import TICK, Body
from link import Json
from terrain import Terrain


class Stage:
    def __init__(self, terrain: Terrain) -> None:
        self.terrain = terrain
        self.now = 0.0
        self.bodies: dict[str, Body] = {}
        self.last_struck: dict[str, float] = {}
        self.arrested: set[str] = set()  # the players whom a guard has just reached
        self.notes: list[tuple[str, str]] = []  # who did what, for the journal
        self._entries: list[Json] = []
        self._reports: list[Json] = []
        self._removals: list[str] = []

    def note(self, body: Body, what: str) -> None:
        self.notes.append((body.id, what))

    def add(self, body: Body, **fields: Any) -> None:
        self.bodies[body.id] = body
        body.terrain, body.health = self.terrain, body.build.health
        body.place(*body.spot)
        sort = {"kind": "player"} if body.role == "player" else {"template": body.role}
        self._entries.append({"id": body.id, **sort, "position": body.spot.position(), "health": body.health,
                              "max_health": body.health, "asleep": body.asleep, **fields})

    def remove(self, body: Body) -> None:
        del self.bodies[body.id]
        self._removals.append(body.id)

    def write(self, body: Body, **fields: Any) -> None:
        changed = {name: value for name, value in fields.items() if getattr(body, name) != value}
        for name, value in changed.items():
            setattr(body, name, value)
        if changed:
            self._entries.append({"id": body.id, **changed})

    def report(self, what: str, actor: Body, **details: Any) -> None:
        self._reports.append({"type": what, "actor": actor.id, **details})

    def strike(self, attacker: Body, victim: Body) -> None:
        if attacker.health <= 0 or victim.health <= 0:
            return
        self.write(victim, health=max(0, victim.health - attacker.build.damage))
        self.report("hit", attacker, target=victim.id, damage=attacker.build.damage)
        self.last_struck[victim.id] = self.now
        if victim.health <= 0:
            self.note(victim, f"death of a {victim.role}")

    def take_update(self) -> Json:
        ids: list[str] = []
        positions: list[float] = []
        facings: list[float] = []
        for body in self.bodies.values():
            if body.moved:
                body.moved = False
                ids.append(body.id)
                positions += body.at.real, body.at.imag, body.altitude
                facings += body.facing.real, body.facing.imag, 0
        update = {"actors": self._entries, "moves": {"ids": ids, "positions": positions, "facings": facings},
                  "remove": self._removals, "reports": self._reports, "step": TICK}
        if spaces := self.terrain.change(self.now, (body.at for body in self.bodies.values())):
            update["spaces"] = spaces
        self._entries, self._reports, self._removals = [], [], []
        return update
