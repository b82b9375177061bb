"""Many runs on the same similarities, and how each one ends."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.checks import checked_damping, checked_fixed, checked_preference
from aplab.engine.convergence import Status, Stopping, StoppingRule
from aplab.engine.decision import from_choices
from aplab.engine.kernel import is_pruned
from aplab.engine.matrix import SimilarityMatrix
from aplab.engine.problem import Problem
from aplab.engine.propagation import DEFAULT_DAMPING, Options
from aplab.engine.stack import Run, one_by_one, side_by_side

BREATH = 0.02  # seconds of work between yields


@dataclass(frozen=True)
class Outcome:
    """How one run ended: exactly as `AffinityPropagation.run` would have left it."""

    preference: float
    damping: float
    exemplars: tuple[int, ...]
    iterations: int
    status: Status
    converged: bool
    oscillating: bool  # it was still swinging when it ran out of iterations
    net_similarity: float


def sweep(
    S: ArrayLike | SimilarityMatrix,
    preferences: ArrayLike,
    dampings: ArrayLike = DEFAULT_DAMPING,
    *,
    fixed: ArrayLike | None = None,
    **options: Unpack[Options],
) -> list[Outcome]:
    """One outcome for each preference. The two are broadcast together, then flattened."""
    settings = np.stack(np.broadcast_arrays(preferences, dampings), axis=-1).reshape(-1, 2)
    order = np.argsort(-settings[:, 1], kind="stable")  # slow runs first, so that few end alone
    progress = sweeping(S, settings[order].tolist(), fixed=fixed, **options)
    outcomes = {order[index]: outcome for finished in progress for index, outcome in finished}
    return [outcomes[index] for index in range(len(settings))]


def sweeping(
    S: ArrayLike | SimilarityMatrix,
    settings: Sequence[tuple[float, float]],
    *,
    fixed: ArrayLike | None = None,
    **options: Unpack[Options],
) -> Iterator[list[tuple[int, Outcome]]]:
    """Run every (preference, damping), often yielding the (index, outcome) of those just ended.

    `fixed` holds a preference for each point, or NaN where the point follows the swept one.
    """
    tie_break = options.pop("tie_break", True)
    stopping: Stopping = options
    matrix = SimilarityMatrix.of(S)
    own = checked_fixed(fixed, len(matrix))
    checked = [(float(checked_preference(p, 1)[0]), checked_damping(d)) for p, d in settings]

    def runs() -> Iterator[Run]:
        for index, (shared, damping) in enumerate(checked):
            problem = Problem.of(matrix, np.where(np.isnan(own), shared, own), tie_break=tie_break)
            rule = StoppingRule.of(damping, problem.scale, problem.tie_margin, **stopping)
            yield Run(index, problem, damping, rule)

    finished: list[tuple[int, Outcome]] = []
    unfinished, resumed = len(checked), time.perf_counter()
    for ended in (
        one_by_one(runs()) if is_pruned(len(matrix)) else side_by_side(runs(), len(matrix))
    ):
        finished += [(run.index, _outcome(run, checked[run.index][0])) for run in ended]
        unfinished -= len(ended)
        if not unfinished or time.perf_counter() - resumed > BREATH:
            yield finished
            finished, resumed = [], time.perf_counter()


def _outcome(run: Run, preference: float) -> Outcome:
    last = run.recent[-1]
    clustering = from_choices(run.problem, last.choices)
    return Outcome(
        preference=preference,
        damping=run.damping,
        exemplars=tuple(clustering.exemplars.tolist()),
        iterations=run.iteration,
        status=Status.CONVERGED if last.converged else Status.DID_NOT_CONVERGE,
        converged=last.converged,
        oscillating=not last.converged and run.rule.is_oscillating(run.iteration, run.recent),
        net_similarity=clustering.net_similarity,
    )
