"""Levels for the tests, built from floors and blocks. They are in metres, with z up."""

import json
import struct

# For create_world(), so that a level needs no options.
METRES = {"units_per_metre": 1, "up": "z"}


class Level:
    def __init__(self):
        self.vertices, self.quads = [], []

    def quad(self, *corners):
        self.quads.append(range(len(self.vertices), len(self.vertices) + 4))
        self.vertices += corners
        return self

    def floor(self, x0, y0, x1, y1, z=0):
        return self.quad((x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z))

    def block(self, x0, y0, x1, y1, bottom=0, top=3):
        """A wall, a pillar or a platform."""
        ring = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
        for a, b in zip(ring, ring[1:] + ring[:1]):
            self.quad((*a, bottom), (*b, bottom), (*b, top), (*a, top))
        return self.floor(x0, y0, x1, y1, top)

    def turned_to_y_up(self):
        turned = Level()
        turned.vertices, turned.quads = [(x, z, -y) for x, y, z in self.vertices], self.quads
        return turned

    def triangles(self):
        return [index for a, b, c, d in self.quads for index in (a, b, c, a, c, d)]

    def coordinates(self):
        return [number for vertex in self.vertices for number in vertex]

    def obj(self):
        lines = [f"v {x} {y} {z}" for x, y, z in self.vertices]
        lines += ["f " + " ".join(str(index + 1) for index in quad) for quad in self.quads]
        return "\n".join(lines).encode() + b"\n"

    def json(self):
        return {"vertices": self.coordinates(), "triangles": self.triangles()}

    def glb(self):
        """With y up, as the format has it."""
        coordinates, indices = self.turned_to_y_up().coordinates(), self.triangles()
        data = struct.pack(f"<{len(coordinates)}f{len(indices)}I", *coordinates, *indices)
        split = 4 * len(coordinates)
        text = json.dumps({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "buffers": [{"byteLength": len(data)}],
            "bufferViews": [{"buffer": 0, "byteLength": split},
                            {"buffer": 0, "byteOffset": split, "byteLength": len(data) - split}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": split // 12, "type": "VEC3"},
                          {"bufferView": 1, "componentType": 5125, "count": len(indices), "type": "SCALAR"}],
        }).encode()
        text += b" " * (-len(text) % 4)
        chunks = b"".join(struct.pack("<I4s", len(body), kind) + body
                          for kind, body in [(b"JSON", text), (b"BIN", data)])
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def yard():
    """20 m square, from the origin, with nothing on it."""
    return Level().floor(0, 0, 20, 20)


def two_rooms():
    """The yard, parted at x = 10 by a wall whose one gap, from y = 14 to 16, GATE fits."""
    return yard().block(9.8, 0, 10.2, 14).block(9.8, 16, 10.2, 20)


GATE = {"id": "gate", "min": [9.8, 14, 0], "max": [10.2, 16, 3]}
PERCH = yard().block(12, 8, 18, 14, top=3)
LADDER = {"id": "ladder", "from": [11.3, 11, 0], "to": [12.8, 11, 3]}
CELLAR = [{"id": "main", "links": [{"id": "down", "from": [18, 2, 0], "to": [1, 1, 0], "space": "cellar"}]},
          {"id": "cellar", "level": "keep",
           "links": [{"id": "up", "from": [1, 3, 0], "to": [17, 2, 0], "space": "main"}]}]


def tiled(count):
    """The yard in count by count pieces: a large file, and a quick bake."""
    level, side = Level(), 20 / count
    for x in range(count):
        for y in range(count):
            level.floor(x * side, y * side, (x + 1) * side, (y + 1) * side)
    return level


def put_level(world, level, level_id="keep", space="main", **options):
    """Uploads a level and, unless `space` is None, gives it to that space. Returns the reply to the first."""
    reply = world.put(f"/levels/{level_id}", level.obj(), **options)
    assert reply.status in (200, 201), reply.json
    if space:
        world.update(spaces=[{"id": space, "level": level_id}])
    return reply.json
