"""How points and numbers are written, the same on the page, in lessons and in notebooks."""

import math
import re
from string import ascii_uppercase


def letter_name(index: int) -> str:
    """A, B, … Z, AA, AB, …, like the columns of a spreadsheet."""
    rest, last = divmod(index, 26)
    return (letter_name(rest - 1) if rest else "") + ascii_uppercase[last]


def letter_names(count: int) -> tuple[str, ...]:
    return tuple(letter_name(index) for index in range(count))


def number(value: float, decimals: int = 2) -> str:
    """A rounded number with a real minus sign and no trailing zeros."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if decimals > 5 or abs(value) >= (1e9 if decimals else 1e6):
        return significant(round(value, decimals), 4)
    text = f"{value:z.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).replace("-", "−")


def significant(value: float, digits: int = 3) -> str:
    """For quantities that span many orders of magnitude."""
    text = f"{float(f'{value:.{digits}g}'):z.{max(digits, 6)}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−")


def operand(value: float, decimals: int = 2) -> str:
    """A number that follows an operator, in brackets if negative: 1 − (−9)."""
    return bracketed(number(value, decimals))


def bracketed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
