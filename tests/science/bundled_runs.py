"""Runs of the bundled models, on one thread."""

from pathlib import Path

import covey

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"


def start(name, seed=1, **parameters):
    return covey.Simulation(SCENARIOS / f"{name}.toml", seed=seed, parameters=parameters, threads=1)


def after(steps, name, seed=1, **parameters):
    sim = start(name, seed, **parameters)
    sim.step(steps)
    return sim


def history(sim, steps, every=1):
    """The counts and measures of the next steps, as a table."""
    return sim.run(steps, every=every, tracks=False, events=False, progress=False).measures
