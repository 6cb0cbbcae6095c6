"""What users wrote and stored with release 0.1.0 still works. Later numbers may differ from its own by rounding."""

import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import covey

RELEASE = Path(__file__).with_name("0.1.0")
MADE = RELEASE / "made"


def names(pattern):
    return sorted(path.stem for path in MADE.glob(pattern))


def assert_same_table(found, kept):
    def read(path):
        return pd.read_json(path, lines=True, precise_float=True) if path.suffix == ".jsonl" else pd.read_csv(path)

    pd.testing.assert_frame_equal(read(Path(found)), read(kept), check_dtype=False, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("name", names("checkpoints/*"))
def test_a_checkpoint_opens_whole_and_goes_on_with_its_files(cli, name):
    kept = MADE / "checkpoints" / name
    stopped, unbroken = (json.loads((kept / part / "summary.json").read_text()) for part in ("stopped", "unbroken"))
    shutil.copytree(kept / "stopped", "run")
    # In friction's, 0.1.0 left headings that are not of length 1. Opening mends them, which changes the hash.
    assert name == "friction" or covey.Simulation.load("run/run.covey").state_hash == stopped["state_hash"]
    summary = cli.json("resume", "run/run.covey", "--steps", unbroken["steps"])
    for key in ("steps", "time", "seed", "parameters", "stopped", "counts", "agent_steps"):
        assert summary[key] == unbroken[key]
    for file in ("tracks.csv", "measures.csv", "events.jsonl"):
        assert_same_table(f"run/{file}", kept / "unbroken" / file)


@pytest.mark.parametrize("name", sorted(set(names("checkpoints/*")) - {"friction"}))
def test_a_scenario_runs_as_it_did(cli, name):
    kept = MADE / "checkpoints" / name / "unbroken"
    steps = json.loads((kept / "summary.json").read_text())["steps"]
    files = ["--tracks", "tracks.csv", "--measures", "measures.csv", "--events", "events.jsonl"]
    cli("run", RELEASE / f"scenarios/{name}.toml", "--seed", 3, "--steps", steps, "--every", 4, "--vars", "all", *files)
    for file in files[1::2]:
        assert_same_table(file, kept / file)


@pytest.mark.parametrize("name", names("pickles/*.hash"))
@pytest.mark.parametrize("suffix", [".pickle", ".covey"])
def test_a_simulation_stored_from_python_opens_whole_and_goes_on(tmp_path, name, suffix):
    path = MADE / "pickles" / (name + suffix)
    sim = pickle.loads(path.read_bytes()) if suffix == ".pickle" else covey.Simulation.load(path)
    assert name == "friction" or sim.state_hash == path.with_suffix(".hash").read_text()
    for species in sim:
        assert np.linalg.norm(sim[species]["heading"], axis=1) == pytest.approx(1, abs=1e-12)
    sim.run(3, every=3, variables="all").tracks.to_csv(tmp_path / "tracks.csv", index=False)
    assert_same_table(tmp_path / "tracks.csv", path.with_suffix(".csv"))


def test_a_pickled_run_has_its_tables_and_can_be_exported(tmp_path):
    run = pickle.loads((MADE / "pickles/run.pickle").read_bytes())
    assert run.tracks.to_csv(index=False) == (MADE / "pickles/reef.csv").read_text()
    assert (run.steps, run.stopped, run.measures["step"].tolist()) == (15, "steps", [12, 15])
    assert set(run.events["step"]) == {13, 14, 15}
    assert run.to_xarray().sizes["time"] == 2
    run.to_gsd(tmp_path / "run.gsd")
    assert "Reef" in run.animate().html


def test_a_saved_stirring_replays(cli):
    cli("run", MADE / "stirring.toml", "--tracks", "tracks.csv", "--every", 100)
    assert_same_table("tracks.csv", MADE / "stirring.csv")


def test_a_sweep_goes_on_in_its_table(cli):
    shutil.copytree(MADE / "sweep", "sweep")
    flags = ["--vary", "vision=6,8", "--replicates", 2, "--steps", 4, "--average-last", 2, "--out", "sweep/half.csv"]
    assert "has 2 of 4 runs already" in cli("sweep", RELEASE / "scenarios/reef.toml", *flags).stderr
    assert set((MADE / "sweep/half.csv").read_text().splitlines()) < set(
        Path("sweep/half.csv").read_text().splitlines()
    )
    assert_same_table("sweep/half.csv", MADE / "sweep/whole.csv")


@pytest.mark.parametrize("world", names("draws/*.json"))
def test_every_function_of_chance_makes_the_same_draws(cli, world):
    flags = json.loads((MADE / f"draws/{world}.json").read_text())
    cli("run", RELEASE / "scenarios/draws.toml", *flags, "--tracks", "tracks.csv", "--measures", "measures.csv")
    for file in ("tracks.csv", "measures.csv"):
        assert_same_table(file, MADE / f"draws/{world}-{file}")


def test_a_script_that_uses_every_name_runs(tmp_path):
    script = [sys.executable, RELEASE / "programs/every_name.py"]
    done = subprocess.run(script, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stdout == "Every name works.\n", done.stderr
