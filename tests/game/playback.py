"""Where a `path` event has an NPC at any time. This is all that a game needs to know of walking."""

import bisect
import itertools

from boxes import direction
from link import Json
from terrain import Spot


class Path:
    def __init__(self, event: Json, facing: complex) -> None:
        """`facing` is the NPC's before it, which a stretch straight up or down leaves as it is."""
        self.points = [Spot.read(point) for point in event["points"]]
        stretches = list(zip(self.points, self.points[1:]))
        self.times: list[float] = list(itertools.accumulate(
            (a.span(b) / event["speed"] for a, b in stretches), initial=event["time"]))
        if "facing" in event:
            facing = direction(complex(*event["facing"][:2]))
        self.facings = []  # on leaving each point
        for a, b in stretches:
            facing = direction(b.at - a.at) if b.at != a.at else facing
            self.facings.append(facing)
        self.facings.append(facing)
        self.ends = self.times[-1]

    def pose(self, time: float) -> tuple[Spot, complex]:
        if time >= self.ends:
            return self.points[-1], self.facings[-1]
        index = max(bisect.bisect(self.times, time) - 1, 0)
        (a, a_altitude), (b, b_altitude) = self.points[index:index + 2]
        share = (time - self.times[index]) / (self.times[index + 1] - self.times[index])
        return Spot(a + (b - a) * share, a_altitude + (b_altitude - a_altitude) * share), self.facings[index]

    def trail(self, since: float, until: float) -> list[Spot]:
        corners = self.points[bisect.bisect(self.times, since):bisect.bisect_left(self.times, until)]
        start, end = self.pose(since)[0], self.pose(until)[0]
        return [start, *corners, end] if start != end else [start]
