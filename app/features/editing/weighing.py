"""Commands that give a point a preference of its own."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from aplab.app.model.feature import Typed
from aplab.app.model.setup import Setup
from aplab.app.model.state import State
from aplab.app.model.undo import remember
from aplab.engine.arrays import Floats


def weigh(
    state: State,
    /,
    how: Literal["raise", "lower", "force", "forbid", "clear"] = "clear",
    preference: Typed | None = None,
) -> None:
    """Give the selected point a preference of its own."""
    point, dataset = state.view.point, state.dataset
    if point is None:
        raise ValueError("Select a point first.")
    own = np.full(len(dataset), np.nan)
    if dataset.own_preferences is not None:
        own[:] = dataset.own_preferences
    if preference is None:
        now = own[point] if np.isfinite(own[point]) else state.run.preference
        fixed = {"force": math.inf, "forbid": -math.inf, "clear": math.nan}
        preference = fixed[how] if how in fixed else _nudged(state, now, how == "raise")
    own[point] = preference
    _set_own_preferences(state, None if np.isnan(own).all() else own)


def clear_preferences(state: State, /) -> None:
    _set_own_preferences(state, None)


def _set_own_preferences(state: State, own: Floats | None) -> None:
    with remember(state, is_edit=True):
        state.apply(Setup(replace(state.dataset, own_preferences=own), state.settings))


def _nudged(state: State, preference: float, up: bool) -> float:
    """Half or twice the price, measured from where being an exemplar is free."""
    top = max(0.0, state.prepared.scale.high)
    price = top - preference
    if price <= 0:
        return preference + state.run.problem.nearest * (1 if up else -1)
    return float(f"{top - price * (0.5 if up else 2):.4g}")
