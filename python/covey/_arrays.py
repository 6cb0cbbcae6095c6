"""From the engine's flat numbers to arrays of the right shape and type."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey._values import Value, ValueOrList

# The type of a list's items, and its lengths.
Layout = tuple[str, Sequence[int]]


def shape_of(layout: Layout, dimensions: int) -> tuple[int, ...]:
    kind, lengths = layout
    return (*lengths, dimensions) if kind == "vector" else tuple(lengths)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    values.flags.writeable = False
    return values


def typed(kind: str, numbers: NDArray[np.float64]) -> NDArray[Any]:
    """Truth values as bool, and agents as their ids."""
    return numbers.astype({"truth": bool, "agent": np.int64}.get(kind, np.float64), copy=False)


def by_name(
    parts: tuple[Mapping[str, Value], Mapping[str, tuple[Layout, NDArray[np.float64]]]], dimensions: int
) -> dict[str, ValueOrList]:
    """Plain values, and then lists as arrays."""
    values, lists = parts
    arrays = {
        name: read_only(typed(layout[0], numbers).reshape(shape_of(layout, dimensions)))
        for name, (layout, numbers) in lists.items()
    }
    return {**values, **arrays}
