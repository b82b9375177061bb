"""What is clustered, and how."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, NamedTuple

from aplab.app.data.catalog import EXAMPLES, example
from aplab.app.data.dataset import Dataset
from aplab.app.data.options import HowRead, ReadOptions
from aplab.app.data.settings import Settings

MAX_DAMPING = 0.95
PASTED = "Pasted data"  # the title of data whose file has no name


class Source(NamedTuple):
    """Which built-in example the points are."""

    key: str
    size: int | None = None
    seed: int = 0

    @classmethod
    def opening(cls, key: str = "groups") -> "Source":
        """The example as the menu offers it."""
        return cls(key, None, EXAMPLES[key].opening_seed if key in EXAMPLES else 0)


@dataclass(frozen=True)
class File:
    """What data were read from, so that they can be read again in another way."""

    digest: str
    size: int
    content: Callable[[], bytes] = field(compare=False)
    asked: ReadOptions
    how: HowRead
    is_here: bool = True  # if not, `content` has to ask the browser

    @classmethod
    def of(cls, content: bytes, asked: ReadOptions, how: HowRead) -> "File":
        return cls(sha256(content).hexdigest()[:16], len(content), lambda: content, asked, how)


@dataclass(frozen=True)
class Setup:
    dataset: Dataset
    settings: Settings
    source: Source | None = None  # an example stays one whatever its points' preferences
    own: str | None = None  # which of the visitor's own data sets this is, through all its edits
    file: File | None = None

    @classmethod
    def of_example(cls, source: Source, damping: float = Settings.damping) -> "Setup":
        dataset = example(*source)
        return cls(dataset, Settings(dataset.preference, damping, dataset.metric), source)

    @property
    def title(self) -> str:
        return self.dataset.title

    @property
    def nbytes(self) -> int:
        return self.dataset.nbytes + (self.file.size if self.file else 0)

    def with_settings(self, **changes: Any) -> "Setup":
        return replace(self, settings=replace(self.settings, **changes))

    def as_own(self) -> "Setup":
        """Ids sort by age."""
        return replace(self, source=None, own=self.own or f"{time.time_ns():x}{id(self):x}")


class InBrowser(NamedTuple):
    """A setup that the browser keeps, and hands over when it is needed."""

    title: str
    load: Callable[[], Setup]
    record: Any


def loaded(setup: Setup | InBrowser) -> Setup:
    return setup.load() if isinstance(setup, InBrowser) else setup
