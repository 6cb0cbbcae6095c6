"""The cells of a grid, as arrays of its shape."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey._species import Species
from covey._values import as_numbers
from covey.errors import InputError


class Cells(Species):
    """The cells of a grid: `simulation["patch"]`.

    Each field is an array indexed `[y, x]`, or `[z, y, x]`, from the world's lowest corner; a list's levels and a
    vector's parts are further axes. So `ravel()` is in order of id, and `imshow(values, origin="lower")` shows the
    world as covey draws it. A map file has its top row first, so `numpy.flipud` turns one into the other.

    An array that has been read is read-only: assign a changed copy, or call `set`.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"<covey.Cells {self.name}: {' by '.join(map(str, reversed(self.shape)))} cells>"

    @property
    def shape(self) -> tuple[int, ...]:
        """The cells along y and x, or along z, y and x."""
        return tuple(reversed(self._core.grid()[0]))

    @property
    def side(self) -> float:
        """The side of a cell."""
        return self._core.grid()[1]

    @property
    def ids(self) -> NDArray[np.int64]:
        """Each cell's id."""
        return super().ids.reshape(self.shape)

    def index_at(self, points: ArrayLike) -> tuple[NDArray[np.intp], ...]:
        """The cells that hold these points, as an index: `patch["grass"][patch.index_at(sheep.positions)]`."""
        places = as_numbers("points", points)
        if places.shape[-1:] != (self._dimensions,):
            raise InputError(f"a point has {self._dimensions} coordinates, and these have the shape {places.shape}")
        rows = np.ascontiguousarray(places).reshape(-1, self._dimensions)
        found = self._core.cells_at(rows)
        for outside in rows[found < 0][:1].tolist():
            raise InputError(f"no cell holds {tuple(outside)}, which is outside the world")
        return tuple(axis.reshape(places.shape[:-1]) for axis in np.unravel_index(found, self.shape))

    def __getitem__(self, field: str) -> NDArray[Any]:
        """A variable, `state` (as names), `position` (the centres) or `id`."""
        values = super().__getitem__(field)
        return values.reshape(self.shape + values.shape[1:])

    def __setitem__(self, field: str, values: ArrayLike) -> None:
        numbers, one = self._numbers(field, values), self._shape_of(field)
        if numbers.shape not in (one, self.shape + one):
            axes, single = "z, y, x" if self._dimensions == 3 else "y, x", "vector" if one else "value"
            single = "list" if field in self._lists else single
            raise InputError(
                f"{field} needs the shape {self.shape + one}, indexed [{axes}], or one {single} for all, "
                f"and has {numbers.shape}"
            )
        whole = np.ascontiguousarray(np.broadcast_to(numbers, self.shape + one))
        self._core.write_all(self._index, field, whole.reshape(-1))

    def set(self, ids: ArrayLike, field: str, values: ArrayLike) -> None:
        """Sets a field of the cells with these ids, which may be any part of `ids`, to a value for each or to one."""
        chosen, given, one = np.asarray(ids), np.asarray(values), self._shape_of(field)
        super().set(chosen.reshape(-1), field, given.reshape(-1, *one) if given.shape == chosen.shape + one else given)

    def add(self, count: int | None = None, /, **fields: ArrayLike) -> NoReturn:
        """Cells cannot be added."""
        raise InputError(f"{self.name} is the grid, whose cells are all there from the start")

    def remove(self, ids: ArrayLike) -> NoReturn:
        """Cells cannot be removed."""
        raise InputError(f"{self.name} is the grid, whose cells cannot be removed")


Cells.__module__ = "covey"
