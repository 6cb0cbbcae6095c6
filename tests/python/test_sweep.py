"""`covey.sweep` gives the table of `covey sweep`, on this machine's threads and on a Dask cluster."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import covey


@pytest.fixture
def client(cli):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(processes=True, **options) as cluster, Client(cluster) as connected:
        yield connected


def test_the_table_is_the_command_lines(cli, busy, read_csv):
    flags = ("--replicates", 3, "--average-last", 5, "--steps", 20, "--seed", 9, "--set", "run.dt=1")
    cli("sweep", busy, "--vary", "mice=10,20", "--vary", "fright=1:2:0.5", *flags, "--out", "command.csv")
    vary = {"mice": np.array([10, 20]), "fright": "1:2:0.5"}
    table = covey.sweep(
        busy, vary, replicates=3, average_last=5, steps=20, seed=9, parameters={"run.dt": 1}, out="py.csv"
    )
    assert Path("py.csv").read_bytes() == Path("command.csv").read_bytes()
    pd.testing.assert_frame_equal(table, read_csv("command.csv"), check_exact=True)
    assert len(table) == table["seed"].nunique() == 2 * 3 * 3


def test_a_stopped_sweep_does_only_the_missing_runs(cli, monkeypatch):
    arguments = {"vary": {"birds": [3]}, "replicates": 2, "parameters": {"run.steps": 5}, "out": "py.csv"}
    cli("sweep", "boids", "--vary", "birds=3", "--replicates", 2, "--set", "run.steps=5", "--out", "command.csv")
    whole = covey.sweep("boids", **arguments)
    # As a kill would leave it: half a row, and no checksum.
    Path("py.csv").write_bytes(Path("py.csv").read_bytes()[:-9])
    Path("py.csv.sweep").write_text(Path("py.csv.sweep").read_text().partition("checksum")[0])
    added = []
    monkeypatch.setattr(covey._support.Progress, "add", lambda bar, done: added.append(bar.done + done))
    pd.testing.assert_frame_equal(covey.sweep("boids", **arguments), whole, check_exact=True)
    assert max(added) == 1
    assert Path("py.csv").read_bytes() == Path("command.csv").read_bytes()


def test_ctrl_c_leaves_the_finished_runs_in_the_file(cli, ctrl_c_soon):
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_soon()
        covey.sweep("boids", {"birds": [3], "run.steps": [1, 10**12]}, out="py.csv", threads=1)
    assert pd.read_csv("py.csv")["steps"].tolist() == [1]
    assert "checksum" in Path("py.csv.sweep").read_text()


@pytest.mark.parametrize(
    "vary",
    [
        {"a": "1,2"},
        {"a": "1.0,2.0", "on": "true,false"},
        {"a": "0.1,1e3,+4,1e16", "on": [True]},
        {"a": "-0.0,inf"},
        {"a": "1,-b,1_000", "v": [[1, 2], [0.5, 3]], "world.edges": "wrap,'reflect'"},
        {"a": "1,nonsense"},
    ],
)
@pytest.mark.filterwarnings("ignore::covey.CoveyWarning")
def test_columns_have_the_types_that_pandas_reads_from_the_file(cli, read_csv, vary):
    scenario = {
        "parameters": {"a": 1, "b": 2, "way_x": 0, "on": True, "v": [0, 0]},
        "world": {"shape": "rectangle", "size": 9},
        "species": {"ant": {"count": 2}},
        "measures": {"twice": "2 * a", "lit": "on", "seed": "b / 8", "way": "v"},
    }
    for _ in ("run", "read back"):
        table = covey.sweep(scenario, vary | {"way_x": [2]}, steps=1, out="py.csv")
        pd.testing.assert_frame_equal(table, read_csv("py.csv"), check_exact=True)


def test_another_sweeps_table_is_kept_unless_overwritten(cli):
    covey.sweep("pond", steps=2, out="py.csv")
    before = Path("py.csv").read_bytes()
    with pytest.raises(covey.InputError, match="overwrite=True"):
        covey.sweep("pond", steps=3, out="py.csv")
    assert Path("py.csv").read_bytes() == before
    covey.sweep("pond", steps=3, out="py.csv", overwrite=True)
    assert pd.read_csv("py.csv")["steps"].tolist() == [3]


def test_a_failed_run_is_a_row_and_a_warning():
    with pytest.warns(covey.CoveyWarning, match="1 of 2 runs failed"):
        table = covey.sweep("pond", {"alarm": [0, 1]}, steps=2, parameters={"species.frog.move.speed": "1 / alarm"})
    assert table["stopped"].tolist() == ["failed", "steps"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"vary": {"forgs": [1]}}, "'frogs'"), ({"vary": {"frogs": 2}}, "list"), ({"out": "no/such.csv"}, "no folder")],
)
def test_a_mistake_is_refused_before_any_run(arguments, message):
    with pytest.raises(covey.InputError, match=message):
        covey.sweep("pond", replicates=10**6, **arguments)


def test_out_may_not_name_the_scenarios_file_but_may_share_a_bundled_name(cli):
    Path("mine.toml").write_text(cli("show", "pond").stdout)
    with pytest.raises(covey.InputError, match="would overwrite the scenario"):
        covey.sweep("mine.toml", steps=1, out="mine.toml")
    covey.sweep("pond", steps=1, out="pond")
    assert Path("pond").read_text().startswith("run,replicate,seed")


def test_ctrl_c_stops_the_runs_under_way(ctrl_c_soon):
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_soon()
        covey.sweep("boids", replicates=100, steps=10**12)
    busy_before = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - busy_before < 0.1


def test_a_cluster_that_loses_a_worker_gives_the_same_table(cli, busy, client):
    Path("start.csv").write_text("species,x,y\nowl,20,20\nmouse,10,10\nmouse,30,30\n")
    flags = ("--vary", "fright=1:6", "--samples", 20, "--replicates", 3, "--steps", 400, "--start", "start.csv")
    cli("sweep", busy, *flags, "--out", "command.csv")

    def has_done_some(dask_worker):
        return os.getpid(), dask_worker.state.executed_count >= 4

    def slow_down():
        """Holds each worker back after a few runs, so that the kill falls in the middle however fast they are."""
        execute, done = covey._sweep._execute, []

        def held_back(plan, batch):
            done.append(batch)
            while len(done) > 5 and not Path("killed").exists():
                time.sleep(0.01)
            return execute(plan, batch)

        covey._sweep._execute = held_back

    client.run(slow_down)
    arguments = {"samples": 20, "replicates": 3, "steps": 400, "start": "start.csv", "out": "cluster.csv"}
    with ThreadPoolExecutor() as pool:
        sweeping = pool.submit(covey.sweep, busy, {"fright": "1:6"}, client=client, **arguments)
        try:
            while not (victims := [pid for pid, busy_now in client.run(has_done_some).values() if busy_now]):
                assert not sweeping.done(), sweeping.result()
            assert not sweeping.done()
            Path("start.csv").unlink()  # Workers share no files with the client.
            os.kill(victims[0], signal.SIGKILL)
        finally:
            Path("killed").touch()
        assert sweeping.result(120)["run"].tolist() == list(range(60))
    assert Path("cluster.csv").read_bytes() == Path("command.csv").read_bytes()


def test_a_client_need_not_be_the_default():
    # In a process of its own, since any other client would serve as the default.
    script = """if True:
        import covey, distributed
        with distributed.Client(processes=False, dashboard_address=None, set_as_default=False) as client:
            print(covey.sweep("boids", {"birds": [3, 4]}, steps=1, client=client)["bird"].tolist())
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120) == "[3, 4]\n"


def test_a_series_will_do_for_parameters_and_for_vary():
    row = pd.Series({"birds": 7, "vision": 2.5})
    assert covey.Simulation("boids", parameters=row).counts == {"bird": 7}
    assert covey.sweep("boids", pd.Series({"run.dt": [1, 2]}), parameters=row, steps=1)["bird"].tolist() == [7, 7]


def test_a_key_that_is_both_given_and_varied_gets_a_warning():
    with pytest.warns(covey.CoveyWarning, match="birds=5 has no effect"):
        covey.sweep("boids", {"birds": [3]}, parameters={"birds": 5}, steps=1)


@pytest.mark.parametrize("function", [covey.run, covey.sweep])
def test_steps_past_the_limit_are_refused(function):
    with pytest.raises(covey.InputError, match="1000000000000"):
        function("boids", parameters={"run.until": "step >= 1"}, steps=10**13)
