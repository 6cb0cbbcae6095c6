"""The senses that `inspect` gives, against SciPy and arithmetic."""

import itertools

import numpy as np
import pytest
from scipy.spatial import Delaunay

import covey


@pytest.mark.parametrize("edges", ["reflect", "wrap"])
def test_voronoi_neighbours_are_those_of_delaunay(edges):
    count, size = 300, np.array([30, 20])
    bird = {"count": count, "sense": {"around": {"voronoi": True}}, "move": {"speed": "count(around)"}}
    sim = covey.Simulation({"world": {"size": size, "edges": edges}, "species": {"bird": bird}})
    sim["bird"].positions = points = np.random.default_rng(1).random((count, 2)) * size
    shifts = itertools.product([0, -1, 1], repeat=2) if edges == "wrap" else [(0, 0)]
    starts, others = Delaunay(np.vstack([points + size * shift for shift in shifts])).vertex_neighbor_vertices
    for agent in range(count):
        expected = others[starts[agent] : starts[agent + 1]] % count
        assert sorted(sim.inspect(agent).senses["around"].neighbours) == sorted(expected)


def test_a_sense_gives_what_is_visible_and_the_nearest_points_of_walls():
    sim = covey.Simulation("""
        world.size = 20
        [species.walker]
        count = 3
        start = { position = "[2 + 3 * id, 1]", size = 0.5 }
        sense = { seen.visible = true, sides = { of = "walls", radius = 3 } }
        move.speed = "count(seen) + count(sides)"
    """)
    senses = sim.inspect(0).senses
    assert (senses["seen"].kind, senses["seen"].neighbours.tolist()) == ("visible", [1])
    assert senses["seen"].walls.shape == (0, 2)
    assert sorted(senses["sides"].walls.tolist()) == [[0, 1], [2, 0]]
