"""Who lives on a level that the game knows nothing of, and what its players get up to."""

import cmath
from collections.abc import Iterator
from random import Random

from level import Level
from npcs import Routine
from players import BOW, STROLL, SWORD, Player, Scene, Script
from senses import HEAD
from terrain import Spot

HOSTILE = "bandit", "wolf"


def level_routines(level: Level, dice: Random) -> Iterator[tuple[str, Routine]]:
    """22 NPCs: a town at one end, a camp at another, and deer anywhere."""
    town, camp, haven = level.poles
    share = max(len(level.spots) // 6, 1)
    for roles, spots in [(["townsfolk"] * 8 + ["guard"] * 3, level.around(town, share)),
                         (["bandit"] * 5 + ["wolf"] * 2, level.around(camp, share)),
                         (["deer"] * 3, level.spots), (["companion"], [haven])]:
        for role in roles:
            at, altitude = dice.choice(spots)
            yield role, Routine(at, cmath.rect(1, dice.uniform(0, cmath.tau)), altitude=altitude,
                                leader="hunter" if role == "companion" else "")


def _level(player: Player) -> Level:
    assert isinstance(player.stage.terrain, Level)
    return player.stage.terrain


def _go(player: Player, spot: Spot, speed: float | None = None) -> Script:
    return player.go(spot.at, speed, spot.altitude)


def _run_far(player: Player, speed: float) -> Script:
    spots = player.dice.choices(_level(player).spots, k=5)
    return _go(player, max(spots, key=player.body.spot.span), speed)


def _provoke(player: Player) -> Script:
    for other in player.others(*HOSTILE)[:1]:
        yield from player.approach(other, 12)
        player.strike(other, BOW)
    yield from player.wait(1)


def rest(player: Player) -> Script:
    player.defiant = True
    yield from _go(player, _level(player).haven(player.dice))
    yield from player.wait(player.dice.uniform(10, 40))
    player.stage.write(player.body, health=player.body.build.health)


def provoke_and_flee(player: Player) -> Script:
    yield from _provoke(player)
    for _ in range(2):
        yield from _run_far(player, 5)


def provoke_and_hide(player: Player) -> Script:
    yield from _provoke(player)
    level, here = _level(player), player.body.spot
    hidden = (spot for spot in level.around(here, len(level.spots))
              if not level.is_clear(here.at, spot.at, here.altitude + HEAD, spot.altitude + HEAD))
    yield from _go(player, next(hidden, level.farthest([here])))
    player.sneak()
    yield from player.wait(25)


def hold_the_ground(player: Player) -> Script:
    yield from _provoke(player)
    yield from player.stand_and_fight(20, *HOSTILE)


def make_a_noise(player: Player) -> Script:
    player.sneak()
    for other in player.others("guard", *HOSTILE)[:1]:
        lands = player.dice.choice(_level(player).around(other.spot, 30))
        player.stage.report("noise", player.body, position=lands.position(), range=20)
    yield from player.wait(20)


def steal(player: Player) -> Script:
    for mark in player.others("townsfolk")[:1]:
        yield from player.approach(mark, 3)
        player.stage.report("crime", player.body, crime="theft", value=player.dice.randint(5, 200))
    yield from _run_far(player, STROLL)
    yield from player.wait(10)


def assault(player: Player) -> Script:
    for victim in player.others("townsfolk")[:1]:
        yield from player.approach(victim, SWORD)
        player.strike(victim, SWORD)
    yield from player.wait(25)


def chase_deer(player: Player) -> Script:
    for deer in player.others("deer")[:1]:
        yield from player.attack(deer, SWORD, 20)
    yield from player.wait(5)


LEVEL_PARTS: dict[str, list[Scene]] = {
    "thief": [steal, make_a_noise, rest, assault, rest],
    "runner": [provoke_and_flee, rest, provoke_and_hide, rest],
    "hunter": [chase_deer, rest, make_a_noise, hold_the_ground, rest],
}
