"""Version 1 of links, scenario files and kept data, which every later release has to open.

It imports nothing of the app's, so that no change elsewhere can alter it. Defaults are left out
when writing, which makes them part of the format too. Only add fields, each with a default.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

VERSION = 1

Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
Key = Annotated[str, Field(max_length=200)]
Row = str  # numbers with spaces between them: unlike JSON's, they may be nan, inf or -inf


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Data(Record):
    """A data set that is not simply a built-in example."""

    id: Digest
    title: str
    names: tuple[str, ...] = ()  # none: A, B, C, ...
    columns: tuple[str, ...] = ()
    points: tuple[Row, ...] | None = None
    similarity: tuple[Row, ...] | None = None
    places: tuple[Row, ...] | None = None
    preferences: Row | None = None
    look: Literal["points", "images", "sentences", "curves"] = "points"
    sentences: tuple[str, ...] = ()
    note: str = ""
    classes: tuple[str, ...] = ()
    rows: tuple[NonNegativeInt, ...] = ()


class Example(Record):
    key: Key
    size: int | None = None
    seed: NonNegativeInt = 0


class Work(Record):
    """Which data, how they are clustered, and how they are looked at."""

    data: Example | Digest
    preference: float | None = None
    damping: float = 0.7
    metric: Literal[
        "sqeuclidean", "euclidean", "manhattan", "cosine", "correlation", "great-circle"
    ] = "sqeuclidean"
    standardize: bool = False
    naive_stop: bool = False
    convergence_iter: Annotated[int, Field(ge=1, le=10_000)] = 15
    max_iter: Annotated[int, Field(ge=1, le=10_000)] = 200
    preferences: Row | None = None  # in place of the data's own

    tab: Literal["why", "matrices", "explore", "data", "lessons"] = "why"
    point: NonNegativeInt | None = None
    candidate: NonNegativeInt | None = None
    responsibility: bool = True
    availability: bool = True
    enlarged: Literal["S", "R", "A", "A+R"] | None = None
    by_cluster: bool = False
    by_class: bool = False
    tool: Literal["select", "draw", "erase", "pick"] = "select"
    picks: tuple[NonNegativeInt, ...] = ()
    refined: bool = False
    window: tuple[float, float, float] | None = None


class Lesson(Record):
    key: Key
    card: NonNegativeInt = 0
    variation: NonNegativeInt = 0
    answered: bool = False
    edition: NonNegativeInt = 0
    own_work: Work | None = None  # what leaving the lesson gives back


class Scene(Work):
    explore: Key = "map"
    lesson: Lesson | None = None


class Cursor(Record):
    iteration: Annotated[int, Field(ge=0, lt=10**9)] | Literal["end"] = 0
    phase: Literal[1, 2, 3] = 3


class Scenario(Record):
    """A scenario file. A link holds the same parts, each packed by itself."""

    version: Literal[1]
    scene: Scene
    cursor: Cursor = Cursor()
    data: tuple[Data, ...] = Field((), max_length=2)


class KeptFile(Record):
    digest: Digest
    size: NonNegativeInt
    asked: dict[str, Any]  # the reader's options
    how: dict[str, Any]


class Kept(Record):
    """What a browser keeps about a data set, or a step of its history. The data are kept apart."""

    title: str
    work: Work
    own: Key | None = None
    file: KeptFile | None = None
    is_edit: bool = False


class History(Record):
    done: tuple[Kept, ...] = ()
    undone: tuple[Kept, ...] = ()


class Histories(Record):
    own: History = History()
    lesson: History = History()
