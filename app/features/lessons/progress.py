"""How far a student has got. The browser keeps it; the server only borrows it for a visit."""

from dataclasses import replace

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup


class Solved(BaseModel):
    """How a student reached a goal."""

    model_config = ConfigDict(defer_build=True)

    settings: Settings
    own_preferences: list[str] | None  # as text, since they may be infinite
    picks: tuple[NonNegativeInt, ...]

    @classmethod
    def of(cls, setup: Setup, picks: tuple[int, ...]) -> "Solved":
        own = setup.dataset.own_preferences
        texts = None if own is None else [*map(repr, own.tolist())]
        return cls(settings=setup.settings, own_preferences=texts, picks=picks)

    def applied_to(self, setup: Setup) -> Setup:
        own = None if self.own_preferences is None else np.array(self.own_preferences, dtype=float)
        return replace(setup, dataset=setup.dataset.weighted(own), settings=self.settings)


class Bookmark(BaseModel):
    model_config = ConfigDict(defer_build=True)

    card: NonNegativeInt = 0
    answered: list[NonNegativeInt] = Field(default_factory=list)
    solved: dict[int, Solved] = Field(default_factory=dict)  # by card
    finished: bool = False

    def forget(self, card: int) -> None:
        self.answered = [each for each in self.answered if each != card]
        self.solved.pop(card, None)


class Progress(BaseModel):
    model_config = ConfigDict(defer_build=True)

    declined: bool = False  # the offer of a first lesson
    lessons: dict[str, Bookmark] = Field(default_factory=dict)

    @classmethod
    def restored(cls, stored: str) -> "Progress":
        try:
            return cls.model_validate_json(stored)
        except ValidationError:
            return cls()

    @property
    def is_blank(self) -> bool:
        return not (self.declined or self.lessons)
