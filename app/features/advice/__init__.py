"""What is wrong with a run, one thing at a time, and a remedy to take in one click."""

from dataclasses import dataclass, field, replace
from functools import partial

from aplab.app.data.remedy import case_of
from aplab.app.model.feature import Feature
from aplab.app.model.jobs import Work
from aplab.app.model.run import Run
from aplab.app.model.state import State
from aplab.app.model.view import Place
from aplab.app.scene.markup import html
from aplab.engine.advice import Case, Concern, Kind, advising, concerns

JOB = "remedy"


@dataclass
class Dismissed:
    kinds: set[tuple[str, Kind]] = field(default_factory=set)  # each for the data of one title


def take_advice(state: State, /) -> None:
    job, concern = state.jobs.get(JOB), _concern(state)
    if concern and job and job.key == _key(state, concern) and job.latest and job.latest.changes:
        is_redrawn = "standardize" in job.latest.changes
        view = state.view.but(window=None, tool="select") if is_redrawn else None
        was_at_end = state.run.finished and state.run.iteration_at(state.place) == state.run.last
        state.apply(state.setup.with_settings(**job.latest.changes), view)
        if was_at_end:
            state.go_to(Place(at_end=True))
        state.hand_over()


def dismiss_advice(state: State, /) -> None:
    if concern := _concern(state):
        state.part(Dismissed).kinds.add((state.dataset.title, concern.kind))


def _concern(state: State) -> Concern | None:
    run = state.run
    if state.is_dragging:
        return None
    # Examples and lessons are there to be pushed to extremes, so only a run that fails is news.
    is_play = state.setup.source or state.aside
    is_sound = run.history.records[run.last].converged and not run.settings.naive_stop
    if is_play and (is_sound or not run.finished):
        return None
    dismissed = state.part(Dismissed).kinds
    for concern in run.derived(_concerns if run.finished else _concerns_of_data):
        is_news = not is_play or concern.kind in ("unconverged", "early")
        if is_news and (state.dataset.title, concern.kind) not in dismissed:
            return concern
    return None


def _case(run: Run) -> Case:
    converged = run.history.records[run.last].converged
    return case_of(run.prepared.similarities, run.settings, run.clustering(run.last), converged)


def _concerns(run: Run) -> list[Concern]:
    return concerns(_case(run))


def _concerns_of_data(run: Run) -> list[Concern]:
    """These need not wait for the end of a run, which they may well be slowing down."""
    return [concern for concern in _concerns(run) if concern.kind == "columns"]


def _key(state: State, concern: Concern) -> object:
    """Standardizing resets the preference, so moving that slider needs no new trial."""
    is_reset = concern.kind == "columns"
    settings = replace(state.settings, preference=None) if is_reset else state.settings
    return JOB, concern.kind, state.prepared.id, settings


def _look_for_remedy(state: State) -> None:
    if concern := _concern(state):
        steps = partial(advising, _case(state.run), concern)
        state.jobs.want(JOB, Work(_key(state, concern), steps, state.prepared.results))


def _render(state: State) -> dict[str, str]:
    job, concern = state.jobs.get(JOB), _concern(state)
    if not (job and concern and (text := (job.latest or concern).text)):
        return {}
    return {"advice": html("advice", job=job, text=text, kind=concern.kind)}


ADVICE = Feature(
    (take_advice, dismiss_advice), reconcile=_look_for_remedy, render=_render, reveals_results=True
)
