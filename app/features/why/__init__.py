"""The Why? tab, whose explanation comes with each frame, and the charts of the whole run."""

from functools import partial
from time import monotonic

from aplab.app.model.feature import Feature
from aplab.app.model.jobs import Work
from aplab.app.model.prepared import is_small
from aplab.app.model.state import State
from aplab.app.scene.charts import changes, following, race
from aplab.app.scene.markup import html

JOB = "following"
WORTH_WAITING = 0.015  # seconds: a chart that is this quick comes with the rest of the answer


def _follow_selection(state: State) -> None:
    run, selection = state.run, state.view.selection
    if selection and run.finished and state.view.tab == "why":
        known = state.jobs.get(JOB)
        job = state.jobs.want(JOB, Work((run.key, selection), partial(following, run, *selection)))
        if job is not known and job.running and is_small(run.dataset):
            job.work(monotonic() + WORTH_WAITING)


def _charts(state: State) -> dict[str, str]:
    run, job = state.run, state.jobs.get(JOB)
    slots: dict[str, str] = {"changes": run.derived(changes) if run.finished else changes(run)}
    if run.finished and state.view.tab == "why":
        slots["race"] = run.derived(race)
        slots["charts"] = html("why_charts", charts=job and job.latest)
    return slots


WHY = Feature(tab=("why", lambda state: html("why_tab", view=state.view)))
CHARTS = Feature(reconcile=_follow_selection, render=_charts, reveals_results=True)
