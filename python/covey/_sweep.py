"""Many runs, on this machine's threads or on a Dask cluster. The list of runs and each row come from the engine."""

from __future__ import annotations

import concurrent.futures
import functools
import io
import os
import tempfile
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from covey import _core
from covey._scenario import ScenarioLike, items_of, load, setting_text
from covey._support import PathLike, Progress, checked_seed, checked_threads, need, warn_of, whole
from covey.errors import InputError, RunError

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

# Runs are handed out in at most this many batches: a scheduler spends a millisecond or so on each.
_MOST_BATCHES = 4096

# A run's number, its line of the table, and why it failed, if it did.
Row = tuple[int, str, str]


class _Recipe(NamedTuple):
    """All that another machine needs in order to make the same sweep, since it may share no file with this one."""

    version: str
    text: str
    name: str
    overrides: tuple[tuple[str, str], ...]
    settings: tuple[tuple[str, ...], int, int, int, int | None, int | None]
    start: bytes | None


@functools.lru_cache(maxsize=2)
def _rebuild(recipe: _Recipe) -> _core.Sweep:
    if recipe.version != _core.version():
        raise RunError(
            f"a worker has covey {_core.version()} and the client {recipe.version}: install the same on both"
        )
    scenario = _core.Scenario.from_text(recipe.text, recipe.name, recipe.overrides)
    if recipe.start is None:
        return _core.Sweep(scenario, *recipe.settings, None)
    with tempfile.NamedTemporaryFile(suffix=".csv") as start:
        start.write(recipe.start)
        start.flush()
        return _core.Sweep(scenario, *recipe.settings, start.name)


def _execute(plan: _core.Sweep, batch: Sequence[int]) -> list[Row]:
    return [(index, *plan.execute(index)) for index in batch]


def covey_sweep(batch: Sequence[int], recipe: _Recipe) -> list[Row]:
    """A worker's task. Dask's dashboard shows this name."""
    return _execute(_rebuild(recipe), batch)


def _on_threads(plan: _core.Sweep, batches: list[Sequence[int]], threads: int) -> Generator[list[Row], None, None]:
    pool = concurrent.futures.ThreadPoolExecutor(threads or _core.available_threads(), "covey")
    try:
        for future in concurrent.futures.as_completed([pool.submit(_execute, plan, batch) for batch in batches]):
            yield future.result()
    finally:
        plan.cancel()
        pool.shutdown(cancel_futures=True)


def _on_cluster(recipe: _Recipe, batches: list[Sequence[int]], client: Client) -> Generator[list[Row], None, None]:
    dask: Any = client
    # One task holds the recipe, so that a large start file is sent once. Unlike scattered data it survives its worker.
    shared = dask.submit(_Recipe, *recipe, pure=False)
    # The scheduler repeats the tasks of a worker that dies, and each future is delivered once.
    futures = dask.map(covey_sweep, batches, recipe=shared, pure=False)
    try:
        for done in need("distributed").as_completed(futures, loop=dask.loop).batches():
            yield from dask.gather(done)
    finally:
        dask.cancel(futures)


def _batches_of(runs: int, done: Mapping[int, str]) -> list[Sequence[int]]:
    missing: Sequence[int] = [run for run in range(runs) if run not in done] if done else range(runs)
    size = len(missing) // _MOST_BATCHES + 1
    return [missing[first : first + size] for first in range(0, len(missing), size)]


def _open_results(plan: _core.Sweep, path: str, overwrite: bool, inputs: Mapping[str, str]) -> _core.ResultsFile:
    present = [(role, name) for role, name in inputs.items() if name and Path(name).exists()]
    _core.check_output("out", path, present)
    if not Path(path).exists() or Path(path).is_file():
        _core.check_output("the sweep's record", _core.ResultsFile.record_path(path), present)
    return _core.ResultsFile(plan, path, overwrite)


def _axis_text(key: str, values: str | Iterable[Any]) -> str:
    if not isinstance(values, Iterable):
        raise InputError(f"vary[{key!r}] must be a list of values, or a text such as '0:5:0.5', not {values!r}")
    return f"{key}={values if isinstance(values, str) else ','.join(map(setting_text, values))}"


def _table_of(text: str) -> pd.DataFrame:
    table: pd.DataFrame = need("pandas").read_csv(io.StringIO(text))
    # Some versions of pandas read decimals only nearly right. Python's float does not.
    cells = need("pandas").read_csv(io.StringIO(text), dtype=object)
    for name in table.select_dtypes(float):
        table[name] = cells[name].map(float)
    return table


def sweep(
    scenario: ScenarioLike,
    vary: Mapping[str, str | Iterable[Any]] | None = None,
    *,
    replicates: int = 1,
    samples: int = 0,
    average_last: int = 0,
    steps: int | None = None,
    seed: int | None = None,
    parameters: Mapping[str, Any] | None = None,
    start: PathLike | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    threads: int = 0,
    client: Client | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Runs a scenario many times, and returns the table that `covey sweep` writes.

    A run that fails has a row that says so, and gives a `CoveyWarning`.

    Args:
        vary: For each parameter or dotted key, its values, or a text as for `--vary`, such as `"0:5:0.5"`.
        replicates: Runs at each point, each with its own seed.
        samples: The points of a Latin hypercube over the keys given as `"from:to"`.
        average_last: Counts and measures are means over this many last steps, not the values at the end.
        out: Also write each row to this CSV file as its run ends. A sweep that was stopped goes on in it.
        overwrite: Start afresh, whatever `out` holds. Otherwise another sweep's table is refused.
        threads: Runs side by side on this machine; 0 for all that it has.
        client: A `distributed.Client` whose workers do the runs instead. They need covey, but no shared files.
        steps, seed, parameters, start, progress: As for `covey.run`.
    """
    need("pandas")  # Now, and not after hours of runs.
    loaded = load(scenario, parameters)
    settings = (
        tuple(_axis_text(key, values) for key, values in items_of(vary)),
        whole("samples", samples),
        whole("replicates", replicates, 1),
        whole("average_last", average_last),
        None if steps is None else whole("steps", steps),
        checked_seed(seed),
    )
    start_path = None if start is None else os.fspath(start)
    plan = _core.Sweep(loaded, *settings, start_path)
    warn_of(plan.warnings())
    threads = checked_threads(threads)

    failures: list[tuple[int, str]] = []
    with ExitStack() as cleanup:
        file = None
        if out is not None:
            inputs = {"the scenario": loaded.name(), "the start file": start_path or ""}
            file = cleanup.enter_context(closing(_open_results(plan, os.fspath(out), overwrite, inputs)))
            warn_of(file.warnings())
        lines = dict(file.rows() if file else [])
        batches = _batches_of(len(plan), lines)
        if client is None:
            results = _on_threads(plan, batches, threads)
        else:
            agents = None if start is None else Path(start).read_bytes()
            recipe = _Recipe(_core.version(), loaded.text(), loaded.name(), tuple(loaded.overrides()), settings, agents)
            results = _on_cluster(recipe, batches, client)
        bar = cleanup.enter_context(Progress(len(plan) - len(lines), "run", progress))
        for batch in cleanup.enter_context(closing(results)):
            for index, line, error in batch:
                lines[index] = line
                failures += [(index, error)] if error else []
                if file:
                    file.add(index, line, error)
            bar.add(len(batch))

    if failures:
        first, cause = min(failures)
        warn_of([f"{len(failures)} of {len(lines)} runs failed. The first was run {first}: {cause}"])
    return _table_of(plan.header() + "".join(lines[index] for index in range(len(plan))))
