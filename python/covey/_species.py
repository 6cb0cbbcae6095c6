"""The agents of one species, as arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey import _core
from covey._arrays import read_only, shape_of, typed
from covey._scenario import SpeciesInfo
from covey._support import whole
from covey._values import as_ids, as_numbers, for_each
from covey.errors import InputError, UnknownNameError

# In one call. Their descriptions are made before the engine can weigh them against `run.max_agents`.
_MOST_ADDED = 20_000_000


class Species:
    """The living agents of one species: `simulation["bird"]`.

    Each read gives a new array in order of id, which later steps leave alone. It is read-only, since changing it would
    not change the world: assign to the property, or call `set`.
    """

    __slots__ = ("_core", "_dimensions", "_index", "_info", "_lists")

    def __init__(self, core: _core.Simulation, index: int, info: SpeciesInfo) -> None:
        self._core, self._index, self._info = core, index, info
        self._dimensions = core.scenario().dimensions()
        self._lists = core.scenario().list_variables()

    def __len__(self) -> int:
        return self._core.count(self._index)

    def __repr__(self) -> str:
        return f"<covey.Species {self.name}: {len(self)} agents>"

    @property
    def name(self) -> str:
        """As in the scenario."""
        return self._info.name

    @property
    def color(self) -> str:
        """As `#rrggbb`."""
        return self._info.color

    @property
    def ids(self) -> NDArray[np.int64]:
        """Each agent's number for life."""
        return read_only(self._core.ids(self._index))

    @property
    def positions(self) -> NDArray[np.float64]:
        """A row for each agent. A new position outside is wrapped where edges wrap, and otherwise refused."""
        return self["position"]

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self["position"] = values

    @property
    def velocities(self) -> NDArray[np.float64]:
        """A row for each agent. A new velocity sets the speed and, unless it is zero, the heading."""
        return self["velocity"]

    @velocities.setter
    def velocities(self, values: ArrayLike) -> None:
        self["velocity"] = values

    @property
    def variables(self) -> dict[str, NDArray[Any]]:
        """All of the species' own variables, by name."""
        return {name: self[name] for name in self._info.variables}

    def __getitem__(self, field: str) -> NDArray[Any]:
        """A variable, or `id`, `position`, `heading`, `speed`, `velocity`, `size` or `state` (as names).

        A variable that holds agents gives their ids, and -1 for `nobody`. A list has one more axis for each level,
        before that of any vector's parts.
        """
        kind = self._type_of(field)
        values: NDArray[Any] = self._core.read(self._index, field)
        if field == "state":
            values = np.array([*self._info.states, ""])[values.astype(np.int64)]
        else:
            values = typed("agent" if field == "id" else kind, values).reshape(-1, *self._shape_of(field))
        return read_only(values)

    def __setitem__(self, field: str, values: ArrayLike) -> None:
        self.set(self.ids, field, values)

    def set(self, ids: ArrayLike, field: str, values: ArrayLike) -> None:
        """Sets a field of the agents with these ids, to a value for each or to one for all."""
        chosen = as_ids(ids)
        numbers = self._for_each(field, self._numbers(field, values), len(chosen))
        self._core.write(self._index, field, chosen, np.ascontiguousarray(numbers).reshape(-1))

    def add(self, count: int | None = None, /, **fields: ArrayLike) -> NDArray[np.int64]:
        """Adds agents and returns their ids.

        `position`, `velocity`, `size`, `state` and variables each take a value for every agent, or one for all. What is
        left out comes from the scenario. Without `count`, there are as many agents as values.
        """
        for field in fields.keys() & {"id", "heading", "speed"}:
            raise InputError(f"a new agent takes position, velocity, size, state and variables, but not {field}")
        given = {field: self._numbers(field, values) for field, values in fields.items()}
        lengths = [len(values) for field, values in given.items() if values.ndim > len(self._shape_of(field))]
        count = whole("count", max(lengths, default=1) if count is None else count, most=_MOST_ADDED)
        columns, lists = {}, {}
        for field, values in given.items():
            each = self._for_each(field, values, count)
            if field in self._lists:
                lists[field] = np.ascontiguousarray(each).reshape(-1)
            else:
                columns[field] = (each.astype(bool) if self._type_of(field) == "truth" else each).tolist()
        return self._core.add(self._index, count, columns, lists)

    def remove(self, ids: ArrayLike) -> None:
        """Removes agents. Ids that are not among the living of this species are passed over."""
        self._core.remove(np.intersect1d(as_ids(ids), self.ids))

    def _type_of(self, field: str) -> str:
        """Of a list, that of its items."""
        if not isinstance(field, str):
            raise TypeError(f"a species is indexed by a field's name, such as 'speed', not by {field!r}")
        if field in self._lists:
            return self._lists[field][0]
        try:
            return self._core.field_type(field)
        except InputError as error:
            raise UnknownNameError(str(error)) from None

    def _shape_of(self, field: str) -> tuple[int, ...]:
        return shape_of((self._type_of(field), self._lists.get(field, ("", []))[1]), self._dimensions)

    def _for_each(self, field: str, values: NDArray[np.float64], count: int) -> NDArray[np.float64]:
        return for_each(field, values, count, self._shape_of(field), field in self._lists)

    def _numbers(self, field: str, values: ArrayLike) -> NDArray[np.float64]:
        if field != "state":
            numbers = as_numbers(field, values)
            # One number fills a whole list.
            fills = numbers.ndim == 0 and field in self._lists
            return np.broadcast_to(numbers, self._shape_of(field)) if fills else numbers
        names = np.asarray(values, dtype=str)
        indices = np.full(names.shape, -1.0)
        for index, state in enumerate(self._info.states):
            indices[names == state] = index
        for unknown in names[indices < 0].tolist():
            raise InputError(
                f"{self.name} has no state {unknown!r}. Its states: {', '.join(self._info.states) or 'none'}."
            )
        return indices
