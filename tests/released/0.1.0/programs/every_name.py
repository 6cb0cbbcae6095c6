"""A user's script of release 0.1.0. It uses every public name and argument of the package, in an empty folder."""

import copy
import math
import pickle
import warnings
from pathlib import Path

import numpy as np
from distributed import Client

import covey
import covey.errors
import covey.pettingzoo

TEXT = """
parameters = { pace = 2, wind = [0, 0] }
world = { size = 50, edges = "wrap" }
run = { steps = 6, dt = 0.5, seed = 4 }
measures.east = "mean(ant, position.x)"

[species.ant]
count = 2
color = "#102030"
start = { position = "[10, 10 + 3 * id]", heading = [1, 0] }
vars = { load = 0, friend = "nobody" }
move = { speed = "pace", drift = "wind" }
states = { idle = {}, busy = {} }
when = [
  { if = "step == 0", send = { event = "Work", value = 0 } },
  { event = "Work", set.load = "load + event.value", goto = "busy" },
]
"""
Path("ants.toml").write_text(TEXT)
Path("start.csv").write_text("x,y\n1,2\n3,4\n5,6\n")


def raised(kind, action):
    try:
        action()
    except kind as error:
        return error
    raise AssertionError(f"no {kind.__name__}")


def stepping():
    assert "pond" in covey.bundled() and covey.__version__.count(".") == 2
    sim = covey.Simulation(scenario=TEXT, seed=7, parameters={"pace": 4}, threads=1, simd="scalar")
    assert sim.step(2, progress=False) == 2 and sim.step() == 1 and sim.step(steps=0) == 0
    assert (sim.seed, sim.steps_done, sim.planned_steps, sim.time) == (7, 3, 6, 1.5)
    assert (sim.counts, sim.measures, list(sim)) == ({"ant": 2}, {"east": 16}, ["ant"])
    assert (sim.world.size, sim.world.period, sim.world.center) == ((50, 50), (50, 50), (25, 25))
    size, period, center = sim.world
    assert size == period != center
    assert dict(sim.parameters) == {"pace": 4, "wind": (0, 0)} and len(sim.parameters) == 2
    sim.parameters["wind"] = [0, 2]
    sim.record_events(kinds=["sent"])
    sim.send("Work", 5, to="ant", origin=[0, 0])
    sim.step()
    sim.send(event="Work", value=1, to=[1])
    sim.step()
    sim.send("Work")
    assert sim["ant"]["load"].tolist() == [5, 6] and sim.take_events() == []
    sim.save(path="ants.covey")
    twins = [sim.copy(), copy.copy(sim), copy.deepcopy(sim), pickle.loads(pickle.dumps(sim))]
    twins.append(covey.Simulation.load(path="ants.covey", threads=1, simd="best"))
    assert {twin.state_hash for twin in twins} == {sim.state_hash}
    assert covey.Simulation(Path("ants.toml"), start="start.csv").counts == {"ant": 3}
    assert covey.Simulation({"species": {"a": {"count": 4}}}).counts == {"a": 4}

    heard = covey.Simulation("ants.toml", 1, {})
    heard.record_events()
    heard.step()
    first = {"step": 1, "time": 0.5, "event": "sent", "id": 0, "species": "ant", "x": 10, "y": 10, "name": "Work"}
    assert heard.take_events()[0].items() >= first.items()


def agents():
    ants = covey.Simulation(TEXT)["ant"]
    assert isinstance(ants, covey.Species) and (ants.name, ants.color, len(ants)) == ("ant", "#102030", 2)
    ants.positions = ants.positions + np.array([45, 0])
    ants.velocities = [0, 3]
    ants["state"] = "busy"
    ants.set(ids=[1], field="load", values=9)
    assert ants.add(2, position=[1, 1], velocity=[1, 0], size=2, state="idle", load=[7, 8]).tolist() == [2, 3]
    ants.remove(ids=[2])
    assert ants.ids.tolist() == ants["id"].tolist() == [0, 1, 3]
    assert ants.positions.tolist() == ants["position"].tolist() == [[5, 10], [5, 13], [1, 1]]
    assert ants.velocities.tolist() == ants["velocity"].tolist() == [[0, 3], [0, 3], [1, 0]]
    assert (ants["speed"].tolist(), ants["size"].tolist(), ants["heading"][0, 1]) == ([3, 3, 1], [0, 0, 2], 1)
    assert ants["state"].tolist() == ["busy", "busy", "idle"]
    assert (ants.variables["load"].tolist(), ants.variables["friend"].tolist()) == ([0, 9, 8], [-1, -1, -1])


def tables():
    options = {"every": 2, "tracks": True, "variables": ["load"], "events": ["state"], "progress": False}
    run = covey.run(scenario=TEXT, seed=1, parameters={"pace": 2}, steps=4, start=None, threads=1, **options)
    sim = covey.Simulation(TEXT, 1)
    assert isinstance(run, covey.Run)
    assert (run.steps, run.stopped, run.state_hash) == (4, "steps", sim.run(steps=4, **options).state_hash)
    assert list(run.tracks) == ["step", "time", "id", "species", "x", "y", "vx", "vy", "state", "load"]
    assert run.measures.to_dict("list") == {"step": [0, 2, 4], "time": [0, 1, 2], "ant": [2] * 3, "east": [10, 12, 14]}
    assert run.events[["step", "event", "id", "from", "to"]].iloc[0].tolist() == [2, "state", 0, "idle", "busy"]
    assert {"time", "species", "x", "y", "other", "text", "name"} <= set(run.events)
    run.to_parquet(folder="tables")
    run.to_gsd(path="ants.gsd")
    assert Path("tables/tracks.parquet").exists() and Path("ants.gsd").exists()
    assert run.to_xarray()["position"].shape == (3, 2, 1, 2)
    for animation in (run.animate(), sim.animate(steps=1), covey.Animation(page="<html>")):
        animation.save(path="ants.html")
        assert isinstance(animation, covey.Animation) and Path("ants.html").read_text("utf-8") == animation.html
    assert covey.measure(run.tracks, species="ant", id="id")["nearest_distance"].tolist() == [3, 3, 3]


def measures():
    now = covey.measure(data=[[1, 5], [9, 5]], velocities=[[1, 0], [0, 1]], wrap=10, link=3)
    assert math.isclose(now["polarization"], math.sqrt(0.5)) and (now["nearest_distance"], now["groups"]) == (2, 1)
    Path("walk.csv").write_text("picture,who,east,north\n0,a,0,0\n1,a,3,4\n2,a,6,8\n")
    names = {"frame": "picture", "x": "east", "y": "north"}
    walk = covey.measure("walk.csv", fps=2, id="who", columns=names, body_part=None, min_likelihood=0)
    assert walk["speed"][1] == 10


def sweeps():
    options = {"replicates": 2, "samples": 0, "average_last": 1, "steps": 2, "seed": 3, "start": None, "threads": 1}
    options |= {"parameters": {"wind": [0, 1]}, "progress": False}
    table = covey.sweep(scenario=TEXT, vary={"pace": [1, 3]}, out="table.csv", overwrite=True, **options)
    assert list(table) == ["run", "replicate", "seed", "pace", "steps", "stopped", "ant", "east"]
    assert table["east"].tolist() == [11, 11, 13, 13]
    with Client(processes=False, dashboard_address=None, n_workers=1) as client:
        assert covey.sweep(TEXT, {"pace": "1:3:2"}, client=client, **options).equals(table)


def environment():
    options = {"parameters": {"run.steps": 1}, "neighbours": 1, "radius": 9, "max_agents": 3}
    env = covey.pettingzoo.parallel_env(scenario=TEXT, species="ant", speed=2, reward=lambda sim, ids: ids, **options)
    assert isinstance(env, covey.pettingzoo.SteeringEnv) and env.possible_agents == ["ant_0", "ant_1", "ant_2"]
    observations, infos = env.reset(seed=1, options=None)
    assert (env.agents, infos["ant_1"], env.render_mode) == (["ant_0", "ant_1"], {"id": 1}, None)
    assert observations["ant_0"].tolist() == [-15, -15, 0, 0, 0, 3, 0, 0, 1] and env.metadata["name"]
    assert env.observation_space("ant_0").shape == env.observation_spaces["ant_1"].shape == (9,)
    assert env.action_space(agent="ant_0").shape == env.action_spaces["ant_1"].shape == (2,)
    _, rewards, terminated, truncated, _ = env.step(actions={"ant_0": [0, -1]})
    assert rewards == {"ant_0": 0, "ant_1": 1} and all(truncated.values()) and not any(terminated.values())
    assert env.simulation["ant"].positions.tolist() == [[10, 9], [10, 13]]


def errors():
    Path("bad.toml").write_text("[species.a]\ncount = 'many'\n")
    error = raised(covey.InputError, lambda: covey.Simulation("bad.toml"))
    assert (error.file, error.line, error.column) == ("bad.toml", 2, 10) and isinstance(error, ValueError)
    assert isinstance(raised(covey.errors.UnknownNameError, lambda: covey.Simulation(TEXT)["bee"]), KeyError)
    error = raised(covey.RunError, lambda: covey.run("[species.a]\ncount = 1\nmove.speed = 'sqrt(id - 1)'"))
    assert isinstance(error, covey.Error) and isinstance(error, RuntimeError)
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        covey.Simulation("[species.a]\nstates = { first = {}, never = {} }")
    assert [each.category for each in seen] == [covey.CoveyWarning]


for part in (stepping, agents, tables, measures, sweeps, environment, errors):
    part()
print("Every name works.")
