"""What lets a class share one process: nobody's slow work holds up anybody's quick work."""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from aplab.app.model.cache import Cache, Value

from .conversation import SLICE, Result, Scheduler, Weight

POOLS: dict[Weight, ThreadPoolExecutor] = {
    "small": ThreadPoolExecutor(8),
    "large": ThreadPoolExecutor(2),
    "file": ThreadPoolExecutor(1),  # one at a time bounds the reader's memory
}
solver = ThreadPoolExecutor(1)  # it cannot be interrupted


class ThreadScheduler(Scheduler):
    async def run(self, work: Callable[[], Result], weight: Weight) -> Result:
        if weight == "brief":  # a thread would start on another core, with nothing in its caches
            return work()
        future = POOLS[weight].submit(work)
        # Small NumPy calls on several threads spend longer passing the GIL than working. So the
        # event loop stands by, unless the work turns out to be slow.
        if weight == "small" and wait([future], timeout=2 * SLICE).done:
            return future.result()
        return await asyncio.wrap_future(future)


class JointWork:
    """Steps that several visitors take in turns."""

    def __init__(self, steps: Iterator[Any]) -> None:
        self._steps, self._lock = steps, Lock()
        self._latest: Any = None

    def __iter__(self) -> Iterator[Any]:
        while True:
            with self._lock:
                try:
                    self._latest = next(self._steps)
                except StopIteration:
                    break
            yield self._latest
        yield self._latest  # someone else may have taken the last step


class SharedCache(Cache):
    def __init__(self, items: int = 400) -> None:
        super().__init__(items)
        self._lock = Lock()
        self._under_way: WeakValueDictionary[Hashable, JointWork] = WeakValueDictionary()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return super().get(key)

    def put(self, key: Hashable, value: Value) -> Value:
        with self._lock:
            return super().put(key, value)

    def working(self, key: Hashable, steps: Callable[[], Iterator[Value]]) -> Iterator[Value]:
        with self._lock:
            return iter(self._under_way.setdefault(key, JointWork(super().working(key, steps))))
