"""The map: one run for every preference and damping on a grid."""

import math
from functools import lru_cache
from typing import NamedTuple

from aplab.app.model.jobs import Job, Work
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine.sweep import Outcome

from .exploring import Colouring, Exploring
from .survey import Survey, ending, survey_of

UNASKED_POINTS = 60
GRIDS = (  # up to so many points: columns, and dampings from the top row down
    (UNASKED_POINTS, 20, (0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.0)),
    (200, 12, (0.9, 0.8, 0.7, 0.5, 0.3)),
    (math.inf, 8, (0.9, 0.7, 0.5)),
)


class Painted(NamedTuple):
    cells: str
    lowest: int | None
    highest: int | None


def survey(state: State) -> Survey:
    _, columns, dampings = next(grid for grid in GRIDS if len(state.dataset) <= grid[0])
    return survey_of(state, columns, dampings)


def nearest_cell(state: State, shown: Survey) -> tuple[int, int]:
    """The row and column closest to the settings in force."""
    columns = len(shown.preferences)
    gaps = [abs(damping - state.settings.damping) for damping in shown.dampings]
    column = int(state.prepared.scale.fraction(state.run.preference) * columns)
    return gaps.index(min(gaps)), min(column, columns - 1)


def work(state: State) -> Work | None:
    shown = survey(state)
    is_wanted = state.part(Exploring).go_ahead.get(shown, shown.points <= UNASKED_POINTS)
    return shown.work(state.prepared) if is_wanted and not shown.is_complete else None


def view(state: State, job: Job | None) -> str:
    shown, colouring = survey(state), state.part(Exploring).colouring
    row, column = nearest_cell(state, shown)
    cell = row * len(shown.preferences) + column
    return html(
        "explore_map",
        survey=shown,
        painted=_paint(shown, shown.finished, colouring),
        colouring=colouring,
        is_running=job is not None,
        row=row,
        column=column,
        reading=shown.describe(cell).split("\n"),
        is_exact=shown.cells[cell] == (state.run.preference, state.settings.damping),
    )


@lru_cache(maxsize=32)
def _paint(shown: Survey, finished: int, colouring: Colouring) -> Painted:
    """`finished` only tells the cache that there is more to show."""

    def measure(outcome: Outcome | None) -> int | None:
        if outcome is None or not outcome.converged:
            return None
        return len(outcome.exemplars) if colouring == "clusters" else outcome.iterations

    outcomes = list(shown.outcomes)
    values = [measure(outcome) for outcome in outcomes]
    known = [value for value in values if value]
    lowest, highest = min(known, default=1), max(known, default=1)
    span = math.log(highest / lowest) or 1.0
    cells = [
        (
            *divmod(cell, len(shown.preferences)),
            ending(outcome),
            value and round(math.log(value / lowest) / span, 2),
            value if value and colouring == "clusters" else "",
            shown.describe(cell),
        )
        for cell, (outcome, value) in enumerate(zip(outcomes, values, strict=True))
    ]
    ends = (lowest, highest) if known else (None, None)
    return Painted(html("explore_cells", cells=cells), *ends)
