"""The Why? tab, whose explanation comes with each frame, and the charts of the whole run."""

from functools import partial
from time import monotonic

from aplab.app.model.feature import Feature
from aplab.app.model.jobs import Work
from aplab.app.model.prepared import is_small
from aplab.app.model.state import State
from aplab.app.scene.charts import exemplar_history, following, lines, log_changes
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
    slots: dict[str, str] = {
        "changes": html("changes", path=lines([log_changes(run)], run.last).paths[0])
    }
    if run.finished and state.view.tab == "why":
        history = run.derived(exemplar_history)
        slots["charts"] = html("why_charts", history=history, charts=job and job.latest)
    return slots


WHY = Feature(tab=("why", lambda state: html("why_tab", view=state.view)))
CHARTS = Feature(reconcile=_follow_selection, render=_charts, reveals_results=True)
