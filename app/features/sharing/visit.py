"""What sharing knows about one visit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from aplab.app.model.feature import Feature

from .format import Kept


@dataclass
class Sharing:
    features: Sequence[Feature]
    has_address: bool  # not so in a notebook
    class_address: str | None  # where students reach a shared server
    # What the browser is known to have: data and files by digest, and a record of each data set.
    kept: set[str] = field(default_factory=set)
    records: dict[str, Kept] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)  # ids that another tab was also using
    history: tuple[list[object], str] = field(default_factory=lambda: ([], ""))  # and its text
    refused: set[str] = field(default_factory=set)  # digests that are too large to keep
    deleted: set[str] = field(default_factory=set)  # ids that only Undo still knows
