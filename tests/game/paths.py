"""Ways round the boxes, by A* over their corners."""

import functools
import heapq

from boxes import is_clear
from land import BOXES

# A body keeps its centre out of these, and aims a little wider.
SOLID = [box.grown(0.3) for box in BOXES]
BERTHS = [box.grown(0.5) for box in BOXES]


def is_free(point: complex) -> bool:
    return not any(box.holds(point) for box in SOLID)


CORNERS = [corner for box in BERTHS for corner in box.corners() if is_free(corner)]


def is_walkable(a: complex, b: complex) -> bool:
    return is_clear(SOLID, a, b)


def nearest_free(point: complex) -> complex:
    for solid, berth in zip(SOLID, BERTHS):
        if solid.holds(point):
            return next(filter(is_free, berth.rim(point)))
    return point


@functools.cache
def _neighbours(corner: int) -> list[int]:
    return [index for index, other in enumerate(CORNERS) if is_walkable(CORNERS[corner], other)]


def route(start: complex, goal: complex) -> list[complex]:
    """The points to walk to, last first. It ends as near to the goal as a body can stand."""
    if not is_free(start):  # a step that grazes a box can be rounded on to its edge
        clear = nearest_free(start)
        return [*route(clear, goal), clear]
    goal = nearest_free(goal)
    if is_walkable(start, goal):
        return [goal]
    rest = [abs(goal - corner) for corner in CORNERS]
    queue = [(abs(corner - start) + rest[index], index, -1) for index, corner in enumerate(CORNERS)]
    heapq.heapify(queue)
    came_from: dict[int, int] = {}
    while queue:
        estimate, index, previous = heapq.heappop(queue)
        here = CORNERS[index]
        if index in came_from or (previous < 0 and not is_walkable(start, here)):
            continue
        came_from[index] = previous
        if is_walkable(here, goal):
            points = [goal]
            while index >= 0:
                points.append(CORNERS[index])
                index = came_from[index]
            return points
        walked = estimate - rest[index]
        for other in _neighbours(index):
            if other not in came_from:
                heapq.heappush(queue, (walked + abs(CORNERS[other] - here) + rest[other], other, index))
    raise ValueError(f"there is no way from {start} to {goal}")
