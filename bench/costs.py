"""What threads, size, starting, writing, Python and sweeps cost, each beside what it is compared with."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from by_hand import SOURCES
from hard_shapes import SHAPES, event_flock, food_chain
from rivals import SIZES, baseline_rate, covey_rate
from timing import Bench, execute, table, tell

Row = list[str]


def row(work: str, measured: str) -> Row:
    tell(f"  {work}: {measured}")
    return [work, measured]


def against_baseline(bench: Bench) -> Iterator[Row]:
    simds, sizes = bench.instruction_sets(), " / ".join(f"{birds:,}" for birds in SIZES)
    for rule in ["boids", "soft-forces"]:
        ratios: dict[str, list[str]] = {simd: [] for simd in simds}
        for birds in SIZES:
            trials = {simd: partial(covey_rate, bench, rule, birds, simd) for simd in simds}
            rates = bench.in_turn({"baseline": partial(baseline_rate, bench, rule, birds), **trials})
            for simd in simds:
                ratios[simd].append(f"{rates[simd] / rates['baseline']:.2f}")
        for simd in simds:
            yield row(f"`{rule}` against the baseline, `--simd {simd}`, at {sizes} birds", " / ".join(ratios[simd]))


def two_threads(bench: Bench, work: str, rate: Callable[[int], float]) -> Row:
    """`rate` takes the number of threads. Two separate runs at once show what the machine's two cores can give."""

    def apart() -> float:
        with ThreadPoolExecutor(2) as pool:
            return 2 * min(pool.map(rate, [1, 1]))

    rates = bench.in_turn({"one": partial(rate, 1), "two": partial(rate, 2), "apart": apart})
    measured = f"{rates['two'] / rates['one']:.2f} (two separate runs: {rates['apart'] / rates['one']:.2f})"
    return row(f"Two threads against one, {work}", measured)


def threads(bench: Bench) -> Iterator[Row]:
    def rate(scenario: object, settings: dict[str, object], steps: int, count: int) -> float:
        overrides = [f"--set={key}={value}" for key, value in settings.items()]
        return bench.run(scenario, steps // (5 if bench.quick else 1), *overrides, threads=count).rate

    for birds in [100_000, 400]:
        yield two_threads(bench, f"`boids` at {birds:,}", partial(covey_rate, bench, "boids", birds, "best"))
    for job, steps in [(event_flock, 200), (food_chain, 50)]:
        scenario, settings = job(bench, 100_000)
        work = f"`{scenario}` at 100,000 and the same density"
        yield two_threads(bench, work, partial(rate, scenario, settings, steps))
    yield two_threads(bench, "`scent`", partial(rate, SOURCES / "scent.toml", {}, 500))


def growth(bench: Bench) -> Iterator[Row]:
    steps = 5 if bench.quick else 100

    def rate(birds: int, threads: int) -> float:
        return bench.run("boids", steps, threads=threads, birds=birds).rate

    cores = os.cpu_count() or 1
    cases = [(10_000, 1), (1_000_000, 1), (1_000_000, cores)]
    small, large, parallel = map(bench.in_turn({case: partial(rate, *case) for case in cases}).__getitem__, cases)
    yield row("Cost per agent-step, 1,000,000 against 10,000", f"{small / large:.2f}")
    yield row(f"{cores} threads against one, at 1,000,000", f"{parallel / large:.2f}")


def serial(bench: Bench) -> Iterator[Row]:
    clock = bench.folder / "shared_time.so"
    source = Path(__file__).with_name("shared_time.cc")
    execute(os.environ.get("CXX", "g++"), "-O2", "-shared", "-fPIC", source, "-o", clock, "-ldl")

    def seconds(steps: int) -> tuple[float, float]:
        options = ["--set=birds=1000000", "--steps", steps, "--threads", 2, "--json"]
        done = execute("env", f"LD_PRELOAD={clock}", bench.covey, "run", "boids", *options)
        return float(done.summary["seconds"]), float(re.findall(r"shared ([\d.]+)", done.stderr)[0])

    def share() -> float:
        # The difference of two runs leaves out the placing of the birds and the state hash.
        (short, short_shared), (long, long_shared) = seconds(2), seconds(6 if bench.quick else 42)
        return 1 - (long_shared - short_shared) / (long - short)

    alone = max(bench.in_turn({0: share})[0], 0)
    yield row("Time on one thread alone, two threads at 1,000,000", f"{alone:.1%}")


def memory(bench: Bench) -> Iterator[Row]:
    birds = 1_000_000 if bench.quick else 10_000_000
    each = bench.run("boids", 3, threads=0, birds=birds).peak_bytes / birds
    yield row(f"Peak memory, {birds:,} boids", f"{each:.0f} bytes for each")
    side = 1024 if bench.quick else 4096
    each = (
        bench.run(
            SOURCES / "scent.toml", 3, f"--set=world.size={side}", "--set=measures.all=sum(patch, scent)", threads=0
        ).peak_bytes
        / side**2
    )
    yield row(f"Peak memory, `scent` on {side:,} by {side:,} cells", f"{each:.1f} bytes for each")
    linked = bench.run(SHAPES / "many-links.toml", 2, threads=0, n=92_000 if bench.quick else 920_000)
    links = linked.summary["measures"]["links"]
    yield row(f"Peak memory, {links:,.0f} links made in one turn", f"{linked.peak_bytes / 1e6:.0f} MB")


def list_length(bench: Bench) -> Iterator[Row]:
    def seconds(neurons: int) -> float:
        settings = [f"--set=hidden={neurons}", "--set=species.prey.count=1"]
        return execute(bench.covey, "check", SOURCES / "brains.toml", *settings).seconds

    took = bench.in_turn({neurons: partial(seconds, neurons) for neurons in [10, 1000]}, 10 * bench.repeats)
    yield row("`covey check` of `brains` with 1,000 neurons, against 10", f"{took[1000] / took[10]:.2f} times as long")


def start_up(bench: Bench) -> Iterator[Row]:
    def milliseconds(*command: object) -> float:
        began = time.perf_counter()
        subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
        return 1000 * (time.perf_counter() - began)

    trials = {
        "covey": partial(milliseconds, bench.covey, "run", "boids", "--steps", 1),
        "true": partial(milliseconds, shutil.which("true")),
    }
    took = bench.in_turn(trials, 10 * bench.repeats)
    ratio = took["covey"] / took["true"]
    yield row("Start to exit of `covey run boids --steps 1`", f"{took['covey']:.1f} ms, {ratio:.1f} times `true`")


def tracks(bench: Bench) -> Iterator[Row]:
    birds, steps, path = 100_000, 10 if bench.quick else 50, bench.folder / "tracks.csv"

    def rows_per_second() -> float:
        seconds = bench.run("boids", steps, "--tracks", path, threads=0, birds=birds).seconds
        path.unlink()
        return birds * (steps + 1) / seconds

    millions = bench.in_turn({0: rows_per_second})[0] / 1e6
    yield row("Writing `--tracks`, stepping included", f"{millions:.2f} million rows a second")


def python(bench: Bench) -> Iterator[Row]:
    birds, steps = 100_000, 10 if bench.quick else 200
    work = "Stepping from Python, reading 100,000 positions at each step"
    package = bench.covey.parent / "python"
    if not any(package.glob("covey/_core*")):
        yield row(work, "not built: run `make test-build`")
        return

    def from_python() -> float:
        script = Path(__file__).with_name("from_python.py")
        return float(execute("env", f"PYTHONPATH={package}", sys.executable, script, birds, steps).stdout)

    trials = {"python": from_python, "command": lambda: bench.run("boids", steps, threads=0, birds=birds).rate}
    rates = bench.in_turn(trials)
    share = rates["python"] / rates["command"]
    yield row(work, f"{share:.0%} of the command line's rate")


def sweep(bench: Bench) -> Iterator[Row]:
    replicates, cores = 2 if bench.quick else 100, os.cpu_count() or 1
    options = ["--vary", "vision=10.1:20:0.1", "--replicates", replicates, "--threads", cores, "--overwrite"]
    done = execute(bench.covey, "sweep", "boids", *options, "--out", bench.folder / "sweep.csv")
    stepping = re.findall(r"their steps took ([\d.]+) s", done.stderr)[0]
    ratio = done.seconds * cores / float(stepping)
    work = f"A sweep of {100 * replicates:,} runs of 400 birds, against its stepping time"
    yield row(work, f"{ratio:.2f}")


PARTS = {
    "ratios": against_baseline,
    "threads": threads,
    "growth": growth,
    "serial": serial,
    "memory": memory,
    "start": start_up,
    "lists": list_length,
    "tracks": tracks,
    "python": python,
    "sweep": sweep,
}


def report(bench: Bench, only: list[str]) -> str:
    rows = [line for name, part in PARTS.items() if name in only or "costs" in only for line in part(bench)]
    return table(["Work", "Measured"], rows) if rows else ""
