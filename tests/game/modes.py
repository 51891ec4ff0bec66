"""The three ways to play. Each gives npcd its map, and says who is on it and what is measured."""

from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import NamedTuple

import town
from land import BOXES, GATE
from level import Level
from level_scenes import LEVEL_PARTS, level_routines
from link import Json, Link
from measure import Measure
from measures_of_senses import IdleChatter
from mesh import Triangle, read_obj, write_obj
from npcs import Npc, Routine
from players import Scene
from population import town_routines
from puppets import Puppet
from referee import MEASURES, WALKING_MEASURES
from scenes import PARTS
from terrain import Terrain
from walkers import Walker


class Mode(NamedTuple):
    terrain: Terrain
    triangles: list[Triangle]
    parts: dict[str, list[Scene]]
    routines: Iterable[tuple[str, Routine]]
    npc: type[Npc]
    measures: list[type[Measure]]


def among_boxes(link: Link, seed: int) -> Mode:
    link.update({"spaces": [{"id": "main", "boxes": [town.extent(box) for box in BOXES]}]})
    return Mode(town.Town(), town.triangles(), PARTS, town_routines(Random(seed)), Puppet, MEASURES)


def _upload(link: Link, obj: bytes, up: str, doors: list[Json]) -> None:
    link.call("PUT", f"/levels/map?format=obj&up={up}", obj)
    link.update({"spaces": [{"id": "main", "level": "map", "doors": doors}]})


def in_town(link: Link, seed: int) -> Mode:
    triangles = town.triangles()
    _upload(link, write_obj(triangles).encode(), "z", [{"id": "gate", **town.extent(GATE), "open": True}])
    return Mode(town.Town(Random(f"{seed} gate")), triangles, PARTS, town_routines(Random(seed)), Walker,
                MEASURES + WALKING_MEASURES)


def on_level(link: Link, seed: int, file: Path, up: str) -> Mode:
    obj, dice = file.read_bytes(), Random(seed)
    _upload(link, obj, up, [])
    level = Level(read_obj(obj.decode("utf-8-sig", "replace"), up), link, dice)
    measures = [measure for measure in MEASURES + WALKING_MEASURES if measure is not IdleChatter]
    return Mode(level, level.triangles, LEVEL_PARTS, level_routines(level, dice), Walker, measures)
