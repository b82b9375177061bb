"""A sheet's data as labelled columns of numbers, with the way back to each cell's text."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from aplab.app.data.errors import ReadError
from aplab.app.data.limits import check_cells
from aplab.app.data.numbers import Decimal
from aplab.app.data.words import unique
from aplab.app.reading.labels import tidy
from aplab.app.reading.layout import Layout
from aplab.app.reading.numbers import is_missing, is_number, number_parser
from aplab.app.reading.sheet import Row, Sheet
from aplab.engine.arrays import Flags, Floats

MOST_FOOTER_ROWS = 8
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    layout: Layout
    values: Floats  # NaN where a cell holds no number
    row_numbers: Sequence[int]
    positions: tuple[int, ...]  # of each column in the sheet, where some may be empty
    headings: tuple[str, ...]  # "" where there is none
    labels: tuple[str, ...]  # unique, and never empty
    numeric: tuple[int, ...]  # the columns with no more words than numbers
    skipped: tuple[int, ...]  # the numbers of the title and footer rows

    def __len__(self) -> int:
        return len(self.values)

    @property
    def has_header(self) -> bool:
        return self.layout.header is not None

    def texts(self, column: int) -> list[str]:
        position = self.positions[column]
        tidied: dict[str, str] = {}  # a pairs file repeats each name many times
        return [
            tidied.get(cell) or tidied.setdefault(cell, tidy(cell))
            for cell in (_cell(cells, position) for _, cells in self._rows())
        ]

    def refuse(self, faulty: Flags, columns: Sequence[int], advice: str = "") -> None:
        """Name the first faulty cell, if there is one; `faulty` covers the given columns."""
        if not faulty.any():
            return
        row, offset = divmod(int(faulty.argmax()), len(columns))
        column = columns[offset]
        _, cells = next(islice(self._rows(), row, None))
        text = tidy(_cell(cells, self.positions[column]))[:40]
        if not text:
            fault = "the cell is empty"
        elif np.isnan(self.values[row, column]):
            mixed = " with the decimal mark of the other cells" if is_number(text) else ""
            fault = f"“{text}” is not a number{mixed}"
        else:
            fault = f"“{text}” is out of range"
        heading = f" ({self.headings[column]})" if self.headings[column] else ""
        place = f"Row {self.row_numbers[row]}, column {self.positions[column] + 1}{heading}"
        raise ReadError(f"{place}: {fault}. {advice}".strip())

    def _rows(self) -> Iterator[Row]:
        return islice(self.sheet.rows(), self.layout.start, self.layout.start + len(self))


def read_table(
    sheet: Sheet, layout: Layout, decimal: Decimal, *, max_points: int, max_rows: int | None
) -> Table:
    stop = None if max_rows is None else layout.start + max_rows
    rows = islice(sheet.rows(), layout.start, stop)
    if (first := next(rows, None)) is None:
        raise ReadError("The file has a header, but no rows of data.")
    width = layout.width
    in_bulk = decimal == "." and _plain_numbers(sheet, first[0], max_rows, width, max_points)
    values, row_numbers = in_bulk or _any_numbers(chain([first], rows), decimal, width, max_points)
    everything = tuple(range(width))
    headings = tuple(layout.header or [""] * width)
    table = Table(
        sheet, layout, values, row_numbers, everything, headings, (), (), tuple(layout.skipped)
    )
    return _with_columns_sorted_out(_without_footer(table))


def _plain_numbers(
    sheet: Sheet, first_row: int, max_rows: int | None, width: int, max_points: int
) -> tuple[Floats, Sequence[int]] | None:
    """An unbroken block of ordinary numbers, which NumPy reads five times as fast as we can."""
    end = len(sheet.lines)
    while end and not sheet.lines[end - 1]:
        end -= 1
    if max_rows is not None:
        end = min(end, first_row - 1 + max_rows)
    lines = sheet.lines[first_row - 1 : end]
    if not lines or lines[0].count(sheet.separator or "") != width - 1:
        return None
    try:
        check_cells(len(lines), width, max_points)
        values = np.loadtxt(lines, delimiter=sheet.separator, comments=None, ndmin=2)
    except ValueError:
        return None  # reading cell by cell will make sense of it, or name the fault
    row_numbers = range(first_row, first_row + len(lines))
    return (values, row_numbers) if len(values) == len(row_numbers) else None


def _any_numbers(
    rows: Iterator[Row], decimal: Decimal, width: int, max_points: int
) -> tuple[Floats, Sequence[int]]:
    parse, numbers, row_numbers = number_parser(decimal), array("d"), array("q")
    check_every = max(1, 100_000 // width)
    for count, (number, cells) in enumerate(rows):
        if len(cells) != width:
            cells = _fitted(number, cells, width)
        if not count % check_every:
            check_cells(count, width, max_points)
        numbers.extend(map(parse, cells))
        row_numbers.append(number)
    return np.frombuffer(numbers).reshape(-1, width), row_numbers


def _cell(cells: list[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def _fitted(number: int, cells: list[str], width: int) -> list[str]:
    if any(cell.strip() for cell in cells[width:]) and any(map(is_number, cells)):
        raise ReadError(
            f"Row {number} has {len(cells)} cells, but the table has {width} columns. "
            "A name that contains the separator needs quotation marks."
        )
    return cells[:width] + [""] * (width - len(cells))


def _without_footer(table: Table) -> Table:
    """Remarks set off by an empty row, and totals, are not points."""
    keep = len(table)
    if keep < 3 or not np.isnan(table.values[-1]).any() or keep > 20_000:
        return table
    rows = list(islice(table._rows(), max(1, keep - MOST_FOOTER_ROWS), None))
    for offset, (number, cells) in enumerate(reversed(rows), start=1):
        index = len(table) - offset
        if _SUMMARY.fullmatch(next(filter(str.strip, cells)).strip()):
            keep = index
        elif not np.isnan(table.values[index]).all():
            break
        elif number > table.row_numbers[index - 1] + 1 and not all(map(is_missing, cells)):
            keep = index
    skipped = (*table.skipped, *table.row_numbers[keep:])
    return replace(table, values=table.values[:keep], skipped=skipped)


def _with_columns_sorted_out(table: Table) -> Table:
    absent = np.isnan(table.values)
    numbers = len(table) - absent.sum(axis=0)
    words = np.zeros_like(numbers)
    doubtful = np.flatnonzero(2 * numbers < len(table)).tolist()
    filled = numbers > 0
    if doubtful:
        for row, (_, cells) in enumerate(islice(table._rows(), 10_000)):
            for column in doubtful:
                if absent[row, column] and (cell := _cell(cells, column).strip()):
                    filled[column] = True
                    words[column] += not is_missing(cell)
    kept = [c for c in table.positions if filled[c] or table.headings[c]]
    return replace(
        table,
        values=table.values if len(kept) == len(filled) else table.values[:, kept],
        positions=tuple(kept),
        headings=tuple(table.headings[c] for c in kept),
        labels=unique(table.headings[c] or f"column {c + 1}" for c in kept),
        numeric=tuple(i for i, c in enumerate(kept) if numbers[c] >= max(1, words[c])),
    )
