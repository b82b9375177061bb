"""A pinned run beside the current one."""

from functools import lru_cache

import numpy as np

from aplab.app.model.jobs import Job
from aplab.app.model.state import State
from aplab.app.scene.charts import lines
from aplab.app.scene.markup import html

from .exploring import Exploring
from .summary import Summary, summary_of


def view(state: State, job: Job | None) -> str:
    pinned = state.part(Exploring).pinned
    if pinned and not pinned.is_about(state.dataset):
        pinned = None
    return _side_by_side(pinned, summary_of(state.run))


@lru_cache(maxsize=64)
def _side_by_side(pinned: Summary | None, now: Summary | None) -> str:
    runs = {name: run for name, run in (("pinned", pinned), ("now", now)) if run}
    last = max((run.iterations for run in runs.values()), default=0)
    chart = lines([run.log_changes for run in runs.values()], last) if runs else None
    return html(
        "explore_compare",
        pinned=pinned,
        now=now,
        curves=list(zip(runs, chart.paths, strict=True)) if chart else [],
        ends=(10**chart.high, 10**chart.low) if chart else (),
        last=last,
        can_return=pinned is not None and now is not pinned,
        caveat=_caveat(pinned, now) if pinned and now else "",
    )


def _caveat(pinned: Summary, now: Summary) -> str:
    old, new = pinned.settings, now.settings
    if old.measure != new.measure:
        return "The similarities differ, so the scores are in different units."
    if not np.array_equal(pinned.preferences, now.preferences):
        return "The preferences differ, so a higher score is not a better one."
    if (old.damping, old.stopping) == (new.damping, new.stopping):
        return "Now move a slider, and see what changes."
    return "At equal preferences, the higher score is the better one."
