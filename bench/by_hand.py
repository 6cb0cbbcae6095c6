"""covey beside plain C++ for the same rules, model by model."""

import math
import statistics
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import rivals
from timing import Bench, BenchError, Finished, execute, table, tell

SOURCES = Path(__file__).resolve().parent / "by_hand"
BY_HAND = "by hand"
# The means of two programs that follow the same rules differ by more standard errors at most once in 700 times.
MOST_ERRORS = 4
# Agent-steps per second, by instruction set or BY_HAND.
Rates = dict[str, float]


@dataclass(frozen=True)
class Model:
    """A scenario at its own size, from `by_hand` or else bundled, and the program of its name in `by_hand`."""

    name: str
    # Both programs stop sooner where the scenario's `until` holds.
    steps: int
    # What both must agree on, by its key in the program's summary.
    figure: str
    # The figure as a measure of the scenario, unless covey's summary has it too.
    formula: str = ""
    # The seeds that one round of timing runs.
    seeds: int = 4
    remark: str = ""
    # Where the program counts cells as agents, covey's rate counts so many too.
    cells: int = 0

    @property
    def scenario(self) -> object:
        beside = SOURCES / f"{self.name}.toml"
        return beside if beside.exists() else self.name

    @property
    def title(self) -> str:
        return f"`{self.name}`{self.remark}"

    def run_by_hand(self, bench: Bench, seed: int) -> Finished:
        return execute(bench.compiled(SOURCES / f"{self.name}.cc", SOURCES / "plain.h"), self.steps, seed)

    def figure_of_covey(self, bench: Bench, seed: int) -> float:
        measure = [f"--set=measures.figure={self.formula}"] if self.formula else []
        summary = bench.run(self.scenario, self.steps, "--seed", seed, *measure).summary
        return float(summary["measures"]["figure"] if self.formula else summary[self.figure])

    def same_work(self, bench: Bench) -> str:
        """The programs draw different numbers, so their figures are compared as means over seeds."""
        seeds = range(1, 9 if bench.quick else 25)
        ours = [self.figure_of_covey(bench, seed) for seed in seeds]
        theirs = [float(self.run_by_hand(bench, seed).summary[self.figure]) for seed in seeds]
        means = statistics.mean(ours), statistics.mean(theirs)
        error = math.sqrt((statistics.variance(ours) + statistics.variance(theirs)) / len(seeds))
        found = f"`{self.figure}` {' / '.join(map(rivals.three_digits, means))} ± {rivals.three_digits(error)}"
        # A figure that no seed changes is the same but for rounding.
        if not abs(means[0] - means[1]) <= MOST_ERRORS * error + 1e-6 * abs(means[1]):
            raise BenchError(f"covey's {self.name} and the hand-written program do different work: {found}")
        return found

    def rates(self, bench: Bench, simds: list[str]) -> Rates:
        runs: dict[str, list[Finished]] = {program: [] for program in [BY_HAND, *simds]}
        for seed in range(1, 2 if bench.quick else self.seeds + 1):
            runs[BY_HAND].append(self.run_by_hand(bench, seed))
            for simd in simds:
                runs[simd].append(bench.run(self.scenario, self.steps, "--seed", seed, "--simd", simd))
        uncounted = {program: 0 if program == BY_HAND else self.cells * self.steps for program in runs}
        return {
            program: sum(run.summary["agent_steps"] + uncounted[program] for run in own)
            / sum(run.summary["seconds"] for run in own)
            for program, own in runs.items()
        }


@dataclass(frozen=True)
class Flock:
    """A rule of `baseline.cc`. It draws nothing, so both programs must follow one path from one start."""

    name: str
    birds: int = 10_000

    @property
    def title(self) -> str:
        return f"`{self.name}`, {self.birds:,} birds"

    def same_work(self, bench: Bench) -> str:
        rivals.check_rule(bench, self.name, self.birds)
        return f"positions, to {rivals.TOLERANCE:.0e}"

    def rates(self, bench: Bench, simds: list[str]) -> Rates:
        rate_of_covey = partial(rivals.covey_rate, bench, self.name, self.birds)
        return {BY_HAND: rivals.baseline_rate(bench, self.name, self.birds)} | {s: rate_of_covey(s) for s in simds}


MODELS: list[Model | Flock] = [
    Model("event-flock", 1000, "resting", "sum(bird, in_state(rest))"),
    Model("pond", 5000, "agent_steps", seeds=16, remark=", to its end"),
    Model("epidemic", 3000, "immune", "sum(person, in_state(recovered))"),
    Model("food-chain", 1000, "grazer_speed", "mean(grazer, speed)"),
    Flock("soft-forces"),
    Flock("boids"),
    Model("vicsek", 3000, "order", "polarization(particle)", seeds=2),
    Model("scent", 200, "scent", "sum(patch, scent)", seeds=2, cells=512 * 512),
    Model("schelling", 20, "happy", "count(person, happy)", remark=", in random order"),
    Model("meadow", 100, "sheep", "count(sheep)", remark=", in random order"),
    Model("particle-life", 300, "mote_speed", "mean(mote, speed)", seeds=2),
    Model("brains", 1000, "prey", "count(prey)", seeds=2),
    Model("virus-network", 200, "infected", "count(node, in_state(infected))", seeds=2, remark=", 100,000 nodes"),
]
PARTS = {f"by-hand:{model.name}": model for model in MODELS}


def report(bench: Bench, only: list[str]) -> str:
    models = [model for name, model in PARTS.items() if name in only or "by-hand" in only]
    if not models:
        return ""
    simds = bench.instruction_sets()
    rows, all_ratios = [], []
    for model in models:
        agreed = model.same_work(bench)
        rounds = [model.rates(bench, simds) for _ in range(bench.repeats)]
        ratios = [statistics.median(rates[simd] / rates[BY_HAND] for rates in rounds) for simd in simds]
        millions = rivals.three_digits(statistics.median(rates[BY_HAND] for rates in rounds) / 1e6)
        all_ratios.append(ratios)
        rows.append([model.title, *(f"{ratio:.2f}" for ratio in ratios), millions, agreed])
        tell("  " + " | ".join(rows[-1]))
    if len(models) > 1:
        means = [statistics.geometric_mean(ratios) for ratios in zip(*all_ratios, strict=True)]
        rows.append(["Geometric mean", *(f"{mean:.2f}" for mean in means), "", ""])
    heading = (
        "covey's agent-steps per second on one thread, as a multiple of a hand-written program's. The last column has "
        "what both must agree on: covey's mean over seeds, the program's, and the standard error of the difference.\n\n"
    )
    header = ["Model", *(f"`--simd {simd}`" for simd in simds), "By hand, millions a second", "Same work"]
    return heading + table(header, rows)
