"""Flags that would do nothing, or would spoil another run's files."""

import subprocess
import time
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ("--every 2", "--every has no effect without --tracks or --measures"),
        ("--every 2 --events e.jsonl", "--every has no effect"),
        ("--every 2 --checkpoint c.covey", "Did you mean --checkpoint-every?"),
        ("--set run.steps=2 --steps 3", "--set run.steps=2 has no effect, since --steps"),
        ("--set run.seed=2 --seed 3", "--set run.seed=2 has no effect, since --seed"),
        ("--set wind=[1,0] --set parameters.wind=[2,0]", "--set wind=[1,0] has no effect, since a later --set"),
    ],
)
def test_a_flag_without_effect_gets_a_warning(cli, walkers, options, warning):
    assert warning in cli("run", walkers, *options.split()).stderr
    assert cli("run", walkers, *options.split(), "--quiet").stderr == ""


def test_every_gets_no_warning_with_an_output_even_one_that_a_checkpoint_names(cli, walkers):
    assert "--every" not in cli("run", walkers, "--every", 2, "--measures", "m.csv", "--checkpoint", "c.covey").stderr
    assert "--every" not in cli("resume", "c.covey", "--every", 2, "--steps", 6).stderr
    cli("run", walkers, "--checkpoint", "c.covey")
    assert "--every has no effect" in cli("resume", "c.covey", "--every", 2, "--steps", 6).stderr


@pytest.mark.parametrize(
    "command",
    ["run walkers.toml", "render walkers.toml --out p.png", "sweep walkers.toml --out s.csv", "resume c.covey"],
)
def test_steps_past_the_limit_are_refused_before_the_run(cli, walkers, command):
    cli("run", walkers, "--set", "run.until=step >= 4", "--checkpoint", "c.covey")
    until = [] if command.startswith("resume") else ["--set", "run.until=step >= 4"]
    assert "to 1000000000000" in cli.refused(*command.split(), *until, "--steps", "1e13")
    cli(*command.split(), *until, "--steps", "1e12")


@pytest.fixture
def first_run(cli, walkers):
    """A run that goes on until it is killed, and has every kind of output."""
    outputs = ["--tracks", "t.csv", "--measures", "m.csv", "--events", "e.jsonl", "--checkpoint", "c.covey"]
    command = cli.command("run", walkers, "--steps", "1e12", "--every", "1e11", *outputs, "--plot", "p.png", "--quiet")
    with subprocess.Popen(command) as process:
        while process.poll() is None and not Path("c.covey").exists():
            time.sleep(0.01)
        yield process
        process.kill()


@pytest.mark.parametrize(
    "second",
    [
        "run boids --steps 1 --measures own.csv --tracks t.csv",
        "run boids --steps 1 --measures link.csv",
        "run boids --steps 1 --events e.jsonl",
        "run boids --steps 1 --checkpoint c.covey",
        "run boids --steps 1 --plot p.png",
        "resume c.covey --steps 1",
        "render boids --steps 1 --out p.png",
        "sweep boids --steps 1 --out m.csv --overwrite",
        "sweep boids --steps 1 --out own.csv --plot p.png",
        "measure t.csv --out m.csv",
    ],
)
def test_a_file_that_another_run_is_writing_is_refused(cli, first_run, second):
    Path("link.csv").symlink_to("m.csv")
    before = {path: path.read_bytes() for path in Path().glob("*.csv")}
    assert "is writing to this file" in cli.refused(*second.split())
    assert {path: path.read_bytes() for path in Path().glob("*.csv")} == before


def test_the_files_of_a_killed_run_are_free_and_no_lock_is_left(cli, first_run):
    first_run.kill()
    first_run.wait()
    outputs = ["--tracks", "t.csv", "--measures", "m.csv", "--events", "e.jsonl", "--checkpoint", "c.covey"]
    cli("run", "boids", "--steps", 1, *outputs, "--plot", "p.png")
    assert {path.name for path in Path().iterdir()} == {"walkers.toml", "p.png", *outputs[1::2]}
