"""The three ways to play. Each gives npcd its map, and says who is on it and what is measured."""

from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

import town
from days import FIRST_HOUR
from inn import INN, INN_WALLS, WAY_IN, WAY_OUT, TownWithInn, link_to
from land import BOXES, GATE
from level import Level
from level_scenes import LEVEL_PARTS, level_routines
from link import Json, Link
from measure import Measure
from measures_of_abilities import Turns
from mesh import Triangle, read_obj, write_obj
from npcs import Npc, Routine
from players import Scene
from population import town_routines
from puppets import Puppet
from raid import RAID_PARTS, garrison
from referee import FIGHT_MEASURES, MEASURES, RAID_MEASURES, ROUTINE_MEASURES, WALKING_MEASURES
from scenes import PARTS
from terrain import Terrain
from town_life import TOWN_PARTS, residents
from troupe import BEHAVIOURS, TEMPLATES
from walkers import Walker


class Play(NamedTuple):
    """What is played on the town's map."""
    parts: dict[str, list[Scene]]
    routines: Callable[[Random], Iterable[tuple[str, Routine]]]
    measures: list[type[Measure]]
    rules: Json = {}  # for npcd, after the starter cast
    has_inn: bool = False


_TROUPE = {"behaviours": BEHAVIOURS, "templates": TEMPLATES}
PLAYS = {"skirmishes": Play(PARTS, town_routines, MEASURES),
         "raid": Play(RAID_PARTS, garrison, FIGHT_MEASURES + RAID_MEASURES, _TROUPE),
         "days": Play(TOWN_PARTS, residents, [*FIGHT_MEASURES, Turns, *ROUTINE_MEASURES],
                      {**_TROUPE, "hour": FIRST_HOUR}, has_inn=True)}


class Mode(NamedTuple):
    terrain: Terrain
    triangles: list[Triangle]
    parts: dict[str, list[Scene]]
    routines: Iterable[tuple[str, Routine]]
    npc: type[Npc]
    measures: list[type[Measure]]
    rules: Json = {}


def _town_mode(play: Play, seed: int, gate_dice: Random | None, npc: type[Npc],
               measures: list[type[Measure]]) -> Mode:
    terrain = (TownWithInn if play.has_inn else town.Town)(gate_dice)
    triangles = town.triangles() + town.triangles(INN_WALLS if play.has_inn else ())
    return Mode(terrain, triangles, play.parts, play.routines(Random(seed)), npc, measures, play.rules)


def among_boxes(link: Link, seed: int, play: Play = PLAYS["skirmishes"]) -> Mode:
    link.update({"spaces": [{"id": "main", "boxes": [town.extent(box) for box in BOXES]}]})
    return _town_mode(play, seed, None, Puppet, play.measures)


def _upload(link: Link, obj: bytes, up: str, doors: list[Json], space: str = "main") -> None:
    link.call("PUT", f"/levels/{space}?format=obj&up={up}", obj)
    link.update({"spaces": [{"id": space, "level": space, "doors": doors}]})


def in_town(link: Link, seed: int, play: Play = PLAYS["skirmishes"]) -> Mode:
    gate = {"id": "gate", **town.extent(GATE), "open": True}
    _upload(link, write_obj(town.triangles()).encode(), "z", [gate])
    if play.has_inn:
        _upload(link, write_obj(town.triangles([INN, *INN_WALLS])).encode(), "z", [], "inn")
        link.update({"spaces": [{"id": "main", "links": [link_to("inn", WAY_IN)]},
                                {"id": "inn", "links": [link_to("main", WAY_OUT)]}]})
    return _town_mode(play, seed, Random(f"{seed} gate"), Walker, play.measures + WALKING_MEASURES)


def on_level(link: Link, seed: int, file: Path, up: str) -> Mode:
    obj, dice = file.read_bytes(), Random(seed)
    _upload(link, obj, up, [])
    level = Level(read_obj(obj.decode("utf-8-sig", "replace"), up), link, dice)
    measures = FIGHT_MEASURES + WALKING_MEASURES
    return Mode(level, level.triangles, LEVEL_PARTS, level_routines(level, dice), Walker, measures)
