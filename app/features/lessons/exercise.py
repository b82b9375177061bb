"""One card with its numbers worked out: what it shows, and which answers are right."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from aplab.app.data.numbers import typed_number
from aplab.app.model.host import Host
from aplab.app.model.setup import Setup
from aplab.app.model.view import Phase, Place, View
from aplab.engine.arrays import Floats

from .format import (
    ChoiceQuestion,
    Goal,
    Lesson,
    NumberQuestion,
    PointQuestion,
    Quiz,
    Show,
)
from .mistakes import slips
from .probe import Probe
from .quantities import CONDITION, holds, measured, parsed, sides, written
from .recipes import index_of, moved, setup_of

MOST_DRAWS = 100
ROUNDING = 2  # in units of the last decimal shown: students add up rounded numbers
SETTINGS = {"preference": "preference", "damping": "damping", "similarity": "metric"}


class Exercise:
    """A variation other than 0 is added to the seed, which gives the card other numbers."""

    def __init__(self, lesson: Lesson, index: int, host: Host, variation: int = 0) -> None:
        if not 0 <= index < len(lesson.cards):
            raise ValueError(f"“{lesson.title}” has no card {index + 1}.")
        self.lesson, self.index, self.host, self.variation = lesson, index, host, variation
        self.card = lesson.cards[index]
        self.quiz = self.card.ask if isinstance(self.card.ask, Quiz) else None
        self.goal = self.card.ask if isinstance(self.card.ask, Goal) else None
        if variation < 0 or (variation and not (self.quiz and self.quiz.another)):
            raise ValueError("This card has no other numbers.")
        recipe = lesson.recipe(index)
        self.recipe = recipe.model_copy(update={"seed": recipe.seed + variation})
        self.setup = setup_of(self.recipe)
        self.probe = Probe.of(self.setup, self.card.show, self.host)

    # What it shows

    def show(self, is_answered: bool) -> Show:
        show = self.card.show
        return show.updated(self.quiz.reveal) if self.quiz and is_answered else show

    def place(self, is_answered: bool) -> Place:
        show = self.show(is_answered)
        phase = Phase[show.phase.upper()]
        if show.iteration == "end":
            return Place(iteration=self.probe.run.last, phase=phase, at_end=True)
        return Place(iteration=show.iteration, phase=phase)

    def view(self, is_answered: bool) -> View:
        show, dataset = self.show(is_answered), self.setup.dataset
        if show.candidate and not show.point:
            raise ValueError("A candidate needs a point.")
        candidate = show.candidate or show.point
        is_concealed = self.quiz is not None and self.quiz.hide and not is_answered
        return View(
            tab="explore" if show.explore else "matrices" if show.matrix else show.tab,
            explore=show.explore or "map",
            point=index_of(dataset, show.point) if show.point else None,
            candidate=index_of(dataset, candidate) if candidate else None,
            enlarged=show.matrix,
            tool="select" if show.picks is None or is_concealed else "pick",  # picks show a score
            picks=self.probe.resolved(show.picks or ()),
            concealed=is_concealed,
        )

    def needs(self, show: Show) -> set[str]:
        """The optional parts of the page that the card uses. Only the panel may come or go."""
        if self.card.editor:  # the rest would explain the equations, not the student's messages
            return {"editor", "timeline", "caption"}
        shows = [self.show(is_answered) for is_answered in (False, True)]
        named: set[str] = {name for each in shows for name in each.highlight}
        named |= self.goal.solution.run.model_fields_set if self.goal else set()
        uses = {
            "preference": "preference" in named,
            "damping": "damping" in named,
            "panel": show.tab != "lessons" or show.matrix or show.explore,
            "timeline": named & {"playback", "timeline", "status"},
            "drag": self.goal and self.goal.solution.move,
            "caption": self.card.seconds is None,
        }
        return {part for part, is_used in uses.items() if is_used}

    def differences(self, setup: Setup) -> set[str]:
        """How a student's setup differs from the card's, leaving aside what a goal asks for."""
        mine, theirs = self.setup.dataset, setup.dataset
        found = {
            name
            for name, value in vars(setup.settings).items()
            if value != getattr(self.setup.settings, name)
        }
        if mine.names != theirs.names:
            found.add("names")
        elif self.goal and (move := self.goal.solution.move):
            with suppress(ValueError):  # other data under the same names
                mine, theirs = moved(mine, move), moved(theirs, move)
        for name in ("points", "similarity", "own_preferences"):
            if not _same(getattr(mine, name), getattr(theirs, name)):
                found.add(name if name == "own_preferences" else "data")
        free = self.goal.solution.run.model_fields_set if self.goal else set()
        if "similarity" in free:
            free = free | {"preference"}  # the app resets it with the similarity
        return found - {SETTINGS.get(name, name) for name in free}

    # What is true

    def false_claims(self) -> Iterator[str]:
        for claim in self.card.claims:
            show = self.card.show
            if claim.iteration is not None:
                show = show.model_copy(update={"iteration": claim.iteration})
            probe = Probe.of(setup_of(self.recipe.followed_by(claim.run)), show, self.host)
            if not holds(probe, claim.that):
                found = written(probe, sides(probe, claim.that)[0])
                yield f"The claim “{claim.that}” is false: the run gives {found}."

    def varied(self, variation: int) -> "Exercise | None":
        """With other numbers, unless they spoil the question or something the card claims."""
        try:
            other = Exercise(self.lesson, self.index, self.host, variation)
            return other if other.answer and not any(other.false_claims()) else None
        except ValueError:
            return None

    def another(self) -> "Exercise":
        for variation in range(self.variation + 1, self.variation + 1 + MOST_DRAWS):
            other = self.varied(variation)
            if other and "data" in self.differences(other.setup):
                return other
        raise ValueError("No other numbers fit this card.")

    @property
    def asked(self) -> set[str]:
        """The names of the quantities that decide the answer."""
        references = []
        if isinstance(self.quiz, NumberQuestion | PointQuestion):
            references = [self.quiz.answer]
        elif isinstance(self.quiz, ChoiceQuestion):
            conditions = (CONDITION.fullmatch(option.when) for option in self.quiz.options)
            references = [condition[1] for condition in conditions if condition]
        return {parsed(self.probe, reference)[0] for reference in references}

    @cached_property
    def answer(self) -> str:
        """As a student would give it: a number, a point's name, or an option's position."""
        quiz = self.quiz
        if isinstance(quiz, ChoiceQuestion):
            right = [
                str(position)
                for position, option in enumerate(quiz.options)
                if (holds(self.probe, option.when) if option.when else option.right)
            ]
            if len(right) != 1:
                raise ValueError(f"Exactly one option must be right, not {len(right)}.")
            return right[0]
        assert isinstance(quiz, NumberQuestion | PointQuestion)
        value = measured(self.probe, quiz.answer)
        if isinstance(quiz, PointQuestion) and value not in self.setup.dataset.names:
            raise ValueError(f"The answer “{quiz.answer}” is not one point.")
        if isinstance(quiz, NumberQuestion) and (isinstance(value, str) or np.isinf(value)):
            raise ValueError(f"The answer “{quiz.answer}” is not a finite number.")
        return written(self.probe, value)

    def objection(self, given: str) -> str | None:
        """None if the answer is right. Otherwise the most specific hint there is, if any."""
        quiz = self.quiz
        assert quiz is not None
        if isinstance(quiz, NumberQuestion):
            return self._objection_to_number(quiz, given)
        if given == self.answer:
            return None
        options = quiz.options if isinstance(quiz, ChoiceQuestion) else ()
        hints = {str(position): option.hint for position, option in enumerate(options)}
        return hints.get(given) or quiz.hint

    def _objection_to_number(self, quiz: NumberQuestion, given: str) -> str | None:
        exact = measured(self.probe, quiz.answer)
        is_count = isinstance(exact, int)
        if is_count and given.strip() == f"{exact:,}":
            return None
        try:
            value = typed_number(given)
        except ValueError:
            return "Type one number, such as −2.5, with no thousands separator."
        margin = 0 if is_count else ROUNDING * 10.0**-self.probe.run.problem.decimals
        if abs(value - float(exact)) <= margin:
            return None
        for wrong, hint in slips(self.probe, quiz.answer):
            if abs(value - wrong) <= margin:
                return hint
        is_close = abs(value - float(exact)) <= 3 * margin
        return "Very close. Give one more decimal." if is_close else quiz.hint

    def solution(self) -> tuple[Setup, Probe]:
        """The author's way to reach the goal."""
        assert self.goal is not None
        setup = setup_of(self.recipe.followed_by(self.goal.solution.run))
        if move := self.goal.solution.move:
            setup = replace(setup, dataset=moved(setup.dataset, move), source=None)
        probe = Probe.of(setup, self.card.show, self.host)
        picks = self.goal.solution.picks
        return setup, probe if picks is None else replace(probe, picks=probe.resolved(picks))

    def is_reached(self, probe: Probe) -> bool:
        assert self.goal is not None
        return all(holds(probe, condition) for condition in self.goal.goal)


def _same(one: Floats | None, other: Floats | None) -> bool:
    if one is None or other is None or one is other:
        return one is other
    return np.array_equal(one, other, equal_nan=True)
