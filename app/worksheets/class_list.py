"""Students' names from a class list: one a line, or a table with a header."""

import csv
import re
from contextlib import suppress
from pathlib import Path

from aplab.app.data.limits import MEGABYTE, check_size
from aplab.app.data.words import unique
from aplab.app.reading.delimited import decoded
from aplab.app.reading.labels import tidy

MOST_BYTES = 2 * MEGABYTE
LONGEST_NAME = 200  # characters; more would not fit at the top of a sheet
HEADER_WITHIN = 10  # lines
SEPARATORS = ",;\t|"

# Headings are compared in lower case, without spaces or punctuation. "Student #" is no name.
HEADINGS = {
    "first": "(student)?(first|given|fore)(names?)?|vorname|prénom|voornaam",
    "last": "(student)?(last|family|sur)(names?)?|nachname|nomdefamille|apellidos?|achternaam",
    "full": "(full|display|students?|pupils?|participants?|learners?)+names?|nameofstudent",
    "name": "names?|nom|nombre|nome|naam",
    "person": "(student|pupil|participant|learner)s?",
    "half": "(first|given|fore|last|family|sur)names?",  # a lone "Last" may be somebody
}
# The columns that make up a name, surest first. Beside "Surname", "Name" is only half of one.
WAYS = ("first last", "full", "first name", "name last", "name", "person", "half")
NUMBER_OR_EMAIL = re.compile(r"[A-Za-z]?[\d ./-]+|\S+@\S+")


def read_names(path: Path) -> list[str]:
    """In the file's order. A repeated name is another student: "Ann Lee (2)"."""
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        check_size(len(content), MOST_BYTES)
        return list(unique(_names(_lines(content))))
    except OSError as error:
        raise OSError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"Cannot read names from {path}. {error}") from None


def _lines(content: bytes) -> list[str]:
    with suppress(ValueError):
        if "\0" not in (text := decoded(content)[0]):
            return re.sub(r"(?m)^```.*", "", text).splitlines(keepends=True)
    raise ValueError("It is not plain text. Save it as CSV UTF-8.")


def _names(lines: list[str]) -> list[str]:
    by_line = _in_table(lines)
    if by_line is None:
        by_line = _in_list(lines)
    if not by_line:
        raise ValueError("It has none.")
    for number, name in by_line.items():
        if not 0 < len(name) <= LONGEST_NAME:
            raise ValueError(f"Line {number} needs a name of 1 to {LONGEST_NAME} characters.")
    return list(by_line.values())


def _in_table(lines: list[str]) -> dict[int, str] | None:
    """The names under a header, by line number. None if there is no header."""
    top = [_split(line) for line in lines[:HEADER_WITHIN]]
    headers = (
        (start, separator, cells, columns)
        for way in WAYS
        for start, (separator, cells) in enumerate(top, 1)
        if (columns := _columns(cells, way))
    )
    if not (surest := next(headers, None)):
        return None
    start, separator, header, columns = surest
    names, number = {}, start + 1
    rows = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            if len(header) == 1:  # so a comma is part of a name
                row = [", ".join(filter(None, row))]
            cells = [tidy(cell) for cell in row] + [""] * len(header)
            if any(cells[len(header) :]):
                raise csv.Error("more cells than headings")
            if any(cells) and cells[: len(header)] != header:
                names[number] = tidy(" ".join(cells[column] for column in columns))
            number = start + rows.line_num + 1
    except csv.Error as error:
        advice = f'A cell that holds {separator!r} goes in quotes: "Lee{separator} Ann".'
        raise ValueError(f"Line {number} does not fit the header ({error}). {advice}") from None
    return names


def _columns(cells: list[str], way: str) -> list[int]:
    """Where the headings of this way to write a name are, if all are there."""
    headings = [re.sub(r"[^\w#]|_", "", cell.lower()) for cell in cells]
    found = [
        [column for column, text in enumerate(headings) if re.fullmatch(HEADINGS[kind], text)]
        for kind in way.split()
    ]
    return [columns[0] for columns in found] if all(found) else []


def _in_list(lines: list[str]) -> dict[int, str]:
    """Each line is a name as it stands, such as "Lee, Ann", unless most look like a table's."""
    names, table_rows = {}, []
    for number, line in enumerate(lines, 1):
        if cells := list(filter(None, _split(line)[1])):
            is_quoted = len(cells) == 1 and line.rstrip(SEPARATORS + " \r\n").endswith('"')
            names[number] = cells[0] if is_quoted else tidy(line).strip(SEPARATORS + " ")
            if len(cells) > 2 or (len(cells) == 2 and any(map(NUMBER_OR_EMAIL.fullmatch, cells))):
                table_rows.append(number)
    if len(table_rows) > len(names) / 2:
        raise ValueError(
            f"Line {table_rows[0]} holds more than one name can. Give one name a line, or a header "
            "that has a column “Name”, or “First name” and “Last name”."
        )
    return names


def _split(line: str) -> tuple[str, list[str]]:
    """At the separator that gives the most cells."""
    rows = {s: next(csv.reader([line], delimiter=s, skipinitialspace=True), []) for s in SEPARATORS}
    separator = max(rows, key=lambda s: len(rows[s]))
    return separator, [tidy(cell) for cell in rows[separator]]
