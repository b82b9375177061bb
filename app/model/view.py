"""How a run is being looked at: everything on screen that does not change the mathematics."""

from enum import IntEnum
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt

from aplab.app.data.dataset import Dataset

Tab = Literal["why", "matrices", "explore", "data", "lessons"]
Tool = Literal["select", "draw", "erase", "pick"]
ExploreTool = Literal["map", "compare", "clusters", "run", "beat", "medoids", "kmeans", "refine"]
MatrixName = Literal["S", "R", "A", "A+R"]
# For a form field that may be empty.
Blank = BeforeValidator(lambda value: value.strip() or None if isinstance(value, str) else value)
Pixels = Annotated[int, Field(ge=160, le=2400)]


class Frozen(BaseModel):
    """Validated as a whole, so that a bad message or link changes nothing."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: object) -> Self:
        return self.model_validate({**self.__dict__, **changes})


class Phase(IntEnum):
    RESPONSIBILITY = 0
    AVAILABILITY = 1
    DECISION = 2


class Place(Frozen):
    """The cursor. The browser owns it and reports it with every command."""

    iteration: NonNegativeInt = 0
    phase: Phase = Phase.DECISION
    at_end: bool = False


class View(Frozen):
    tab: Tab = "why"
    explore: ExploreTool = "map"
    point: Annotated[NonNegativeInt | None, Blank] = None
    candidate: Annotated[NonNegativeInt | None, Blank] = None
    show_responsibility: bool = True
    show_availability: bool = True
    enlarged: Annotated[MatrixName | None, Blank] = None
    by_cluster: bool = False
    by_class: bool = False  # colour the points by their known classes
    tool: Tool = "select"
    picks: tuple[NonNegativeInt, ...] = ()  # the student's own exemplars, shown by the pick tool
    refined: bool = False  # show the libraries' final step at the end of the run
    concealed: bool = False  # a question is open, so results are not shown
    handout: bool = False  # there is no server, so frames carry every tab
    width: Pixels = 800
    height: Pixels = 420
    window: tuple[float, float, float] | None = None  # x, y and width of the data in view

    @property
    def selection(self) -> tuple[int, int] | None:
        if self.point is None or self.candidate is None:
            return None
        return self.point, self.candidate

    @property
    def is_fixed(self) -> bool:
        """Are the settings out of the visitor's hands?"""
        return self.handout or self.concealed

    @property
    def matrices(self) -> tuple[MatrixName, ...]:
        """Those that the Matrices tab shows."""
        only: MatrixName | None = "S" if self.concealed else self.enlarged
        return (only,) if only else get_args(MatrixName)

    def shows(self, tab: Tab) -> bool:
        return self.tab == tab or (self.handout and tab in ("why", "matrices"))

    def shown_classes(self, dataset: Dataset) -> tuple[str, ...]:
        return dataset.classes if self.by_class and not self.concealed else ()

    def fits(self, count: int) -> bool:
        """Does it speak only of points that exist?"""
        return all(
            index is None or index < count for index in (*self.picks, self.point, self.candidate)
        )
