"""Triangles with z up: reading and writing OBJ, and the lines that meet them."""

import math
from collections import defaultdict
from collections.abc import Iterator

Vertex = tuple[float, float, float]
Triangle = tuple[Vertex, Vertex, Vertex]
# A triangle's lowest and highest z, then one corner and the two edges from it.
Face = tuple[float, float, float, float, float, float, float, float, float, float, float]

CELL = 1.5
EDGE = 1e-9  # so that no line slips between two triangles


def read_obj(text: str, up: str) -> list[Triangle]:
    """Larger faces are taken to be convex. With y up, the file is turned a quarter about x."""
    vertices: list[Vertex] = []
    triangles: list[Triangle] = []
    for line in text.splitlines():
        match line.partition("#")[0].split():
            case ["v", x, y, z, *_] if up == "y":
                vertices.append((float(x), -float(z), float(y)))
            case ["v", x, y, z, *_]:
                vertices.append((float(x), float(y), float(z)))
            case ["f", *corners]:
                numbers = [int(corner.partition("/")[0]) for corner in corners]
                first, *rest = [vertices[number - (number > 0)] for number in numbers]
                triangles += [(first, b, c) for b, c in zip(rest, rest[1:])]
    return triangles


def write_obj(triangles: list[Triangle]) -> str:
    return "".join("".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f -3 -2 -1\n"
                   for corners in triangles)


def _cells(low: float, high: float) -> range:
    return range(math.floor(low / CELL), math.floor(high / CELL) + 1)


def _meets(face: Face, x: float, y: float, z: float, dx: float, dy: float, dz: float) -> float | None:
    """How far along an endless line it meets the triangle, by Cramer's rule."""
    _, _, ax, ay, az, ux, uy, uz, vx, vy, vz = face
    px, py, pz = dy * vz - dz * vy, dz * vx - dx * vz, dx * vy - dy * vx
    determinant = ux * px + uy * py + uz * pz
    if -1e-12 < determinant < 1e-12:
        return None
    x, y, z = x - ax, y - ay, z - az
    u = (x * px + y * py + z * pz) / determinant
    if not -EDGE <= u <= 1 + EDGE:
        return None
    qx, qy, qz = y * uz - z * uy, z * ux - x * uz, x * uy - y * ux
    v = (dx * qx + dy * qy + dz * qz) / determinant
    return (vx * qx + vy * qy + vz * qz) / determinant if -EDGE <= v <= 1 + EDGE - u else None


class Mesh:
    """Each square of a grid, seen from above, lists the triangles whose bounds touch it."""

    def __init__(self, triangles: list[Triangle]) -> None:
        self.triangles = triangles
        grid: defaultdict[tuple[int, int], list[Face]] = defaultdict(list)
        for (ax, ay, az), (bx, by, bz), (cx, cy, cz) in triangles:
            face = (min(az, bz, cz), max(az, bz, cz), ax, ay, az,
                    bx - ax, by - ay, bz - az, cx - ax, cy - ay, cz - az)
            for column in _cells(min(ax, bx, cx), max(ax, bx, cx)):
                for row in _cells(min(ay, by, cy), max(ay, by, cy)):
                    grid[column, row].append(face)
        self._grid = dict(grid)
        self._blockers: dict[tuple[complex, float, float], Face] = {}

    def _near(self, a: complex, b: complex) -> Iterator[Face]:
        if a.real > b.real:
            a, b = b, a
        slope = (b.imag - a.imag) / (b.real - a.real) if b.real > a.real else 0
        enters = a.imag
        for column in _cells(a.real, b.real):
            east = (column + 1) * CELL
            leaves = a.imag + slope * (east - a.real) if east <= b.real else b.imag
            for row in _cells(min(enters, leaves), max(enters, leaves)):
                yield from self._grid.get((column, row), ())
            enters = leaves

    def is_clear(self, a: complex, b: complex, a_height: float, b_height: float) -> bool:
        line = a.real, a.imag, a_height, b.real - a.real, b.imag - a.imag, b_height - a_height
        low, high = sorted((a_height, b_height))

        def blocks(face: Face) -> bool:
            along = _meets(face, *line)
            return along is not None and 0 <= along <= 1

        # Most lines are from one who stands, to one who is behind the same wall as a tick ago.
        key = a, b.real // 8, b.imag // 8
        if key in self._blockers and blocks(self._blockers[key]):
            return False
        for face in self._near(a, b):
            if face[0] <= high and face[1] >= low and blocks(face):
                self._blockers[key] = face
                return False
        return True

    def floors(self, at: complex) -> list[float]:
        x, y = at.real, at.imag
        faces = self._grid.get((math.floor(x / CELL), math.floor(y / CELL)), ())
        return [height for face in faces if (height := _meets(face, x, y, 0, 0, 0, 1)) is not None]
