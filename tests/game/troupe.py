"""The roles of the raid and of the town's days, those that the starter cast lacks, and the behaviours."""

from link import CAST, Json

BOSS, HEALER, ARCHER = "boss", "healer", "archer"
RAIDED = BOSS, HEALER, ARCHER, "spearman"
CIVILIANS, GUARDS = ("townsfolk", "shopkeeper"), ("guard", "night_watch")
RICH = 100

TEMPLATES: list[Json] = [
    {"id": "spearman", "kind": "npc", "faction": "bandits", "fight": 40, "flee": -100, "alarm": 0,
     "hello": 0},
    {"id": "beggar", "kind": "npc", "faction": "town", "fight": 0, "flee": 100, "behaviours": ["beg"]},
]

BEHAVIOURS: list[Json] = [
    {"id": "beg", "weight": 110, "duration": 4, "cooldown": 60,
     "when": [["other.kind", "==", "player"], ["distance", "<", 6], ["other.vars.gold", ">=", RICH]]},
    {"id": "chat", "weight": 50, "duration": 6, "cooldown": 90,
     "when": [["self.activity", "==", "drink"], ["other.activity", "==", "drink"], ["distance", "<", 3]]},
]

ROLES: dict[str, Json] = {each["id"]: each for each in CAST["templates"] + TEMPLATES}
ABILITIES: dict[str, Json] = {each["id"]: each for role in ROLES.values()
                              for each in role.get("abilities", ())}
MEND = ABILITIES["mend"]

# What the game makes of an ability. Any other is an ordinary blow.
HEAVY_BLOWS = {"hurl": 2.0, "slam": 2.0}
MENDS = 80
