"""covey in WebAssembly beside covey on one native thread, over the models of the speed table, and in the studio."""

import statistics
from pathlib import Path

import by_hand
import rivals
from timing import Bench, BenchError, execute, table, tell

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = ROOT / "viewer" / "scripts"
LIBRARY = ROOT / "dist" / "covey.mjs"
PARTS = {f"wasm:{model.name}": model for model in by_hand.MODELS}


def compare(bench: Bench, model: by_hand.Model | by_hand.Flock, simds: list[str]) -> list[float]:
    """WebAssembly's rate as a share of each instruction set's, and then its millions of agent-steps a second."""
    if isinstance(model, by_hand.Flock):
        scenario, steps, settings = model.name, rivals.steps_for(bench, model.birds), [f"birds={model.birds}"]
    else:
        scenario, steps, settings = str(model.scenario), model.steps, []
    rounds = []
    for seed in range(1, bench.repeats + 1):
        ours = execute("node", SCRIPTS / "step-in-node.js", LIBRARY, scenario, steps, seed, *settings)
        flags = ["--seed", seed, *(f"--set={each}" for each in settings)]
        natives = [bench.run(scenario, steps, *flags, "--simd", simd) for simd in simds]
        if any(native.summary["state_hash"] != ours.summary["state_hash"] for native in natives):
            raise BenchError(f"{model.name} ends in another state in WebAssembly")
        rounds.append([*(ours.rate / native.rate for native in natives), ours.rate / 1e6])
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def report(bench: Bench, only: list[str]) -> str:
    models = [model for name, model in PARTS.items() if name in only or "wasm" in only]
    sections = []
    if models:
        simds = bench.instruction_sets()
        figures, rows = [], []
        for model in models:
            *shares, millions = compare(bench, model, simds)
            figures.append(shares)
            rows.append([model.title, *(f"{share:.2f}" for share in shares), rivals.three_digits(millions)])
            tell("  " + " | ".join(rows[-1]))
        means = [statistics.geometric_mean(shares) for shares in zip(*figures, strict=True)]
        rows.append(["Geometric mean", *(f"{mean:.2f}" for mean in means), ""])
        header = ["Model", *(f"Of `--simd {simd}`" for simd in simds), "Millions of agent-steps a second"]
        heading = "WebAssembly in Node, as a share of one native thread's speed. Both end with the same state hash.\n\n"
        sections.append(heading + table(header, rows))
    if "wasm" in only or "studio" in only:
        sections.append(execute("node", SCRIPTS / "studio-benchmark.js").stdout)
    return "\n".join(sections)
