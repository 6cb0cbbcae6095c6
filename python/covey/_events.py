"""The engine's events, with the keys of an events file."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._scenario import SpeciesInfo
from covey.errors import InputError

KINDS = _core.event_kinds()
Columns = dict[str, Any]

# The keys that only some kinds of event have.
_OWN_KEYS = {
    "other": ("ate", "missed"),
    "from": ("state",),
    "to": ("state",),
    "text": ("said",),
    "name": ("raised", "sent"),
}


def kind_bits(kinds: bool | str | Iterable[str]) -> int:
    if isinstance(kinds, bool):
        kinds = KINDS if kinds else ()
    names = {kinds} if isinstance(kinds, str) else set(kinds)
    for unknown in sorted(names - set(KINDS)):
        raise InputError(f"there is no kind of event {unknown!r}. Choose from: {', '.join(KINDS)}.")
    return sum(1 << KINDS.index(name) for name in names)


def state_names(species: list[SpeciesInfo], of: NDArray[Any], indices: NDArray[Any]) -> tuple[NDArray[Any], list[str]]:
    """Indices among each species' own states, as indices in one list of names. -1 stays -1."""
    names = list(dict.fromkeys(state for one in species for state in one.states))
    table = np.full((len(species), len(names) + 1), -1)
    for index, one in enumerate(species):
        table[index, : len(one.states)] = [names.index(state) for state in one.states]
    return table[of, indices], names


def named(raw: Columns, species: list[SpeciesInfo]) -> Columns:
    """Columns with names for numbers, and None where a kind of event has no such key."""
    columns = dict(raw)
    columns["event"] = np.array(KINDS, dtype=object)[raw["event"]]
    columns["species"] = np.array([one.name for one in species], dtype=object)[raw["species"]]
    for key in ("from", "to"):
        indices, names = state_names(species, raw["species"], raw[key])
        columns[key] = np.array([*names, None], dtype=object)[indices]
    columns["name"] = raw["text"]
    for key, kinds in _OWN_KEYS.items():
        values = np.array(columns[key], dtype=object)
        values[~np.isin(raw["event"], [KINDS.index(kind) for kind in kinds])] = None
        columns[key] = values
    return columns


def records(raw: Columns, species: list[SpeciesInfo]) -> list[dict[str, Any]]:
    if not raw["text"]:
        return []
    columns = named(raw, species)
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return [{key: value for key, value in zip(columns, row, strict=True) if value is not None} for row in rows]
