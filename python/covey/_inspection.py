"""What one agent senses, and the values that follow."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._arrays import by_name, read_only
from covey._scenario import species_of
from covey._values import ValueOrList


class Sense(NamedTuple):
    """One sense of one agent.

    Attributes:
        neighbours: Their ids.
        walls: A row for the nearest point of each wall that it holds, which may lie across a wrapped edge.
        radius: Infinite for the whole world.
        kind: `"voronoi"`, `"visible"` or `"link"` if it has that key, and otherwise None.
        link: The name of the link, or None.
    """

    neighbours: NDArray[np.int64]
    walls: NDArray[np.float64]
    radius: float
    view_degrees: float
    kind: str | None
    link: str | None


class Inspection(NamedTuple):
    """Why an agent does what it does. `lets` has all but those that need an event or another agent."""

    species: str
    state: str | None
    senses: dict[str, Sense]
    variables: dict[str, ValueOrList]
    lets: dict[str, ValueOrList]


def inspect(core: _core.Simulation, agent: int, next_turn: bool) -> Inspection | None:
    if (found := core.inspect(agent, next_turn)) is None:
        return None
    index, state, raw_senses, variables, lets = found
    species, dimensions = species_of(core.scenario())[index], core.scenario().dimensions()
    senses = {
        name: Sense(
            read_only(ids), read_only(np.reshape(walls, (-1, dimensions))), radius, degrees, kind or None, link or None
        )
        for name, (ids, walls, radius, degrees, kind, link) in raw_senses.items()
    }
    state_name = None if state < 0 else species.states[state]
    return Inspection(species.name, state_name, senses, by_name(variables, dimensions), by_name(lets, dimensions))


Inspection.__module__ = Sense.__module__ = "covey"
