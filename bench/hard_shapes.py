"""Work whose cost can grow faster than the job, each at one size and at ten times that size."""

import math
import random
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from by_hand import SOURCES
from timing import Bench, BenchError, table, tell

SHAPES = Path(__file__).resolve().parent / "shapes"
# A scenario and its overrides.
Job = tuple[object, dict[str, object]]


@dataclass(frozen=True)
class Shape:
    title: str
    # The larger size, in the unit that `job` takes.
    size: int
    job: Callable[[Bench, int], Job]
    # What the size counts, if it is not agents.
    unit: str = ""
    steps: Callable[[int], int] = lambda _: 10
    # Everyone is in reach of everyone, so time follows the pairs, and only memory can follow the agents.
    all_pairs: bool = False


def from_file(name: str, size: int) -> Shape:
    path = SHAPES / f"{name}.toml"
    return Shape(tomllib.loads(path.read_text())["title"], size, lambda _, agents: (path, {"n": agents}))


def all_pairs(name: str, size: int) -> Shape:
    return replace(from_file(name, size), steps=lambda _: 3, all_pairs=True)


def written(bench: Bench, text: str) -> Path:
    path = bench.folder / "shape.toml"
    path.write_text(text)
    return path


def food_chain(_: Bench, agents: int) -> Job:
    times, usual = agents / 314, {"grazer": 300, "hunter": 12, "apex": 2}
    counts = {f"species.{name}.count": round(times * count) for name, count in usual.items()}
    return "food-chain", {"world.size": [480 * math.sqrt(times), 270 * math.sqrt(times)], **counts}


def event_flock(_: Bench, agents: int) -> Job:
    times, usual = agents / 3005, {"birds": 3000, "reds": 2, "blues": 3}
    counts = {name: round(times * count) for name, count in usual.items()}
    return "event-flock", {"world.size": 4000 * math.sqrt(times), **counts}


def on_cells(scenario: object, usual: dict[str, int], cells: int) -> Callable[[Bench, int], Job]:
    """A scenario with the `usual` counts on so many cells, at the same density."""

    def job(_: Bench, agents: int) -> Job:
        times = agents / sum(usual.values())
        counts = {f"species.{name}.count": round(times * count) for name, count in usual.items()}
        return scenario, {"world.size": round(math.sqrt(times * cells)), **counts}

    return job


def broadcast(senders: int) -> Shape:
    title = f"A message to all at each step, from {senders:,}"
    return Shape(title, 300_000, lambda _, agents: (SHAPES / "broadcast.toml", {"n": agents, "senders": senders}))


def obstacles(bench: Bench, count: int) -> Job:
    side, chance = 7.5 * math.sqrt(10 * count), random.Random(1)
    text = (SHAPES / "obstacles.toml").read_text()
    for number in range(count):
        x, y = (round(chance.uniform(5, side - 5), 2) for _ in range(2))
        ball, box = f"ball = {{ center = {[x, y]}, radius = 3 }}", f"box = {{ from = {[x, y]}, to = {[x + 4, y + 4]} }}"
        text += f"\n[[world.obstacles]]\n{box if number % 2 else ball}\n"
    return written(bench, text), {"n": 10 * count}


def many_species(bench: Bench, count: int) -> Job:
    text = 'world = { size = 750, edges = "wrap" }\n'
    for number in range(count):
        text += f"""
            [species.s{number}]
            count = {10_000 // count}
            sense.flock = {{ of = "all", radius = 15 }}
            move = {{ heading = "heading + 0.03 * cohesion(flock) + 0.05 * alignment(flock)", speed = 1 }}"""
    return written(bench, text), {}


def many_states(bench: Bench, count: int) -> Job:
    """A ring of states, each with its own move and its own way out."""
    text = "[species.a]\ncount = 10000\n"
    for number in range(count):
        text += f"""
            [species.a.states.s{number}]
            heading = "wander({(number + 1) / count})"
            speed = {1 + number / count}
            [[species.a.when]]
            in = "s{number}"
            if = "chance(0.5)"
            goto = 's{(number + 1) % count}'"""
    return written(bench, text), {}


def many_entries(bench: Bench, count: int) -> Job:
    """As the viewer saves a run in which a slider was moved, and an agent dragged."""
    text = 'parameters.pace = 1\n[species.a]\ncount = 100\nmove = { heading = "wander(0.1)", speed = "pace" }\n'
    for step in range(count):
        slide = f"set = {{ pace = {1 + step / count} }}"
        drag = f'change = {{ where = "id == 0", position = [{50 * step / count}, 50] }}'
        text += f"[[at]]\nstep = {step}\n{drag if step % 2 else slide}\n"
    return written(bench, text), {}


ALL = {
    "corner": from_file("corner", 1_000_000),
    "far-apart": from_file("far-apart", 1_000_000),
    "two-radii": from_file("two-radii", 200_000),
    "voronoi": from_file("voronoi", 100_000),
    "voronoi-clumped": from_file("voronoi-clumped", 100_000),
    "visible": replace(from_file("visible", 100_000), steps=lambda _: 2),
    "visible-clumped": replace(from_file("visible-clumped", 100_000), steps=lambda _: 2),
    "visible-far": replace(from_file("visible-far", 100_000), steps=lambda _: 1),
    "few-far-sighted": from_file("few-far-sighted", 1_000_000),
    "few-predators": from_file("few-predators", 1_000_000),
    "nearest-seven": from_file("nearest-seven", 200_000),
    "food-chain": Shape("`food-chain` at the same density", 31_400, food_chain),
    "event-flock": Shape("`event-flock` at the same density", 300_500, event_flock),
    "scent": Shape(
        "`scent`, with 13 cells for each", 800_000, on_cells(SOURCES / "scent.toml", {"walker": 20_000}, 512**2)
    ),
    "schelling": Shape("`schelling` at the same density", 800_000, on_cells("schelling", {"person": 8000}, 100**2)),
    "meadow": Shape(
        "`meadow` at the same density", 150_000, on_cells(SOURCES / "meadow.toml", {"sheep": 1000, "wolf": 500}, 100**2)
    ),
    "one-sender": broadcast(1),
    "many-senders": broadcast(10_000),
    "turnover": from_file("turnover", 1_000_000),
    "obstacles": Shape("An obstacle for every ten birds", 10_000, obstacles),
    "two-flocks": from_file("two-flocks", 10_000),
    "nearest-cone": from_file("nearest-cone", 20_000),
    "nearest-where": from_file("nearest-where", 5_000),
    "send-sense": all_pairs("send-sense", 2_000),
    "eaters": all_pairs("eaters", 4_000),
    "slanting-line": from_file("slanting-line", 200_000),
    "many-species": Shape("The same agents, each sensing all", 250, many_species, "species"),
    "many-states": Shape("The same agents", 1_000, many_states, "states"),
    "many-entries": Shape("An `[[at]]` entry for each step", 10_000, many_entries, "entries", steps=lambda size: size),
}


def measure(bench: Bench, shape: Shape) -> list[str]:
    sizes = bench.sizes(shape.size)
    title = f"{shape.title}, with {sizes[0]:,} / {sizes[1]:,} {shape.unit}" if shape.unit else shape.title
    agents, megabytes = {}, {}

    def nanoseconds(size: int) -> float:
        scenario, settings = shape.job(bench, size)
        steps = shape.steps(size)
        done = bench.run(scenario, steps, *(f"--set={key}={value}" for key, value in settings.items()))
        agents[size], megabytes[size] = done.summary["agent_steps"] / steps, done.peak_bytes / 1e6
        return 1e9 / done.rate

    try:
        cost = bench.in_turn({size: partial(nanoseconds, size) for size in sizes})
    except BenchError as error:
        tell(str(error))
        return [title, "**failed**", "", "", ""]
    pairs = [" / ".join(f"{figures[size]:,.0f}" for size in sizes) for figures in (agents, cost, megabytes)]
    growth = cost[sizes[1]] / cost[sizes[0]]
    grown = f"{growth * sizes[0] / sizes[1]:.2f} for each pair" if shape.all_pairs else f"{growth:.2f}"
    cells = [title, pairs[0], pairs[1], grown, pairs[2]]
    tell("  " + " | ".join(cells))
    return cells


def report(bench: Bench, only: list[str]) -> str:
    rows = [measure(bench, shape) for name, shape in ALL.items() if name in only or "shapes" in only]
    header = ["Shape of work, one thread", "Agents", "ns per agent-step", "Growth of that cost", "Peak MB"]
    return table(header, rows) if rows else ""
