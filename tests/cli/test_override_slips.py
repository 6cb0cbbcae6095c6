"""Slips in the keys and values of --set and --vary."""

from pathlib import Path

import pytest

import covey

KEY = "species.bird.sense.flok.radius"


def test_vary_refuses_a_key_that_makes_a_name_which_nothing_reads(cli):
    message = cli.refused("sweep", "boids", "--vary", f"{KEY}=1,2", "--steps", 1, "--out", "table.csv")
    assert KEY in message
    assert "Did you mean 'flock'?" in message
    assert list(Path().iterdir()) == []
    with pytest.raises(covey.InputError, match="Did you mean 'flock'"):
        covey.sweep("boids", {KEY: [1, 2]}, steps=1)


def test_set_warns_of_it(cli):
    message = cli("run", "boids", "--set", f"{KEY}=1", "--steps", 1).stderr
    assert "Did you mean 'flock'?" in message
    assert message.count("warning:") == 1
    with pytest.warns(covey.CoveyWarning, match="Did you mean 'flock'"):
        covey.Simulation("boids", parameters={KEY: 1})


@pytest.mark.parametrize(("vary", "words"), [("run.dt=1,0.5", "once in each step"), ("wolf_skill=0.5,50", "write 0.5")])
def test_a_slip_in_the_values_of_a_sweep_is_warned_of_once(cli, vary, words):
    assert cli("sweep", "wolf-sheep", "--vary", vary, "--steps", 1, "--out", "table.csv").stderr.count(words) == 1
