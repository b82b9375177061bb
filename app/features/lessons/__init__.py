"""Lessons: cards that set up the ordinary app, explain it and ask about it."""

from aplab.app.model.feature import Feature

from . import commands as do
from . import slots, study
from .library import Library


def lessons(library: Library) -> Feature:
    return Feature(
        commands=(
            *(do.open_lesson, do.finish_lesson, do.leave_lesson, do.decline_lessons),
            *(do.turn_to_card, do.restore_card, do.another_one, do.ask_again),
            *(do.answer, do.answer_with_point, do.show_answer),
        ),
        part=lambda: study.Study(library),
        arrive=study.arrive,
        reconcile=study.watch,
        render=slots.render,
        tab=("lessons", slots.tab),
        save=study.save,
        restore=study.restore,
    )
