"""Each classic model shows what it is known for, by theory, by arithmetic or beside a few lines of NumPy."""

import math

import numpy as np
import pytest
from bundled_runs import after, history, start
from scipy import ndimage


def test_ants_empty_the_nearest_pile_first_and_sooner_with_scent():
    def hauls(**parameters):
        """For each pile, the food that was left, summed over the run. A pile that goes early has little."""
        runs = [history(start("ants", seed, **parameters), 600, every=10) for seed in range(4)]
        return sum(run[["near_pile", "middle_pile", "far_pile"]].sum().to_numpy() for run in runs)

    near, middle, far = hauls()
    assert near < middle < far
    assert near < 0.8 * hauls(evaporation=1)[0]


def test_termites_heap_up_the_chips_and_lose_none():
    sim = start("termites")
    chips = sim["patch"]["chip"].sum()
    # In scattered litter, a chip's neighbour is as likely to hold one as any cell is.
    assert sim.measures["heaping"] == pytest.approx(0.2, abs=0.02)
    run = history(sim, 3000, every=50)
    assert set(run["chips"]) == {chips}
    assert sim.measures["heaping"] > 3 * 0.2


def test_amoebae_gather_only_if_they_follow_the_scent():
    by_chance = 1199 * math.pi * 3**2 / 140**2
    assert after(300, "slime", threshold=1e9).measures["crowding"] == pytest.approx(by_chance, rel=0.1)
    sim = after(300, "slime")
    assert sim.measures["crowding"] > 8 * by_chance
    # Each gives 2 in a step, and then a tenth of all is lost.
    assert sim["patch"]["scent"].sum() == pytest.approx(1200 * 2 * 0.9 / 0.1)


def test_physarum_weaves_one_network_with_many_meshes():
    def veins(**parameters):
        """The share of the strong trail that is in one piece, and the number of wide gaps in it."""
        trail = after(300, "physarum", **parameters)["patch"]["trail"]
        strong = trail > trail.mean()
        pieces, gaps = (np.bincount(ndimage.label(cells)[0].ravel())[1:] for cells in (strong, ~strong))
        return pieces.max() / pieces.sum(), (gaps > 200).sum()

    joined, meshes = veins()
    assert joined > 0.8
    assert meshes > 20
    assert veins(swerve=0)[0] < 0.5


def test_wolves_sheep_and_grass_settle_at_the_numbers_of_a_one_by_one_program():
    runs = [history(after(500, "wolf-sheep-grass", seed), 500)[["sheep", "wolf", "grass"]].mean() for seed in range(4)]
    assert np.mean(runs, axis=0) == pytest.approx([162, 76, 963], rel=0.05)


@pytest.mark.parametrize("weed_rate", [0, 0.03])
def test_rabbits_burn_as_much_energy_as_the_grass_brings(weed_rate):
    mean = history(after(300, "rabbits", weed_rate=weed_rate), 700).mean()
    bare = 50 * 50 - mean["grassy"] - mean["weedy"]
    assert 0.5 * mean["rabbit"] == pytest.approx(3 * 0.015 * bare, rel=0.03)
    # Both plants are eaten alike, so they stand in the ratio in which they come up.
    assert mean["weedy"] / mean["grassy"] == pytest.approx((1 - 0.015) * weed_rate / 0.015, rel=0.05)


def test_a_mild_wish_for_like_neighbours_sorts_the_town():
    def neighbours(sim):
        """For each person, how many of the 24 cells around hold their own kind, and how many hold anyone."""
        places, kinds = sim["patch"].index_at(sim["person"].positions), sim["person"]["kind"].astype(int)
        town = np.zeros((2, 100, 100), int)
        town[kinds, *places] = 1
        assert town.sum() == 8000
        around = ndimage.convolve(town, np.ones((1, 5, 5), int), mode="constant") - town
        return around[kinds, *places], around.sum(axis=0)[places]

    alike, anyone = neighbours(start("schelling"))
    assert alike.sum() / anyone.sum() == pytest.approx(0.5, abs=0.01)
    sim = after(20, "schelling")
    alike, anyone = neighbours(sim)
    assert (alike >= 8).mean() > 0.99
    assert sim.measures["likeness"] == pytest.approx(alike.sum() / anyone.sum())
    assert sim.measures["likeness"] > 0.75


def test_the_sugarscape_favours_the_frugal_and_far_sighted_and_grows_unequal():
    sim = after(200, "sugarscape")
    # At the start sight is even over 1 to 6, and appetite over 1 to 4. Stores of 5 to 25 have a Gini of 0.233.
    assert sim.measures["mean_sight"] > 3.5
    assert sim.measures["mean_appetite"] < 2.5 - 0.4
    assert sim.measures["inequality"] > 0.233 + 0.1
    capacity = sim["patch"]["capacity"]
    assert capacity[sim["patch"].index_at(sim["forager"].positions)].mean() > capacity.mean() + 1


def test_sugar_is_neither_made_nor_lost_in_a_harvest():
    sim = start("sugarscape", regrowth=0)
    before = sim["patch"]["sugar"].sum() + sim["forager"]["store"].sum()
    # None starves in the first step, since each has at least 5 and needs at most 4.
    sim.step()
    assert sim["patch"]["sugar"].sum() + sim["forager"]["store"].sum() == before - sim["forager"]["appetite"].sum()
    assert sim["patch"]["sugar"].min() == 0


def test_daisies_keep_a_planet_mild_that_would_be_too_hot_for_them():
    # Daisies seed between 5 and 40 degrees. The sun goes from 0.8 to 1.4.
    bare = 80 + 72 * math.log(0.6 * 1.4)
    run = history(start("daisyworld", brightening=0.001), 600, every=50)
    assert run["warmth"].between(5, 40).all()
    assert run["white_share"].iloc[-1] > 0.75 > 0.5 > run["white_share"].iloc[1]
    grey = after(600, "daisyworld", brightening=0.001, black=0.4, white=0.4)
    assert len(grey["daisy"]) == 0
    assert grey.measures["warmth"] == pytest.approx(bare, abs=0.2)


def test_random_gifts_lead_to_a_geometric_distribution_of_wealth():
    sim, samples = after(200, "boltzmann", people=400, **{"world.size": 20}), []
    for _ in range(30):
        sim.step(10)
        samples.append(sim["person"]["wealth"].astype(int))
    assert {wealth.sum() for wealth in samples} == {400}
    shares = np.bincount(np.concatenate(samples)) / (30 * 400)
    assert shares[:4] == pytest.approx([1 / 2, 1 / 4, 1 / 8, 1 / 16], abs=0.03)


@pytest.mark.parametrize(("density", "crosses"), [(0.53, False), (0.66, True)])
def test_a_fire_burns_just_the_trees_that_are_joined_to_its_edge(density, crosses):
    sim = start("forest-fire", density=density, **{"world.size": 100})
    stands, _ = ndimage.label(sim["patch"]["state"] != "empty")
    sim.step(5000)
    assert np.array_equal(sim["patch"]["state"] == "burnt", stands == stands[0, 0])
    assert sim.measures["crossed"] == crosses


def test_life_follows_conways_rule():
    sim = start("life")
    alive = sim["patch"]["alive"]
    for _ in range(60):
        company = ndimage.convolve(alive.astype(int), np.ones((3, 3), int), mode="wrap") - alive
        alive = (company == 3) | alive & (company == 2)
    sim.step(60)
    assert alive.any()
    assert np.array_equal(sim["patch"]["alive"], alive)


def test_fireflies_fall_into_step_only_if_they_heed_one_another():
    assert history(after(1400, "fireflies"), 60)["synchrony"].mean() > 0.9
    # The mean of n random unit vectors is about 1 / sqrt(n) long.
    assert after(900, "fireflies", nudge=0).measures["synchrony"] < 3 / math.sqrt(2000)


def mean_flow(**parameters):
    # One row is the road without its history.
    return history(after(500, "traffic", **parameters, **{"world.size": [1000, 1]}), 1000)["flow"].mean()


@pytest.mark.parametrize("density", [0.1, 0.3, 0.7])
def test_traffic_has_the_exact_flows_of_its_two_solved_cases(density):
    assert mean_flow(density=density, dawdling=0) == pytest.approx(min(5 * density, 1 - density))
    exact = (1 - math.sqrt(1 - 4 * 0.75 * density * (1 - density))) / 2
    assert mean_flow(density=density, dawdling=0.25, speed_limit=1) == pytest.approx(exact, rel=0.02)


def test_jams_travel_against_the_traffic():
    stopped = after(400, "traffic")["patch"]["pace"] == 0
    later, earlier = stopped[10:], stopped[:-10]
    moved = max(range(-20, 21), key=lambda cells: (np.roll(earlier, cells, axis=1) & later).sum())
    # At most one car leaves the head of a jam in a step.
    assert -10 <= moved < 0


def test_fish_that_face_the_current_hold_their_place_and_others_go_with_the_water():
    adrift = after(800, "river", rheotaxis=0, schooling=0)
    with_the_water = adrift["water"]["flow"][..., 0].mean() * adrift.time
    assert adrift.measures["carried_down"] == pytest.approx(with_the_water, rel=0.15)
    holding = after(800, "river")
    assert holding.measures["facing_upstream"] > 0.9
    assert abs(holding.measures["carried_down"]) < 0.1 * with_the_water


def persistent_walk(steps, stride, memory):
    """The mean squared displacement of a walk whose strides k steps apart have a mean cosine of memory ** k."""
    apart = np.abs(np.subtract.outer(np.arange(steps), np.arange(steps)))
    return stride**2 * (memory**apart).sum()


def test_bacteria_that_feel_food_rise_travel_in_a_ring_and_others_diffuse():
    def radii(**parameters):
        return np.linalg.norm(after(150, "run-and-tumble", **parameters)["bacterium"].positions - 80, axis=1)

    # They start in a disc of radius 8.
    diffused = 8**2 / 2 + persistent_walk(150, stride=0.6, memory=1 - 0.8)
    assert (radii(sensitivity=0) ** 2).mean() == pytest.approx(diffused, rel=0.05)
    ring = radii()
    assert ring.mean() > 4 * math.sqrt(diffused)
    assert ring.std() < 0.2 * ring.mean()


def test_levy_flights_do_best_in_between_unless_food_is_slow_to_grow_back():
    def meals(regrowth):
        # One seed gives each exponent the same food.
        runs = [after(4000, "levy", foragers=200, exponent=each, regrowth=regrowth) for each in (1.1, 2, 4)]
        return [run.measures["meals_each"] for run in runs]

    straight, levy, brownian = meals(regrowth=3)
    assert levy > 1.05 * max(straight, brownian)
    straight, levy, brownian = meals(regrowth=50)
    assert straight > levy > brownian


def test_active_discs_that_never_touch_spread_as_persistent_walkers():
    spread = {"measures.spread": "mean(disc, dot(displacement, displacement))"}
    sim = after(500, "active-brownian", stiffness=0, turning=0.5, **spread)
    assert sim.measures["spread"] == pytest.approx(persistent_walk(500, 0.02, math.exp(-0.5 * 0.02)), rel=0.07)


def test_active_discs_clump_only_if_they_keep_their_way():
    def jammed(**parameters):
        return history(after(5000, "active-brownian", discs=1000, **parameters), 3000, every=100)["jammed"].mean()

    assert jammed() > 5 * jammed(turning=1)
