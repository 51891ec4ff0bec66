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
        body.space = self.terrain.space(body.at)
        sort = {"kind": "player"} if body.role == "player" else {"template": body.role}
        self._entries.append({"id": body.id, **sort, "position": body.spot.position(), "health": body.health,
                              "max_health": body.health, "asleep": body.asleep, "space": body.space,
                              **fields})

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

    def set_gold(self, body: Body, gold: float) -> None:
        body.gold = gold
        self._entries.append({"id": body.id, "vars": {"gold": gold}})

    def afflict(self, source: Body, victim: Body, field: str, duration: float, amount: float = 0) -> None:
        victim.effects.append((field, amount))
        self.report("effect", source, target=victim.id, field=field, duration=duration,
                    **{"amount": amount} if amount else {})

    def heal(self, body: Body, most: float) -> float:
        """Returns how much that did."""
        amount = min(most, body.build.health - body.health) if body.health > 0 else 0
        self.write(body, health=body.health + amount)
        return amount

    def strike(self, attacker: Body, victim: Body, force: float = 1) -> None:
        if attacker.health <= 0 or victim.health <= 0:
            return
        damage = force * attacker.build.damage
        self.write(victim, health=max(0, victim.health - damage))
        self.report("hit", attacker, target=victim.id, damage=damage)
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
                self.write(body, space=self.terrain.space(body.at))
                ids.append(body.id)
                positions += body.at.real, body.at.imag, body.altitude
                facings += body.facing.real, body.facing.imag, 0
        update = {"actors": self._entries, "moves": {"ids": ids, "positions": positions, "facings": facings},
                  "remove": self._removals, "reports": self._reports, "step": TICK}
        if spaces := self.terrain.change(self.now, (body.at for body in self.bodies.values())):
            update["spaces"] = spaces
        self._entries, self._reports, self._removals = [], [], []
        return update
