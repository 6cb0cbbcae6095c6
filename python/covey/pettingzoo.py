"""A PettingZoo parallel environment, in which a policy steers one species while the others follow their rules."""

import copy
import math
import tomllib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from covey import _core
from covey._scenario import ScenarioLike, load, rewritten, species_of
from covey._simulation import Simulation
from covey._support import PathLike, whole
from covey._values import as_numbers, for_each
from covey.errors import InputError, RunError

__all__ = ["SteeringEnv", "parallel_env"]

Observation = NDArray[np.float32]
Infos = dict[str, dict[str, Any]]
Reward = Callable[[Simulation, NDArray[np.int64]], ArrayLike]

_ACTION = "policy_action"
_FORM_OF_MOVE = {"heading": 1, "speed": 1, "velocity": 2, "acceleration": 3}


def _merge(inherited: dict[str, Any], own: dict[str, Any], path: tuple[str, ...] = ()) -> None:
    """As `like` does: tables merge, anything else is replaced, and a move of another form drops the old form."""
    is_move = path == ("move",) or (len(path) == 2 and path[0] == "states")
    forms = {_FORM_OF_MOVE[key] for key in own if is_move and key in _FORM_OF_MOVE}
    for key, form in _FORM_OF_MOVE.items():
        if forms - {form}:
            inherited.pop(key, None)
    for key, value in own.items():
        if isinstance(value, dict) and isinstance(inherited.get(key), dict):
            _merge(inherited[key], value, (*path, key))
        else:
            inherited[key] = copy.deepcopy(value)


def _written_out(tables: dict[str, Any], species: str) -> dict[str, Any]:
    """A species' keys with those that it has through `like`."""
    own = tables[species]
    whole_table = _written_out(tables, own["like"]) if "like" in own else {}
    _merge(whole_table, {key: value for key, value in own.items() if key != "like"})
    return whole_table


def _steered(scenario: _core.Scenario, species: str, speed: float) -> dict[str, Any]:
    """The scenario with the species' own way of moving replaced by a variable, in every state. Its limits stay."""
    data = tomllib.loads(scenario.text_with_overrides())
    # Species that are `like` the steered one must not inherit the policy.
    for name in [name for name, table in data["species"].items() if table.get("like") == species]:
        data["species"][name] = _written_out(data["species"], name)
    table = data["species"][species]
    table.setdefault("vars", {})[_ACTION] = [0] * scenario.dimensions()
    states = species_of(scenario)[scenario.species_index(species)].states
    for move in [table.setdefault("move", {}), *(table.setdefault("states", {}).setdefault(s, {}) for s in states)]:
        for key in ("heading", "speed", "acceleration"):
            move.pop(key, None)
        move["velocity"] = f"{speed!r} * limit({_ACTION}, 1)"
    return data


class SteeringEnv(ParallelEnv):  # type: ignore[misc]
    """Each agent of one species is a PettingZoo agent, named `species_0`, `species_1` and so on.

    An action is the wanted velocity as a share of `speed`. The species keeps its limits, senses, rules and diet.
    An observation is the agent's offset from the world's centre and its velocity; then, for each species of agents in
    turn and each of its `neighbours` nearest, the offset to it, its velocity and a 1, or zeros where there is none.
    An agent is terminated when it dies or the scenario's `until` holds, and truncated at `run.steps`.

    Args:
        scenario, parameters, folder: As for `Simulation`.
        species: The one that the policy steers.
        speed: The speed that an action of length 1 asks for.
        neighbours: How many of each species an agent observes.
        radius: How far it observes them.
        cell_variables: Variables of the grid, whose values in the agent's own cell end its observation.
            A list gives all its items.
        reward: Gives a reward for each id that acted, alive or not. By default +1 for each meal and -1 for dying.
        max_agents: Names for this many, so that newborns can join; by default the starting count. The episode is
            truncated when a newborn finds no name left.
        render_mode: Only None, which wrappers pass. For a picture, use `env.simulation.animate()`.
    """

    def __init__(
        self,
        scenario: ScenarioLike,
        species: str,
        *,
        speed: float,
        parameters: Mapping[str, Any] | None = None,
        folder: PathLike | None = None,
        neighbours: int = 3,
        radius: float = np.inf,
        cell_variables: str | Iterable[str] = (),
        reward: Reward | None = None,
        max_agents: int | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError(f"render_mode can only be None, not {render_mode!r}. Use env.simulation.animate().")
        if not (0 < speed < np.inf and radius >= 0):
            raise InputError(f"speed must be above 0 and radius at least 0, not {speed!r} and {radius!r}")
        loaded = load(scenario, parameters, folder)
        if species_of(loaded)[loaded.species_index(species)].is_grid:
            raise InputError(f"{species} is the grid, whose cells cannot be steered. Name a species of agents.")
        count = _core.Simulation.begin(loaded, None, 1, "best", None).count(loaded.species_index(species))
        names = whole("max_agents", count if max_agents is None else max_agents, max(count, 1))
        steered = _steered(loaded, species, float(speed))
        self._scenario, self._may_end = rewritten(loaded, steered), "until" in steered.get("run", {})
        self._species, self._observed = species, [info.name for info in species_of(loaded) if not info.is_grid]
        self._cell_variables = [cell_variables] if isinstance(cell_variables, str) else list(cell_variables)
        self._neighbours, self._radius, self._reward = whole("neighbours", neighbours), float(radius), reward
        self._dimensions = loaded.dimensions()
        self._seeds = np.random.default_rng()
        self._names: dict[int, str] = {}

        self.metadata = {"name": "covey_steering_v0", "render_modes": []}
        self.render_mode = None
        self.simulation = Simulation(self._scenario)
        self.possible_agents = [f"{species}_{number}" for number in range(names)]
        self.agents: list[str] = []
        width = 2 * self._dimensions + len(self._observed) * self._neighbours * (2 * self._dimensions + 1)
        width += sum(values.shape[1] for values in self._ground(np.empty((0, self._dimensions))))
        self.observation_spaces = {name: Box(-np.inf, np.inf, (width,)) for name in self.possible_agents}
        self.action_spaces = {name: Box(-1, 1, (self._dimensions,)) for name in self.possible_agents}

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> tuple[dict[str, Observation], Infos]:
        """Starts an episode. Without a seed it takes the next of a series that the last seed began."""
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.simulation = Simulation(self._scenario, int(self._seeds.integers(2**53)) if seed is None else seed)
        self.simulation.record_events(["ate"])
        self._names = {}
        if not self._name_newcomers():
            raise InputError(f"this seed starts with more of {self._species} than max_agents allows")
        self.agents = list(self._names.values())
        return self._observe(), {name: {"id": id_} for id_, name in self._names.items()}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """Takes one step. An agent without an action asks to stand still."""
        if not self.agents:
            raise InputError("the episode is over, or has not begun: call reset()")
        simulation, steered = self.simulation, self.simulation[self._species]
        self._name_newcomers()
        acted = np.array([id_ for id_ in steered.ids.tolist() if id_ in self._names], dtype=np.int64)
        wanted: Any = [actions.get(self._names[id_], np.zeros(self._dimensions)) for id_ in acted.tolist()]
        steered.set(acted, _ACTION, wanted)
        stepped = simulation.step() == 1
        ended = not stepped or self._until_holds()

        out_of_names = not self._name_newcomers()
        observations = self._observe()
        out_of_time = out_of_names or simulation.steps_done >= simulation.planned_steps
        present = {*self.agents, *([] if ended or out_of_time else observations)}
        ids = {name: id_ for id_, name in self._names.items() if name in present}
        earned = self._rewards(acted) if stepped else {}
        terminated = {name: ended or name not in observations for name in ids}
        self.agents = [] if out_of_time else [name for name in ids if not terminated[name]]
        nothing = np.zeros(self.observation_spaces[self.possible_agents[0]].shape, dtype=np.float32)
        return (
            {name: observations.get(name, nothing) for name in ids},
            {name: earned.get(id_, 0.0) for name, id_ in ids.items()},
            terminated,
            {name: out_of_time and not terminated[name] for name in ids},
            {name: {"id": id_} for name, id_ in ids.items()},
        )

    def _until_holds(self) -> bool:
        """The engine tests `until` as a step begins, after that step's `[[at]]` entries, so a copy tries the step."""
        try:
            return self._may_end and self.simulation.copy().step() == 0
        except RunError:
            return False  # If the real step fails too, it will say so.

    def _name_newcomers(self) -> bool:
        """Returns whether there were names enough."""
        for id_ in self.simulation[self._species].ids.tolist():
            if id_ not in self._names:
                if len(self._names) == len(self.possible_agents):
                    return False
                self._names[id_] = self.possible_agents[len(self._names)]
        return True

    def _rewards(self, acted: NDArray[np.int64]) -> dict[int, float]:
        if self._reward is not None:
            rewards = for_each("reward", as_numbers("reward", self._reward(self.simulation, acted)), len(acted), ())
            self.simulation.take_events()
        else:
            eaters = [event["id"] for event in self.simulation.take_events()]
            rewards = np.isin(acted, eaters) - 1.0 * ~np.isin(acted, self.simulation[self._species].ids)
        return dict(zip(acted.tolist(), rewards.tolist(), strict=True))

    def _ground(self, positions: NDArray[np.float64]) -> list[NDArray[Any]]:
        """For each of the cells' variables that are observed, a row for each position."""
        if not self._cell_variables:
            return []
        if (grid := self.simulation.grid) is None:
            raise InputError("cell_variables needs a scenario with a grid")
        index = grid.index_at(positions)
        under = [grid[name][index] for name in self._cell_variables]
        return [values.reshape(len(positions), math.prod(values.shape[1:])) for values in under]

    def _observe(self) -> dict[str, Observation]:
        world, own = self.simulation.world, self.simulation[self._species]
        positions, count = own.positions, len(own)
        parts = [positions - world.center, own.velocities]
        for name in self._observed:
            others = self.simulation[name]
            found, offsets = _core.nearest(
                others.positions, positions, self._neighbours, self._radius, world.period, name == self._species
            )
            # The index -1, for none, picks the row of zeros at the end.
            velocities = np.vstack([others.velocities, np.zeros(self._dimensions)])[found]
            seen = np.column_stack([offsets.reshape(-1, self._dimensions), velocities, found >= 0])
            parts.append(seen.reshape(count, self._neighbours * seen.shape[1]))
        rows = np.hstack(parts + self._ground(positions)).astype(np.float32)
        return {self._names[id_]: row for id_, row in zip(own.ids.tolist(), rows, strict=True) if id_ in self._names}


parallel_env = SteeringEnv
