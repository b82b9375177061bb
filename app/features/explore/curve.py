"""The bars on the preference slider: how many clusters each preference gives at this damping."""

import math
from functools import lru_cache

from aplab.app.model.state import State
from aplab.app.scene.markup import html

from .exploring import Exploring
from .survey import Survey, ending, survey_of

JOB = "curve"
FINE_POINTS, UNASKED_POINTS = 100, 200


def survey(state: State) -> Survey:
    count = len(state.dataset)
    bars = 32 if count <= FINE_POINTS else 16 if count <= UNASKED_POINTS else 12
    return survey_of(state, bars, (state.settings.damping,))


def count_clusters(state: State) -> None:
    shown, job = survey(state), state.jobs.get(JOB)
    # The run on the stage comes first, so that the curve never holds up the first picture.
    may_begin = state.run.finished or state.halted or (job and job.key is shown)
    if shown.is_complete:
        state.part(Exploring).last_curve = shown
    elif may_begin and is_wanted(state, shown):
        state.jobs.want(JOB, shown.work(state.prepared))


def render(state: State) -> dict[str, str]:
    run, shown, old = state.run, survey(state), state.part(Exploring).last_curve
    is_live = not state.view.handout
    if not (shown.is_complete or is_wanted(state, shown)):
        return {"curve": html("explore_curve", bars=None)} if is_live else {}
    if old and old is not shown and old.data_id is shown.data_id and old.points <= FINE_POINTS:
        # Rather than flicker while the damping slider moves, the old bars fade until replaced.
        return {"curve": _bars(old, old.finished, None, is_live=False, is_stale=True)}
    last = run.history.records[run.last]
    clusters = int(last.is_exemplar.sum()) if last.converged else None
    return {"curve": _bars(shown, shown.finished, clusters, is_live=is_live, is_stale=False)}


def is_wanted(state: State, shown: Survey) -> bool:
    return state.part(Exploring).go_ahead.get(shown, shown.points <= UNASKED_POINTS)


@lru_cache(maxsize=256)
def _bars(
    shown: Survey, finished: int, clusters: int | None, *, is_live: bool, is_stale: bool
) -> str:
    """`finished` only tells the cache that there is more to show."""
    bars = []
    for cell, outcome in enumerate(shown.outcomes):
        count = len(outcome.exemplars) if outcome and outcome.converged else 0
        height = math.log1p(count) / math.log1p(shown.points)
        is_current = count == clusters
        tip = shown.describe(cell)
        bars.append((ending(outcome), is_current, height, shown.preferences[cell], tip))
    can_stop = shown.points > UNASKED_POINTS and not shown.is_complete
    return html("explore_curve", bars=bars, is_live=is_live, is_stale=is_stale, can_stop=can_stop)
