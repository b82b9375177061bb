"""What a student can do in a lesson."""

from typing import Annotated

from pydantic import Field, NonNegativeInt

from aplab.app.model.recorded import RecordedRun, Trial
from aplab.app.model.state import State

from .exercise import Exercise
from .format import PointQuestion
from .study import (
    Attempt,
    Study,
    accept,
    mark_answered,
    open_attempt,
    open_card,
    show_solution,
    stage,
)

REMEMBERED_ANSWERS = 20


def open_lesson(state: State, /, key: str | None = None) -> None:
    """Carry on where the student left it. Without a key, the tour."""
    study = state.part(Study)
    key = key or next(iter(study.library.lessons))
    lesson, bookmark = study.library[key], study.bookmark(key)
    if bookmark.card >= len(lesson.cards):  # the lesson has been shortened since
        bookmark.card, bookmark.answered, bookmark.solved = 0, [], {}
    open_card(state, key, Exercise(lesson, bookmark.card, state.host))


def turn_to_card(state: State, /, card: NonNegativeInt) -> None:
    attempt = _attempt(state)
    open_card(state, attempt.key, Exercise(attempt.exercise.lesson, card, state.host))


def turn_back(state: State, /) -> None:
    """From a first card to the last one of the lesson before."""
    attempt, library = _attempt(state), state.part(Study).library
    keys = list(library.lessons)
    if attempt.exercise.index:
        turn_to_card(state, attempt.exercise.index - 1)
    elif number := keys.index(attempt.key):
        lesson = library[key := keys[number - 1]]
        open_card(state, key, Exercise(lesson, len(lesson.cards) - 1, state.host))


def finish_lesson(state: State, /, go_on: bool = False) -> None:
    study, key = state.part(Study), _attempt(state).key
    bookmark, keys = study.bookmark(key), list(study.library.lessons)
    bookmark.finished, bookmark.card, bookmark.answered, bookmark.solved = True, 0, [], {}
    if go_on and key != keys[-1]:
        open_lesson(state, keys[keys.index(key) + 1])
    else:
        leave_lesson(state)


def leave_lesson(state: State, /) -> None:
    state.give_back()


def restore_card(state: State, /) -> None:
    stage(state, _attempt(state))


def answer(state: State, /, given: Annotated[str, Field(max_length=200)]) -> None:
    attempt = _attempt(state)
    if attempt.is_answered or attempt.exercise.quiz is None:
        return
    if (hint := attempt.exercise.objection(given)) is None:
        accept(state, attempt)
        stage(state, attempt)
    else:
        attempt.wrong, attempt.hint = (*attempt.wrong[-REMEMBERED_ANSWERS:], given), hint


def answer_with_point(state: State, /, point: NonNegativeInt) -> None:
    """A click on the plot."""
    if isinstance(_attempt(state).exercise.quiz, PointQuestion) and point < len(state.dataset):
        answer(state, state.dataset.names[point])


def show_answer(state: State, /) -> None:
    attempt = _attempt(state)
    exercise = attempt.exercise
    if attempt.is_answered or exercise.card.ask is None:
        return
    if exercise.quiz:
        accept(state, attempt, was_shown=True)
    stage(state, attempt)
    if exercise.goal:
        mark_answered(state, attempt)
        show_solution(state, exercise)


def another_one(state: State, /) -> None:
    attempt = _attempt(state)
    open_card(state, attempt.key, attempt.exercise.another())


def ask_again(state: State, /) -> None:
    attempt = _attempt(state)
    state.part(Study).bookmark(attempt.key).forget(attempt.exercise.index)
    open_card(state, attempt.key, attempt.exercise)


def take_trial(state: State, /, card: str, trial: Trial) -> None:
    """What the student's code did in the browser's sandbox. The code itself never comes here."""
    if not state.host.has_sandbox:
        raise ValueError("This page does not run code. Use “aplab check”.")
    if (attempt := open_attempt(state)) and attempt.exercise.card.editor and card == attempt.id:
        own_run = RecordedRun(attempt.exercise.probe.run, trial) if trial.messages else None
        attempt.trial, attempt.own_run = trial, own_run
        stage(state, attempt)
        if own_run:
            state.run = own_run
            state.tell("play", None)


def show_messages(state: State, /, own: bool) -> None:
    """The student's or the correct ones, at the same iteration."""
    attempt, place = _attempt(state), state.place
    stage(state, attempt)
    state.go_to(place)
    if own and attempt.own_run:
        state.run = attempt.own_run


def decline_lessons(state: State, /) -> None:
    state.part(Study).progress.declined = True


def _attempt(state: State) -> Attempt:
    if (attempt := open_attempt(state)) is None:
        raise ValueError("No lesson is open. Choose one in the Lessons tab.")
    return attempt
