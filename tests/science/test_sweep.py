"""`covey sweep`, from outside."""

import csv
import io
import signal
import statistics
import subprocess
import time
from pathlib import Path

import pytest

WALKER = """
[parameters]
pace = 1
goal = 1000

[world]
shape = "plane"

[run]
steps = 10
until = "highest(walker, position.x) >= goal"

[measures]
reached = "highest(walker, position.x)"
middle = "centroid(walker)"

[species.walker]
count = 1
start = { position = [0, 0] }
move.velocity = "[sqrt(pace * abs(pace)), 0]"
"""
SMALL = ["vicsek", "--set", "particles=30", "--steps", 20]
LONG = ["sweep", "vicsek", "--vary", "noise=0:5:0.5", "--replicates", 6, "--steps", 300, "--set", "particles=200"]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def table(name="out.csv"):
    return rows_of(Path(name).read_text())


@pytest.fixture
def walker(cli):
    """Sweeps one agent that walks east at `pace`, and fails where that is negative."""
    Path("walker.toml").write_text(WALKER)
    return lambda *options, **checks: rows_of(cli("sweep", "walker.toml", "--out", "-", *options, **checks).stdout)


def test_twenty_replicates_have_twenty_seeds_and_results_that_run_reproduces(cli):
    cli("sweep", *SMALL, "--vary", "noise=3", "--replicates", 20, "--out", "out.csv")
    rows = table()
    assert [row["replicate"] for row in rows] == [str(number) for number in range(20)]
    assert len({row["seed"] for row in rows}) == len({row["order"] for row in rows}) == 20
    for row in rows:
        again = cli.json("run", *SMALL, "--set", "noise=3", "--seed", row["seed"])
        assert again["measures"]["order"] == float(row["order"])


def test_a_grid_has_the_contracts_columns_and_varies_its_last_key_fastest(walker):
    rows = walker("--vary", "pace=1,2", "--vary", "run.steps=3:5:2")
    assert ",".join(rows[0]) == "run,replicate,seed,pace,run.steps,steps,stopped,walker,reached,middle_x,middle_y"
    assert [(row["run"], row["pace"], row["steps"], row["reached"]) for row in rows] == [
        ("0", "1", "3", "3"),
        ("1", "1", "5", "5"),
        ("2", "2", "3", "6"),
        ("3", "2", "5", "10"),
    ]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("0:0.7:0.1", "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7"),
        ("0.3:0:-0.1", "0.3 0.2 0.1 0"),
        ("0:1:0.35", "0 0.35 0.7"),
        ("2:2:1", "2"),
        (" 1 , 2.50", "1 2.50"),
    ],
)
def test_ranges_pass_through_the_decimals_that_were_meant(walker, values, expected):
    assert [row["pace"] for row in walker("--vary", f"pace={values}")] == expected.split()


def test_values_may_be_vectors_and_formulas_and_never_become_spreadsheet_formulas(walker):
    rows = walker("--vary", "species.walker.start.position=[5, 0],[7, 1]", "--vary", "pace=max(1, 2),-(-3)")
    assert [row["reached"] for row in rows] == ["25", "35", "27", "37"]
    assert [row["pace"] for row in rows[:2]] == ["max(1, 2)", "'-(-3)"]


def test_a_latin_hypercube_has_one_sample_in_each_part_of_each_range(walker):
    options = ["--vary", "pace=0:20", "--vary", "goal=100:300", "--samples", 20]
    rows = walker(*options)
    paces, goals = [int(float(row["pace"])) for row in rows], [int(float(row["goal"]) / 10) - 10 for row in rows]
    assert sorted(paces) == sorted(goals) == list(range(20))
    assert paces != goals
    assert walker(*options) == rows
    assert {row["pace"] for row in walker(*options, "--seed", 2)}.isdisjoint(row["pace"] for row in rows)


def test_average_last_is_the_mean_of_the_last_steps_however_the_run_ends(walker):
    rows = walker("--vary", "goal=1000,6,2,0", "--average-last", 4)
    assert [(row["steps"], row["stopped"], row["reached"]) for row in rows] == [
        ("10", "steps", "8.5"),
        ("6", "until", "4.5"),
        ("2", "until", "1.5"),
        ("0", "until", "0"),
    ]


def test_average_last_agrees_with_a_runs_measures_file(cli):
    cli("sweep", *SMALL, "--average-last", 7, "--out", "out.csv")
    (row,) = table()
    cli("run", *SMALL, "--seed", row["seed"], "--measures", "m.csv")
    assert float(row["order"]) == pytest.approx(statistics.fmean(float(m["order"]) for m in table("m.csv")[-7:]), 1e-14)


def test_a_run_that_fails_is_recorded_and_the_others_go_on(cli, walker):
    done = cli("sweep", "walker.toml", "--vary", "pace=-1,1,oops,2", "--out", "out.csv", "--plot", "p.png", status=1)
    assert [(row["stopped"], row["reached"]) for row in table()] == [
        ("failed", ""),
        ("steps", "10"),
        ("failed", ""),
        ("steps", "20"),
    ]
    assert "2 of 4 runs failed" in done.stderr
    assert "oops" in Path("out.csv.sweep").read_text()
    assert Path("p.png").exists()


def test_threads_and_shards_give_the_same_bytes(cli):
    sweep = ["sweep", *SMALL, "--vary", "particles=200,5,90", "--replicates", 7]
    expected = cli(*sweep, "--threads", 1, "--out", "-").stdout
    assert cli(*sweep, "--threads", 5, "--out", "-").stdout == expected
    cli(*sweep, "--threads", 5, "--out", "five.csv")
    assert Path("five.csv").read_text() == expected
    for first in (0, 1):
        parts = [cli(*sweep, "--shard", f"{first + part}/3", "--out", "-").stdout for part in range(3)]
        Path(f"joined{first}.csv").write_text("".join(parts))
        assert "21 of 21 runs already" in cli(*sweep, "--out", f"joined{first}.csv").stderr
        assert Path(f"joined{first}.csv").read_text() == expected


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_sweep_goes_on_where_it_was(cli, how, status):
    with subprocess.Popen(cli.command(*LONG, "--out", "out.csv"), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (Path("out.csv").exists() and len(table()) >= 2):
            time.sleep(0.001)
        process.send_signal(signal.SIGSTOP)
        assert "another sweep is writing" in cli.refused(*LONG, "--out", "out.csv")
        process.send_signal(how)
        process.send_signal(signal.SIGCONT)
    assert process.returncode == status
    assert f"has {len(table())} of 66 runs already" in cli(*LONG, "--out", "out.csv").stderr
    assert Path("out.csv").read_text() == cli(*LONG, "--out", "-").stdout


def test_a_table_cut_at_any_byte_is_completed(cli):
    sweep = ["sweep", *SMALL, "--replicates", 2, "--out", "out.csv"]
    cli(*sweep)
    whole = Path("out.csv").read_bytes()
    for length in range(0, len(whole), 5):
        Path("out.csv").write_bytes(whole[:length])
        cli(*sweep)
        assert Path("out.csv").read_bytes() == whole


@pytest.mark.parametrize("keep_record", [True, False])
@pytest.mark.parametrize(
    "other",
    [["--average-last", 5], ["--seed", 9], ["--set", "side=11"], ["--vary", "side=10"], ["--shard", "1/2"]],
    ids=lambda other: other[0],
)
def test_the_table_of_another_sweep_is_refused_and_kept(cli, other, keep_record):
    sweep = ["sweep", *SMALL, "--vary", "noise=1,2", "--out", "out.csv"]
    cli(*sweep)
    before = Path("out.csv").read_bytes()
    if not keep_record:
        Path("out.csv.sweep").unlink()
    assert "--overwrite" in cli.refused(*sweep, *other)
    assert Path("out.csv").read_bytes() == before
    cli(*sweep, *other, "--overwrite")
    assert Path("out.csv").read_bytes() != before


def test_every_run_can_take_a_start_file(walker):
    Path("start.csv").write_text("species,x,y\nwalker,100,0\nwalker,0,4\n")
    rows = walker("--vary", "pace=1,2", "--start", "start.csv")
    assert [(row["walker"], row["reached"]) for row in rows] == [("2", "110"), ("2", "120")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vary nois=1,2", "noise"),
        ("--vary noise", "KEY=a,b,c"),
        ("--vary noise=1,,2", "empty"),
        ("--vary noise=0:5", "add a step"),
        ("--vary noise=0:5:0", "do not lead"),
        ("--vary noise=5:0:1", "do not lead"),
        ("--vary noise=0:5:0,5", "points"),
        ("--vary noise=0:x:1", "'x' is not a number"),
        ("--vary noise=1 --vary parameters.noise=2", "twice"),
        ("--vary run.seed=1,2", "--replicates"),
        ("--vary noise=1,2 --samples 5", "from:to"),
        ("--vary noise=0:1e300:1e-300", "limit of 10000000"),
        ("--vary noise=0:1:1e-4 --vary side=1:10000:1", "limit of 10000000"),
        ("--vary noise=0:1 --samples 1e12", "limit of 10000000"),
        ("--replicates 1e15", "limit of 10000000"),
        ("--shard 4/3", "from 0 to 3"),
        ("--simd quantum", "quantum"),
        ("--plot v.pdf", ".png or .svg"),
        ("--plot nowhere/v.png", "no folder"),
    ],
)
def test_a_slip_is_refused_before_any_file_is_made(cli, options, message):
    assert message in cli.refused("sweep", "vicsek", "--out", "out.csv", *options.split(), timeout=10)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("key", ["pace", "parameters.pace"])
def test_a_key_that_is_both_set_and_varied_gets_a_warning(cli, walker, key):
    sweep = ["sweep", "walker.toml", "--vary", "pace=1,2", "--out", "-"]
    assert f"warning: --set {key}=5 has no effect, since --vary" in cli(*sweep, "--set", f"{key}=5").stderr
    assert "warning" not in cli(*sweep, "--set", "goal=5").stderr
