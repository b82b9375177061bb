"""The silhouette against the number of clusters, from the runs along the preference slider."""

from functools import lru_cache
from typing import NamedTuple

from aplab.app.model.state import State
from aplab.app.scene.markup import html

from . import curve
from .members import silhouette_of_run
from .survey import Survey

MOST_BARS = 16  # those with the fewest clusters: no more numbers fit under the chart


class Bar(NamedTuple):
    clusters: int
    silhouette: float
    preference: float


def view(state: State) -> str:
    run, shown, current = state.run, curve.survey(state), None
    if run.finished and run.history.records[run.last].converged:
        score, clusters = run.derived(silhouette_of_run), len(run.clustering(run.last).exemplars)
        current = None if score is None else Bar(clusters, score, run.preference)
    is_wanted, has_gaps = curve.is_wanted(state, shown), run.problem.has_missing_links
    return _chart(shown, shown.finished, current, is_wanted=is_wanted, has_gaps=has_gaps)


@lru_cache(maxsize=64)
def _chart(
    shown: Survey, finished: int, current: Bar | None, *, is_wanted: bool, has_gaps: bool
) -> str:
    """`finished` only tells the cache that there is more to show."""
    scored = [
        Bar(len(outcome.exemplars), score, outcome.preference)
        for outcome in shown.outcomes
        if outcome and outcome.converged
        if (score := shown.silhouettes[outcome.exemplars]) is not None
    ]
    # For each number of clusters the best run counts, unless it is the current one's number.
    by_count = {bar.clusters: bar for bar in [*sorted(scored), *filter(None, [current])]}
    best = max(by_count.values(), key=lambda bar: bar.silhouette, default=None)
    bars = sorted({*sorted(by_count.values())[:MOST_BARS], *filter(None, [current, best])})
    return html(
        "explore_silhouettes",
        bars=bars,
        best=best,
        current=current,
        survey=shown,
        is_wanted=is_wanted,
        has_gaps=has_gaps,
    )
