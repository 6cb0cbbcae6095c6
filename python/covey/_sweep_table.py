"""A sweep's results as a pandas table, with the types that pandas gives the columns of its CSV file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._support import need

if TYPE_CHECKING:
    import pandas as pd

_TRUTHS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}


def _typed_values(texts: list[str]) -> NDArray[Any]:
    """A key's values as truths, whole numbers or floats if all of them are such, and otherwise as texts."""
    if all(text in _TRUTHS for text in texts):
        return np.array([_TRUTHS[text] for text in texts])
    try:
        numbers: NDArray[Any] = need("pandas").to_numeric(texts)
    except ValueError:
        return np.array(texts, dtype=object)
    # Some versions of pandas read decimals only nearly right. Python's float does not.
    return np.array([*map(float, texts)]) if numbers.dtype.kind == "f" else numbers


def _whole_if_all_are(numbers: NDArray[np.float64]) -> NDArray[Any]:
    # From 1e16 on, the file has an exponent.
    whole = (np.abs(numbers) < 1e16) & (numbers == np.floor(numbers))
    return numbers.astype(np.int64) if whole.all() else numbers


def table_of(results: _core.SweepResults, replicates: int) -> pd.DataFrame:
    raw = results.take_columns()
    runs = np.arange(len(raw["seed"]))
    key_indices = raw["key_indices"].reshape(len(runs), len(raw["key_values"])).T
    columns = [
        runs,
        runs % replicates,
        raw["seed"],
        *(_typed_values(texts)[indices] for texts, indices in zip(raw["key_values"], key_indices, strict=True)),
        raw["steps"],
        np.array(_core.endings(), dtype=object)[raw["ending"]],
        *map(_whole_if_all_are, raw["values"].reshape(len(runs), -1).T),
    ]
    named: dict[str, NDArray[Any]] = {}
    for name, column in zip(raw["names"], columns, strict=True):
        # A vector measure's column, such as `wind_x`, may have the name of a parameter.
        named[f"{name}.1" if name in named else name] = column
    table: pd.DataFrame = need("pandas").DataFrame(named)
    return table
