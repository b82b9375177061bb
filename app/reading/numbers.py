"""Which cells hold numbers, and with which decimal mark."""

import math
import re
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from aplab.app.data.errors import NeedsChoice
from aplab.app.data.numbers import Decimal, written_number
from aplab.app.reading.sheet import Row, StoredNumber
from aplab.engine.arrays import Floats

DECIMAL_ANSWERS = {"Decimal point: 1.5": {"decimal": "."}, "Decimal comma: 1,5": {"decimal": ","}}

_MISSING = re.compile(r"|n/?a|nan|null|none|missing|[-–—?.]+|#[a-z/0]+[!?]|#n/a", re.IGNORECASE)


def parse_number(cell: str, decimal: Decimal = ".") -> float:
    """NaN where the cell holds no number."""
    return float(cell) if isinstance(cell, StoredNumber) else written_number(cell, decimal)


def number_parser(decimal: Decimal) -> Callable[[str], float]:
    """parse_number for millions of cells: plain numbers and repeated words take a short cut."""
    careful = lru_cache(50_000, typed=True)(partial(parse_number, decimal=decimal))

    def parse(cell: str) -> float:
        if cell[:1].isalpha() or "_" in cell or (decimal == "," and "." in cell):
            return careful(cell)
        try:
            return float(cell if decimal == "." else cell.replace(",", "."))
        except ValueError:
            return careful(cell)

    return parse


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return not (math.isnan(parse_number(cell, ".")) and math.isnan(parse_number(cell, ",")))


def is_missing(cell: str) -> bool:
    """Empty, or one of the usual ways of saying so."""
    return _MISSING.fullmatch(cell.strip()) is not None


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def are_whole(values: Floats) -> bool:
    """Gaps aside."""
    known = values[~np.isnan(values)]
    return bool(known.size and np.isfinite(known).all() and (known == np.round(known)).all())


def counts_rows(values: Floats) -> bool:
    """0, 1, 2, … or 1, 2, 3, …"""
    return values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))


def decide_decimal(rows: list[Row], separator: str | None) -> Decimal:
    if separator != ";" and not any("," in "".join(cells) for _, cells in rows):
        return "."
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
        raise NeedsChoice(f"{doubt} Which is the decimal mark?", DECIMAL_ANSWERS)
    return "," if only_comma > only_point else "."
