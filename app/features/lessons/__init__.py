"""Lessons: cards that set up the ordinary app, explain it and ask about it."""

from aplab.app.model.feature import Feature, commands_in

from . import commands, slots, study
from .library import Library


def lessons(library: Library) -> Feature:
    return Feature(
        commands=commands_in(commands),
        part=lambda: study.Study(library),
        arrive=study.arrive,
        reconcile=study.watch,
        render=slots.render,
        tab=("lessons", slots.tab),
        save=study.save,
        restore=study.restore,
    )
