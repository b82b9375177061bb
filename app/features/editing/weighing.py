"""Commands that give a point a preference of its own."""

import math
from dataclasses import replace
from typing import Annotated, Literal

import numpy as np

from aplab.app.data.settings import Settings, Similarities
from aplab.app.model.feature import Typed
from aplab.app.model.setup import Setup
from aplab.app.model.state import State
from aplab.app.model.undo import remember
from aplab.app.model.view import Blank
from aplab.engine.arrays import Floats


def weigh(
    state: State,
    /,
    how: Literal["raise", "lower", "force", "forbid", "clear"] = "clear",
    preference: Annotated[Typed | None, Blank] = None,
) -> None:
    """Give the selected point a preference of its own."""
    point, own = state.view.point, state.dataset.preferences_or_nan()
    if point is None:
        raise ValueError("Select a point first.")
    if (how, own[point]) in (("raise", math.inf), ("lower", -math.inf)):
        return  # it is as far that way as it can go
    if preference is None:
        now = own[point] if np.isfinite(own[point]) else state.run.preference
        fixed = {"force": math.inf, "forbid": -math.inf, "clear": math.nan}
        preference = fixed[how] if how in fixed else _nudged(state, now, how == "raise")
    own[point] = preference
    set_own_preferences(state, own, state.settings)


def clear_preferences(state: State, /) -> None:
    set_own_preferences(state, None, state.settings)


def set_own_preferences(state: State, own: Floats | None, settings: Settings) -> None:
    setup = replace(state.setup, dataset=state.dataset.weighted(own), settings=settings)
    with remember(state, is_edit=settings == state.settings):
        state.apply(setup if setup.source or state.aside else setup.as_own())


def in_new_units(state: State, setup: Setup) -> Setup:
    """Under other similarities, each point's own preference keeps its ratio to the shared one."""
    own = setup.dataset.preferences_or_nan()
    if not np.isfinite(own).any():
        return setup
    old, new = state.prepared.similarities, Similarities(setup.dataset, setup.settings)
    ratio = new.median / (state.run.preference if state.run.preference < 0 else old.median or 1)
    rounded = [float(f"{value:.4g}") for value in own * (abs(ratio) or 1)]
    return replace(setup, dataset=setup.dataset.weighted(np.array(rounded)))


def _nudged(state: State, preference: float, up: bool) -> float:
    """Half or twice the price, measured from where being an exemplar is free."""
    top = max(0.0, state.prepared.scale.high)
    price = top - preference
    if price <= 0:
        return preference + state.run.problem.nearest * (1 if up else -1)
    return float(f"{top - price * (0.5 if up else 2):.4g}")
