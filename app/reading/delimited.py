"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.limits import check_columns, check_lines
from aplab.app.data.numbers import Decimal
from aplab.app.reading.numbers import DECIMAL_CHOICES, is_number, is_word
from aplab.app.reading.sheet import Row, Sheet

EXCEL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}

# "#" alone heads a column of row numbers, and "#N/A" is a spreadsheet's failed formula.
_COMMENT = re.compile(r"\s*(#(?![,;\t]|N/A|[A-Z/0]+[!?])|%(?![,;\t])|//|```|sep=.$)")
_RULE = re.compile(r"\|[-:| ]+\|\s*$")  # under the header of a Markdown table
_COMMENT_MARKS = "#%/`=|"  # either of those needs one of these
_DOCUMENT = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<[!?a-z]|%PDF)')


def read_text(content: bytes | str, decimal: Decimal | None, max_points: int) -> Sheet:
    text = content.removeprefix("\ufeff") if isinstance(content, str) else _decoded(content)
    if _DOCUMENT.match(text):
        raise ReadError("This is JSON or a document, not a table. Save it as CSV or xlsx.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_lines(text.count("\n"), max_points)
    lines = text.split("\n")
    comments = _take_comments(lines) if any(mark in text for mark in _COMMENT_MARKS) else {}
    separator = _separator(lines, decimal)
    if separator == " " and not _is_single_spaced(text):
        lines = [" ".join(line.split()) for line in lines]
    longest = max(lines, key=len)
    check_columns(longest.count(separator))
    in_bulk = lines if len(longest) < csv.field_size_limit() else []
    sheet = Sheet(partial(_rows, lines, separator), separator, comments=comments, lines=in_bulk)
    if separator == "," and decimal is None:
        _ask_if_commas_may_be_decimal(lines)
    return sheet


def split_line(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = " ".join(line.split())
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _take_comments(lines: list[str]) -> dict[int, str]:
    """Blank the comment lines, and return them by row number."""
    comments = {}
    for index, line in enumerate(lines):
        if line and not line[0].isdigit() and (_COMMENT.match(line) or _RULE.match(line)):
            comments[index + 1], lines[index] = line, ""
    return comments


def _is_single_spaced(text: str) -> bool:
    words = text.replace("\n", " ")
    return words.isprintable() and "  " not in words and " " not in text[:1] + text[-1:]


def _decoded(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # A table of numbers is no prose to be judged by its look, which takes UTF-8 with "−" in it
    # for Windows-1252. With nothing too messy, the first encoding that fits wins.
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=float("inf"), cp_isolation=EXCEL_ENCODINGS
    ).best()
    if match is None:
        raise ReadError("This is not a text file or a workbook. Save it as CSV UTF-8 or xlsx.")
    return str(match)


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            last = reader.line_num
            if last > number:
                # Strictly, or a stray quotation mark would swallow the rows after it unseen.
                spanned = (line + "\n" for line in lines[number - 1 : last])
                cells = next(
                    csv.reader(spanned, delimiter=separator, skipinitialspace=True, strict=True)
                )
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield number, cells
            number = last + 1
    except csv.Error:
        raise ReadError(
            f"Row {number} has an unclosed quotation mark or an enormous cell."
        ) from None


def _first_lines(lines: Iterable[str]) -> list[str]:
    return [line[:400] for line in islice(filter(re.compile(r"\d|\binf\b|∞").search, lines), 60)]


def _separator(lines: list[str], decimal: Decimal | None) -> str:
    """The first that sets numbers free in most lines; the rarer marks are the surer signs."""
    sample = _first_lines(lines)
    order = "\t;| ," if decimal == "," else "\t;|,"
    for separator in order:
        freed = sum(_frees_numbers(line, separator) for line in sample)
        if freed and 2 * freed >= len(sample):
            return separator
    return " "


def _frees_numbers(line: str, separator: str) -> bool:
    cells = split_line(line, separator)
    glued = any(
        len(parts := cell.split()) > 1 and all(map(is_number, parts)) and not is_number(cell)
        for cell in cells
    )
    return (len(cells) > 1 or separator == " ") and any(map(is_number, cells)) and not glued


def _ask_if_commas_may_be_decimal(lines: list[str]) -> None:
    """Lines like 1,5 are two columns, unless something points to a single one."""
    first, *rest = islice(filter(str.strip, lines), 60)
    titled = "," not in first and is_word(first)
    body = rest if titled else [first, *rest]
    if all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in body) and (
        titled or any("," not in line or re.search(r",0\d", line) for line in body)
    ):
        index, example = next(item for item in enumerate(lines) if "," in item[1])
        raise NeedsChoice(
            f"In row {index + 1}, “{example}” could be two numbers or one with a decimal comma.",
            "decimal",
            DECIMAL_CHOICES,
        )
