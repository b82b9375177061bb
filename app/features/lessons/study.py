"""One visitor's way through the lessons."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from aplab.app.model.state import State
from aplab.app.model.undo import Change, Edits

from .exercise import Exercise
from .library import Library
from .probe import Probe
from .progress import Bookmark, Progress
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
        accept(state, attempt, exercise.probe, was_shown=True)
    stage(state, attempt)
    bookmark.card = exercise.index


def stage(state: State, attempt: Attempt) -> None:
    """Set the app up as the card describes it."""
    exercise, is_answered = attempt.exercise, attempt.is_answered
    rescue_data(state)
    state.borrow(exercise.setup, exercise.view(is_answered), exercise.place(is_answered))
    state.part(Study).latest = attempt


def accept(state: State, attempt: Attempt, probe: Probe, was_shown: bool = False) -> None:
    exercise, answered = attempt.exercise, state.part(Study).bookmark(attempt.key).answered
    assert exercise.card.ask is not None
    attempt.explanation, attempt.was_shown = paragraphs(probe, exercise.card.ask.then), was_shown
    if exercise.index not in answered:
        answered.append(exercise.index)


def rescue_data(state: State) -> None:
    """Points drawn or loaded during a card are one Undo away once the lesson is left."""
    attempt = open_attempt(state)
    is_new = attempt and state.dataset.names != attempt.exercise.setup.dataset.names
    if state.aside and is_new and not state.setup.source and state.part(Edits).done:
        edits = state.aside.parts.setdefault(Edits, Edits())
        edits.done.append(Change(state.setup, state.view, is_edit=False))


def watch(state: State) -> None:
    """Keep up with what the student does in the rest of the app."""
    attempt = open_attempt(state)
    if attempt is None or attempt.is_answered:
        return
    exercise = attempt.exercise
    if state.view.concealed and state.place != exercise.place(False):
        state.go_to(exercise.place(False))  # a link made after answering has a later place
    if exercise.goal and state.run.finished and not exercise.differences(state.setup):
        probe = Probe.at(state.run, state.host, exercise.card.show.iteration, state.view.picks)
        try:
            attempt.meter = inline(probe, exercise.goal.meter)
            if exercise.is_reached(probe):
                accept(state, attempt, probe)
        except ValueError:  # the student's run lacks something that the goal measures
            attempt.meter = ""


def arrive(state: State, stored: Mapping[str, str]) -> None:
    study = state.part(Study)
    study.progress, study.has_arrived = Progress.restored(stored.get("progress", "")), True


def save(state: State) -> dict[str, Any]:
    if (attempt := open_attempt(state)) is None:
        return {}
    exercise = attempt.exercise
    return {"lesson": {"key": attempt.key, "card": exercise.index, "variation": exercise.variation}}


def restore(state: State, saved: Mapping[str, Any]) -> None:
    """If there is no such card, nothing changes."""
    if where := saved.get("lesson"):
        first = Exercise(state.part(Study).library[where["key"]], where["card"], state.host)
        if (exercise := first.varied(where["variation"]) if where["variation"] else first) is None:
            raise ValueError("That card has no such numbers.")
        open_card(state, where["key"], exercise)
