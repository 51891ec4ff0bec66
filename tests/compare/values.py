"""Random values for every setting and field. They are often round, so that ties and thresholds are met."""

import math
from random import Random

from server import Json

PARTIES = ["watch", "pack", "guild", "ring", "crew"]
FACTIONS = ["town", "wild", "bandits", "undead"]
CLIENTS = ["east", "west"]

SETTINGS: dict[str, list[Json]] = {
    "scan_interval": [0.25, 1, 2.5, 5, 7.001],
    "awareness_interval": [0.05, 1, 5, 12],
    "forget_after": [0.5, 4, 15, 60],
    "authority_timeout": [3600, 86400],  # it goes by the wall clock, so it must never run out
    "scan_range": [600, 2000, 7168, 20000],
    "look_range": [0, 200, 640, 1500],
    "selection": ["best", "best", "first"],
    "sight": ["geometry", "geometry", "ask"],
    "storm_test": ["headwind", "original", "tailwind"],
    "seed": [0, 1, 77, 2**32 - 1],
    "fixed_roll": [-1, -1, -1, 0, 50, 99],
    "enemies": [[], [["town", "wild"]], [["bandits", "town"], ["town", "bandits"], ["undead", "undead"]],
                [[one, other] for one in FACTIONS for other in FACTIONS if one != other]],
    "enemy_fight_bonus": [-10, 45.5, 60, 100],
    "iGreetDistanceMultiplier": [0, 6, 12.5],
    "iCrimeThreshold": [0, 40, 1000],
    "iFightDistanceBase": [0, 20, 45.25],
    "fFightDistanceMultiplier": [-0.002, 0, 0.005, 0.03],
    "fFightDispMult": [-0.3, 0.2, 1],
    "iWerewolfFightMod": [0, 33.3, 100],
    "fAlarmRadius": [0, 500, 2000],
    "fCombatDelayNPC": [0, 0.1, 1.5],
    "fCombatDelayCreature": [0, 0.1, 0.7],
    "fAIFleeHealthMult": [7, 100, 130],
    "fAIFleeFleeMult": [0, 0.3, 1.1],
    "fSneakSkillMult": [0.4, 1, 2],
    "fSneakBootMult": [-3, -1, 0.5],
    "fSneakDistanceBase": [0, 0.5, 1.2],
    "fSneakDistanceMultiplier": [0, 0.002, 0.01],
    "fSneakViewMult": [0.7, 1.5, 3],
    "fSneakNoViewMult": [0, 0.5, 2],
    "fFatigueBase": [0.3, 1.25],
    "fFatigueMult": [0, 0.5, 1.4],
    "fStromWindSpeed": [-1, 0.2, 0.7, 2],
}

# Each list has the default too: a field that is given at its default must act as one that is left out.
AMOUNTS: dict[str, list[float]] = {
    "hello": [0, 0, 30, 80], "fight": [0, 30, 70, 80, 90, 100], "flee": [-5, 30, 70, 100],
    "alarm": [0, 5, 100, 120], "disposition": [0, 50, 100], "sneak": [5, 50, 100], "agility": [0, 40, 90],
    "luck": [-10, 40, 100], "boot_weight": [0, 20], "health": [-5, 10, 50, 100, 100, 150],
    "max_health": [0, 100, 200], "fatigue": [-10, 30, 100], "max_fatigue": [0, 100, 250],
    "chameleon": [0, 0, 30, 75], "blind": [0, 0, 60], "calm": [0, 0, 40], "frenzy": [0, 50],
    "rally": [0, 30], "demoralize": [0, 70], "bounty": [0, 40, 999, 1000, 1500],
}
LENGTHS: dict[str, list[float]] = {"height": [0, 60, 120], "reach": [0, 128, 900], "leash": [0, 150, 600]}
CHOICES: dict[str, list[Json]] = {
    "attack_duration": [0.05, 0.4, 1, 2.0005],
    "ttl": [0, 0, 0.05, 3, 20],
    "package": ["none", "wander", "travel", "escort", "follow", "activate", "pursue"],
    "party": ["", *PARTIES],
    "faction": ["", *FACTIONS],
    "authority": ["", "", "default", *CLIENTS],
}
# How often each is true when it is given.
FLAGS = {
    "ranged": 0.5, "guard": 0.6, "enforces_warrants": 0.5, "resisting_arrest": 0.5, "death_warrant": 0.6,
    "chargen": 0.3, "dead": 0.2, "suspended": 0.2, "incapacitated": 0.3, "sneaking": 0.6, "invisible": 0.3,
    "werewolf": 0.4, "known_werewolf": 0.4, "flying": 0.5, "swimming": 0.5, "weapon_drawn": 0.5,
    "spell_readied": 0.5,
}
FIELDS = [*AMOUNTS, *LENGTHS, *CHOICES, *FLAGS,
          "position", "facing", "home", "space", "leader", "dispositions"]

# The same for worlds that use the living rules.
LIVING_SETTINGS: dict[str, list[Json]] = {
    "rules": ["living", "living", "living", "classic"],
    "alert_interval": [0, 0.3, 0.5], "commitment": [0, 1, 3], "look_duration": [0, 4], "look_pause": [0, 30],
    "glimpse_range": [0, 700], "concealed_range": [0, 140], "investigate_time": [2, 30],
    "longest_chase": [3, 58], "territory": [0, 900], "crimes": [{"theft": 0.5}, {"arson": 300}],
    "relations": [[], [{"from": "town", "to": "wild", "stance": "fear"},
                       {"from": "@any", "to": "town", "stance": "protect"},
                       {"from": "undead", "to": "@any", "stance": "enemy"},
                       {"from": "wild", "to": "@player", "stance": "ignore"}]],
}
LIVING_LENGTHS: dict[str, list[float]] = {
    "view_range": [0, 900, 2800], "help_range": [0, 1050], "safe_distance": [0, 700]}
LIVING_CHOICES: dict[str, list[Json]] = {
    "fov": [60, 150, 360], "hearing": [0, 1, 3], "visibility": [0.3, 1, 2], "patience": [0, 1, 20],
    "asleep": [True, True, False]}

ROLES: list[Json] = [
    {"kind": "npc"},
    {"kind": "npc", "faction": "town", "hello": 60},
    {"kind": "npc", "faction": "town", "guard": True},
    {"kind": "npc", "faction": "town", "guard": True, "party": "watch", "alarm": 0},
    {"kind": "npc", "faction": "bandits", "fight": 80, "party": "ring"},
    {"kind": "creature", "faction": "wild", "fight": 90, "party": "pack"},
    {"kind": "creature", "faction": "undead", "fight": 60},
    {"kind": "player"},
    {"kind": "player", "bounty": 1500},
    {"kind": "player", "death_warrant": True, "sneaking": True},
]


class Values:
    """For one world, whose size is in rule units."""

    def __init__(self, random: Random, size: float, names: list[str], is_living: bool) -> None:
        self.is_living = is_living
        self.random, self.size, self.names = random, size, names
        self.up = random.choice("zzy")
        self.units_per_metre = random.choice([70, 70, 1, 100, 3.3])
        self.unit = self.units_per_metre / 70
        self.on_grid = random.random() < 0.4
        self.origin = random.choice([0, 0, 0, -1e5, 3e7]) * self.unit  # far out, a float is too coarse
        self.spaces = ["main"] * 8 + random.sample(["cellar", "inn/upstairs"], random.randrange(3))

    def setting(self, name: str) -> Json:
        return self.random.choice((SETTINGS | LIVING_SETTINGS)[name])

    def settings(self, count: int) -> Json:
        names = [*SETTINGS, *(LIVING_SETTINGS if self.is_living else [])]
        return {name: self.setting(name) for name in self.random.sample(names, count)}

    def point(self) -> list[float]:
        x, y = (self.random.uniform(-self.size, self.size) for _ in "xy")
        height = self.random.choice([0, 0, 0, self.random.uniform(0, 400)])
        point = [x, y, height] if self.up == "z" else [x, height, y]
        if self.on_grid:
            point = [round(part / 160) * 160 for part in point]
        return [self.origin + part * self.unit for part in point]

    def direction(self, length: float) -> list[float]:
        angle = self.random.choice([0, math.pi / 2, self.random.uniform(0, math.tau)])
        return [length * math.cos(angle), length * math.sin(angle), self.random.choice([0, 0, length / 3])]

    def box(self) -> Json:
        corner = self.point()
        sides = [self.random.choice([0, 20, 300, 900]) * self.unit for _ in corner]
        return {"min": corner, "max": [low + side for low, side in zip(corner, sides)]}

    def space(self) -> Json:
        space: Json = {"id": self.random.choice(self.spaces)}
        if self.random.random() < 0.7:
            space["wind"] = self.direction(self.random.choice([0, 0.5, 0.7, 0.9, 3]))
        if self.random.random() < 0.6:
            space["boxes"] = [self.box() for _ in range(self.random.choice([0, 2, 8, 40]))]
        return space

    def fields(self, count: int) -> Json:
        names = FIELDS + ([*LIVING_LENGTHS, *LIVING_CHOICES] if self.is_living else [])
        return {name: self.field(name) for name in self.random.sample(names, count)}

    def field(self, name: str) -> Json:
        random = self.random
        if name in AMOUNTS:
            return random.choice(AMOUNTS[name]) * random.choice([1, 1, random.uniform(0.5, 1.5)])
        if name in LENGTHS:
            return random.choice(LENGTHS[name]) * self.unit
        if name in CHOICES:
            return random.choice(CHOICES[name])
        if name in LIVING_LENGTHS:
            return random.choice(LIVING_LENGTHS[name]) * self.unit
        if name in LIVING_CHOICES:
            return random.choice(LIVING_CHOICES[name])
        if name in FLAGS:
            return random.random() < FLAGS[name]
        if name == "facing":
            return self.direction(random.choice([1, 0.001, 50]))
        if name == "space":
            return random.choice(self.spaces)
        if name == "leader":
            return random.choice(["", *random.sample(self.names, 3)])
        if name == "dispositions":
            others = random.sample(self.names, random.randrange(6))
            return {other: random.uniform(-100, 200) for other in others}
        return self.point()

    def actor(self, name: str) -> Json:
        return {"id": name, "position": self.point(), **self.random.choice(ROLES),
                **self.fields(self.random.choice([0, 1, 3, 6, 15]))}
