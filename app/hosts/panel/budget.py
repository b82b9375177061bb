"""The memory that all visitors share. It is claimed before it is allocated."""

import ctypes
import platform
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from pathlib import Path
from threading import Lock
from weakref import WeakSet

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import MEGABYTE
from aplab.app.model.host import Host, Result
from aplab.app.model.state import State
from aplab.engine.history import MEMORY_BUDGET

from .threads import SharedCache, solver

VISIT_BYTES = 2 * MEGABYTE  # the socket's buffers, Panel's document and the HTML last sent
SMALL_CLAIM = 8 * MEGABYTE
LARGE_SHARE = 0.8  # large claims stop here, so that latecomers still get in
RUN_MATRICES = 7  # S, and R and A three times: a run that pruning cannot help, replayed
JOB_MATRICES = 4  # R and A, before and after an iteration
TYPICAL_CHECKPOINTS = 8
TEXT_COPIES = 4  # as it is joined, parsed or compressed
CONTAINER_LIMITS = [
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
]
FULL = "The server has no room for that just now. Try fewer points, or again in a moment."


def default_megabytes() -> int:
    """In a container, what its limit leaves beside the libraries, caches and a file being read."""
    limits = [file.read_text().strip() for file in CONTAINER_LIMITS if file.exists()]
    limit = min((int(text) // MEGABYTE for text in limits if text.isdecimal()), default=10**9)
    return min(2000, max(limit - 1000, limit // 3))


def tune_the_heap() -> None:
    """One heap for all threads, so that what one visitor frees can serve the next.

    Large arrays go straight back to the system. Smaller ones stay at hand, since fetching them
    afresh in every iteration takes longer than the arithmetic.
    """
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, most_heaps = -1, -3, -8
        for option, value in (mmap_threshold, 4), (trim_threshold, 16):
            ctypes.CDLL(None).mallopt(option, value * MEGABYTE)
        ctypes.CDLL(None).mallopt(most_heaps, 1)


class Budget:
    def __init__(self, limit: float) -> None:
        self.limit, self.cache = limit, SharedCache()
        self._visits: WeakSet[Visit] = WeakSet()
        self._lock = Lock()

    @property
    def used(self) -> int:
        return sum(sum(visit.claims.values()) for visit in list(self._visits))

    def claim(self, visit: "Visit", purpose: str, size: int) -> None:
        """Raise the claim for this purpose to the size, if there is room."""
        with self._lock:
            if (growth := size - visit.claims.get(purpose, 0)) > 0:
                if self.used + growth > self.limit * (1 if size <= SMALL_CLAIM else LARGE_SHARE):
                    raise ValueError(FULL)
                visit.claims = visit.claims | {purpose: size}
                self._visits.add(visit)


class Visit(Host):
    """One visitor's claims. They lapse with this object, if nobody releases them first."""

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget.cache)
        self.claims: dict[str, int] = {}
        self._budget, self._job_bytes = budget, 0

    def admit_data(self, dataset: Dataset) -> None:
        self._budget.claim(self, "visit", VISIT_BYTES)
        self._budget.claim(self, "run", _run_bytes(dataset))
        self._job_bytes = _job_bytes(dataset)

    def admit_job(self) -> None:
        self._budget.claim(self, "jobs", self.claims.get("jobs", 0) + self._job_bytes)

    def admit_text(self, length: int) -> None:
        self._budget.claim(self, "text", TEXT_COPIES * length)

    def solving(self, solve: Callable[[], Result]) -> Iterator[Result | None]:
        future = solver.submit(solve)
        try:
            while not wait([future], timeout=0.005).done:
                yield None
        finally:
            future.cancel()
        yield future.result()

    def settle(self, state: State, is_receiving: bool) -> None:
        """Give back what is no longer in use."""
        jobs, self._job_bytes = len(state.jobs.running()), _job_bytes(state.dataset)
        now = {"run": _run_bytes(state.dataset), "jobs": jobs * self._job_bytes}
        self.claims = self.claims | now | ({} if jobs or is_receiving else {"text": 0})


def _run_bytes(dataset: Dataset) -> int:
    matrix = 8 * len(dataset) ** 2
    checkpoints = min(TYPICAL_CHECKPOINTS, MEMORY_BUDGET // (2 * matrix))
    return (RUN_MATRICES + 2 * checkpoints) * matrix + 2 * dataset.nbytes


def _job_bytes(dataset: Dataset) -> int:
    size = JOB_MATRICES * 8 * len(dataset) ** 2
    return size if size > VISIT_BYTES else 0  # so that a full server still draws small charts
