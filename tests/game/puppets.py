"""An NPC's body doing what npcd last said. Nothing here chooses a target or an action."""

import cmath
from dataclasses import dataclass
from random import Random

from bodies import TICK, WALK, Body
from boxes import direction
from link import Json
from paths import is_walkable
from stage import Stage, spot_near

ARMS_LENGTH = 1.5
LOOKING_ABOUT = cmath.rect(1, cmath.pi / 2 * TICK)
SWERVES = [cmath.rect(1, side * step * cmath.pi / 8) for step in range(9) for side in (1, -1)]
CORPSE_LASTS = 90
WOUNDS_LAST = 90


@dataclass(frozen=True)
class Routine:
    """What an NPC does under `none`: it follows, walks a beat, roams, or else keeps its post."""
    home: complex
    facing: complex = 1j
    roams: float = 0
    beat: tuple[complex, ...] = ()
    sleeps: bool = False
    leader: str = ""


class Puppet:
    def __init__(self, stage: Stage, name: str, role: str, routine: Routine, dice: Random) -> None:
        self.stage, self.name, self.role, self.routine, self.dice = stage, name, role, routine, dice
        self.legs_walked = 0
        self._be_born()

    def _be_born(self) -> None:
        routine = self.routine
        self.body = Body(self.name, self.role, routine.home, routine.facing, asleep=routine.sleeps)
        self.stage.add(self.body, leader=routine.leader)
        self.action, self.target, self.point = "none", "", routine.home
        self.errand, self.refuge = routine.home, routine.home
        self.rests_until = self.stage.now + self.dice.uniform(0, 20)

    def obey(self, event: Json) -> None:
        stage, body = self.stage, self.body
        if body.health <= 0:
            return
        match event["type"]:
            case "action":
                self.action, self.target = event["action"], event.get("target", "")
                self.point = complex(*event["point"][:2]) if "point" in event else body.at
                self.refuge = body.at
            case "attack":
                stage.strike(body, stage.bodies[event["target"]])
            case "woke":
                stage.write(body, asleep=False)
                self.rests_until = stage.now + 30
            case "reset":
                stage.write(body, health=body.build.health)
            case "crime":
                culprit = stage.bodies[event["target"]]
                stage.write(culprit, bounty=culprit.bounty + event["bounty"])

    def tick(self) -> None:
        stage, body = self.stage, self.body
        if body.health <= 0:
            if self.name not in stage.bodies:
                self._be_born()
            elif stage.now > stage.last_struck[self.name] + CORPSE_LASTS:
                stage.remove(body)
        elif self.action != "none":
            self._act(stage.bodies.get(self.target))
        elif stage.now >= self.rests_until:
            self._go_about()

    def _act(self, target: Body | None) -> None:
        body, run = self.body, self.body.build.run
        point = target.at if target else self.point
        match self.action:
            case "look_at" | "greet":
                body.face(point)
            case "fight" | "uphold_law" | "report":
                if abs(point - body.at) <= ARMS_LENGTH or body.walk(point, run):
                    body.face(point)
                if self.action == "uphold_law" and target and body.span(target) <= 2:
                    self.stage.arrested.add(target.id)
            case "flee":
                self._run_from(point)
            case "search" | "investigate":
                if body.walk(self.point, run if self.action == "search" else 1.5 * WALK):
                    body.turn(body.facing * LOOKING_ABOUT)
            case "return":
                body.walk(self.point, 2 * WALK)
            case _:
                raise ValueError(f"the game can't play {self.action}")

    def _run_from(self, danger: complex) -> None:
        body = self.body
        if abs(self.refuge - body.at) < 1:
            away = 8 * direction(body.at - danger)
            refuges = (body.at + away * swerve for swerve in SWERVES)
            self.refuge = next((each for each in refuges if is_walkable(body.at, each)), body.at)
        body.walk(self.refuge, body.build.run)

    def _go_about(self) -> None:
        stage, body, routine = self.stage, self.body, self.routine
        if body.health < body.build.health and stage.now > stage.last_struck[self.name] + WOUNDS_LAST:
            stage.write(body, health=body.build.health)
        if routine.leader:
            leader = stage.bodies[routine.leader]
            if (gap := abs(leader.at - body.at)) > 2.5:
                body.walk(leader.at, body.build.run if gap > 4 else WALK)
        elif body.walk(self.errand, WALK):
            self.rests_until = stage.now + (4 if routine.beat else self.dice.uniform(15, 60))
            self.legs_walked += 1
            if routine.beat:
                self.errand = routine.beat[self.legs_walked % len(routine.beat)]
            elif routine.roams:
                self.errand = spot_near(routine.home, routine.roams, self.dice)
            else:
                body.turn(routine.facing)
                stage.write(body, asleep=routine.sleeps)
