"""What is clustered, and how."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from aplab.app.data.catalog import example
from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings

MAX_DAMPING = 0.95


class Source(NamedTuple):
    """Which built-in example the data are."""

    key: str
    size: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Setup:
    dataset: Dataset
    settings: Settings
    source: Source | None = None  # None once the data are the visitor's own, or edited

    @classmethod
    def of_example(cls, source: Source, damping: float = Settings.damping) -> "Setup":
        dataset = example(*source)
        return cls(dataset, Settings(dataset.preference, damping, dataset.metric), source)

    def with_settings(self, **changes: Any) -> "Setup":
        return replace(self, settings=replace(self.settings, **changes))
