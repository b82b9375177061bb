"""Long work, as a generator of ever better results, so that it can be watched and dropped."""

import logging
import math
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from time import monotonic
from typing import Any, NamedTuple

from .cache import Cache
from .host import Host


class Work(NamedTuple):
    key: Hashable  # equal for work that gives equal results
    steps: Callable[[], Iterator[Any]]
    cache: Cache | None = None  # where the last result is kept


class Job:
    def __init__(self, work: Work) -> None:
        key, steps, cache = work
        self.key, self.error = key, ""
        self.latest: Any = cache and cache.get(key)
        self.running = self.latest is None
        self._start = partial(cache.working, key, steps) if cache else steps
        self._steps: Iterator[Any] | None = None

    def work(self, deadline: float) -> None:
        try:
            self._steps = self._steps or self._start()
            for result in self._steps:
                self.latest = result
                if monotonic() > deadline:
                    return
        except ValueError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "There is not enough memory for that. Use fewer points."
        except Exception:
            logging.getLogger("aplab").exception("A job failed")
            self.error = "That could not be worked out."
        self.running = False


class Jobs:
    """One visitor's jobs, at most one of each name. A job lasts while some feature wants it."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._jobs: dict[str, Job] = {}
        self._wanted: set[str] = set()

    def want(self, name: str, work: Work) -> Job:
        """The job for this work, begun now unless it is there already."""
        self._wanted.add(name)
        if name not in self._jobs or self._jobs[name].key != work.key:
            self.drop(name)
            job = Job(work)
            try:
                if job.running:
                    self._host.admit_job()
            except ValueError as refusal:
                job.error, job.running = str(refusal), False
            self._jobs[name] = job
        return self._jobs[name]

    def drop_unwanted(self) -> None:
        """Drop whatever has not been asked for since the last time."""
        self._jobs = {name: job for name, job in self._jobs.items() if name in self._wanted}
        self._wanted.clear()

    def get(self, name: str) -> Job | None:
        return self._jobs.get(name)

    def drop(self, name: str) -> None:
        self._jobs.pop(name, None)

    def running(self) -> list[Job]:
        return [job for job in self._jobs.values() if job.running]


def done_at_once(work: Work) -> Job:
    job = Job(work)
    if job.running:
        job.work(math.inf)
    return job
