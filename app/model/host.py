"""What a session asks of the place where it runs. The defaults suit one visitor alone."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from aplab.app.data.dataset import Dataset

from .cache import Cache

Result = TypeVar("Result")


class Host:
    """Each `admit_` is asked before something large is made, and may raise a ValueError."""

    has_sandbox = False  # in which the visitor's own browser can run their code

    def __init__(self, cache: Cache | None = None) -> None:
        self.cache = cache or Cache()

    def admit_data(self, dataset: Dataset) -> None:
        pass

    def admit_job(self) -> None:
        pass

    def admit_text(self, length: int) -> None:
        """A file is being read or written, and has reached this length."""

    def solving(self, solve: Callable[[], Result]) -> Iterator[Result | None]:
        """A call that cannot be cut into steps. It may yield None until the result is there."""
        yield solve()
