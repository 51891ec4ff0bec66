"""The map: a walled town, a camp to its east and a wood to its north."""

from boxes import Box, around

TOWN = Box(-50, -50, 50, 50, 0)
SQUARE, EAST_GATE, NORTH_GATE = 0j, 50 + 0j, 50j
TOWN_WALLS = [Box(-51, -51, -50, 51, 5), Box(-51, -51, 51, -50, 5),
              Box(50, -51, 51, -4, 5), Box(50, 4, 51, 51, 5), Box(-51, 50, -4, 51, 5), Box(4, 50, 51, 51, 5)]
GATE = Box(50.3, -4, 50.7, 4, 5)  # only on a level
HOUSES = [around(complex(x, y), 12, 10, 6) for x in (-36, -15, 15, 36) for y in (-36, -16, 16, 36)]

CAMP = 160 + 0j
PALISADE = [Box(140, 6, 140.5, 20, 2.5), Box(140, -20, 140.5, -6, 2.5), Box(140, 20, 180, 20.5, 2.5)]
TENTS = [around(CAMP + offset, 4, 4, 2.5) for offset in (-9 + 10j, 3 + 12j, 13 + 3j, 8 - 10j)]
TOWER = around(CAMP - 4 - 38j, 4, 4, 6)

WOOD = 170j
DENS = [-55 + 205j, 45 + 235j]
GLADES = [-45 + 130j, 10 + 135j, 55 + 150j, 20 + 185j]
TREES = [around(WOOD + complex(24 * file + 7 * (row * file % 3), 22 * row + 5 * (file % 3)), 1.2, 1.2, 9)
         for file in range(-3, 3) for row in range(-2, 3)]
ROCK = around(-32 + 180j, 5, 5, 3.5)

# Where players come back to life, and wait. It is out of everyone's sight.
SHRINE = 110 + 90j

GROUND = Box(-170, -240, 400, 350, 0)
BOXES = [*TOWN_WALLS, *HOUSES, *PALISADE, *TENTS, TOWER, *TREES, ROCK]
