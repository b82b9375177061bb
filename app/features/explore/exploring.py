"""What a visitor has asked of the Explore tools."""

from dataclasses import dataclass, field
from typing import Literal
from weakref import WeakKeyDictionary

from .summary import Summary
from .survey import Survey

Colouring = Literal["clusters", "iterations"]


@dataclass
class Exploring:
    colouring: Colouring = "clusters"
    pinned: Summary | None = None
    wanted_clusters: dict[object, int] = field(default_factory=dict)  # by the id of the data
    # Surveys that the visitor has started or stopped. The rest go ahead if the data are small.
    go_ahead: WeakKeyDictionary[Survey, bool] = field(default_factory=WeakKeyDictionary)
    shows_worst_means: bool = False  # of the restarts of k-means, in place of the best
    last_curve: Survey | None = None
    to_resume: str = ""  # what the browser remembered, until it has been taken up
