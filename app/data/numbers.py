"""Numbers as people and spreadsheets write them."""

import math
import re
from typing import Literal

Decimal = Literal[".", ","]

_SPELLINGS = str.maketrans(
    dict.fromkeys("−–－", "-") | {"．": ".", "∞": "inf"} | dict.fromkeys("$€£¥%", "")
)
_NEGATIVE = re.compile(r"\((\d.*)\)|(\d.*)-")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([,'’ \xa0\u202f])\d{3}(?:\1\d{3})*(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([.'’ \xa0\u202f])\d{3}(?:\1\d{3})*(?:,\d*)?"),
}


def written_number(text: str, decimal: Decimal = ".") -> float:
    """NaN where the text is no number."""
    text = text.translate(_SPELLINGS).strip()
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    if grouped := _GROUPED[decimal].fullmatch(text):
        text = text.replace(grouped[1], "")
    if "_" in text or (decimal == "," and "." in text):
        return math.nan
    try:
        return float(text.replace(decimal, "."))
    except ValueError:
        return math.nan


def typed_number(text: str) -> float:
    """One number on its own, so that no others tell which the decimal mark is."""
    plain = text.replace(" ", "")
    if not plain:
        raise ValueError("Type a number.")
    as_point, as_comma = written_number(plain, "."), written_number(plain, ",")
    if math.isnan(as_point) and math.isnan(as_comma):
        raise ValueError(f"“{text[:40]}” is not a number.")
    if "," in plain and not math.isnan(as_point - as_comma):
        raise ValueError(f"Does “{text}” have a decimal comma? Use a point, or no separator.")
    return as_comma if math.isnan(as_point) else as_point
