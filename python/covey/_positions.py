"""From a pandas table to the engine's table of positions, column by column."""

from typing import Any

import numpy as np

from covey import _core
from covey._support import need


def _label(name: object) -> str:
    return "" if name is None else str(name)


def _add_column(table: _core.PositionTable, name: str, values: Any) -> None:
    # Species are chosen by name, and 2.0 is not spelled as 2 is.
    kind = "O" if name.strip().lower() == "species" else values.dtype.kind
    if kind == "f" and values.dtype.itemsize < 8:
        # A single-precision 0.1 counts as 0.1, as it does in a file.
        single = values.to_numpy(f"f{values.dtype.itemsize}", na_value=np.nan)
        table.add_numbers(name, single.astype(str).astype(np.float64))
        return
    if kind in "iuf":
        numbers = np.ascontiguousarray(values.to_numpy(np.float64, na_value=np.nan))
        # Larger whole numbers, such as the ids of tags, would be rounded into one another.
        if kind == "f" or not (np.abs(numbers) >= 2**53).any():
            table.add_numbers(name, numbers)
            return
    texts = values if values.dtype == "category" else values.astype(str).where(values.notna())
    indices, labels = need("pandas").factorize(texts)
    table.add_texts(name, [*map(str, labels)], indices.astype(np.int64))


def position_table(data: Any) -> _core.PositionTable:
    """The index counts as columns if it has a name, or if the columns have several levels, as DeepLabCut's do."""
    pandas = need("pandas")
    frame = pandas.DataFrame(data)
    levels = frame.columns.nlevels
    headers = [[*map(_label, frame.columns.get_level_values(level))] for level in range(levels)]
    columns = [values for _, values in frame.items()]
    if levels > 1 or any(frame.index.names):
        depth = frame.index.nlevels
        columns[:0] = [pandas.Series(frame.index.get_level_values(level)) for level in range(depth)]
        for header, name in zip(headers, frame.columns.names, strict=True):
            header[:0] = map(_label, frame.index.names if levels == 1 else [name] + [None] * (depth - 1))
    table = _core.PositionTable(headers[:-1])
    for name, values in zip(headers[-1], columns, strict=True):
        _add_column(table, name, values)
    return table
