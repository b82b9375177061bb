"""One visitor's way through the lessons."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from aplab.app.model.recorded import RecordedRun, Trial
from aplab.app.model.state import Notice, State
from aplab.app.model.view import Tab

from .exercise import Exercise
from .format import Goal
from .library import Library
from .probe import Probe
from .progress import Bookmark, Progress, Solved
from .prose import inline, paragraphs


@dataclass
class Attempt:
    """The open card."""

    key: str  # of its lesson
    exercise: Exercise
    explanation: Markup | None = None  # set once the question is answered
    was_shown: bool = False  # the student asked for the answer
    wrong: tuple[str, ...] = ()  # the answers tried
    hint: str = ""
    meter: str = ""
    tab: Tab | None = None  # where the student was last seen
    sender_had_answered: bool | None = None  # set for a moment by a link
    is_rewritten: bool = False  # since that link was made, so that its view no longer fits
    trial: Trial | None = None  # of the student's code
    own_run: RecordedRun | None = None

    @property
    def id(self) -> str:
        return f"{self.key} {self.exercise.index} {self.exercise.variation}"

    @property
    def is_answered(self) -> bool:
        return self.explanation is not None


@dataclass
class Study:
    library: Library
    progress: Progress = field(default_factory=Progress)
    has_arrived: bool = False  # until then, the browser's progress is unknown
    latest: Attempt | None = None

    def bookmark(self, key: str) -> Bookmark:
        return self.progress.lessons.setdefault(key, Bookmark())


def open_attempt(state: State) -> Attempt | None:
    """A lesson is open for as long as the visitor's own work is put aside."""
    return state.part(Study).latest if state.aside else None


def open_card(state: State, key: str, exercise: Exercise) -> None:
    bookmark, attempt = state.part(Study).bookmark(key), Attempt(key, exercise)
    if exercise.quiz and not exercise.variation and exercise.index in bookmark.answered:
        accept(state, attempt, was_shown=True)
    stage(state, attempt)
    bookmark.card = exercise.index
    if exercise.goal and exercise.index in bookmark.answered:
        show_solution(state, exercise, bookmark.solved.get(exercise.index))


def show_solution(state: State, exercise: Exercise, own: Solved | None = None) -> None:
    """The student's own or else the author's. `watch` then finds the goal reached."""
    if own:
        with suppress(ValueError):  # the lesson may have been rewritten since
            state.apply(own.applied_to(exercise.setup), state.view.but(picks=own.picks))
    else:
        setup, probe = exercise.solution()
        state.apply(setup, state.view.but(picks=probe.picks))
    state.hand_over()


def stage(state: State, attempt: Attempt) -> None:
    """Set the app up as the card describes it."""
    exercise, is_answered = attempt.exercise, attempt.is_answered
    state.borrow(exercise.setup, exercise.view(is_answered), exercise.place(is_answered))
    state.part(Study).latest, attempt.tab = attempt, state.view.tab


def accept(state: State, attempt: Attempt, was_shown: bool = False) -> None:
    exercise = attempt.exercise
    assert exercise.quiz is not None
    attempt.explanation, attempt.was_shown = (
        paragraphs(exercise.probe, exercise.quiz.then),
        was_shown,
    )
    mark_answered(state, attempt)


def mark_answered(state: State, attempt: Attempt) -> None:
    answered = state.part(Study).bookmark(attempt.key).answered
    if attempt.exercise.index not in answered:
        answered.append(attempt.exercise.index)


def watch(state: State) -> None:
    """Keep up with what the student does in the rest of the app."""
    if (attempt := open_attempt(state)) is None:
        return
    if attempt.is_rewritten:
        open_card(state, attempt.key, attempt.exercise)
        return watch(state)
    if state.run is attempt.own_run:  # a selection would be explained by the equations
        state.look(point=None, candidate=None, tab="lessons", tool="select", refined=False)
    exercise, asked_at = attempt.exercise, attempt.exercise.place(False)
    if exercise.quiz and not attempt.is_answered:
        # A link made after answering shows the explanation's moment, not the question's.
        is_revealed = attempt.sender_had_answered is not None and (
            attempt.sender_had_answered or asked_at != state.place == exercise.place(True)
        )
        if is_revealed:
            stage(state, attempt)
        elif state.view.concealed and state.place != asked_at:
            state.go_to(asked_at)
    attempt.sender_had_answered = None
    if attempt.tab != state.view.tab and not exercise.differences(state.setup):
        attempt.tab = state.view.tab
        if exercise.view(attempt.is_answered).tool == "pick" and state.view.tool == "select":
            state.look(tool="pick")  # the card's picking goes on in every tab
    if exercise.goal and state.run.finished:
        _judge(state, attempt, exercise.goal)
    elif exercise.goal:
        _keep_meter_up(state, attempt, exercise.goal)


def _keep_meter_up(state: State, attempt: Attempt, goal: Goal) -> None:
    """One about an early iteration need not wait for the end of the run."""
    iteration = attempt.exercise.card.show.iteration
    if iteration != "end" and iteration <= state.run.last and goal.meter:
        with suppress(ValueError):
            probe = Probe.at(state.run, state.host, iteration, state.view.picks)
            attempt.meter, attempt.explanation = inline(probe, goal.meter), None


def _judge(state: State, attempt: Attempt, goal: Goal) -> None:
    """The verdict follows the screen. A slider that only passes through the goal has not won."""
    exercise, solved = attempt.exercise, state.part(Study).bookmark(attempt.key).solved
    attempt.explanation, attempt.meter = None, ""
    if exercise.differences(state.setup):
        return
    probe = Probe.at(state.run, state.host, exercise.card.show.iteration, state.view.picks)
    with suppress(ValueError):  # the student's run lacks something that the goal measures
        attempt.meter = inline(probe, goal.meter)
        if exercise.is_reached(probe) and not state.is_dragging:
            attempt.explanation = paragraphs(probe, goal.then)
            solution = Solved.of(state.setup, state.view.picks, goal.solution.move)
            attempt.was_shown = state.is_handed and solved.get(exercise.index) != solution
            if not attempt.was_shown:
                solved[exercise.index] = solution
                mark_answered(state, attempt)


def arrive(state: State, stored: Mapping[str, str]) -> None:
    study = state.part(Study)
    study.progress, study.has_arrived = Progress.restored(stored.get("progress", "")), True


def save(state: State) -> dict[str, Any]:
    if (attempt := open_attempt(state)) is None:
        return {}
    where = {"card": attempt.exercise.index, "variation": attempt.exercise.variation}
    where["edition"] = attempt.exercise.lesson.edition
    return {"lesson": {"key": attempt.key, **where, "answered": attempt.is_answered}}


def restore(state: State, saved: Mapping[str, Any]) -> None:
    """A card that is not here is left out, and the rest of what was shared still opens."""
    if not (where := saved.get("lesson")):
        return
    try:
        first = Exercise(state.part(Study).library[where["key"]], where["card"], state.host)
    except ValueError as error:
        state.notice = Notice(f"{error} The view and its data are shown without the card.")
        return
    # A card that has been rewritten may no longer come with other numbers.
    varied = first.varied(where["variation"]) if where["variation"] else None
    open_card(state, where["key"], varied or first)
    if attempt := open_attempt(state):
        attempt.sender_had_answered = where.get("answered", False)
        attempt.is_rewritten = where.get("edition", 0) != first.lesson.edition
