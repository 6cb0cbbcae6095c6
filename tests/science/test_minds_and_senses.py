"""Each model of minds and senses shows what it is known for, by theory or beside a control run."""

import math

import numpy as np
import pytest
from bundled_runs import after, history, start
from scipy.spatial.distance import pdist


def test_motes_sort_themselves_and_keep_moving_only_if_likings_are_not_returned():
    chasing, mutual = (after(800, "particle-life", seed=2, mutual=share) for share in (0, 1))
    # In a mixture, one neighbour in six is of the same kind.
    assert chasing.measures["likeness"] > 3 / 6
    assert chasing.measures["motion"] > 10 * mutual.measures["motion"]
    # Equal and opposite forces make no momentum.
    assert mutual["mote"].velocities.mean(axis=0) == pytest.approx([0, 0], abs=1e-9)


def test_prey_with_inherited_brains_outlive_those_with_random_ones():
    def outcome(heredity):
        sim = after(4000, "brains", heredity=heredity)
        before = sim.measures["caught"]
        sim.step(1000)
        return sim.measures["caught"] - before, sim.measures["mean_age"]

    (evolved_caught, evolved_age), (random_caught, random_age) = outcome(True), outcome(False)
    assert evolved_caught < 0.5 * random_caught
    assert evolved_age > 1.25 * random_age


@pytest.mark.parametrize("delay", [3, 8, 20])
def test_a_delayed_flock_weaves_above_the_gain_at_which_its_linear_model_is_unstable(delay):
    def growth(gain):
        # Twenty birds that all see each other, and begin nearly in line.
        keys = {"world.size": 5, "species.bird.start.heading": "direction(normal(0, 0.01))"}
        run = history(start("delayed-flock", birds=20, delay=delay, gain=gain, noise=0, **keys), 60 * delay)
        return run["weaving"].iloc[-4 * delay :].max() / run["weaving"].iloc[1]

    # x[t + 1] = x[t] - k x[t - delay] is stable below this k. A bird's error is 20 / 19 of its angle from the mean.
    critical = 2 * math.sin(math.pi / (4 * delay + 2)) * 19 / 20
    assert growth(0.9 * critical) < 0.5
    assert growth(1.1 * critical) > 2


def test_a_thin_flock_keeps_its_order_by_voronoi_cells_or_by_sight_but_not_by_a_radius():
    def settled(heed, density):
        return history(after(120, "voronoi-flock", birds=200, heed=heed, density=density), 40).mean()

    thin, dense = settled(1, 0.125), settled(1, 2)
    # By Euler's formula, cells on a torus have six sides on average.
    assert thin["neighbours"] == pytest.approx(6, abs=0.01)
    assert thin["order"] == pytest.approx(dense["order"], abs=0.05)
    assert settled(2, 0.125)["order"] < 0.3 < 0.7 < min(thin["order"], settled(2, 2)["order"])
    assert settled(3, 0.125)["order"] > 0.7


def test_a_birds_urge_is_the_integral_over_a_fine_retina():
    sim = start("visual-flock")
    places = sim["bird"].positions
    sim.step()
    angles = np.linspace(0, 2 * math.pi, 20_000, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    for bird in range(5):
        offsets = np.delete(places, bird, axis=0) - places[bird]
        dark = (rays @ offsets.T > np.sqrt(np.maximum((offsets**2).sum(axis=1) - 0.5**2, 0))).any(axis=1)
        urge = 0.08 * rays[dark != np.roll(dark, 1)].sum(axis=0) - angles[1] * rays[dark].sum(axis=0)
        assert sim["bird"]["urge"][bird] == pytest.approx(urge, abs=0.003)


def test_sight_alone_makes_a_polarised_flock_or_with_sharp_steering_a_swarm():
    flock, swarm = (history(after(1500, "visual-flock", steering=each), 300, every=10).mean() for each in (0.1, 2))
    assert flock["order"] > 0.9
    # The mean of n random unit vectors is about 1 / sqrt(n) long.
    assert swarm["order"] < 2 / math.sqrt(30)
    # Birds that ignored each other would by now be 360 from the middle.
    assert max(flock["spread"], swarm["spread"]) < 15


def test_walkers_cross_the_ring_without_touching_and_more_smoothly_if_they_share_each_dodge():
    shared, alone, blind = (history(start("walkers", **keys), 450) for keys in ({}, {"share": 1}, {"caution": 0}))
    assert shared["bumping"].mean() < 0.01 * blind["bumping"].mean()
    assert shared["swerving"].mean() < 0.9 * alone["swerving"].mean()
    assert shared["crossings"].iloc[-1] >= 1


def test_the_virus_lasts_as_long_as_it_takes_to_make_each_resistant_computer():
    runs = [history(start("virus-network", seed, nodes=600), 5000) for seed in range(3)]
    assert all(run["infected_share"].iloc[-1] == 0 for run in runs)
    resistant = sum(run["resistant_share"].iloc[-1] for run in runs)
    # Each step of illness ends in resistance with a chance of 0.05 * 0.05.
    assert sum(run["infected_share"].sum() for run in runs) == pytest.approx(resistant / 0.05**2, rel=0.1)
    assert resistant / 3 > 0.25
    assert after(5000, "virus-network", nodes=600, degree=2).measures["resistant_share"] < 0.05


def test_a_crowd_that_runs_gets_out_slower_than_one_that_walks_unless_bodies_are_slippery():
    def escaped(seconds, **parameters):
        sim = after(500 * seconds, "evacuation", **parameters)
        # No body has been squeezed to less than two thirds of the least width.
        assert pdist(sim["person"].positions).min() > 0.33
        return 210 - len(sim["person"])

    running = escaped(30, hurry=5)
    assert running < 0.8 * escaped(30, hurry=1.5)
    assert running < escaped(10, hurry=5, friction=0)
