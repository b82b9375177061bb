"""What sharing knows about one visit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from aplab.app.model.feature import Feature


@dataclass
class Sharing:
    features: Sequence[Feature]
    has_address: bool  # not so in a notebook
    class_address: str | None  # where students reach a shared server
    kept: set[str] = field(default_factory=set)  # the digests that the browser is known to have
