"""The game's triangles, against its boxes."""

from random import Random

import pytest

import town
from land import HOUSES, TOWN
from mesh import Mesh, read_obj, write_obj


def test_lines_meet_the_triangles_of_the_town_where_they_meet_its_boxes() -> None:
    mesh, boxes, dice = Mesh(read_obj(write_obj(town.triangles()), "z")), town.Town(), Random(1)
    answers = []
    for _ in range(2000):
        a = town.spot_near(0, TOWN.east + 10, dice)
        line = a, town.spot_near(a, 40, dice), dice.uniform(0.1, 8), dice.uniform(0.1, 8)
        answers.append(mesh.is_clear(*line))
        assert answers[-1] == mesh.is_clear(*line) == boxes.is_clear(*line), line
    assert 500 < sum(answers) < 1500
    assert sorted(mesh.floors(complex(HOUSES[0].west + 1, HOUSES[0].south + 2))) == [0, HOUSES[0].top]


def test_a_quad_with_y_up_becomes_a_ramp_that_rises_to_the_south() -> None:
    mesh = Mesh(read_obj("v 0 0 0\r\nv 4 0 0\nv 4 2 4\nv 0 2 4\nvn 0 1 0\nf 1//1 2//1 3//1 4//1 \n", "y"))
    assert mesh.floors(1 - 3j) == mesh.floors(3.5 - 3j) == [pytest.approx(1.5)]
    assert mesh.floors(1 + 3j) == []
