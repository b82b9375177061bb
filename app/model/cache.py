"""Work that has been done, kept for whoever asks for the same again."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Self, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")

ITEM_BYTES = 200_000  # what anything but plain bytes is taken to weigh


class Cache:
    def __init__(self, items: int = 400) -> None:
        self._items: LRUCache[Hashable, Any] = LRUCache(items * ITEM_BYTES, _weight)

    def get(self, key: Hashable) -> Any:
        return self._items.get(key)

    def put(self, key: Hashable, value: Value) -> Value:
        self._items[key] = value
        return value

    def get_or_make(self, key: Hashable, make: Callable[[], Value]) -> Value:
        known: Value | None = self.get(key)
        return self.put(key, make()) if known is None else known

    def working(self, key: Hashable, steps: Callable[[], Iterator[Value]]) -> Iterator[Value]:
        """The steps, whose last result is then kept."""
        result = None
        for result in steps():
            yield result
        if result is not None:
            self.put(key, result)

    def another(self, items: int) -> Self:
        return type(self)(items)


def _weight(value: object) -> int:
    return len(value) if isinstance(value, bytes) else ITEM_BYTES
