"""The PettingZoo environment."""

import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import covey
from covey.pettingzoo import parallel_env

CHASE = {
    "world": {"shape": "rectangle", "size": 20, "edges": "wrap"},
    "run": {"steps": 10},
    "species": {
        "cat": {
            "count": 1,
            "start": {"position": [18, 10]},
            "move": {"heading": [0, 1], "speed": 1},
            "eat": {"of": "mouse", "radius": 0.5},
        },
        "mouse": {"count": 2, "start": {"position": "[2 * id, 10]"}},
    },
}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(("scenario", "species"), [("pond", "frog"), ("pond", "bug"), ("couzin", None)])
def test_pettingzoos_own_tests_pass(scenario, species):
    def make():
        name = species or next(iter(covey.Simulation(scenario)))
        return parallel_env(scenario, name, speed=2, parameters={"run.steps": 30})

    parallel_api_test(make(), num_cycles=100)
    parallel_seed_test(make, num_cycles=10)


@pytest.mark.filterwarnings("error::UserWarning", "ignore:No agents present but not all possible_agents")
def test_births_deaths_and_states_pass_pettingzoos_test(busy):
    env = parallel_env(busy, "mouse", speed=2, max_agents=100)
    parallel_api_test(env, num_cycles=200)
    assert env.agents == []
    assert env.simulation.steps_done < 200


def test_a_policy_that_follows_its_observations_eats_across_the_edge():
    env = parallel_env(CHASE, "cat", speed=2, neighbours=1)
    observations, _ = env.reset(seed=1)
    assert observations["cat_0"].tolist() == [8, 0, 0, 0, *[0, 0, 0, 0, 0], *[4, 0, 0, 0, 1]]
    rewards = []
    while env.agents:
        observations, reward, terminated, truncated, _ = env.step({"cat_0": observations["cat_0"][9:11]})
        assert env.observation_space("cat_0").contains(observations["cat_0"])
        rewards.append(reward["cat_0"])
    assert rewards == [0, 1, 1, 0, 0, 0, 0, 0, 0, 0]
    assert (terminated, truncated) == ({"cat_0": False}, {"cat_0": True})


def test_prey_that_is_eaten_is_terminated():
    env = parallel_env(CHASE, "mouse", speed=10)
    env.reset(seed=1)
    _, rewards, terminated, _, _ = env.step({"mouse_0": [-0.4, 0.1]})
    assert (rewards, terminated) == ({"mouse_0": -1, "mouse_1": 0}, {"mouse_0": True, "mouse_1": False})
    assert env.agents == ["mouse_1"]


def test_a_species_like_the_steered_one_keeps_its_script():
    scenario = CHASE | {"species": CHASE["species"] | {"tiger": {"like": "cat"}}}
    env = parallel_env(scenario, "cat", speed=1, reward=lambda sim, ids: sim["cat"].positions[:, 0])
    env.reset(seed=1)
    assert env.step({"cat_0": [-1, 0]})[1] == {"cat_0": 17}
    assert env.simulation["tiger"].positions.tolist() == [[18, 11]]


def test_a_species_like_the_steered_one_keeps_its_links_and_its_own_form_of_move():
    cat = {
        "count": 1,
        "sense": {"own": {"link": "kin"}, "everyone": {"of": "all"}},
        "move": {"heading": [0, 1], "speed": 3},
        "when": {"link": {"by": "kin", "to": "everyone"}},
    }
    tiger = {"like": "cat", "move": {"velocity": "[count(own), 0]"}}
    links = {"kin": {"between": ["cat", "tiger"]}}
    env = parallel_env(
        {"world": {"shape": "plane"}, "links": links, "species": {"cat": cat, "tiger": tiger}}, "cat", speed=1
    )
    env.reset(seed=1)
    env.step({})
    env.step({})
    assert env.simulation["tiger"].velocities.tolist() == [[1, 0]]


def transitions(**parameters):
    """The cat's reward, and whether it was terminated and truncated, at each step of an episode."""
    scenario = CHASE | {"at": [{"step": 3, "remove": {"species": "mouse"}}]}
    env = parallel_env(scenario, "cat", speed=1, parameters=parameters, reward=lambda simulation, ids: 1.0)
    env.reset(seed=1)
    found = []
    while env.agents:
        found.append(tuple(part["cat_0"] for part in env.step({})[1:4]))
    return found


@pytest.mark.parametrize(
    "parameters",
    [
        {"run.until": "time >= 3"},
        {"run.until": "time >= 3", "run.steps": 3},
        {"run.until": "count(mouse) == 0"},
    ],
)
def test_the_step_after_which_until_holds_is_the_last_and_terminates(parameters):
    assert transitions(**parameters) == [(1, False, False), (1, False, False), (1, True, False)]


def test_an_episode_that_is_over_at_the_start_pays_nothing():
    assert transitions(**{"run.until": "time >= 0"}) == [(0, True, False)]


def test_the_render_mode_may_be_given_as_none():
    assert parallel_env(CHASE, "cat", speed=1, render_mode=None).render_mode is None
    with pytest.raises(covey.InputError, match="render_mode"):
        parallel_env(CHASE, "cat", speed=1, render_mode="human")
