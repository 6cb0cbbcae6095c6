"""Lists as arrays."""

import pickle

import numpy as np
import pytest

import covey
from covey.pettingzoo import parallel_env

MINDS = """
world.size = 10
parameters = { n = 3, gain = [[1, 2, 3], [4, 5, 6], [7, 8, 9]] }
measures.usual = "mean(prey, w)"
[species.prey]
count = 2
vars.w = "[10 * id + i for i in range(n)]"
vars.path = "[[[id, 3 * i + j] for j in range(3)] for i in range(4)]"
vars.seen = "[i == id for i in range(3)]"
vars.met = "[nobody for i in range(3)]"
let.twice = "[2 * each for each in w]"
when.set.w = "[twice[i] + gain[1][i] for i in range(n)]"
"""


@pytest.fixture
def minds():
    return covey.Simulation(MINDS)


def test_a_list_has_one_more_axis_for_each_level(minds):
    prey = minds["prey"]
    assert prey["w"].tolist() == [[0, 1, 2], [10, 11, 12]]
    assert prey["w_2"].tolist() == [2, 12]
    assert prey["path"].shape == (2, 4, 3, 2)
    assert prey["path"][1, 3, 2].tolist() == [1, 11]
    assert (prey["seen"].dtype, prey["seen"].tolist()) == (bool, [[True, False, False], [False, True, False]])
    assert (prey["met"].dtype, prey["met"].tolist()) == (np.int64, [[-1] * 3] * 2)
    assert set(prey.variables) == {"w", "path", "seen", "met"}
    assert minds.inspect(1).lets["twice"].tolist() == [20, 22, 24]
    assert np.array_equal(minds.inspect(1).variables["path"], prey["path"][1])
    prey.remove(prey.ids)
    assert prey["path"].shape == (0, 4, 3, 2)
    assert minds.inspect(1) is None


def test_lists_are_written_for_each_agent_or_for_all(minds):
    prey = minds["prey"]
    paths = np.arange(48).reshape(2, 4, 3, 2)
    prey["path"] = paths
    prey["w"] = 7
    prey.set([1], "w", [1, 2, 3])
    prey.add(w=[[4, 5, 6], [7, 8, 9]], seen=True, path=paths[1])
    with pytest.raises(covey.InputError, match=r"w needs the shape \(4, 3\)"):
        prey["w"] = [1, 2]
    prey = pickle.loads(pickle.dumps(minds))["prey"]
    assert prey["w"].tolist() == [[7, 7, 7], [1, 2, 3], [4, 5, 6], [7, 8, 9]]
    assert np.array_equal(prey["path"], paths[[0, 1, 1, 1]])
    assert prey["seen"][2:].all()


def test_parameters_and_measures_are_arrays(minds):
    minds.parameters["gain"] = 10 * minds.parameters["gain"]
    run = minds.run(1, variables="w")
    assert minds.measures["usual"].tolist() == [50, 62, 74]
    assert run.measures["usual_1"].tolist() == [6, 62]
    assert run.tracks["w_2"].tolist() == [2, 12, 64, 84]
    with pytest.raises(covey.InputError, match=r"shape \(3, 3\)"):
        minds.parameters["gain"] = np.zeros(9)
    assert minds.parameters.info("n").needs_restart
    with pytest.raises(covey.InputError):
        minds.parameters["n"] = 2
    assert covey.Simulation(MINDS, parameters={"n": 1, "gain": np.eye(3)})["prey"]["w"].shape == (2, 1)


def test_a_sweep_takes_arrays_as_values():
    table = covey.sweep(MINDS, {"gain": [np.zeros((3, 3)), np.ones((3, 3))]}, steps=1)
    assert table["usual_2"].tolist() == [14, 15]


def test_a_policy_observes_a_list_of_the_cells():
    text = """
        world.size = 4
        species.patch = { grid = 4, vars.scent = "[[3 * i + j for j in range(3)] for i in range(3)]" }
        species.ant = { count = 2, sense.own.link = "kin", vars.near = 0, when.set.near = "count(own)" }
        links.kin = { between = "ant", load = "kin" }
        maps.kin = "0,1"
    """
    env = parallel_env(text, "ant", speed=1, neighbours=0, cell_variables="scent")
    env.reset(seed=1)
    assert env.step({})[0]["ant_0"][4:].tolist() == list(range(9))
    assert env.simulation["ant"]["near"].tolist() == [1, 1]
    assert env.simulation["patch"]["scent"].shape == (1, 1, 3, 3)
