"""Runs programs, and takes their time and memory."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Key = TypeVar("Key")

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS"], "1")
LONGEST_SECONDS = 120


class BenchError(Exception):
    """A program failed, took too long, or computed something else."""


@dataclass(frozen=True)
class Finished:
    stdout: str
    stderr: str
    seconds: float
    peak_bytes: int

    @property
    def summary(self) -> Any:
        """What `covey run --json` printed."""
        return json.loads(self.stdout)

    @property
    def rate(self) -> float:
        """covey's agent-steps per second, for the stepping alone."""
        return float(self.summary["agent_steps"] / self.summary["seconds"])


def execute(*command: object) -> Finished:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=stdout, stderr=stderr, env=os.environ | ONE_THREAD)
        watchdog = threading.Timer(LONGEST_SECONDS, process.kill)
        watchdog.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            watchdog.cancel()
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode != 0:
            cause = f"took over {LONGEST_SECONDS} s" if seconds >= LONGEST_SECONDS else f"failed: {stderr.read()}"
            raise BenchError(f"{' '.join(words)} {cause}")
        return Finished(
            stdout.read(), stderr.read(), seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        )


@dataclass(frozen=True)
class Bench:
    covey: Path
    folder: Path
    repeats: int
    # Smaller work, which shows that the benchmark runs and gives only rough figures.
    quick: bool

    def run(self, scenario: object, steps: int, *options: object, threads: int = 1, **settings: object) -> Finished:
        overrides = [f"--set={key}={value}" for key, value in settings.items()]
        return execute(
            self.covey, "run", scenario, "--steps", steps, "--threads", threads, "--json", *overrides, *options
        )

    def instruction_sets(self) -> list[str]:
        """Those that figures are given for, as far as this processor has them."""

        def can_use(simd: str) -> bool:
            try:
                self.run("boids", 1, "--simd", simd)
            except BenchError:
                return False
            return True

        return [simd for simd in ["avx2", "avx512"] if can_use(simd)] or ["best"]

    def compiled(self, source: Path, *headers: Path) -> Path:
        """A hand-written program, which is built if its sources have changed."""
        program = self.folder / source.stem
        if not program.exists() or any(program.stat().st_mtime < each.stat().st_mtime for each in [source, *headers]):
            execute(os.environ.get("CXX", "g++"), "-O3", "-march=native", "-std=c++20", source, "-o", program)
        return program

    def sizes(self, largest: int) -> list[int]:
        """A size of work, and ten times that size."""
        return [largest // 100, largest // 10] if self.quick else [largest // 10, largest]

    def in_turn(self, trials: Mapping[Key, Callable[[], float]], repeats: int = 0) -> dict[Key, float]:
        """The median of each trial. They take turns, so that a busy moment of the machine falls on all alike."""
        rounds = [{key: trial() for key, trial in trials.items()} for _ in range(repeats or self.repeats)]
        return {key: statistics.median(figures[key] for figures in rounds) for key in trials}


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, ["---"] * len(header), *rows])


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
