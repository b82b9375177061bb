"""Where the data start: titles, the header, and a row of units come before them."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.reading.delimited import split_line
from aplab.app.reading.labels import AXIS, ID, NAME, PREFERENCE, tidy
from aplab.app.reading.numbers import is_missing, is_number, is_word
from aplab.app.reading.sheet import Row, Sheet

HEADER_CHOICES = (("yes", "The first row names the columns"), ("no", "The first row is data"))


@dataclass(frozen=True)
class Layout:
    start: int  # how many rows come before the data
    width: int
    header: list[str] | None
    skipped: list[int]  # the numbers of the rows before the data, the header aside


def find_layout(sheet: Sheet, sample: list[Row], header: str | None) -> Layout:
    body = [cells for _, cells in sample if any(map(is_number, cells))]
    if not body:
        ignored = " (lines that start with # are comments)" if sheet.comments else ""
        raise ReadError(
            f"The file has no rows of numbers{ignored}."
            if sample
            else f"The file is empty{ignored}."
        )
    # The later rows are the least likely to be anything but data.
    body = body[len(body) // 3 :][-200:]
    widths = Counter(map(len, body))
    width = max(widths, key=lambda width: (widths[width], width))
    rows = [cells + [""] * (width - len(cells)) for _, cells in sample[:200]]
    numeric = [column for column in range(width) if _mostly_numbers(body, column)]

    first_sure = next((i for i, cells in enumerate(rows) if _is_data(cells, numeric, 0.5)), 0)
    wordy = [
        index
        for index in range(first_sure)
        if _is_header(sample[index][1], numeric, width, sheet.separator)
    ]
    heading: int | None = None
    if wordy and header != "no":
        heading, start = _heading_and_start(sample, wordy, numeric)
        if start < first_sure and not "".join(rows[start]).strip("-–— "):
            start += 1  # units, all of them dashes
    else:
        start = next((i for i in range(first_sure) if _is_data(rows[i], numeric, 0)), first_sure)
        if header is None:
            _refuse_misfit_header(sample, start, width, sheet.separator)
        if header == "yes" or (header is None and _numbers_are_header(sample[start:], numeric)):
            heading, start = start, start + 1

    if heading is not None:
        labels: list[str] | None = _aligned(sample[heading][1], width)
    else:
        labels = None if header == "no" else _commented_header(sheet, sample[start][0], width)
    if header == "yes" and not wordy and heading is not None:
        commented = _commented_header(sheet, sample[heading][0], width)
        if commented:
            labels, start, heading = commented, heading, None
    skipped = [sample[index][0] for index in range(start) if index != heading]
    return Layout(start, max(width, len(labels or ())), labels, skipped)


def _mostly_numbers(rows: list[list[str]], column: int) -> bool:
    cells = [cells[column] for cells in rows if column < len(cells)]
    numbers = sum(map(is_number, cells))
    return numbers > 0 and (2 * numbers >= len(cells) or numbers >= sum(map(is_word, cells)))


def _is_data(cells: list[str], numeric: list[int], share: float) -> bool:
    is_detail = cells[0].rstrip().endswith((":", "="))  # "Rows: 25"
    numbers = sum(is_number(cells[column]) for column in numeric)
    return not is_detail and numbers > share * len(numeric)


def _is_header(cells: list[str], numeric: list[int], width: int, separator: str | None) -> bool:
    if len(cells) < width - 1 or (separator == " " and len(cells) > width):
        return False
    aligned = _aligned(cells, width)
    over_numbers = [aligned[column] for column in numeric]
    is_title = width > 1 and sum(bool(cell.strip()) for cell in cells) == 1 and cells[0].strip()
    words = sum(map(is_word, over_numbers))
    if is_title or cells[0].rstrip().endswith(":") or any(map(is_number, over_numbers)):
        return False
    return words > 0 and 2 * words >= len(numeric)


def _aligned(cells: list[str], width: int) -> list[str]:
    """R and pandas leave out the heading of the row names."""
    return [""] * (width - len(cells)) + [tidy(cell) for cell in cells]


def _heading_and_start(sample: list[Row], wordy: list[int], numeric: list[int]) -> tuple[int, int]:
    """Of adjacent rows of words, groups and units repeat or leave gaps; the header does not."""
    block = [wordy[-1]]
    while block[0] - 1 in wordy and sample[block[0] - 1][0] == sample[block[0]][0] - 1:
        block.insert(0, block[0] - 1)
    heading = max(block, key=lambda index: len(set(filter(None, sample[index][1]))))
    # Over a lone column of numbers, a second row of words may as well be a faulty value.
    bracketed = any(cell.startswith(("(", "[")) for cell in sample[block[-1]][1])
    return heading, (block[-1] if len(numeric) > 1 or bracketed else heading) + 1


def _refuse_misfit_header(sample: list[Row], start: int, width: int, separator: str | None) -> None:
    if start == 0 or separator in (" ", None):
        return
    number, cells = sample[start - 1]
    if number + 1 == sample[start][0] and 1 < len(cells) < width and all(map(is_word, cells)):
        raise ReadError(
            f"Row {number} names {len(cells)} columns, but the rows below have {width} cells. "
            "Numbers with a decimal comma need quotation marks, or semicolons between them."
        )


def _numbers_are_header(rows: list[Row], numeric: list[int]) -> bool:
    """Years, times and pandas' 0, 1, 2 head columns too."""
    (number, first), below = rows[0], [cells for _, cells in rows[1:50]]
    if not below:
        return False
    corner = first[0].strip()
    heads = [(column, first[column].strip()) for column in numeric if column < len(first)]
    if not corner and all(cells[0].strip() for cells in below):
        rest = [cell.strip() for cell in first[1:]]
        counts = [str(count) for count in range(len(rest) + 1)]
        down = [cells[0].strip() for cells in below]
        numbered = rest in (counts[:-1], counts[1:]) and down[:2] in (["0", "1"], ["1", "2"])
        if numbered or rest[: len(down)] == down or (0 not in numeric and _rising(rest)):
            return True
    if NAME.fullmatch(corner) or ID.fullmatch(corner):
        return True
    for column, cell in heads:
        if is_word(cell):
            raise NeedsChoice(
                f"Row {number}, column {column + 1}: “{cell[:40]}” is not a number. "
                "Correct it, unless this row names the columns.",
                "header",
                HEADER_CHOICES,
            )
    if _stands_out([cell for _, cell in heads], below, numeric):
        raise NeedsChoice(
            f"Row {number} holds rising whole numbers, unlike the rows below. "
            "Does it name the columns, or is it data?",
            "header",
            HEADER_CHOICES,
        )
    return False


def _rising(cells: list[str]) -> bool:
    whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(a) < int(b) for a, b in pairwise(cells))


def _stands_out(heads: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    if not _rising(heads):
        return False
    others = [[cells[column] for column in numeric if column < len(cells)] for cells in below]
    fractional = 2 * sum(not any(re.fullmatch(r"-?\d+", c) for c in row) for row in others)
    counting = int(heads[-1]) - int(heads[0]) == len(heads) - 1
    years = all(1800 < int(head) < 2200 for head in heads)
    if fractional > len(others):
        return len(heads) > 2 or years or (counting and heads[0] == "0")
    lone = not any(map(_rising, others))
    return lone and (years or (counting and len(heads) > 3 and int(heads[0]) <= 1))


def _commented_header(sheet: Sheet, first_row: int, width: int) -> list[str] | None:
    """NumPy writes its header as a comment."""
    comment = sheet.comments.get(first_row - 1, "").strip()
    if sheet.separator is None or not comment.startswith("#"):
        return None
    cells = [tidy(cell) for cell in split_line(comment.lstrip("#")[:100_000], sheet.separator)]
    if len(cells) != width or any(is_number(cell) or is_missing(cell) for cell in cells):
        return None
    # Between spaces, any remark with the right number of words would fit.
    known = any(kind.fullmatch(cell) for cell in cells for kind in (AXIS, ID, NAME, PREFERENCE))
    return cells if known or sheet.separator != " " else None
