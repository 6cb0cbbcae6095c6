"""Checks the shapes of what users hand to the engine, so that a slip gets a message and not a guess."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey.errors import InputError

Value = float | bool | tuple[float, ...]
ValueOrList = Value | NDArray[Any]


def as_numbers(name: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf":
            return array.astype(np.float64, copy=False)
    except ValueError:
        pass
    raise InputError(f"{name} must be numbers in a regular shape, not {values!r:.80}")


def as_ids(ids: ArrayLike) -> NDArray[np.int64]:
    array = np.asarray(ids)
    if array.ndim > 1 or (array.size and array.dtype.kind not in "iu"):
        hint = " To choose agents by a mask, write species.ids[mask]." if array.dtype.kind == "b" else ""
        raise InputError(f"ids must be a whole number or a list of them, not {ids!r:.80}.{hint}")
    return np.ascontiguousarray(array, dtype=np.int64)


def as_value(name: str, value: Any, dimensions: int) -> Value:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    array = as_numbers(name, value)
    if array.shape not in ((), (dimensions,)):
        raise InputError(
            f"{name} must be a number, a truth value or a vector of {dimensions} numbers, not {value!r:.80}"
        )
    return tuple(array.tolist()) if array.ndim else float(array)


def for_each(
    name: str, values: NDArray[np.float64], count: int, one: tuple[int, ...], is_list: bool = False
) -> NDArray[np.float64]:
    """A value of shape `one` for each of `count` agents, from as many or from one for all."""
    if values.shape not in (one, (count, *one)) and not (count == 0 and values.size == 0):
        single = str(one) if is_list else f"one vector of {one[0]}" if one else "one value"
        raise InputError(f"{name} needs the shape {(count, *one)}, or {single} for all, and has {values.shape}")
    return np.broadcast_to(values, (count, *one)) if count else np.empty((0, *one))
