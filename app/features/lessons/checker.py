"""Plays every card of a lesson against the engine, so that a student never meets a broken one."""

from pathlib import Path

from aplab.app.model.host import Host

from .exercise import Exercise
from .format import ChoiceQuestion, Goal, Lesson, Quiz
from .probe import Probe
from .prose import paragraphs
from .quantities import QUANTITIES
from .reading import read_lesson


def checked_lesson(file: Path) -> Lesson:
    """Raises a ValueError that names the file and the card of the first mistake."""
    lesson, host = read_lesson(file), Host()
    for index, card in enumerate(lesson.cards):
        try:
            exercise = Exercise(lesson, index, host)
            check(exercise)
            if exercise.quiz and exercise.quiz.another:
                check(exercise.another())
        except ValueError as error:
            raise ValueError(f"{file.name}, card {index + 1} ({card.title}): {error}") from None
    return lesson


def check(exercise: Exercise) -> None:
    if exercise.card.editor and (exercise.card.ask or exercise.probe.run.problem.has_missing_links):
        raise ValueError("A card with an editor can have neither a question nor missing links.")
    for is_answered in (False, True):
        exercise.view(is_answered)
        Probe.of(exercise.setup, exercise.show(is_answered), exercise.host)
    paragraphs(exercise.probe, exercise.card.text)
    if ask := exercise.card.ask:
        for text in (ask.prompt, ask.hint, ask.then):
            paragraphs(exercise.probe, text)
    for complaint in exercise.false_claims():
        raise ValueError(complaint)
    if exercise.quiz:
        _check_quiz(exercise, exercise.quiz)
    if exercise.goal:
        _check_goal(exercise, exercise.goal)


def _check_quiz(exercise: Exercise, quiz: Quiz) -> None:
    if exercise.objection(exercise.answer) is not None:
        raise ValueError("The right answer is not accepted.")
    for option in quiz.options if isinstance(quiz, ChoiceQuestion) else ():
        paragraphs(exercise.probe, f"{option.text} {option.hint}")
    known = {QUANTITIES[name].known for name in exercise.asked}
    if quiz.hide and "at the end" in known and exercise.probe.iteration:
        raise ValueError(
            "The plot would give the result away. Show iteration 0, or say “hide: false”."
        )


def _check_goal(exercise: Exercise, goal: Goal) -> None:
    setup, solved = exercise.solution()
    paragraphs(exercise.probe, goal.meter)
    if exercise.differences(setup):
        raise ValueError("A solution may change settings and picks, but not the data.")
    if goal.solution.picks is not None and exercise.card.show.picks is None:
        raise ValueError("To let the student pick exemplars, add “picks: []” to show.")
    if not exercise.is_reached(solved):
        raise ValueError("The solution does not reach the goal.")
    if exercise.is_reached(exercise.probe):
        raise ValueError("The goal is reached before the student has done anything.")
