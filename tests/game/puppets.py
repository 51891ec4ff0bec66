"""An NPC's body that the game moves, as npcd last said. Nothing here chooses a target or an action."""

import cmath

from bodies import TICK, WALK, Body
from boxes import direction
from link import Json
from measure import CASUAL
from npcs import Npc
from paths import is_walkable
from senses import has_line
from town import spot_near

ARMS_LENGTH = 1.5
STANCE = 0.75  # of the `range` of a fight
LOOKING_ABOUT = cmath.rect(1, cmath.pi / 2 * TICK)
SWERVES = [cmath.rect(1, side * step * cmath.pi / 8) for step in range(9) for side in (1, -1)]


class Puppet(Npc):
    legs_walked = 0

    def _be_born(self) -> None:
        super()._be_born()
        self.point = self.errand = self.refuge = self.routine.home
        self.range = 0.0

    def _take_up(self, event: Json) -> None:
        self.point = complex(*event["point"][:2]) if "point" in event else self.body.at
        self.refuge, self.range = self.body.at, event.get("range", 0)

    def _head_for(self, point: complex) -> None:
        self.errand = point

    def _keep_routine(self) -> bool:
        """Returns whether that is taking it anywhere."""
        self._heal()
        return bool(self.body.activity) and not self.body.asleep and not self.body.walk(self.errand, WALK)

    def _is_in_range(self, target: Body | None) -> bool:
        body = self.body
        return bool(target and body.span(target) <= STANCE * self.range and has_line(body, target))

    def _live(self) -> None:
        if self.body.is_under("incapacitated"):
            return
        if self.body.day and self.action in CASUAL and (self._keep_routine() or self.action == "none"):
            return
        if self.action != "none":
            self._act(self.stage.bodies.get(self.target))
        elif self.stage.now >= self.rests_until:
            self._go_about()

    def _act(self, target: Body | None) -> None:
        body, run = self.body, self.body.run_speed
        point = target.at if target else self.point
        match self.action:
            case "look_at" | "greet" | "custom":
                body.face(point)
            case "fight" | "uphold_law" | "report":
                if abs(point - body.at) <= ARMS_LENGTH or self._is_in_range(target) or body.walk(point, run):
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
            self.refuge = next((each for each in refuges if is_walkable(body.at, each)
                                and body.terrain.is_clear(body.at, each, 0, 0)), body.at)
        body.walk(self.refuge, body.run_speed)

    def _go_about(self) -> None:
        stage, body, routine = self.stage, self.body, self.routine
        self._heal()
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
