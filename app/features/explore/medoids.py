"""The paper's comparison: many random restarts of k-medoids against one run of the algorithm."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from aplab.app.model.jobs import Job, Work
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine.medoids import restarts
from aplab.engine.problem import Problem

from .beat import is_level
from .summary import Summary, summary_of

BINS = 30
TAIL = 0.02  # the worst restarts share the first bar, or they would squeeze the rest into one


@dataclass(frozen=True, eq=False)
class Scores:
    values: tuple[float, ...]
    planned: int


def work(state: State) -> Work | None:
    run, summary = state.run, summary_of(state.run)
    if summary is None or not math.isfinite(summary.clustering.net_similarity):
        return None
    k, points = len(summary.clustering.exemplars), len(run.dataset)
    planned = 1000 if points <= 60 else 300 if points <= 200 else 100
    key = ("medoids", run.prepared.id, run.preference, k)
    return Work(key, partial(_restarting, run.problem, k, planned), run.prepared.results)


def view(state: State, job: Job | None) -> str:
    summary = summary_of(state.run)
    if summary is None or job is None:
        return html("explore_medoids", summary=summary, scores=None)
    return _histogram(summary, job.latest or Scores((), 1))


def _restarting(problem: Problem, k: int, planned: int) -> Iterator[Scores]:
    values = []
    for clustering in restarts(problem, k, planned):
        values.append(clustering.net_similarity)
        yield Scores(tuple(values), planned)


@lru_cache(maxsize=64)
def _histogram(summary: Summary, scores: Scores) -> str:
    its = summary.clustering.net_similarity
    values = np.array([its if is_level(value, its) else value for value in scores.values])
    finite = values[np.isfinite(values)]
    everything = np.append(finite, its)
    low = min(its, float(np.quantile(everything, TAIL, method="lower")))
    high = float(everything.max())
    width = (high - low) / BINS
    # A bar holds what lies above its left edge, up to and including its right. One edge is the
    # algorithm's score, so no bar mixes restarts that beat it with restarts that do not.
    steps = np.ceil((np.maximum(finite, low) - its) / (width or 1)).astype(int)
    first = math.ceil((low - its) / (width or 1))
    counts = np.bincount(steps - first, minlength=max(1 - first, 1)).tolist()
    bars = [
        (count, step > 0, its + (step - 1) * width, its + step * width)
        for step, count in enumerate(counts, first)
    ]
    return html(
        "explore_medoids",
        summary=summary,
        scores=scores,
        bars=bars,
        tallest=max(*counts, 1),
        mark=(1 - first) / len(bars),
        high=high,
        lead=high - its,
        better=int((values > its).sum()),
        level=int((values == its).sum()),
        worse=int((values < its).sum()),
        stranded=len(values) - len(finite),
    )
