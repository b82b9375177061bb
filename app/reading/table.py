"""A file's data as labelled columns of numbers, with the way back to each cell's text."""

import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.limits import check_cells
from aplab.app.data.numbers import Decimal
from aplab.app.data.options import ReadOptions
from aplab.app.data.words import listed, unique
from aplab.app.reading.labels import is_label, tidy
from aplab.app.reading.layout import Layout
from aplab.app.reading.numbers import are_whole, is_missing, is_number, number_parser
from aplab.app.reading.sheet import Row, Sheet
from aplab.engine.arrays import Flags, Floats, Indices
from aplab.engine.notation import counted


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    layout: Layout
    decimal: Decimal
    values: Floats  # NaN where a cell holds no number
    rows: Indices  # their numbers in the file
    is_kept: Flags  # for each of the sheet's rows, from where the data start
    left_out: dict[int, str]  # why, by row number
    positions: tuple[int, ...] = ()  # of each column in the sheet, where some may be empty
    headings: tuple[str, ...] = ()  # "" where there is none
    labels: tuple[str, ...] = ()  # unique, and never empty
    numeric: tuple[int, ...] = ()  # the columns with no more words than numbers
    _texts: dict[int, list[str]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.values)

    def cells(self) -> Iterator[Row]:
        return compress(islice(self.sheet.rows(), self.layout.start, None), self.is_kept.tolist())

    def texts(self, column: int) -> list[str]:
        if column not in self._texts:
            position, tidied = self.positions[column], cache(tidy)  # pairs repeat their names
            self._texts[column] = [tidied(cell_at(cells, position)) for _, cells in self.cells()]
        return self._texts[column]

    def label(self, column: int | None) -> str:
        return "" if column is None else self.labels[column]

    def find(self, wanted: str) -> int:
        """By its label, in any letter case, or by its position."""
        if wanted in self.labels:
            return self.labels.index(wanted)
        for column, label in enumerate(self.labels):
            if tidy(wanted).casefold() in (label.casefold(), str(column + 1)):
                return column
        raise ReadError(f"There is no column “{wanted}”, only {listed(self.labels, 20)}.")

    def column(self, wanted: str | None, heading: re.Pattern[str] | None = None) -> int | None:
        """The one asked for, or else the first with such a heading."""
        if wanted is not None or heading is None:
            return self.find(wanted) if wanted else None
        return next((c for c, text in enumerate(self.headings) if heading.fullmatch(text)), None)

    def is_headed_as_label(self, column: int) -> bool:
        heading = self.headings[column]
        is_index = column == 0 and bool(self.layout.header) and not heading
        is_headed = is_index or is_label(heading)
        return is_headed and are_whole(self.values[:, column])

    def items(self, name: int | None, known: int | None, own: int | None, **values: Any) -> Dataset:
        """One item for each row, given the columns of names, classes and own preferences."""
        rows = tuple(self.rows.tolist())
        texts = [""] * len(self) if name is None else self.texts(name)
        names = unique(text or str(row) for text, row in zip(texts, rows, strict=True))
        texts = [] if known is None else self.texts(known)
        classes = tuple("" if text in ("NA", "NaN", "?", "#N/A") else text for text in texts)
        dataset = Dataset("", names, classes=classes, rows=rows, **values)
        return dataset if own is None else dataset.weighted(self.preferences(own))

    def preferences(self, column: int) -> Floats:
        """An empty cell follows the shared preference."""
        is_given = [not is_missing(text) or "#" in text for text in self.texts(column)]
        self.refuse(np.isnan(self.values[:, column]) & is_given, [column])
        return self.values[:, column].copy()

    def without(self, unwanted: Flags, reason: str) -> "Table":
        if not unwanted.any():
            return self
        is_kept = self.is_kept.copy()
        is_kept[is_kept] = ~unwanted
        left_out = self.left_out | dict.fromkeys(self.rows[unwanted].tolist(), reason)
        values, rows = self.values[~unwanted], self.rows[~unwanted]
        return replace(self, values=values, rows=rows, is_kept=is_kept, left_out=left_out)

    def complete(
        self, gaps: Flags, columns: list[int], options: ReadOptions, otherwise: dict[str, Any]
    ) -> "Table":
        """Without the rows that have gaps, if that is allowed; `gaps` covers the given columns."""
        incomplete = np.asarray(gaps.any(axis=1))
        if incomplete.any() and not options.drop_incomplete:
            label = f"Leave out {counted(int(incomplete.sum()), 'incomplete row')}"
            answers = {label: {"drop_incomplete": True}} | otherwise
            raise NeedsChoice(self._fault(gaps, columns), answers)
        self.refuse(gaps & incomplete.all(), columns)
        return self.without(incomplete, "incomplete")

    def refuse(self, faulty: Flags, columns: Sequence[int], advice: str = "") -> None:
        """Name the first faulty cell, if there is one; `faulty` covers the given columns."""
        if faulty.any():
            raise ReadError(f"{self._fault(faulty, columns)} {advice}".strip())

    def _fault(self, faulty: Flags, columns: Sequence[int]) -> str:
        row, offset = divmod(int(faulty.argmax()), len(columns))
        column = columns[offset]
        text = self.texts(column)[row][:40]
        fault = "is out of range"
        if np.isnan(self.values[row, column]):
            fault = "has the other decimal mark" if is_number(text) else "is not a number"
        fault = f"“{text}” {fault}" if text else "the cell is empty"
        heading = f" ({self.headings[column]})" if self.headings[column] else ""
        return f"Row {self.rows[row]}, column {self.positions[column] + 1}{heading}: {fault}."


class Found(NamedTuple):
    """What was made of a table."""

    dataset: Dataset
    table: Table  # without the rows that were left out
    note: str
    columns: list[int]  # those that the points or similarities came from
    decided: Mapping[str, Any]  # options


def cell_at(cells: list[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def read_table(
    sheet: Sheet, layout: Layout, decimal: Decimal, max_points: int, max_rows: int | None
) -> Table:
    if (first := next(islice(sheet.rows(), layout.start, None), None)) is None:
        raise ReadError("The file has a header, but no rows of data.")
    rows = islice(islice(sheet.rows(), layout.start, None), max_rows)
    in_bulk = decimal == "." and _plain_numbers(sheet, first[0], max_rows, layout.width, max_points)
    values, numbers = in_bulk or _any_numbers(rows, decimal, layout.width, max_points)
    is_kept = np.ones(len(values), np.bool_)
    table = Table(sheet, layout, decimal, values, numbers, is_kept, layout.left_out)

    # Words at the end, set off by an empty row, say where the data came from.
    is_remark = np.logical_and.accumulate(np.isnan(values[::-1]).all(axis=1))[::-1]
    if not is_remark[0]:
        is_set_off = np.logical_or.accumulate(is_remark & (np.diff(numbers, prepend=0) > 1))
        table = table.without(is_set_off, "below the table")
    return _with_columns(table)


def _plain_numbers(
    sheet: Sheet, first_row: int, max_rows: int | None, width: int, max_points: int
) -> tuple[Floats, Indices] | None:
    """An unbroken block of ordinary numbers, which NumPy reads five times as fast as we can."""
    lines = sheet.lines[first_row - 1 :]
    while lines and not lines[-1]:
        lines.pop()
    if lines := lines[:max_rows]:
        with suppress(ValueError):  # reading cell by cell will make sense of it, or name the fault
            check_cells(len(lines), width, max_points)
            separator = None if sheet.separator == " " else sheet.separator
            values = np.loadtxt(lines, delimiter=separator, comments=None, ndmin=2)
            if values.shape == (len(lines), width):
                return values, first_row + np.arange(len(lines))
    return None


def _any_numbers(
    rows: Iterator[Row], decimal: Decimal, width: int, max_points: int
) -> tuple[Floats, Indices]:
    parse, values, numbers = number_parser(decimal), array("d"), array("q")
    check_every = max(1, 100_000 // width)
    for count, (number, cells) in enumerate(rows):
        if len(cells) != width:
            if "".join(cells[width:]).strip() and any(map(is_number, cells[:width])):
                raise ReadError(
                    f"Row {number} has {len(cells)} cells, but the table has {width} columns. "
                    "A name that contains the separator needs quotation marks."
                )
            cells = cells[:width] + [""] * (width - len(cells))
        if not count % check_every:
            check_cells(count, width, max_points)
        values.extend(map(parse, cells))
        numbers.append(number)
    return np.frombuffer(values).reshape(-1, width), np.array(numbers, np.intp)


def _with_columns(table: Table) -> Table:
    """Tells the columns of numbers from those of words, and drops those with nothing at all."""
    headings = table.layout.header or [""] * table.layout.width
    absent = np.isnan(table.values)
    numbers = len(table) - absent.sum(axis=0)
    words, filled = np.zeros_like(numbers), numbers > 0
    if doubtful := np.flatnonzero(2 * numbers < len(table)).tolist():
        for row, (_, cells) in enumerate(islice(table.cells(), 10_000)):
            for column in doubtful:
                if absent[row, column] and (cell := cell_at(cells, column).strip()):
                    filled[column] = True
                    words[column] += not is_missing(cell)
    kept = [c for c, heading in enumerate(headings) if filled[c] or heading]
    return replace(
        table,
        values=table.values if len(kept) == len(filled) else table.values[:, kept],
        positions=tuple(kept),
        headings=tuple(headings[c] for c in kept),
        labels=unique(headings[c] or f"column {c + 1}" for c in kept),
        numeric=tuple(i for i, c in enumerate(kept) if numbers[c] >= max(1, words[c])),
    )
