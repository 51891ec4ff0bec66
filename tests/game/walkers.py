"""An NPC that npcd moves. The game gives it a position only at birth, and when a blow knocks it back."""

import cmath

from bodies import BUILDS, WALK
from link import Json
from npcs import STAYS_AWAKE, Npc
from terrain import Spot

KNOCK_BACK, KNOCK_CHANCE = 1.2, 0.05
ELBOW_ROOM = 0.8
KNEE = 0.4


class Walker(Npc):
    def _fields(self) -> Json:
        return {**super()._fields(), "moved_by": "npcd", "speed": WALK, "run_speed": BUILDS[self.role].run}

    def _can_slide(self, start: Spot, to: complex) -> bool:
        """As the game's physics would have it: right up to a wall, where npcd has no ground."""
        terrain, altitude = self.stage.terrain, start.altitude
        return (terrain.is_clear(start.at, to, altitude + KNEE, altitude + KNEE)
                and any(abs(floor - altitude) < KNEE for floor in terrain.floors(to)))

    def _birthplace(self) -> complex:
        """Its home, or beside whoever stands there."""
        home = Spot(self.routine.home, self.routine.altitude)
        others = [body.spot for body in self.stage.bodies.values() if body.spot.span(home) < 3]
        places = (home.at + cmath.rect(step / 8, step) for step in range(17))
        return next((at for at in places if self._can_slide(home, at)
                     and all(abs(other.at - at) > ELBOW_ROOM for other in others)), home.at)

    def _take_up(self, event: Json) -> None:
        self.rests_until = self.stage.now + STAYS_AWAKE

    def _live(self) -> None:
        stage, body = self.stage, self.body
        if stage.last_struck.get(self.name) == stage.now and self.dice.random() < KNOCK_CHANCE:
            if self._can_slide(body.spot, to := body.at - KNOCK_BACK * body.facing):
                body.place(to, body.altitude)
                stage.note(body, "knock-back")
        elif self.action == "none" and stage.now >= self.rests_until:
            self.rests_until = stage.now + 5
            self._heal()
            if not body.day:
                stage.write(body, asleep=self.routine.sleeps)
