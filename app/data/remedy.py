"""For a run that does not converge: the nearest settings that do, found by trying them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from aplab.engine import PreferenceScale, sweeping
from aplab.engine.notation import counted, significant

from .settings import Settings, Similarities

DAMPINGS = (0.7, 0.9, 0.95)
STEPS = (-0.01, 0.01, -0.03, 0.03, -0.1, 0.1, -0.25, 0.25)  # along the preference slider


class Remedy(NamedTuple):
    settings: Settings | None  # None if nothing that was tried converges
    text: str


def finding_remedy(similarities: Similarities, settings: Settings) -> Iterator[Remedy | None]:
    """Yields None while it works. More damping comes first: it leaves the problem as it is."""
    shared = similarities.median if settings.preference is None else settings.preference
    scale, own = PreferenceScale.of(similarities.matrix), similarities.dataset.own_preferences
    trials = [replace(settings, damping=more) for more in DAMPINGS if more > settings.damping]
    nearby = dict.fromkeys(scale.at(scale.fraction(shared) + step) for step in STEPS)
    if own is None or np.isnan(own).any():  # some point follows the shared preference
        steady = max(settings.damping, DAMPINGS[0])
        trials += [replace(settings, preference=p, damping=steady) for p in nearby if p != shared]
    for trial in trials:
        run = [(shared if trial.preference is None else trial.preference, trial.damping)]
        fixed = similarities.fixed_preferences(trial.preference)
        for ended in sweeping(similarities.matrix, run, fixed=fixed, naive_stop=trial.naive_stop):
            if ended and (outcome := ended[0][1]).converged:
                changes = [
                    f"{name} {significant(getattr(trial, name), 10)}"
                    for name in ("preference", "damping")
                    if getattr(trial, name) != getattr(settings, name)
                ]
                result = counted(len(outcome.exemplars), "cluster")
                yield Remedy(trial, f"With {' and '.join(changes)} it converges, to {result}.")
                return
            yield None
    yield Remedy(
        None,
        f"None of {counted(len(trials), 'nearby setting')} converges either. "
        "That is usual where several answers are equally good.",
    )
