"""A run on a dataset, as a case for the engine's advice."""

from dataclasses import replace

import numpy as np

from aplab.engine import AffinityPropagation, Clustering
from aplab.engine.advice import Case, Changes

from .settings import Settings, Similarities

BY_SPREAD = ("sqeuclidean", "euclidean", "manhattan")  # in these, a wider column counts for more


def case_of(
    similarities: Similarities, settings: Settings, clustering: Clustering, converged: bool
) -> Case:
    dataset = similarities.dataset
    own = dataset.preferences_or_nan()
    shared = similarities.median if settings.preference is None else settings.preference

    def restart(changes: Changes) -> AffinityPropagation:
        changed = replace(settings, **changes)
        is_same = changed.measure == settings.measure
        return (similarities if is_same else Similarities(dataset, changed)).start_run(changed)

    # Preferences of the points' own are in the data's units, which are then the user's choice.
    is_unscaled = settings.metric in BY_SPREAD and not (
        settings.standardize or np.isfinite(own).any()
    )
    return Case(
        similarities.matrix,
        clustering,
        converged,
        preference=shared if np.isnan(own).any() else None,
        damping=settings.damping,
        naive_stop=settings.naive_stop,
        restart=restart,
        points=dataset.points if is_unscaled else None,
        columns=dataset.columns,
    )
