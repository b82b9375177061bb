"""What to do about a run that does not converge."""

from functools import partial

from aplab.app.data.remedy import finding_remedy
from aplab.app.model.feature import Feature
from aplab.app.model.jobs import Work
from aplab.app.model.state import State
from aplab.app.scene.markup import html

JOB = "remedy"


def take_advice(state: State, /) -> None:
    job = state.jobs.get(JOB)
    if job and job.key == (JOB, state.run.key) and job.latest and job.latest.settings:
        state.apply(state.setup.with_settings(**vars(job.latest.settings)))
        state.hand_over()


def _look_for_remedy(state: State) -> None:
    run = state.run
    if run.finished and not run.history.records[run.last].converged and not state.is_dragging:
        steps = partial(finding_remedy, run.prepared.similarities, run.settings)
        state.jobs.want(JOB, Work((JOB, run.key), steps, run.prepared.results))


def _render(state: State) -> dict[str, str]:
    job = state.jobs.get(JOB)
    return {"advice": html("advice", job=job)} if job else {}


ADVICE = Feature((take_advice,), reconcile=_look_for_remedy, render=_render, reveals_results=True)
