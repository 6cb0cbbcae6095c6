"""A run's tables and exports, each read back by the package that it is meant for, and `covey.measure`."""

import html
import io
import json
import pickle
import tempfile
from pathlib import Path

import freud
import gsd.hoomd
import numpy as np
import pandas as pd
import pyarrow.parquet
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import covey


def walkers(world):
    """Agent 0 walks along x at speed 2. Agent 1 rests 3 from its path, and is removed after two steps."""
    z = ", 1" if world["shape"] in ("box", "space") else ""
    start = {"position": f"[1, 1 + 3 * id{z}]", "heading": f"[1, 0{z and ', 0'}]", "speed": "2 - 2 * id", "size": 0.25}
    return {
        "world": world,
        "run": {"steps": 4, "dt": 0.5},
        "at": [{"step": 2, "remove": {"species": "ant", "where": "id == 1"}}],
        "species": {"ant": {"count": 2, "start": start}},
    }


def test_the_tables_hold_what_the_command_lines_files_do(cli, busy, read_csv):
    flags = ("--steps", 50, "--every", 7, "--vars", "all,size", "--tracks", "t", "--measures", "m", "--events", "e")
    summary = cli.json("run", busy, *flags)
    run = covey.run(busy, steps=50, every=7, variables=["all", "size"])
    assert (run.steps, run.stopped, run.state_hash) == (50, "steps", summary["state_hash"])
    exactly = {"check_dtype": False, "check_exact": True}
    assert_frame_equal(run.tracks.astype({"species": object, "state": object}), read_csv("t"), **exactly)
    assert_frame_equal(run.measures, read_csv("m"), **exactly)
    events = [{key: value for key, value in row.items() if pd.notna(value)} for row in run.events.to_dict("records")]
    assert events == [json.loads(line) for line in Path("e").read_text().splitlines()]


def test_a_run_ends_where_the_scenario_says_and_keeps_only_what_was_asked():
    run = covey.run("pond", tracks=False, events=["ate"])
    assert (run.stopped, run.measures["bug"].iloc[-1]) == ("until", 0)
    assert sorted(run.events["other"]) == list(range(1, 101))
    with pytest.raises(covey.InputError, match="tracks=True"):
        run.to_xarray()


def test_a_run_goes_on_from_where_the_simulation_is(busy):
    sim = covey.Simulation(busy)
    sim.step(185)
    run = pickle.loads(pickle.dumps(sim.run(every=10)))
    assert run.measures["step"].tolist() == run.tracks["step"].unique().tolist() == [185, 190, 200]


def test_an_empty_world_gives_empty_tables():
    run = covey.run("pond", parameters={"frogs": 0, "bugs": 0, "run.until": "false"}, steps=2)
    assert (len(run.tracks), len(run.events), len(run.measures)) == (0, 0, 3)


def test_pyarrow_reads_the_parquet_files(busy, tmp_path):
    run = covey.run(busy, steps=30)
    run.to_parquet(tmp_path / "run")
    for name in ("tracks", "measures", "events"):
        assert_frame_equal(pyarrow.parquet.read_table(tmp_path / f"run/{name}.parquet").to_pandas(), getattr(run, name))


@pytest.mark.parametrize("shape", ["plane", "space"])
def test_movement_reads_the_dataset(shape, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))  # It opens a log file there when it is imported.
    from movement.kinematics import compute_speed
    from movement.validators.datasets import ValidPosesInputs

    dataset = covey.run(walkers({"shape": shape})).to_xarray()
    ValidPosesInputs.validate(dataset)
    assert dataset.position.dims == ValidPosesInputs.DIM_NAMES
    individual = ValidPosesInputs.DIM_NAMES[-1]
    assert_allclose(compute_speed(dataset.position).sel({individual: "ant_0"}), 2)
    assert_allclose(dataset.position.sel({individual: "ant_1", "space": "y"}).squeeze(), [4, 4, 4, np.nan, np.nan])
    assert dataset.fps == 2


@pytest.mark.parametrize(
    ("shape", "edges", "apart"), [("rectangle", "wrap", 2), ("box", "wrap", 2), ("box", "reflect", 3)]
)
def test_gsd_and_freud_read_the_trajectory(shape, edges, apart, tmp_path):
    covey.run(walkers({"shape": shape, "size": 5, "edges": edges}), variables="size").to_gsd(tmp_path / "run.gsd")
    with gsd.hoomd.open(tmp_path / "run.gsd") as frames:
        assert [(frame.configuration.step, frame.particles.N) for frame in frames] == list(enumerate([2, 2, 2, 1, 1]))
        assert frames[1].particles.position[0, :2].tolist() == [2 - 2.5, 1 - 2.5]
        assert (frames[4].particles.types, frames[4].particles.diameter.tolist()) == (["ant"], [0.5])
        system = freud.locality.NeighborQuery.from_system(frames[0])
    assert system.box.is2D == (shape == "rectangle")
    assert_allclose(system.box.compute_distances(system.points[:1], system.points[1:]), apart, rtol=1e-6)


def test_a_run_shows_itself_as_the_replay_of_the_command_line(cli):
    run = covey.run("pond", steps=30)
    cli("render", "pond", "--steps", 30, "--out", "command.html")
    run.animate().save("python.html")
    same = Path("python.html").read_bytes() == Path("command.html").read_bytes()
    assert same
    assert f'srcdoc="{html.escape(run.animate().html)}"' in run._repr_html_()


def test_measure_takes_the_arrays_of_one_frame():
    ring = np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [np.nan, np.nan]])
    found = covey.measure(ring, ring[:, ::-1] * [-1, 1], link=1)
    assert (found["count"], found["polarization"], found["milling"], found["groups"]) == (4, 0, 1, 4)
    assert found["nearest_distance"] == pytest.approx(2**0.5)
    assert np.isnan(covey.measure(ring)["polarization"])
    assert covey.measure([[1, 5], [19, 5]], wrap=10)["nearest_distance"] == 2


def test_measure_takes_frames_of_positions():
    frames = [[[step, 0], [step, 3]] for step in range(3)]
    table = covey.measure(frames, fps=10)
    assert_allclose(table[["polarization", "nearest_distance", "speed"]].iloc[1:], [[1, 3, 10]] * 2)


def test_measure_gives_the_command_lines_table_for_a_table_or_a_file(cli, busy, read_csv):
    cli("run", busy, "--steps", 20, "--tracks", "t.csv")
    cli("measure", "t.csv", "--species", "mouse", "--link", 4, "--out", "m.csv")
    for data in ("t.csv", [Path("t.csv")], covey.run(busy, steps=20).tracks):
        table = covey.measure(data, species="mouse", link=4)
        assert_frame_equal(table, read_csv("m.csv"), check_dtype=False, check_exact=True)


def test_measure_needs_no_temporary_file(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    frames = np.array([[[0, 0], [0, 3]], [[4, 0], [np.nan, 3]]])
    with pytest.warns(covey.CoveyWarning, match="first at table:5"):
        assert covey.measure(frames)["speed_per_frame"].iloc[1] == 4
    assert covey.measure(pd.DataFrame({"x": [0, 3], "y": [0, 4]}))["nearest_distance"].tolist() == [5]


def awkward_tables():
    numbers = np.random.default_rng(1).random((6, 12))
    long = pd.DataFrame({"frame": [0, 0, 1, 1, 2, 2], "id": [0, 1] * 3, "x": numbers[:, 0], "y": numbers[:, 1]})
    levels = [["net"], ["one", "two"], ["nose", "tail"], ["x", "y", "likelihood"]]
    names = ["scorer", "individuals", "bodyparts", "coords"]
    poses = pd.DataFrame(numbers, columns=pd.MultiIndex.from_product(levels, names=names))
    joined = "frame,id,x,y\n-,-,cm,cm\n0,1,1,2\n# later\nframe,id,x,y\n1,1,2,2\n"
    return {
        "named index": (long.set_index(["frame", "id"]), {}),
        "single precision": (long.astype({"x": "float32", "y": "Float32"}), {}),
        "names, one missing": (long.assign(id=[" a", "b", "a ", None, "a", "b"]), {}),
        "ids past 2**53": (long.assign(id=long["id"] + 2**60), {}),
        "decimal commas": (long.assign(x=long["x"].astype(str).str.replace(".", ",")), {}),
        "truths and dates": (long.assign(missing=long["x"] > 0.9, time=pd.Timestamp("2020-01-01 10:00")), {}),
        "species as floats": (long.assign(species=[1.0, 2.0] * 3), {"species": "2.0"}),
        "DeepLabCut": (poses, {"body_part": "nose", "min_likelihood": 0.3}),
        "DeepLabCut under one header": (pd.read_csv(io.StringIO(poses.to_csv())), {"body_part": "tail"}),
        "units, a comment and a second header": (pd.read_csv(io.StringIO(joined)), {}),
        "the wrong separator": (pd.read_csv(io.StringIO(long.to_csv(sep=";", index=False))), {}),
    }


@pytest.mark.parametrize("name", awkward_tables())
@pytest.mark.filterwarnings("ignore::covey.CoveyWarning")
def test_a_table_is_measured_as_its_file_is(name, tmp_path):
    table, options = awkward_tables()[name]
    table.to_csv(tmp_path / "t.csv", index=name in ("named index", "DeepLabCut"))
    assert_frame_equal(covey.measure(table, **options), covey.measure(tmp_path / "t.csv", **options), check_exact=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": np.zeros((2, 5))}, "shape"),
        ({"data": np.zeros((5, 2)), "velocities": np.zeros((4, 2))}, "shape"),
        ({"data": np.zeros((5, 2)), "link": -1}, "link"),
        ({"data": pd.DataFrame({"frame": [1, 1], "id": [1, 1], "x": [0, 1], "y": [0, 1]})}, "^table:3"),
        ({"data": "missing.csv"}, "missing.csv"),
    ],
)
def test_measure_refuses_with_the_cause(arguments, message):
    with pytest.raises(covey.InputError, match=message):
        covey.measure(**arguments)
