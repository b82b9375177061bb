"""A run that scikit-learn has made: its settings, and whether it stopped too early."""

from dataclasses import replace
from typing import Any

import numpy as np

from aplab.engine.advice import if_left_to_run, is_same_answer
from aplab.engine.arrays import Floats
from aplab.engine.decision import from_exemplars, refine

from .limits import PAGE_ITERATIONS, check_iterations
from .settings import Settings, Similarities

Model = Any  # a fitted sklearn.cluster.AffinityPropagation, which is not imported


def check_fitted(model: Model) -> None:
    if not all(hasattr(model, name) for name in ("convergence_iter", "cluster_centers_indices_")):
        raise ValueError("`like` must be a fitted sklearn.cluster.AffinityPropagation.")


def preference_of(model: Model, similarities: Floats) -> Any:
    """Unlike ours, its median counts the diagonal."""
    return np.median(similarities) if model.preference is None else model.preference


def settings_of(model: Model) -> Settings:
    check_iterations(max(model.n_iter_, model.convergence_iter))
    return Settings(
        damping=float(model.damping),
        naive_stop=True,
        convergence_iter=int(model.convergence_iter),
        max_iter=min(int(model.max_iter), PAGE_ITERATIONS),
    )


def verdict(model: Model, similarities: Similarities, settings: Settings) -> str:
    ap = similarities.start_run(replace(settings, naive_stop=False))
    now = ap.seek(model.n_iter_).snapshot()
    is_exemplar = now.a.diagonal() + now.r.diagonal() > 0  # scikit-learn's test
    ours = refine(ap.problem, np.flatnonzero(is_exemplar))
    theirs = from_exemplars(ap.problem, model.cluster_centers_indices_)
    ap.run()
    is_reproduced = is_same_answer(theirs, ours) or is_same_answer(theirs, ap.refined())
    later = if_left_to_run(ap, theirs if is_reproduced else ours)
    judged = f"too early. {later}" if later else "not too early: left to run, its answer stays."
    by_its_test, by_choice = int(is_exemplar.sum()), len(now.exemplars)
    if by_its_test != by_choice:
        judged += (
            f" There it counts {by_its_test:,} exemplars, by a(k,k) + r(k,k) > 0, while "
            f"{by_choice:,} points choose themselves."
        )
    if (stop := similarities.start_run(settings).run().iteration) != model.n_iter_:
        judged += f" Close calls fall differently here, so its rule stops at iteration {stop:,}."
    if is_reproduced:
        return f"scikit-learn stopped at iteration {model.n_iter_:,}, {judged}"
    return (
        "scikit-learn’s clusters differ from this run’s: close calls fell differently, or it was "
        f"fitted on other data. For this run, its stop at iteration {model.n_iter_:,} is {judged}"
    )
