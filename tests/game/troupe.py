"""The roles that the raid and the town's days add to the starter cast, and the game's own behaviours."""

from link import CAST, Json

BOSS, HEALER, ARCHER = "warlord", "shaman", "bowman"
RAIDED = BOSS, HEALER, ARCHER, "spearman"
RICH = 100

MEND: Json = {"id": "mend", "on": "ally", "range": 20, "below": 0.5, "cooldown": 6}
_HOSTILE: Json = {"kind": "npc", "faction": "bandits", "fight": 40, "flee": -100, "alarm": 0, "hello": 0}
TEMPLATES: list[Json] = [
    {"id": BOSS, **_HOSTILE, "abilities": [
        {"id": "roar", "on": "self", "below": 0.3, "cooldown": 30},
        {"id": "fireball", "range": 25, "min_range": 5, "cooldown": 15, "duration": 2},
        {"id": "cleave", "range": 2.5, "cooldown": 7}, {"id": "smash", "range": 2.5}]},
    {"id": HEALER, **_HOSTILE, "abilities": [MEND, {"id": "bolt", "range": 18}]},
    {"id": ARCHER, **_HOSTILE, "ranged": True, "abilities": [
        {"id": "shoot", "range": 20, "min_range": 2.5}, {"id": "knife", "range": 2.5}]},
    {"id": "spearman", **_HOSTILE},
    {"id": "beggar", "kind": "npc", "faction": "town", "fight": 0, "flee": 100, "behaviours": ["beg"]},
]

BEHAVIOURS: list[Json] = [
    {"id": "beg", "weight": 110, "duration": 4, "cooldown": 60,
     "when": [["other.kind", "==", "player"], ["distance", "<", 6], ["other.vars.gold", ">=", RICH]]},
    {"id": "chat", "weight": 50, "duration": 6, "cooldown": 90,
     "when": [["self.activity", "==", "drink"], ["other.activity", "==", "drink"], ["distance", "<", 3]]},
]

ROLES: dict[str, Json] = {each["id"]: each for each in CAST["templates"] + TEMPLATES}
ABILITIES: dict[str, Json] = {each["id"]: each for role in TEMPLATES for each in role.get("abilities", ())}

# What the game makes of an ability. Any other is an ordinary blow.
HEAVY_BLOWS = {"fireball": 2.0, "cleave": 2.0}
MENDS = 80
