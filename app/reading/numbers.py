"""Which cells hold numbers, and with which decimal mark."""

import math
import re
from collections.abc import Callable
from functools import partial

from aplab.app.data.errors import NeedsChoice
from aplab.app.data.numbers import Decimal, written_number
from aplab.app.reading.sheet import Row, StoredNumber

DECIMAL_CHOICES = ((".", "Decimal point: 1.5"), (",", "Decimal comma: 1,5"))

_MISSING = re.compile(r"|n/?a|nan|null|none|missing|[-–—?.]+|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)


def parse_number(cell: str, decimal: Decimal = ".") -> float:
    """NaN where the cell holds no number."""
    return float(cell) if isinstance(cell, StoredNumber) else written_number(cell, decimal)


def number_parser(decimal: Decimal) -> Callable[[str], float]:
    """parse_number for millions of cells: plain numbers and repeated words take a short cut."""
    unusual: dict[str, float] = {}
    careful = partial(parse_number, decimal=decimal)

    def with_point(cell: str) -> float:
        if cell in unusual:
            return unusual[cell]
        try:
            return math.nan if "_" in cell else float(cell)
        except ValueError:
            unusual[cell] = careful(cell)
            return unusual[cell]

    def with_comma(cell: str) -> float:
        if "." in cell or cell.count(",") > 1:
            return careful(cell)
        try:
            return math.nan if "_" in cell else float(cell.replace(",", "."))
        except ValueError:
            return careful(cell)

    return with_point if decimal == "." else with_comma


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return not (math.isnan(parse_number(cell, ".")) and math.isnan(parse_number(cell, ",")))


def is_missing(cell: str) -> bool:
    """Empty, or one of the usual ways of saying so."""
    return _MISSING.fullmatch(cell.strip()) is not None


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def decide_decimal(rows: list[Row], separator: str | None) -> Decimal:
    only_point = only_comma = 0
    doubt = ""
    for number, cells in rows:
        for cell in cells:
            if isinstance(cell, StoredNumber) or ("," not in cell and "." not in cell):
                continue
            as_point, as_comma = parse_number(cell, "."), parse_number(cell, ",")
            if math.isnan(as_point) or math.isnan(as_comma):
                only_point += not math.isnan(as_point)
                only_comma += not math.isnan(as_comma)
            elif not doubt and ("," in cell or separator == ";"):
                doubt = f"In row {number}, “{cell}” could be {as_point:g} or {as_comma:g}."
    if doubt and not only_point and not only_comma:
        raise NeedsChoice(f"{doubt} Which is the decimal mark?", "decimal", DECIMAL_CHOICES)
    return "," if only_comma > only_point else "."
