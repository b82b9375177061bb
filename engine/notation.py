"""How points and numbers are written, the same on the page, in lessons and in notebooks."""

from string import ascii_uppercase


def letter_name(index: int) -> str:
    """A, B, … Z, AA, AB, …, like the columns of a spreadsheet."""
    rest, last = divmod(index, 26)
    return (letter_name(rest - 1) if rest else "") + ascii_uppercase[last]


def letter_names(count: int) -> tuple[str, ...]:
    return tuple(letter_name(index) for index in range(count))


def number(value: float, decimals: int = 2) -> str:
    """A rounded number with a real minus sign and no trailing zeros."""
    return numbers([value], decimals)[0]


def numbers(values: list[float], decimals: int = 2) -> list[str]:
    """Many at once, as one text, which is several times as quick as one by one."""
    if decimals > 5 or not sum(map(abs, values)) < (1e9 if decimals else 1e6):
        if len(values) != 1:
            return [number(value, decimals) for value in values]
        return [significant(round(values[0], decimals), 4).replace("inf", "∞")]
    text = f"%.{decimals}f " * len(values) % tuple(values)
    for _ in range(decimals):
        text = text.replace("0 ", " ")
    return text.replace(". ", " ").replace("-0 ", "0 ").replace("-", "−").split()


def significant(value: float, digits: int = 3) -> str:
    """For quantities that span many orders of magnitude."""
    mantissa, _, power = f"{float(f'{value:.{digits}g}'):z.{max(digits, 6)}g}".partition("e")
    return (f"{mantissa}e{int(power)}" if power else mantissa).replace("-", "−")


def operand(value: float, decimals: int = 2) -> str:
    """A number that follows an operator, in brackets if negative: 1 − (−9)."""
    return bracketed(number(value, decimals))


def bracketed(text: str) -> str:
    return f"({text})" if text.startswith("−") else text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
