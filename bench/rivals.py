"""covey beside the hand-written baseline and other tools, on the boids rule."""

import csv
import math
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from timing import Bench, BenchError, execute, table, tell

HERE = Path(__file__).resolve().parent
BASELINE = "Hand-written C++"
SIZES = [400, 10_000, 100_000]
# All programs must follow the baseline's path this closely. It is short, since flocks magnify rounding.
TOLERANCE, CHECKED_STEPS = 1e-9, 10
# Agent-steps per second, by program and number of birds.
Rates = dict[str, dict[int, float]]


@dataclass(frozen=True)
class Peer:
    name: str
    # Takes START.csv STEPS [END.csv], and prints agent-steps per second.
    command: tuple[object, ...]
    # A slow peer takes fewer steps. That favours it, since flocks grow denser as they go.
    most_agent_steps: int
    tolerance: float = TOLERANCE


def steps_for(bench: Bench, birds: int) -> int:
    return (1000 if birds < 1000 else 100) // (5 if bench.quick else 1)


def baseline(bench: Bench) -> Path:
    return bench.compiled(HERE / "baseline.cc")


def baseline_rate(bench: Bench, rule: str, birds: int) -> float:
    return float(execute(baseline(bench), rule, birds, steps_for(bench, birds)).stdout)


def start_file(bench: Bench, birds: int) -> Path:
    """The baseline's own start, which all the others are given."""
    path = bench.folder / f"start-{birds}.csv"
    if not path.exists():
        execute(baseline(bench), "boids", birds, 1, path, os.devnull)
    return path


def covey_rate(bench: Bench, rule: str, birds: int, simd: str = "best", threads: int = 1) -> float:
    options = ["--start", start_file(bench, birds), "--simd", simd]
    return bench.run(rule, steps_for(bench, birds), *options, threads=threads, birds=birds).rate


def prepared(name: str, *commands: list[object]) -> bool:
    """Runs the commands that install a peer, which is left out if they fail."""
    tell(f"Preparing {name}")
    environment = os.environ | {"RUSTFLAGS": "-C target-cpu=native"}
    if all(subprocess.run(list(map(str, words)), env=environment, check=False).returncode == 0 for words in commands):
        return True
    tell(f"Leaving out {name}, which could not be installed")
    return False


def install_peers(bench: Bench) -> list[Peer]:
    peers = []
    crate, built = HERE / "peers" / "krabmaga", bench.folder / "krabmaga"
    cargo: list[object] = ["cargo", "build", "--quiet", "--release", "--manifest-path", crate / "Cargo.toml"]
    if not shutil.which("cargo"):
        tell("Leaving out krABMaga, which needs cargo")
    elif prepared("krABMaga", [*cargo, "--target-dir", built]):
        peers.append(Peer("krABMaga", (built / "release" / "krabmaga-boids",), 1_000_000, tolerance=1e-3))
    python = bench.folder / "venv" / "bin" / "python"
    create: list[list[object]] = [] if python.exists() else [[sys.executable, "-m", "venv", python.parents[1]]]
    install: list[object] = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if prepared("Numba, SciPy and Mesa", *create, [*install, "--requirement", HERE / "peers" / "requirements.txt"]):
        peers.append(Peer("Numba, cell list", (python, HERE / "peers" / "with_numba.py"), 3_000_000))
        peers.append(Peer("NumPy, k-d tree", (python, HERE / "peers" / "with_numpy.py"), 100_000))
        peers.append(Peer("Mesa", (python, HERE / "peers" / "with_mesa.py"), 10_000))
    return peers


def last_positions(path: Path) -> dict[int, tuple[float, float]]:
    with path.open() as file:
        return {int(row["id"]): (float(row["x"]), float(row["y"])) for row in csv.DictReader(file)}


def require_same(name: str, found: Path, expected: Path, tolerance: float) -> None:
    ours, theirs = last_positions(found), last_positions(expected)
    if ours.keys() != theirs.keys():
        raise BenchError(f"{name} does not end with the baseline's birds")
    side = 7.5 * math.sqrt(len(theirs))
    errors = [abs(math.remainder(a - b, side)) for bird in ours for a, b in zip(ours[bird], theirs[bird], strict=True)]
    if not all(error <= tolerance for error in errors):
        raise BenchError(f"{name} ends {max(errors):.3g} away from the baseline, so it computes something else")


def check_rule(bench: Bench, rule: str, birds: int) -> Path:
    """Holds covey to the baseline's path, and gives the file of its end."""
    expected, found = bench.folder / "expected.csv", bench.folder / "found.csv"
    execute(baseline(bench), rule, birds, CHECKED_STEPS, os.devnull, expected)
    options = ["--start", start_file(bench, birds), "--tracks", found, "--every", CHECKED_STEPS]
    bench.run(rule, CHECKED_STEPS, *options, birds=birds)
    require_same(f"covey's {rule}", found, expected, TOLERANCE)
    return expected


def check_same_work(bench: Bench, peers: list[Peer]) -> None:
    birds, found = 400, bench.folder / "found.csv"
    check_rule(bench, "soft-forces", birds)
    expected = check_rule(bench, "boids", birds)
    for peer in peers:
        found.unlink()
        execute(*peer.command, start_file(bench, birds), CHECKED_STEPS, found)
        require_same(peer.name, found, expected, peer.tolerance)


def peer_rate(bench: Bench, peer: Peer, birds: int) -> float:
    steps = min(steps_for(bench, birds), peer.most_agent_steps // birds)
    return float(execute(*peer.command, start_file(bench, birds), steps).stdout)


def compare(bench: Bench, peers: list[Peer]) -> Rates:
    rates: Rates = {}
    for birds in SIZES:
        tell(f"Peers at {birds:,} birds")
        trials = {
            "covey": partial(covey_rate, bench, "boids", birds),
            BASELINE: partial(baseline_rate, bench, "boids", birds),
        }
        trials |= {
            peer.name: partial(peer_rate, bench, peer, birds) for peer in peers if peer.most_agent_steps >= birds
        }
        for name, rate in bench.in_turn(trials).items():
            rates.setdefault(name, {})[birds] = rate
    return rates


def three_digits(number: float) -> str:
    return f"{number:,.{max(0, 2 - math.floor(math.log10(number or 1)))}f}"


def report(rates: Rates) -> str:
    def cell(name: str, birds: int) -> str:
        if birds not in rates[name]:
            return "too slow to time"
        ratio = "" if name == "covey" else f" ({three_digits(rates['covey'][birds] / rates[name][birds])}x)"
        return three_digits(rates[name][birds] / 1e6) + ratio

    rows = [[name, *(cell(name, birds) for birds in SIZES)] for name in rates]
    heading = "Millions of agent-steps per second on one thread, and in brackets how many times faster covey is.\n\n"
    return heading + table(["`boids`", *(f"{birds:,} birds" for birds in SIZES)], rows)


def draw(rates: Rates, path: Path) -> None:
    # Loaded last, since a child's peak memory starts from its parent's.
    from matplotlib.figure import Figure

    names = list(rates)
    figure = Figure(figsize=(3.2 * len(SIZES) + 1.2, 0.36 * len(names) + 1.2), layout="constrained")
    for panel, birds in zip(figure.subplots(1, len(SIZES), sharex=True, sharey=True), SIZES, strict=True):
        values = [rates[name].get(birds, 0) / 1e6 for name in names]
        bars = panel.barh(names, values, color=["#0072b2"] + ["#b0b0b0"] * (len(names) - 1))
        panel.bar_label(bars, [three_digits(value) if value else "too slow to time" for value in values], padding=3)
        panel.set(title=f"{birds:,} birds", xticks=[], ylim=(len(names) - 0.4, -0.6))
        panel.margins(x=0.2)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    figure.supxlabel("Millions of agent-steps per second, one thread", fontsize="medium")
    figure.savefig(path, dpi=130)
