"""Runs as moving pictures, for notebooks and for sharing."""

from covey import _core
from covey._page import Page
from covey._support import Progress


class Animation(Page):
    """A replay in one web page that needs nothing else. A notebook shows it; `html` is its text."""

    _title = "covey replay"
    _allowed = "allow-scripts allow-downloads"


def animate(core: _core.Simulation, steps: int) -> Animation:
    with Progress(steps, "step", None) as bar:
        return Animation(core.replay(steps, lambda: bar.add(1)))
