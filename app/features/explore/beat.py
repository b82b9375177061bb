"""Beat the algorithm: the student's exemplars against the run's and the best possible."""

import math
from functools import lru_cache

from aplab.app.data.scoring import is_squared
from aplab.app.data.words import difference
from aplab.app.model.jobs import Job, Work
from aplab.app.model.optimum import finding_optimum
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine import Clustering
from aplab.engine.decision import from_exemplars
from aplab.engine.optimum import OPTIMUM_POINTS, Optimum

from .summary import summary_of

MOST_CHIPS = 30


def work(state: State) -> Work | None:
    return finding_optimum(state.run, state.host) if len(state.dataset) <= OPTIMUM_POINTS else None


def view(state: State, job: Job | None) -> str:
    problem, summary = state.run.problem, summary_of(state.run)
    best: Optimum | None = job.latest if job else None
    yours = from_exemplars(problem, state.view.picks) if state.view.picks else None
    algorithm = summary.clustering if summary else None
    return html(
        "explore_beat",
        has_means=is_squared(state.dataset, state.settings),
        view=state.view,
        names=state.dataset.names,
        options=_options(state.dataset.names),
        chips=MOST_CHIPS,
        decimals=problem.decimals,
        yours=yours,
        algorithm=algorithm,
        best=best and from_exemplars(problem, best.exemplars),
        is_unproved=best is not None and not best.proved,
        is_unconverged=summary is not None and not summary.converged,
        is_solving=job is not None and job.running,
        limit=OPTIMUM_POINTS,
        verdict=_verdict(yours, algorithm, best, problem.decimals),
    )


def is_level(one: float, other: float) -> bool:
    """Equal but for the order in which the same numbers were added."""
    return math.isclose(one, other, rel_tol=1e-11)


@lru_cache(maxsize=8)
def _options(names: tuple[str, ...]) -> str:
    return html("explore_options", names=names)


def _verdict(
    yours: Clustering | None, algorithm: Clustering | None, best: Optimum | None, decimals: int
) -> str:
    if yours is None:
        return "Pick at least one exemplar."
    if yours.closeness == -math.inf:
        return "Some points have no link to any of your exemplars."
    if algorithm is None:
        return "The algorithm is still running."
    mine, its = yours.net_similarity, algorithm.net_similarity
    is_optimal = best is not None and best.proved and is_level(mine, best.net_similarity)
    if is_level(mine, its):
        return "A draw, and nobody can do better." if is_optimal else "A draw with the algorithm."
    if mine < its:
        return f"The algorithm is ahead by {difference(its - mine, decimals)}."
    lead = f" by {difference(mine - its, decimals)}" if math.isfinite(its) else ""
    return f"You beat the algorithm{lead}" + (": that is the optimum." if is_optimal else ".")
