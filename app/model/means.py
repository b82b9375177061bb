"""Restarts of k-means with as many clusters as a run has, for every feature that quotes them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from aplab.app.data.scoring import is_squared
from aplab.engine.arrays import Floats
from aplab.engine.kmeans import Means, restarting
from aplab.engine.similarity import standardized

from .jobs import Work
from .run import Run

FEW_POINTS = 200


@dataclass(frozen=True, eq=False)
class Restarts:
    best: Means
    worst: Means
    errors: tuple[float, ...]
    planned: int


def obstacle(run: Run) -> str:
    """Why k-means cannot be set beside this finished run, if it cannot."""
    if run.dataset.points is None:
        return (
            "k-means cannot run here: it averages coordinates, and these data have only "
            "similarities. There is no average of two words, sentences or journeys."
        )
    if not is_squared(run.dataset, run.settings):
        return (
            "k-means knows only squared distance, for which the average is the best centre. "
            "Choose that similarity in the Data tab to compare the two."
        )
    has_exemplars = run.history.records[run.last].is_exemplar.any()
    return "" if has_exemplars else "This run has no exemplars, so there is no K to give k-means."


def finding_means(run: Run) -> Work:
    k = len(run.clustering(run.last).exemplars)
    steps = partial(_restarting, run.dataset.values, run.settings.standardize, k)
    return Work(("kmeans", run.prepared.id, k), steps, run.prepared.results)


def _restarting(points: Floats, standardize: bool, k: int) -> Iterator[Restarts | None]:
    planned, so_far = 100 if len(points) <= FEW_POINTS else 20, None
    results: list[Means] = []
    for means in restarting(standardized(points) if standardize else points, k, planned):
        if means:
            errors = (*(so_far.errors if so_far else ()), means.error)
            results = sorted([*results[:1], means, *results[-1:]], key=lambda one: one.error)
            so_far = Restarts(results[0], results[-1], errors, planned)
        yield so_far
