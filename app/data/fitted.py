"""A run that scikit-learn has made: its settings, and whether it stopped too early."""

from dataclasses import replace
from typing import Any

import numpy as np

from aplab.engine.advice import if_left_to_run
from aplab.engine.arrays import Floats
from aplab.engine.convergence import NAIVE_LIMIT, NAIVE_WINDOW

from .settings import Settings, Similarities

Model = Any  # a fitted sklearn.cluster.AffinityPropagation, which is not imported


def check_fitted(model: Model) -> None:
    if not all(hasattr(model, name) for name in ("convergence_iter", "cluster_centers_indices_")):
        raise ValueError("`like` must be a fitted sklearn.cluster.AffinityPropagation.")


def preference_of(model: Model, similarities: Floats) -> Any:
    """Unlike ours, its median counts the diagonal."""
    return np.median(similarities) if model.preference is None else model.preference


def stops_by_default(model: Model) -> bool:
    """Does scikit-learn's default rule, the one that the page has, end where this model did?"""
    is_within_limits = model.n_iter_ < min(model.max_iter, NAIVE_LIMIT)
    has_same_limit = model.max_iter == NAIVE_LIMIT or is_within_limits
    return bool(model.convergence_iter == NAIVE_WINDOW and has_same_limit)


def verdict(model: Model, similarities: Similarities, settings: Settings) -> str:
    ap = similarities.start_run(replace(settings, naive_stop=False))
    stopped, its_answer = ap.seek(model.n_iter_).exemplars, ap.refined().exemplars
    later = if_left_to_run(ap.run(), stopped)
    where = f"scikit-learn stopped at iteration {model.n_iter_:,}"
    sentences = [
        f"{where}, too early. {later}"
        if later
        else f"{where}, which was not too early: left to run, it gives the same answer."
    ]
    if not np.array_equal(its_answer, model.cluster_centers_indices_):
        sentences += [
            "Its exemplars differ from this run’s: a tie fell otherwise, or the data differ."
        ]
    if not settings.naive_stop:
        sentences += ["Its convergence_iter or max_iter is not the default, so the page runs on."]
    return " ".join(sentences)
