"""A key that is misspelt into a new name must not pass for a change that has no effect."""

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
