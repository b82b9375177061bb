"""Rows of cells as a text file or a workbook holds them, before any meaning is given to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

Row = tuple[int, list[str]]  # the row's number as an editor shows it, and its cells

SAMPLE_ROWS = 2_000
SAMPLE_CELLS = 30_000
FEWEST_SAMPLE_ROWS = 12


class StoredNumber(str):
    """A workbook's number, which no choice of decimal mark can change."""


@dataclass(frozen=True)
class Sheet:
    # Rows are made afresh on each pass: kept as strings, a large matrix would take gigabytes.
    rows: Callable[[], Iterator[Row]]  # without the empty ones
    separator: str | None = None
    name: str | None = None
    siblings: tuple[str, ...] = ()  # all of its workbook's sheets
    comments: dict[int, str] = field(default_factory=dict)  # by row number
    lines: list[str] = field(default_factory=list)  # of a text file, for reading in bulk

    def sample(self) -> list[Row]:
        """Enough of the first rows to judge the layout from."""
        rows: list[Row] = []
        size = 0
        for number, cells in self.rows():
            rows.append((number, cells))
            size += len(cells)
            if len(rows) >= (FEWEST_SAMPLE_ROWS if size > SAMPLE_CELLS else SAMPLE_ROWS):
                break
        return rows
