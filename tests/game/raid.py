"""Five players raid a boss and nine helpers in the camp, once in every five minutes."""

import cmath
from collections.abc import Iterator
from random import Random

from bodies import TICK, Body
from land import CAMP
from npcs import Routine
from players import BOW, SWORD, Player, Scene, Script
from senses import has_line
from town import spot_near
from troupe import ARCHER, BOSS, HEALER, RAIDED

ROUND, PULL, LONGEST = 300, 25, 120  # when in a round they set out, and how long they keep at it
MUSTER = CAMP - 95
SPELL_RANGE = 18
TAUNT, TAUNT_COOLDOWN, REFLEX = 4, 15, 1.5
HEALS = 70


def garrison(dice: Random) -> Iterator[tuple[str, Routine]]:
    posts = [(BOSS, CAMP), (HEALER, CAMP + 6), (ARCHER, CAMP + 3 + 6j), (ARCHER, CAMP + 3 - 6j),
             *(("spearman", CAMP + cmath.rect(6, 1.9 + number / 2)) for number in range(6))]
    return ((role, Routine(spot_near(at, 0.5, dice), -1 + 0j, reborn_every=ROUND)) for role, at in posts)


def _raid(player: Player, behind: float) -> Iterator[int]:
    """Musters, and then counts the ticks of the fight. It yields -1 for a tick of mustering."""
    stage, body = player.stage, player.body
    yield from (-1 for _ in player.go(spot_near(MUSTER, 4, player.dice)))
    yield from (-1 for _ in player.wait((PULL - stage.now) % ROUND + behind))
    stage.write(body, health=body.build.health)
    for tick in range(round(LONGEST / TICK)):
        if not player.others(*RAIDED):
            return
        yield tick


def _every(seconds: float, tick: int) -> bool:
    return tick % round(seconds / TICK) == 0


def _can_reach(player: Player, other: Body, within: float) -> bool:
    return player.body.span(other) <= within and has_line(player.body, other)


def _quarry(player: Player, *roles: str) -> Body:
    """The nearest of the first of these roles that has anyone left."""
    return next(other for role in (*roles, *RAIDED) for other in player.others(role))


def _shoot(player: Player, other: Body) -> bool:
    if not _can_reach(player, other, SPELL_RANGE):
        player.chase(other)
        return False
    return player.strike(other, BOW)


def tank(player: Player) -> Script:
    """It shouts to keep the helpers on it, and taunts the boss whenever that turns away."""
    stage, body = player.stage, player.body
    may_taunt_at = strayed_for = 0.0
    for tick in _raid(player, 0):
        if tick >= 0:
            boss = _quarry(player, BOSS)
            if not player.strike(boss, SWORD):
                player.chase(boss)
            for other in player.others(*RAIDED) if _every(4, tick) else ():
                if _can_reach(player, other, 8):
                    stage.report("threat", body, target=other.id, amount=90)
            strayed_for = strayed_for + TICK if boss.target not in ("", body.id) else 0
            if strayed_for > REFLEX and stage.now >= may_taunt_at and _can_reach(player, boss, 25):
                may_taunt_at = stage.now + TAUNT_COOLDOWN
                stage.report("taunt", body, target=boss.id, duration=TAUNT)
        yield


def healer(player: Player) -> Script:
    stage, body = player.stage, player.body
    for tick in _raid(player, 3):
        if tick >= 0:
            party = [each for each in player.others("player") if abs(each.at - CAMP) < 70] or [body]
            patient = min(party, key=lambda each: each.health)
            if not _can_reach(player, patient, SPELL_RANGE):
                player.chase(patient)
            elif _every(1.5, tick) and (amount := stage.heal(patient, HEALS)):
                stage.report("heal", body, target=patient.id, amount=amount / 2)
        yield


def rogue(player: Player) -> Script:
    """It cuts down the helpers, with a stun now and then."""
    for tick in _raid(player, 4):
        if tick >= 0:
            other = _quarry(player, ARCHER, "spearman", HEALER)
            if not player.strike(other, SWORD):
                player.chase(other)
            elif _every(9, tick):
                player.stage.afflict(player.body, other, "incapacitated", 2)
        yield


def duellist(player: Player) -> Script:
    for tick in _raid(player, 4):
        if tick >= 0:
            other = _quarry(player, BOSS if tick < 400 else HEALER, BOSS)
            if not player.strike(other, SWORD):
                player.chase(other)
        yield


def mage(player: Player) -> Script:
    """It draws the boss off with a burst of threat, slows it, and sheds the threat. It calms helpers too."""
    stage, body = player.stage, player.body
    for tick in _raid(player, 5):
        if tick >= 0 and _shoot(player, boss := _quarry(player, BOSS)):
            if _every(12, tick - 60):
                stage.report("threat", body, target=boss.id, amount=player.dice.randint(200, 2500))
                stage.afflict(body, boss, "run_speed", 5, -2)
            elif _every(24, tick - 20):
                stage.report("threat", body, target=boss.id, amount=-2500)
            elif _every(24, tick - 150):
                for other in player.others("spearman")[:1]:
                    stage.afflict(body, other, "calm", 6, 100)
        yield


RAID_PARTS: dict[str, list[Scene]] = {part.__name__: [part] for part in (tank, healer, rogue, duellist, mage)}
