"""What the reader is told, and what it hands back."""

from dataclasses import dataclass
from typing import Literal

from .dataset import Dataset
from .numbers import Decimal

Kind = Literal["points", "matrix", "pairs"]
Values = Literal["similarity", "distance"]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the decision to the reader."""

    kind: Kind | None = None
    values: Values | None = None
    columns: tuple[str, ...] | None = None  # the coordinates
    name_column: str | None = None  # "" for none
    preference_column: str | None = None  # "" for none
    decimal: Decimal | None = None
    header: Literal["yes", "no"] | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class HowRead:
    options: ReadOptions  # with the reader's decisions filled in
    all_columns: tuple[str, ...]
    numeric_columns: tuple[str, ...]
    sheets: tuple[str, ...]


@dataclass(frozen=True)
class Reading(HowRead):
    dataset: Dataset  # its note says how the file was read
