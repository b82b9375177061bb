"""What the reader is told, and what it says about a file."""

from dataclasses import dataclass
from typing import Literal

from .numbers import Decimal

Kind = Literal["points", "matrix", "pairs", "words"]
Values = Literal["similarity", "distance"]
YesOrNo = Literal["yes", "no"]

ENCODINGS = {  # what a file that is not Unicode may be in
    "cp1252": "Windows-1252 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "mac_roman": "Mac Roman",
}


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the decision to the reader. A column called "" is no column."""

    kind: Kind | None = None
    values: Values | None = None
    both_ways: YesOrNo | None = None  # does a pair that is listed once link in both directions?
    ignore_case: YesOrNo | None = None  # are “Ayr” and “AYR” one point among pairs?
    columns: tuple[str, ...] | None = None  # the coordinates
    name_column: str | None = None
    class_column: str | None = None
    preference_column: str | None = None
    transpose: bool = False
    skip_rows: tuple[int, ...] | None = None
    skip_columns: tuple[str, ...] | None = None
    drop_incomplete: bool = False
    decimal: Decimal | None = None
    header: YesOrNo | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class HowRead:
    """Browsers keep this, so a new field needs a default."""

    options: ReadOptions  # with the reader's decisions filled in
    all_columns: tuple[str, ...]
    numeric_columns: tuple[str, ...]
    sheets: tuple[str, ...]
    first_rows: tuple[tuple[int, tuple[str, ...]], ...] = ()  # each with its number
