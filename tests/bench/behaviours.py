"""What ten behaviours on every NPC add to a scan."""
from collections.abc import Iterator
from dataclasses import replace

import workloads
from daemon import Daemon, World, running
from living import LIVING, METRE, scan_cost
from plan import Plan
from processes import require
from report import Row, Target
from walkers import Json
from workloads import BATCH, actor_id

PLAYER: list[object] = ["other.kind", "==", "player"]


def near(metres: float) -> list[object]:
    return ["distance", "<", metres * METRE]


# Five are toward players, three need no target, and two are toward NPCs.
CONDITIONS: dict[str, list[list[object]]] = {
    "beg": [PLAYER, near(6), ["other.vars.gold", ">=", 100]],
    "hawk": [PLAYER, near(8), ["self.vars.stock", ">", 0]],
    "warn": [PLAYER, near(5), ["other.weapon_drawn", "==", True]],
    "gawk": [PLAYER, near(10), ["other.health_ratio", "<", 0.3]],
    "scold": [PLAYER, near(4), ["hour", "<", 5]],
    "pray": [["hour", ">=", 6], ["hour", "<", 7]],
    "groan": [["self.health_ratio", "<", 0.5]],
    "yawn": [["self.fatigue_ratio", "<", 0.2], ["self.action", "==", "none"]],
    "chat": [near(2), ["other.kind", "==", "npc"], ["other.action", "==", "none"]],
    "salute": [near(4), ["other.guard", "==", True]],
}
MIXED: list[Json] = [{"id": name, "weight": 101 + index, "duration": 4, "cooldown": 60, "when": when}
                     for index, (name, when) in enumerate(CONDITIONS.items())]
# Each is tested toward every NPC within 10 m, and holds for none.
FRUITLESS: list[Json] = [{**behaviour, "when": [near(10), ["other.luck", "<", 0]]} for behaviour in MIXED]


def equip(daemon: Daemon, world: World, behaviours: list[Json], fields: Json) -> None:
    daemon.call("POST", f"{world.path}/updates", {
        "behaviours": behaviours,
        "templates": [{"id": "folk", "behaviours": list(CONDITIONS), "vars": {"stock": 3}}]})
    entries = [{"id": actor_id(index), **fields} for index in range(world.workload.count)]
    for first in range(0, len(entries), BATCH):
        daemon.call("POST", f"{world.path}/updates", {"actors": entries[first:first + BATCH], "limit": 1})


def rows_under(plan: Plan, rules: str, settings: Json) -> Iterator[Row]:
    """The worlds take turns, so that the machine's moods touch them alike."""
    kinds: dict[str, tuple[list[Json], Json, Target | None]] = {
        "ten behaviours": (MIXED, {"template": "folk"}, Target("<=", 2, "x")),
        "ten in each NPC's own list": (MIXED, {"behaviours": list(CONDITIONS)}, Target("<=", 2, "x")),
        "ten that seek in vain": (FRUITLESS, {"template": "folk"}, None)}
    workload = replace(workloads.towns(plan.town_actors), setup={"settings": settings})
    with running(plan.npcd) as daemon:
        worlds = [World(daemon, f"towns-{i}", workload) for i in range(1 + len(kinds))]
        for world, (behaviours, fields, _) in zip(worlds[1:], kinds.values()):
            equip(daemon, world, behaviours, fields)
        for world in worlds:
            world.step()
        require(daemon.call("GET", f"{worlds[1].path}/actors?action=custom&limit=1")["actors"],
                "no NPC has chosen a behaviour")
        plain, *costs = zip(*[[scan_cost(daemon, world) for world in worlds] for _ in range(2 * plan.rounds)])
    base = Row(f"{rules} towns: a scan", plain, "µs")
    for (name, (_, _, target)), cost in zip(kinds.items(), costs):
        yield Row(f"{rules} towns, {name}: a scan", cost, "µs", target, base)


def behaviours(plan: Plan) -> Iterator[Row]:
    yield from rows_under(plan, "Classic", {})
    yield from rows_under(plan, "Living", LIVING)
