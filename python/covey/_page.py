"""Web pages that need nothing else, for notebooks and for sharing."""

import html
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from covey._scenario import ScenarioLike, load
from covey._support import PathLike, checked_seed, whole


class Page:
    """One web page that needs nothing else. A notebook shows it; `html` is its text."""

    _title = "covey studio"
    # The studio asks before it discards text, for which it needs modals.
    _allowed = "allow-scripts allow-downloads allow-modals"

    def __init__(self, page: str) -> None:
        self.html = page

    def save(self, path: PathLike) -> None:
        """Writes the page, which any browser opens."""
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # The sandbox keeps the page's styles and scripts apart from the notebook's.
        frame = f'sandbox="{self._allowed}" style="width: 100%; height: 560px; border: 0"'
        return f'<div><iframe title="{self._title}" {frame} srcdoc="{html.escape(self.html)}"></iframe></div>'


def page(
    scenario: ScenarioLike,
    seed: int | None = None,
    parameters: Mapping[str, Any] | None = None,
    *,
    steps: int | None = None,
    folder: PathLike | None = None,
) -> Page:
    """The studio, opened on a scenario: it runs in the reader's browser, with sliders and an editor.

    It pauses at `steps`, if that is given. The other arguments are those of `Simulation`.
    """
    pause_at = None if steps is None else whole("steps", steps)
    return Page(load(scenario, parameters, folder).page(checked_seed(seed), pause_at))
