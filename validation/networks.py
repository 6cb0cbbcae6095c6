"""Links and Voronoi neighbours, against what is known of random graphs and random tilings."""

import math

from laboratory import HERE, Laboratory, Sample


def giant_share(degree: float) -> float:
    """The root of S = 1 - exp(-degree * S) that is not zero, if there is one (Erdős and Rényi 1960)."""
    share = 1.0
    for _ in range(1000):
        share = 1 - math.exp(-degree * share)
    return share


def random_graph(lab: Laboratory) -> None:
    for degree in [0.5, 0.8, 1.5, 2, 3]:
        runs = lab.sweep(HERE / "scenarios" / "random-graph.toml", {"degree": [degree]}, 3 if lab.quick else 20)
        found, known = Sample.of([float(run["giant"]) for run in runs]), giant_share(degree)
        name = f"The largest component of a random graph of mean degree {degree}"
        lab.record(name, found, f"{known:.3f}, within 0.03", abs(found.mean - known) <= 0.03)


def tiling(lab: Laboratory) -> None:
    runs = lab.sweep(HERE / "scenarios" / "tiling.toml", {"points": [1000]}, 10 if lab.quick else 100)
    means = sorted(float(run["sides"]) for run in runs)
    lab.record("Mean Voronoi neighbours on a torus", f"{means[0]:g} to {means[-1]:g}", 6, set(means) == {6})
