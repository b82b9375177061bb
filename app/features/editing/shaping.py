"""Commands that change an example's points, or how points are compared."""

from contextlib import nullcontext
from dataclasses import replace

from pydantic import NonNegativeInt

from aplab.app.data.catalog import MAX_SIZE, MIN_SIZE
from aplab.app.model.setup import Setup, Source
from aplab.app.model.state import State
from aplab.app.model.undo import remember
from aplab.engine.similarity import Metric

from .weighing import in_new_units


def reshape(
    state: State, /, size: str | int | None = None, seed: NonNegativeInt | None = None
) -> None:
    """The same kind of example with other points, under the same settings."""
    source = state.setup.source
    if source is None:
        raise ValueError("Only the built-in point sets can be resized or reshuffled.")
    if isinstance(size, str):
        if not size.strip().isdecimal():
            raise ValueError(f"Type a whole number from {MIN_SIZE} to {MAX_SIZE:,}.")
        size = int(size)
    size, seed = source.size if size is None else size, source.seed if seed is None else seed
    fresh, place = Setup.of_example(Source(source.key, size, seed)), state.place
    with remember(state, is_edit=True):
        state.start_over(replace(fresh, settings=state.settings))
    state.go_to(place)


def set_similarity(
    state: State, /, metric: Metric | None = None, standardize: bool | None = None
) -> None:
    """A preference belongs to the units of its similarity, so it returns to the median."""
    old = state.settings
    metric, standardize = (
        metric or old.metric,
        old.standardize if standardize is None else standardize,
    )
    standardize &= metric != "great-circle"
    setup = state.setup.with_settings(metric=metric, standardize=standardize, preference=None)
    rescaled = in_new_units(state, setup)
    with nullcontext() if rescaled is setup else remember(state):
        state.apply(rescaled, state.view.but(window=None, tool="select"))
