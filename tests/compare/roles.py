"""Abilities, effects, threat, routines and behaviours, for the worlds that have them."""

from random import Random

from server import Json
from values import Values

EFFECTS: list[Json] = [{"field": "incapacitated"}, {"field": "asleep"}, {"field": "invisible"},
                       {"field": "calm", "amount": 50}, {"field": "fight", "amount": 70},
                       {"field": "health", "amount": -60}, {"field": "speed", "amount": -1e6}]


class Roles:
    def __init__(self, seed: int, values: Values) -> None:
        self.random = Random(-seed)
        self.unit = values.unit

    def behaviours(self) -> list[Json]:
        near = ["distance", "<", 500 * self.unit]
        return [{"id": "beg", "weight": 110, "duration": 2, "cooldown": 6,
                 "when": [near, ["other.vars.gold", ">=", 100]]},
                {"id": "pray", "weight": 20, "duration": 1, "cooldown": 9, "when": [["hour", "<", 12]]},
                {"id": "chat", "cooldown": 4, "when": [near, ["self.activity", "==", "drink"]]}]

    def abilities(self) -> list[Json]:
        known = [{"id": "mend", "on": "ally", "range": 900 * self.unit, "below": 0.7, "cooldown": 3},
                 {"id": "rage", "on": "self", "below": 0.5, "cooldown": 20},
                 {"id": "bolt", "range": 1400 * self.unit, "min_range": 100 * self.unit, "cooldown": 2},
                 {"id": "stab", "range": 140 * self.unit}]
        return self.random.sample(known, self.random.randint(1, 4))

    def routine(self, home: list[float]) -> list[Json]:
        beside = [home[0] + 100 * self.unit, *home[1:]]
        entries: list[Json] = [{"activity": "work", "at": beside},
                               {"activity": "drink", "wander": 120 * self.unit},
                               {"activity": "watch", "patrol": [home, beside]},
                               {"activity": "sleep", "asleep": True}]
        return [{"from": hour, **entry} for hour, entry in zip(self.random.sample(range(24), 4), entries)]

    def add_to_opening(self, update: Json, count: int) -> None:
        """Casts only the first so many of its actors."""
        choose = self.random.choice
        for actor in update["actors"][:count]:
            parts = {"abilities": self.abilities(), "routine": self.routine(actor["position"]),
                     "behaviours": self.random.sample(["beg", "pray", "chat"], 2), "vars": {"gold": 250}}
            actor.update({key: value for key, value in parts.items() if self.random.random() < 0.4})
        update.update(behaviours=self.behaviours(), hour=self.random.uniform(0, 24),
                      settings={"day_length": choose([24, 96]), "max_attackers": choose([0, 1, 4])})

    def reports(self, actor: str, target: str) -> list[Json]:
        both = {"actor": actor, "target": target}
        duration = self.random.choice([0.5, 3, 20])
        reports = [{"type": "effect", **both, **self.random.choice(EFFECTS), "duration": duration},
                   {"type": "threat", **both, "amount": self.random.choice([-20, 40])},
                   {"type": "taunt", **both, "duration": duration}, {"type": "heal", **both, "amount": 15}]
        return [report for report in reports if self.random.random() < 0.3]
