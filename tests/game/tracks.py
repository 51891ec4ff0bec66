"""Where everyone went, drawn over the map from above, with north up."""

import math
from typing import NamedTuple

from bodies import Body
from measure import IDLE, Decision
from mesh import Triangle
from picture import Picture

SIDE = 1400  # in pixels
MARGIN = 5
COLOURS = {"player": ("blue", "2060ff"), "fight": ("red", "e01010"), "flee": ("orange", "ff9000"),
           "uphold_law": ("purple", "9020d0"), "report": ("pink", "ff70c0"), "search": ("brown", "905020"),
           "investigate": ("teal", "00b0b0"), "return": ("green", "20a020"), "other": ("olive", "a0a000")}
LEGEND = ", ".join(f"{what} {name}" for what, (name, _) in COLOURS.items())


class Step(NamedTuple):
    """One that goes nowhere marks where a body came to a stand."""
    start: complex
    end: complex
    doing: str


class Tracks:
    def __init__(self, since: float = 0, until: float = math.inf) -> None:
        self.since, self.until = since, until
        self.steps: list[Step] = []
        self._last: dict[Body, Step] = {}

    def record(self, now: float, bodies: dict[str, Body], decisions: dict[str, Decision]) -> None:
        if not self.since <= now <= self.until:
            return
        for body in bodies.values():
            last = self._last.get(body)
            if last and last.start == last.end == body.at:
                continue
            doing = "player" if body.role == "player" else decisions.get(body.id, IDLE).action
            is_walked = last and abs(body.at - last.end) < 3  # and no respawn
            self._last[body] = Step(last.end if last and is_walked else body.at, body.at, doing)
            self.steps.append(self._last[body])

    def _area(self) -> list[float]:
        xs, ys = [step.end.real for step in self.steps] or [0], [step.end.imag for step in self.steps] or [0]
        return [min(xs) - MARGIN, min(ys) - MARGIN, max(xs) + MARGIN, max(ys) + MARGIN]

    def draw(self, triangles: list[Triangle], area: list[float] | None) -> bytes:
        """As a PNG. `area` is west, south, east and north, and by default holds all the tracks."""
        west, south, east, north = area or self._area()
        scale = SIDE / max(east - west, north - south)
        picture = Picture(math.ceil((east - west) * scale), math.ceil((north - south) * scale))

        def pixel(at: complex) -> complex:
            return (at - complex(west, north)).conjugate() * scale

        _draw_map(picture, [([pixel(complex(x, y)) for x, y, _ in corners], [z for *_, z in corners])
                            for corners in triangles], scale)
        for start, end, doing in sorted(self.steps, key=lambda step: step.doing != "player"):
            colour = bytes.fromhex(COLOURS.get(doing, COLOURS["other"])[1])
            if start == end:
                picture.ring(pixel(end), max(1.5, 0.25 * scale), colour)
            else:
                picture.line(pixel(start), pixel(end), colour)
        return picture.png()


def _draw_map(picture: Picture, faces: list[tuple[list[complex], list[float]]], scale: float) -> None:
    """Floors are darker as they are higher. Walls go over them, so that a lower storey's show too."""
    lowest = min(min(heights) for _, heights in faces)
    rise = max(max(heights) for _, heights in faces) - lowest or 1
    for corners, heights in sorted(faces, key=lambda face: sum(face[1])):
        picture.fill(corners, bytes([round(245 - 70 * (sum(heights) / 3 - lowest) / rise)] * 3))
    for (a, b, c), heights in faces:
        width = abs(((b - a).conjugate() * (c - a)).imag) / (max(abs(b - a), abs(c - b), abs(a - c)) or 1)
        if max(heights) - min(heights) > 0.5 and width < 0.2 * scale:
            for start, end in (a, b), (b, c), (c, a):
                picture.line(start, end, b"\x40\x40\x40")
