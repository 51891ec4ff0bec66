"""Just enough drawing for the tracks. A point is x + yj, in pixels from the top left."""

import cmath
import math
import struct
import zlib


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


class Picture:
    """A colour is three bytes: red, green and blue."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows = [bytearray(b"\x70" * 3 * width) for _ in range(height)]

    def _dot(self, point: complex, colour: bytes) -> None:
        if 0 <= point.real < self.width and 0 <= point.imag < self.height:
            x = 3 * int(point.real)
            self.rows[int(point.imag)][x:x + 3] = colour

    def line(self, start: complex, end: complex, colour: bytes) -> None:
        steps = math.ceil(abs(end - start)) or 1
        for step in range(steps + 1):
            self._dot(start + (end - start) * step / steps, colour)

    def ring(self, centre: complex, radius: float, colour: bytes) -> None:
        steps = math.ceil(cmath.tau * radius)
        for step in range(steps):
            self._dot(centre + cmath.rect(radius, cmath.tau * step / steps), colour)

    def fill(self, corners: list[complex], colour: bytes) -> None:
        """They must make a convex shape."""
        edges = list(zip(corners, corners[1:] + corners))
        top, bottom = min(corner.imag for corner in corners), max(corner.imag for corner in corners)
        for y in range(max(math.ceil(top), 0), min(math.ceil(bottom), self.height)):
            xs = [a.real + (b.real - a.real) * (y - a.imag) / (b.imag - a.imag)
                  for a, b in edges if (a.imag <= y) != (b.imag <= y)]
            left, right = max(round(min(xs)), 0), min(round(max(xs)), self.width)
            if left < right:
                self.rows[y][3 * left:3 * right] = colour * (right - left)

    def png(self) -> bytes:
        header = struct.pack(">2I5B", self.width, self.height, 8, 2, 0, 0, 0)  # 8 bits each of RGB
        pixels = zlib.compress(b"".join(b"\0" + row for row in self.rows))
        return b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", pixels) + _chunk(b"IEND", b"")
