"""Commands that choose an example and set up its run."""

from typing import Annotated

from pydantic import Field

from aplab.app.data.catalog import EXAMPLES
from aplab.app.model.feature import Typed
from aplab.app.model.setup import Setup, Source, loaded
from aplab.app.model.state import State
from aplab.app.model.undo import remember
from aplab.app.model.view import Blank

SLIDER_STEPS = 200


def choose_example(state: State, /, key: str) -> None:
    """The key is an example's, that of one of the visitor's data sets, or "home" for the file."""
    if not key:
        return
    setup = state.home if key == "home" else state.own.get(key)
    setup = setup or Setup.of_example(Source.opening(key), state.settings.damping)
    with remember(state):
        state.start_over(loaded(setup))
    if key in EXAMPLES and EXAMPLES[key].group == "Applications":
        state.look(tab="data")  # where the pictures, sentences and curves are


def set_preference(state: State, /, preference: Annotated[Typed | None, Blank] = None) -> None:
    """Without a value, follow the median."""
    state.apply(state.setup.with_settings(preference=preference))


def slide_preference(state: State, /, step: Annotated[int, Field(ge=0, le=SLIDER_STEPS)]) -> None:
    set_preference(state, state.prepared.scale.at(step / SLIDER_STEPS))


def set_damping(state: State, /, damping: Typed) -> None:
    state.apply(state.setup.with_settings(damping=damping))


def set_stopping(state: State, /, naive: bool) -> None:
    state.apply(state.setup.with_settings(naive_stop=naive))


def release(state: State, /) -> None:
    """A slider has been let go, which the session notes by itself."""


def halt(state: State, /, halted: bool) -> None:
    state.halted = halted
