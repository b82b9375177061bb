"""Rows of cells as a text file or a workbook holds them, before any meaning is given to them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

Row = tuple[int, list[str]]  # the row's number as an editor shows it, and its cells


class StoredNumber(str):
    """A workbook's number, which no choice of decimal mark can change."""


@dataclass(frozen=True)
class Sheet:
    # Rows are made afresh on each pass: kept as strings, a large matrix would take gigabytes.
    rows: Callable[[], Iterator[Row]]  # without the empty ones
    name: str | None = None
    siblings: tuple[str, ...] = ()  # all of its workbook's sheets
    separator: str | None = None
    encoding: str | None = None
    comments: dict[int, str] = field(default_factory=dict)  # by row number
    lines: list[str] = field(default_factory=list)  # of a text file, for reading in bulk


def first_few(rows: Iterable[Row]) -> list[Row]:
    """Enough to judge a file from."""
    few: list[Row] = []
    size = 0
    for row in rows:
        few.append(row)
        size += len(row[1])
        if len(few) >= (12 if size > 10_000 else 2_000):
            break
    return few
