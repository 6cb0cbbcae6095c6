"""Order, spacing and groups of arrays, tables and files, by the code behind `covey measure`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey import _core
from covey._positions import position_table
from covey._support import PathLike, Progress, need, warn_of
from covey._values import as_numbers
from covey.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_COLUMN_ROLES = ("frame", "time", "x", "y", "z")


def _period(wrap: ArrayLike | None) -> list[float]:
    sides = as_numbers("wrap", 0 if wrap is None else wrap)
    if sides.shape not in ((), (2,), (3,)) or not np.all(np.isfinite(sides) & (sides >= 0)):
        raise InputError(f"wrap must be the side of the world, or one side for each axis, not {wrap!r}")
    return list(sides.tolist()) if sides.ndim else [float(sides)] * 3


def _positive(name: str, value: float) -> float:
    if not 0 < value < np.inf:
        raise InputError(f"{name} must be above 0, not {value!r}")
    return float(value)


def _arrays(
    positions: ArrayLike, velocities: ArrayLike | None
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    points = as_numbers("positions", positions)
    if points.ndim not in (2, 3) or points.shape[-1] not in (2, 3):
        raise InputError(f"positions need the shape (agents, axes) or (frames, agents, axes), and have {points.shape}")
    moves = None if velocities is None else as_numbers("velocities", velocities)
    if moves is not None and moves.shape != points.shape:
        raise InputError(f"velocities need the shape of the positions, {points.shape}, and have {moves.shape}")
    return points, moves


def _of_frame(
    points: NDArray[np.float64], moves: NDArray[np.float64] | None, period: list[float], link: float | None
) -> dict[str, float]:
    seen = np.isfinite(points).all(axis=1)
    points, moves = points[seen], np.full_like(points[seen], np.nan) if moves is None else moves[seen]
    period = period[: points.shape[1]]
    for axis in np.flatnonzero(period):
        # The second remainder is for a tiny negative number, whose first rounds up to the side itself.
        points[:, axis] = points[:, axis] % period[axis] % period[axis]
    return _core.measure_frame(np.ascontiguousarray(points), np.ascontiguousarray(moves), period, link)


def _of_recording(
    source: list[str] | _core.PositionTable, options: _core.RecordingOptions, link: float | None
) -> pd.DataFrame:
    measurer = _core.Measurer(source, options, link)
    warn_of(measurer.notes())
    rows = []
    with Progress(measurer.positions(), "position", None) as bar:
        while row := measurer.next():
            rows.append(row)
            bar.add(int(row[1]))
    table: pd.DataFrame = need("pandas").DataFrame(rows, columns=["frame", *measurer.names(), "time"])
    table = table.astype({"frame": np.int64, "count": np.int64})
    return table if measurer.has_times() else table.drop(columns="time")


def measure(
    data: ArrayLike | pd.DataFrame | PathLike | Sequence[PathLike],
    velocities: ArrayLike | None = None,
    *,
    wrap: ArrayLike | None = None,
    link: float | None = None,
    fps: float | None = None,
    species: str | None = None,
    id: str | None = None,
    columns: Mapping[str, str] | None = None,
    body_part: str | None = None,
    min_likelihood: float = 0,
) -> Any:
    """Polarization, milling, nearest distance and more: the table of `covey measure`, or for one frame a dict.

    A value that a frame cannot give is NaN. The keywords are that command's flags.

    Args:
        data: Positions shaped (agents, axes) or (frames, agents, axes), with NaN for an animal that was not seen; a
            table such as `Run.tracks`; or the path or paths of a recording.
        velocities: Beside an array of positions. Without them, they are the moves from frame to frame.
        wrap: The side or sides of a world whose edges wrap, such as `Simulation.world.period`.
        link: Also count the groups that links of this length hold together.
        fps: Frames per unit of time, where the data has no times.
        species: Only the rows of this species.
        id: The column that tells the animals apart, where several could.
        columns: Unusual names of the `frame`, `time`, `x`, `y` and `z` columns, such as `{"x": "east"}`.
        body_part, min_likelihood: For DeepLabCut's files.
    """
    period, link = _period(wrap), None if link is None else _positive("link", link)
    options = _core.RecordingOptions()
    options.id, options.species, options.body_part = id or "", species or "", body_part or ""
    options.min_likelihood = min_likelihood
    options.set_period(period)
    if fps is not None:
        options.set_fps(_positive("fps", fps))
    for role, name in (columns or {}).items():
        if role not in _COLUMN_ROLES:
            raise InputError(f"columns has no key {role!r}. Choose from: {', '.join(_COLUMN_ROLES)}.")
        setattr(options, role, name)

    source: Any = [data] if isinstance(data, str | os.PathLike) else data
    is_files = isinstance(source, list | tuple) and len(source) > 0 and isinstance(source[0], str | os.PathLike)
    if is_files or hasattr(source, "to_csv"):
        if velocities is not None:
            raise InputError("velocities go with an array of positions; a table or file has them as vx and vy")
        return _of_recording([*map(os.fspath, source)] if is_files else position_table(source), options, link)
    points, moves = _arrays(source, velocities)
    if points.ndim == 2:
        return _of_frame(points, moves, period, link)
    _, animals, dimensions = points.shape
    flat_moves = np.empty(0) if moves is None else moves.ravel()
    return _of_recording(
        _core.PositionTable.from_arrays(animals, dimensions, points.ravel(), flat_moves), options, link
    )
