"""The links of one kind, as an array of edges."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey import _core
from covey._arrays import read_only, typed
from covey._scenario import species_of
from covey._support import need
from covey._values import as_numbers, for_each
from covey.errors import InputError, UnknownNameError

Edges = ArrayLike | Iterable[tuple[int, int]]


class Links:
    """The links of one kind: `simulation.links["friend"]`.

    It is a collection of pairs of ids, so `networkx.Graph(links)` takes it. Each read gives a new, read-only array.

    Attributes:
        name: As in the scenario.
        directed: Whether a link leads from its first agent to its second.
        between: The species at the two ends.
    """

    __slots__ = ("_core", "_ends", "_index", "_types", "between", "directed", "name")

    def __init__(self, core: _core.Simulation, index: int) -> None:
        self._core, self._index = core, index
        self.name, start, end, self.directed, self._types = core.scenario().links()[index]
        species = species_of(core.scenario())
        self._ends, self.between = (start, end), (species[start].name, species[end].name)

    def __len__(self) -> int:
        return self._core.link_count(self._index)

    def __repr__(self) -> str:
        return f"<covey.Links {self.name}: {len(self)} {'directed ' if self.directed else ''}links>"

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(*self.edges.T.tolist(), strict=True)

    def __contains__(self, pair: Any) -> bool:
        edges, wanted = self.edges, _as_ends([pair])
        ways = [wanted] if self.directed else [wanted, wanted[::-1]]
        return any((edges == way).all(axis=1).any() for way in ways)

    @property
    def edges(self) -> NDArray[np.int64]:
        """A row of two ids for each link, in ascending order.

        First comes the agent that a directed link leads from, or else that of the first species, or else the lower id.
        """
        return read_only(self._core.links(self._index)[0].reshape(-1, 2))

    @property
    def variables(self) -> dict[str, NDArray[Any]]:
        """All of the links' variables, by name, each in the order of `edges`."""
        columns = zip(self._types.items(), self._core.links(self._index)[1], strict=True)
        return {name: read_only(typed(kind, values)) for (name, kind), values in columns}

    def __getitem__(self, variable: str) -> NDArray[Any]:
        self._place_of(variable)
        return self.variables[variable]

    def __setitem__(self, variable: str, values: ArrayLike) -> None:
        """Sets a variable of all links, to a value for each or to one for all."""
        self._core.write_link_variable(self._index, self._place_of(variable), _column(variable, values, len(self)))

    def link(self, edges: Edges, /, **variables: ArrayLike) -> None:
        """Links pairs of living agents. A link that is there already stays as it is.

        Each variable takes a value for every pair, or one for all. What is left out, or NaN, is the scenario's.
        """
        ends = _as_ends(edges)
        columns = [np.empty(0)] * len(self._types)
        for name, values in variables.items():
            columns[self._place_of(name)] = _column(name, values, len(ends) // 2)
        self._core.link(self._index, ends, columns)

    def unlink(self, edges: Edges, /) -> None:
        """Removes links. Those that are not there are passed over."""
        self._core.unlink(self._index, _as_ends(edges))

    def to_networkx(self) -> Any:
        """A `Graph` or `DiGraph` with the variables on its edges, and a node for every agent that could be linked."""
        graph = need("networkx").DiGraph() if self.directed else need("networkx").Graph()
        for index, name in zip(self._ends, self.between, strict=True):
            graph.add_nodes_from(self._core.ids(index).tolist(), species=name)
        columns = {name: values.tolist() for name, values in self.variables.items()}
        graph.add_edges_from(
            (*pair, {name: values[row] for name, values in columns.items()}) for row, pair in enumerate(self)
        )
        return graph

    def _place_of(self, variable: str) -> int:
        if not isinstance(variable, str):
            raise TypeError(f"links are indexed by a variable's name, not by {variable!r}. For the pairs, use .edges.")
        if variable not in self._types:
            known = ", ".join(self._types) or "none"
            raise UnknownNameError(f"{self.name} has no variable {variable!r}. Its variables: {known}.")
        return list(self._types).index(variable)


def _column(name: str, values: ArrayLike, count: int) -> NDArray[np.float64]:
    return np.ascontiguousarray(for_each(name, as_numbers(name, values), count, ()))


def _as_ends(edges: Any) -> NDArray[np.int64]:
    """Two ids for each link, from pairs or from one pair."""
    if isinstance(edges, Iterable) and not hasattr(edges, "__array__"):
        edges = list(edges)
    try:
        array = np.asarray(edges)
        if array.size == 0 or (array.dtype.kind in "iu" and array.ndim <= 2 and array.shape[-1:] == (2,)):
            return np.ascontiguousarray(array, dtype=np.int64).reshape(-1)
    except ValueError:
        pass
    raise InputError(f"edges must be pairs of ids, as whole numbers in the shape (n, 2), not {edges!r:.80}")


Links.__module__ = "covey"
