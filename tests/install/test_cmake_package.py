"""`cmake --install` gives a package against which the examples build and run."""

import csv
import json
import re
import subprocess
from pathlib import Path
from statistics import mean

import pytest

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command, status=0, folder=None):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, check=False, cwd=folder)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def prefix(covey_binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    output_of("cmake", "--install", covey_binary.parent, "--prefix", folder / "installed")
    return (folder / "installed").rename(folder / "moved")


def built(source, build, prefix):
    output_of("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", build)
    return build


def test_the_public_headers_include_no_third_partys(prefix):
    included = {
        name for header in prefix.rglob("covey/*.h") for name in re.findall(r'#include [<"](.*).', header.read_text())
    }
    assert "covey/scenario.h" in included
    assert [name for name in included if "." in name and not (prefix / "include" / name).exists()] == []


def test_the_manuals_program_gives_the_hash_of_the_installed_command(prefix, tmp_path):
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", (ROOT / "docs/cpp.md").read_text(), re.DOTALL):
        (tmp_path / name).write_text(text)
    state_hash, itself, *others = output_of(built(tmp_path, tmp_path / "build", prefix) / "mine").splitlines()
    summary = output_of(prefix / "bin/covey", "run", "boids", "--set=birds=1000", "--seed=7", "--steps=100", "--json")
    assert (state_hash, itself, len(others)) == (json.loads(summary)["state_hash"], "0 at 0", 2)
    assert (
        output_of(tmp_path / "build/study", folder=tmp_path) == "10 birds\n10 birds\n20 birds\n20 birds\n0: 3\n1: 5\n"
    )
    assert output_of(tmp_path / "build/cells") == "8 0 12 2 4 6 "
    assert output_of(tmp_path / "build/network") == "0 5 0 5 0 7 0 7 0 "
    assert (tmp_path / "tracks.csv").read_text().splitlines()[1].startswith("0,0,0,bird,4,1,3,0")


def test_the_examples_build_and_run(prefix, tmp_path):
    build = built(prefix / "share/doc/covey/examples", tmp_path, prefix)
    for arguments in (["round"], ["square", 3, 2]):
        report = output_of(build / "pond_classes", *arguments)
        assert sorted(map(int, re.findall(r"eats bug (\d+)", report))) == list(range(100))
        assert "the best bugs are around" in report
        assert report.splitlines()[-1].startswith("Every bug was eaten")
    assert "100 bugs left" in output_of(build / "pond_classes", "round", 0)
    assert "Usage" in output_of(build / "pond_classes", "oval", status=2)

    # From the centre, (60, 30), a second to the right and one upward at speed 14.
    game = output_of(build / "host_loop", "dw")
    seconds = re.findall(r"hawk at \((.*)\): (\d+) caught, (\d+) left", game)
    assert [place for place, _, _ in seconds] == ["74, 30", "74, 44"]
    assert all(int(caught) + int(left) == 300 for _, caught, left in seconds)
    assert game.count("H") == 2

    # The example's sweep, tracks and measures are the command's.
    covey = prefix / "bin/covey"
    table, tracks = tmp_path / "table.csv", tmp_path / "tracks.csv"
    *means, recorded = output_of(build / "noise_experiment", tracks).splitlines()
    flags = ["vicsek", "--set=particles=100", "--set=side=5", "--steps=200", "--quiet"]
    output_of(
        covey,
        "sweep",
        *flags,
        "--vary=noise=0.5,2,6",
        "--replicates=4",
        "--average-last=50",
        "--seed=1",
        "--out",
        table,
    )
    rows = list(csv.DictReader(table.read_text().splitlines()))
    orders = {noise: mean(float(row["order"]) for row in rows if row["noise"] == noise) for noise in ("0.5", "2", "6")}
    assert means == [f"noise {noise}: order {order:.3f}" for noise, order in orders.items()]
    same_run = [*flags, "--set=noise=0.5", "--seed", rows[0]["seed"]]
    assert tracks.read_text() == output_of(covey, "run", *same_run, "--tracks=-", "--every=50")
    *_, last = csv.DictReader(output_of(covey, "measure", tracks, "--wrap=5", "--quiet").splitlines())
    assert recorded == f"frame 200: polarization {float(last['polarization']):.3f}"


def test_a_program_of_release_0_1_0_that_uses_every_name_builds_and_runs(prefix, tmp_path):
    build = built(ROOT / "tests/released/0.1.0/programs", tmp_path, prefix)
    assert output_of(build / "every_name") == "Every name works.\n"


def test_a_missing_library_is_named_with_its_command(tmp_path):
    hide_headers = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY"]
    message = output_of("cmake", "-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja", *hide_headers, status=1)
    assert re.search("sudo apt-get install .*libhwy-dev", message)
    assert re.search("conda install -c conda-forge .*libhwy", message)
