"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.limits import check_columns, check_lines
from aplab.app.data.options import ReadOptions
from aplab.app.reading.labels import AXIS
from aplab.app.reading.numbers import DECIMAL_ANSWERS, is_number, is_word
from aplab.app.reading.sheet import Row, Sheet

EXCEL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Space"}
WHOLE_LINES = "\x1f"  # a separator that no line has

# "#" alone heads a column of row numbers, "#N/A" is a failed formula, and "|--|" is Markdown.
_COMMENT = re.compile(r"\s*([#%](?![,;\t]|N/A|[A-Z/0]+[!?])|//|```|sep=.$|\|[-:| ]+\|\s*$)")
_OTHER_FORMATS = {
    "JSON": r'\s*(\{\s*"|\[\s*[\[{])',
    "a document": r"\s*(<[!?]|<(html|table)|%PDF)",
    "a Matrix Market file": r"%%MatrixMarket",
    "a TSPLIB file": r"(?s).{0,2000}\n\s*(NODE_COORD|EDGE_WEIGHT)_SECTION",
}
_ARFF_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.IGNORECASE)


def read_text(content: bytes | str, options: ReadOptions, max_points: int) -> Sheet:
    text, encoding = (
        (content, None) if isinstance(content, str) else decoded(content, options.encoding)
    )
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    for name, mark in _OTHER_FORMATS.items():
        if re.match(mark, text):
            raise ReadError(f"This is {name}, which is not read. Save the table as CSV or xlsx.")
    check_lines(text.count("\n"), max_points)
    lines = text.split("\n")
    if re.search(r"(?im)^\s?@relation\s", text[:100_000]):
        lines = _arff_as_csv(lines)

    marked = enumerate(lines, 1) if any(mark in text for mark in "#%/`=|") else ()
    comments = {number: line for number, line in marked if _COMMENT.match(line)}
    for number in comments:
        lines[number - 1] = ""
    sample = list(islice(filter(str.strip, lines), 20 if len(text) > 2_000 * len(lines) else 100))
    separator = _separator(sample, options)
    if separator == "," and options.decimal is None:
        _ask_if_commas_may_be_decimal(sample)
    if comments and sample:
        _uncomment(lines, comments, sample, separator)
    check_columns(max(lines, key=len).count(separator))
    return Sheet(partial(_rows, lines, separator), None, (), separator, encoding, comments, lines)


def decoded(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    from charset_normalizer import from_bytes

    # A table of numbers is no prose to be judged by its look, which takes UTF-8 with "−" in it
    # for Windows-1252. With nothing too messy, the first encoding that fits wins.
    encodings = [encoding] if encoding else EXCEL_ENCODINGS
    match = from_bytes(
        content, steps=1, chunk_size=1, threshold=float("inf"), cp_isolation=encodings
    ).best()
    if match is None:
        expected = f"text in {encoding}" if encoding else "text or a workbook"
        raise ReadError(f"This is not {expected}. Save it as CSV UTF-8 or xlsx.")
    return str(match), match.encoding


def _arff_as_csv(lines: list[str]) -> list[str]:
    """Weka lists the headings one a line, above "@data". Every row keeps its number."""
    names = ("".join(match.groups("")) for match in map(_ARFF_ATTRIBUTE.match, lines) if match)
    header = ",".join(f'"{name}"' for name in names)
    lines = [header if line.strip().lower() == "@data" else line for line in lines]
    return ["" if line.lstrip().startswith("@") else line.replace("'", '"') for line in lines]


def _separator(sample: list[str], options: ReadOptions) -> str:
    """The first that sets numbers free in most rows; the rarer marks are the surer signs."""
    order = "\t;|," if options.kind == "words" else "\t;| ," if options.decimal == "," else "\t;|, "
    for separator in order:
        rows = [cells[:20] + cells[20:][-20:] for cells in _split(sample, separator)]
        with_digits = sum(bool(re.search(r"\d", "".join(cells))) for cells in rows)
        freed = [c for c in rows if any(map(is_number, c)) and not any(map(_is_glued, c))]
        if freed and len(freed) >= max(with_digits / 2, len(rows) / 3):
            if 2 * sum(len(cells) > 1 for cells in freed) >= len(freed):
                return separator
            if separator == " ":
                return WHOLE_LINES
    return next((mark for mark in "\t;|," if all(mark in line for line in sample)), WHOLE_LINES)


def _is_glued(cell: str) -> bool:
    parts = cell.split()[:20]
    return len(parts) > 1 and all(map(is_number, parts)) and not is_number(cell)


def _uncomment(lines: list[str], comments: dict[int, str], sample: list[str], mark: str) -> None:
    """A name may begin like a comment, as in "#2 Store", and NumPy writes its header as one."""
    rows = [cells for cells in _split(sample, mark) if any(map(is_number, cells))]
    shapes = {tuple(map(is_word, cells)) for cells in rows}
    first, is_words = lines.index(sample[0]), mark == WHOLE_LINES and 2 * len(rows) < len(sample)
    for number, line in list(comments.items()):
        cells = next(iter(_split([line], mark)), [])
        if tuple(map(is_word, cells)) in shapes or (is_words and line[1:2].isalnum()):
            lines[number - 1] = comments.pop(number)
        elif number == first and rows and rows[:1] == _split(sample[:1], mark):
            heads = next(iter(_split([line.lstrip("# ")], mark)), [])
            # Between spaces, any remark with the right number of words would fit.
            if len(heads) == len(rows[0]) and (mark in ",;\t" or any(map(AXIS.fullmatch, heads))):
                lines[number - 1] = comments.pop(number).lstrip("# ")


def _ask_if_commas_may_be_decimal(sample: list[str]) -> None:
    """Lines like 1,5 are two columns, unless something points to a single one."""
    titled = "," not in sample[0] and is_word(sample[0])
    body = sample[titled:]
    if all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in body) and (
        titled or any("," not in line or re.search(r",0\d", line) for line in body)
    ):
        example = next(line for line in body if "," in line)
        message = f"“{example}” could be two numbers or one with a decimal comma."
        raise NeedsChoice(message, DECIMAL_ANSWERS)


def _split(lines: list[str], separator: str) -> list[list[str]]:
    """Leniently, for lines that are only looked at."""
    try:
        return list(_reader(lines, separator))
    except csv.Error:
        return []


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    reader, number = _reader(lines, separator), 1
    try:
        for cells in reader:
            last = reader.line_num
            if last > number:
                # Strictly, or a stray quotation mark would swallow the rows after it unseen.
                spanned = (line + "\n" for line in lines[number - 1 : last])
                cells = next(_reader(spanned, separator, strict=True))
            if cells and (cells[0].strip() or "".join(cells).strip()):
                yield number, cells
            number = last + 1
    except csv.Error:
        raise ReadError(f"Row {number} has an unclosed quotation mark or a huge cell.") from None
