"""Names and amounts as a sentence has them."""

from collections.abc import Iterable

from aplab.engine.notation import number, significant


def listed(texts: Iterable[str], most: int = 6) -> str:
    """“A, B and C”, cut short where there are many."""
    items = list(texts)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def unique(texts: Iterable[str]) -> tuple[str, ...]:
    """A repeat becomes "Smith (2)"."""
    copies: dict[str, int] = {}
    for text in texts:
        result = text
        while result in copies:
            copies[text] += 1
            result = f"{text} ({copies[text]})"
        copies[result] = 1
    return tuple(copies)


def difference(value: float, decimals: int) -> str:
    """Rounded like the numbers that it lies between, unless that would leave nothing of it."""
    return number(value, decimals) if round(value, decimals) else significant(value, 2)
