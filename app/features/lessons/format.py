"""What a lesson file may say. docs/teaching.md describes it for authors."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

from aplab.app.model.feature import Typed
from aplab.app.model.setup import MAX_DAMPING
from aplab.app.model.view import ExploreTool, MatrixName, Tab
from aplab.engine import OPTIMUM_POINTS
from aplab.engine.similarity import Metric

FORMAT = 1
MOST_POINTS = OPTIMUM_POINTS  # so that every quantity can be worked out while a student waits

Text = Annotated[str, Field(min_length=1)]
Iteration = NonNegativeInt | Literal["end"]
Picks = tuple[str, ...] | Literal["exemplars", "best"]
Coordinates = Annotated[tuple[Typed, ...], Field(min_length=1)]
Highlight = Literal[
    "playback",
    "status",
    "phases",
    "plot",
    "caption",
    "timeline",
    "preference",
    "damping",
    "panel",
    "similarity",
    "own-preference",
]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def updated(self, changes: "Part") -> Self:
        """With every field that the file gave in `changes`."""
        given = changes.model_fields_set & type(self).model_fields.keys()
        return self.model_copy(update={name: getattr(changes, name) for name in given})


class Recipe(Part):
    """The data and the settings of a run."""

    example: str | None = None
    points: dict[str, Coordinates] | None = Field(
        default=None, min_length=2, max_length=MOST_POINTS
    )
    size: int | None = Field(default=None, ge=2, le=MOST_POINTS)
    seed: NonNegativeInt = 0
    scale: Annotated[Typed, Field(gt=0)] = 1
    similarity: Metric | None = None
    preference: Literal["median"] | Typed | None = None  # None: the example's own
    own_preferences: dict[str, Literal["force", "forbid"] | Typed] = Field(default_factory=dict)
    damping: Annotated[Typed, Field(ge=0, le=MAX_DAMPING)] = 0.7
    naive_stop: bool = False

    def followed_by(self, changes: "Recipe") -> "Recipe":
        """Naming new data starts afresh; anything else changes only what it names."""
        return changes if changes.example or changes.points else self.updated(changes)


class Show(Part):
    """What is on screen."""

    iteration: Iteration = 0
    phase: Literal["responsibility", "availability", "decision"] = "decision"
    point: str | None = None
    candidate: str | None = None
    picks: Picks | None = None  # if given, clicking a point makes it an exemplar
    tab: Tab = "why"
    matrix: MatrixName | None = None
    explore: ExploreTool | None = None
    highlight: tuple[Highlight, ...] = ()
    omit: tuple[Literal["formula", "availability"], ...] = ()  # from Why?, until they are taught
    play: bool = False


class Claim(Part):
    """Something that the text says about a run: the card's, or one that differs from it."""

    that: Text
    run: Recipe = Field(default_factory=Recipe)
    iteration: Iteration | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: object) -> object:
        return {"that": given} if isinstance(given, str) else given


class Question(Part):
    prompt: Text
    hint: str = ""
    then: Text  # the explanation, once it is answered


class Quiz(Question):
    """A question that is answered in the card."""

    hide: bool = True  # conceal the results until then
    reveal: Show = Field(default_factory=Show)  # what changes on screen afterwards
    another: bool = False


class NumberQuestion(Quiz):
    kind: Literal["number"]
    answer: Text


class PointQuestion(Quiz):
    kind: Literal["point"]
    answer: Text


class Option(Part):
    text: Text
    right: bool = False  # for a question about ideas
    when: str = ""  # for a question about a run: the condition under which it is right
    hint: str = ""


class ChoiceQuestion(Quiz):
    kind: Literal["choice"]
    options: tuple[Option, ...] = Field(min_length=2)


class Solution(Part):
    run: Recipe = Field(default_factory=Recipe)
    picks: Picks | None = None
    move: dict[str, Coordinates] = Field(default_factory=dict)


class Goal(Question):
    kind: Literal["goal"]
    goal: tuple[Text, ...] = Field(min_length=1)
    meter: str = ""  # how the student is doing so far
    solution: Solution  # the student may change whatever this changes


class Card(Part):
    title: Text
    text: Text
    run: Recipe = Field(default_factory=Recipe)
    show: Show = Field(default_factory=Show)
    picture: Literal["factor-graph"] | None = None
    ask: NumberQuestion | PointQuestion | ChoiceQuestion | Goal | None = Field(
        default=None, discriminator="kind"
    )
    editor: bool = False  # for the student's own step, whose messages then play on the stage
    claims: tuple[Claim, ...] = ()
    seconds: Annotated[int, Field(ge=1, le=600)] | None = None  # until it turns by itself


class Lesson(Part):
    format: int
    title: Text
    summary: Text
    edition: NonNegativeInt = 0  # raised when cards are rewritten
    focus: bool = False  # show only the controls that each card needs
    cards: tuple[Card, ...] = Field(min_length=1)

    def recipe(self, index: int) -> Recipe:
        """A card's run carries on from the cards before it."""
        recipe = Recipe()
        for card in self.cards[: index + 1]:
            recipe = recipe.followed_by(card.run)
        return recipe
