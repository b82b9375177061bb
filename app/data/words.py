"""Several things named in one sentence."""

from collections.abc import Iterable


def listed(texts: Iterable[str], most: int = 6) -> str:
    """“A, B and C”, cut short where there are many."""
    items = list(texts)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
