"""Plots show the numbers that they are given."""

import itertools
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

SCENARIO = """
parameters = { a = 0, b = 0, c = 0 }
world = { shape = "plane" }
run = { steps = 50 }
measures = { value = "a * a + 10 * b + c * time" }
species.dot = { count = 1 }
"""
CURVE, LOWEST, HIGHEST = "#0072b2", "#440154", "#fde725"


def pixels_of(color):
    """The columns and rows that have the colour."""
    wanted = np.array([int(color[at : at + 2], 16) for at in (1, 3, 5)]) / 255
    rows, columns = np.nonzero(np.abs(imread("p.png")[:, :, :3] - wanted).max(axis=2) < 0.002)
    return columns, rows


@pytest.fixture(autouse=True)
def scenario(cli):
    Path("s.toml").write_text(SCENARIO)


def test_one_key_gives_a_curve(cli):
    cli("sweep", "s.toml", "--vary", "a=0:1:0.05", "--out", "out.csv", "--plot", "p.png")
    columns, rows = pixels_of(CURVE)
    across, up = (columns - columns.min()) / np.ptp(columns), (rows.max() - rows) / np.ptp(rows)
    assert np.abs(up - across**2).max() < 0.04


def test_replicates_give_error_bars(cli):
    options = ["--set", "b=uniform(0, 1)", "--replicates", 30, "--out", "out.csv", "--plot", "p.png"]
    cli("sweep", "s.toml", *options)
    columns, rows = pixels_of(CURVE)
    assert np.ptp(rows) > 20 * np.ptp(columns)


def test_two_keys_give_a_map_with_the_first_across(cli):
    cli("sweep", "s.toml", "--vary", "a=0,1,2", "--vary", "b=1,0", "--out", "out.csv", "--plot", "p.png")
    (low_columns, low_rows), (high_columns, high_rows) = pixels_of(LOWEST), pixels_of(HIGHEST)
    assert low_columns.max() < high_columns.min()
    assert low_rows.max() < high_rows.min()


def test_a_long_run_keeps_a_spike_of_one_step(cli):
    cli("run", "s.toml", "--steps", 100000, "--set", "measures.value=1 if step == 75001 else 0", "--plot", "p.png")
    columns, rows = pixels_of(CURVE)
    top_panel = rows < imread("p.png").shape[0] / 2
    columns, rows = columns[top_panel], rows[top_panel]
    assert (columns[rows.argmin()] - columns.min()) / np.ptp(columns) == pytest.approx(0.75, abs=0.01)


def marks_in_svg():
    """The middle of each dot, by its colour. Letters and rules are paths too, but grey."""
    marks = {}
    for path in ElementTree.parse("p.SVG").getroot().findall(".//{*}path"):
        fill = re.search(r"rgb\((.*?)\)", path.get("fill") or path.get("style", "").split("stroke:rgb")[0])
        if fill is None or "C" not in path.get("d"):
            continue
        color = "#" + "".join(f"{round(float(part.strip(' %')) * 2.55):02x}" for part in fill[1].split(","))
        points = np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        # A curve of one point is a second dot on top of the first.
        if not any(np.allclose(middle, other, atol=0.01) for other in marks.setdefault(color, [])):
            marks[color].append(middle)
    return {color: np.array(middles) for color, middles in marks.items()}


def shares(values):
    """From 0 for the least to 1 for the greatest; all 0 if they are equal."""
    values = np.asarray(values, float)
    return (values - values.min()) / (np.ptp(values) or 1)


def draw_svg(cli, options):
    cli("sweep", "s.toml", *options.split(), "--set", "title=<b>&\x1b", "--out", "out.csv", "--plot", "p.SVG")
    return marks_in_svg()


@pytest.mark.parametrize(
    ("options", "across", "up"),
    [
        ("--vary a=1", [0], [0]),
        ("--vary a=0,1,4", [0, 1, 4], [0, 1, 16]),
        ("--vary world.shape=plane,circle", [0, 1], [0, 0]),
        # The square of the last is infinite, and has no dot.
        ("--vary a=1e-200,1e150,1e200", None, [0, 1]),
        ("--vary b=1,1.000000001,1.00000001", [0, 1, 10], [0, 1, 10]),
    ],
)
def test_any_sweep_can_be_drawn_as_svg(cli, options, across, up):
    x, y = draw_svg(cli, options)[CURVE].T
    assert shares(-y) == pytest.approx(shares(up), abs=0.001)
    assert across is None or shares(x) == pytest.approx(shares(across), abs=0.001)


def test_three_keys_give_a_panel_of_all_points_for_each(cli):
    dots = draw_svg(cli, "--vary a=1,2 --vary b=1,2 --vary c=1,2")[CURVE]
    values = sorted(a * a + 10 * b + 50 * c for a, b, c in itertools.product([1, 2], repeat=3))
    for panel in dots.reshape(3, 8, 2):
        assert shares(np.sort(-panel[:, 1])) == pytest.approx(shares(values), abs=0.001)


def test_samples_of_two_keys_are_dots_coloured_by_their_value(cli):
    marks = draw_svg(cli, "--vary a=0:1 --vary b=0:1 --samples 9")
    a, b = np.loadtxt("out.csv", delimiter=",", skiprows=1, usecols=(3, 4)).T
    x, y = np.concatenate(list(marks.values())).T
    assert shares(x)[np.argsort(x)] == pytest.approx(np.sort(shares(a)), abs=0.001)
    assert shares(-y)[np.argsort(x)] == pytest.approx(shares(b)[np.argsort(a)], abs=0.001)
    assert marks[HIGHEST][0, 0] == np.sort(x)[np.argsort(np.argsort(a))[np.argmax(a * a + 10 * b)]]
