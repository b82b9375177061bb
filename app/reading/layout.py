"""Where the data start: titles, the header, and a row of units come before them."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.options import ReadOptions, YesOrNo
from aplab.app.reading.labels import ID, NAME, tidy
from aplab.app.reading.numbers import is_number, is_word
from aplab.app.reading.sheet import Row, Sheet


class Layout(NamedTuple):
    start: int  # how many rows come before the data
    width: int
    header: list[str]  # empty if there is none
    left_out: dict[int, str]  # why, by row number


def find_layout(sheet: Sheet, sample: list[Row], options: ReadOptions) -> Layout:
    numbers, rows = zip(*sample, strict=True)
    body = [cells for cells in rows[:300] if any(map(is_number, cells))]
    is_words = options.kind == "words" or 5 * len(body) < len(rows[:300])
    body = list(rows) if is_words else body[len(body) // 3 :]  # later rows are surer to be data
    widths = Counter(map(len, body))
    width = max(widths, key=lambda width: (widths[width], width))
    if len(widths) == len(body) > 1:  # a triangle
        width = max(len(cells) for _, cells in sheet.rows())
    numeric = [column for column in range(width) if _mostly_numbers(body, column)]

    def over_numbers(cells: list[str]) -> list[str]:
        return [cells[column].strip() for column in numeric if column < len(cells)]

    def is_data(cells: list[str]) -> bool:
        return 2 * sum(map(is_number, over_numbers(cells))) > len(numeric) and not _is_detail(cells)

    def is_header(cells: list[str]) -> bool:
        fits = len(cells) >= width - 1 and (sheet.separator != " " or len(cells) <= width)
        is_title = _is_detail(cells) or (width > 1 and not "".join(cells[1:]).strip())
        heads = over_numbers(_aligned(cells, width))
        is_wordy = 2 * sum(map(is_word, heads)) >= len(numeric) and not any(map(is_number, heads))
        return fits and is_wordy and not is_title

    first_full = next((i for i, cells in enumerate(rows) if is_data(cells)), 0)
    header, units = options.header, False
    if header != "no" and (wordy := [i for i in range(first_full) if is_header(rows[i])]):
        # Of adjacent rows of words, groups and units repeat or leave gaps; the header does not.
        block = [i for i in wordy if numbers[wordy[-1]] - numbers[i] == wordy[-1] - i]
        top, header = max(block, key=lambda i: len(set(filter(None, rows[i])))), "yes"
        units = top + 1 < first_full and _are_units(over_numbers(rows[top + 1]), rows[top + 1])
    else:
        top = next((i for i in range(first_full) if not _is_title(rows[i])), first_full)
        if top and not header and sheet.separator == "," and 1 < len(rows[top - 1]) < width - 1:
            raise ReadError(
                f"Row {numbers[top - 1]} has fewer headings than the rows below have cells. "
                "Numbers with a decimal comma need quotation marks, or semicolons between them."
            )
        header = header or _judge(sample[top:][:50], [*map(over_numbers, rows[top:][:50])])

    headings = [*map(tidy, _aligned(rows[top], width))] if header == "yes" else []
    left_out = dict.fromkeys(numbers[:top], "above the table")
    left_out |= {numbers[top + 1]: "units"} if units else {}
    return Layout(top + bool(headings) + units, max(width, len(headings)), headings, left_out)


def _mostly_numbers(rows: list[list[str]], column: int) -> bool:
    cells = [cells[column] for cells in rows if column < len(cells)]
    numbers = sum(map(is_number, cells))
    return numbers > 0 and (2 * numbers >= len(cells) or numbers >= sum(map(is_word, cells)))


def _is_detail(cells: list[str]) -> bool:
    return cells[0].rstrip().endswith((":", "="))  # "Rows: 25"


def _is_title(cells: list[str]) -> bool:
    is_count = re.fullmatch(r"\s*([2-9]|[1-9]\d+)\s*", ",".join(cells)) is not None
    return is_count or _is_detail(cells) or all(is_word(cell) for cell in cells if cell.strip())


def _are_units(units: list[str], row: list[str]) -> bool:
    """A row with a name, or over a lone column, may as well be faulty data."""
    is_bare = len(row) > 1 and sum(map(is_word, row)) == sum(map(is_word, units))
    return all(is_word(unit) or unit in "-–—" for unit in units) and (is_bare or "(" in str(units))


def _aligned(cells: list[str], width: int) -> list[str]:
    """R and pandas leave out the heading of the row names."""
    return [""] * (width - len(cells)) + cells


def _judge(rows: list[Row], numbers: list[list[str]]) -> YesOrNo:
    """Is a first row a header, though like the rest? Years and pandas' 0, 1, 2 head columns."""
    (number, first), heads = rows[0], numbers[0]
    corner, *down = (tidy(cells[0]) for _, cells in rows)
    across, is_heading = [*map(tidy, first[1:])], NAME.fullmatch(corner) or ID.fullmatch(corner)
    if not down:
        return "no"
    if not corner and all(down) and (_rising(across) or across[: len(down)] == down):
        return "yes"
    if is_heading and (_rising(across) or any(map(is_word, heads))):
        return "yes"
    is_whole = all(cell.lstrip("-").isdecimal() for cell in numbers[1])
    stands_out = _rising(heads) and not any(map(_rising, numbers[1:]))
    stands_out = stands_out and (
        len(heads) > 3 or len(heads[0]) == 4 or (heads[0] == "0" and not is_whole)
    )
    if is_heading or stands_out or any(map(is_word, heads)):
        raise NeedsChoice(
            f"Row {number} could be the header or data: “{tidy(', '.join(first))[:60]}”.",
            {"It names the columns": {"header": "yes"}, "It is data": {"header": "no"}},
        )
    return "no"


def _rising(cells: list[str]) -> bool:
    whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(a) < int(b) for a, b in pairwise(cells))
