"""Commands that choose an example and set up its run."""

from typing import Annotated

from pydantic import Field

from aplab.app.data.catalog import EXAMPLES
from aplab.app.model.feature import Typed
from aplab.app.model.setup import Setup, Source
from aplab.app.model.state import State
from aplab.app.model.undo import Edits, remember

SLIDER_STEPS = 200


def choose_example(state: State, /, key: str) -> None:
    """The empty key stands for the visitor's own data, which stay in the menu."""
    if not key and not state.setup.source:
        return
    own = None if key else state.part(Edits).own
    with remember(state):
        state.start_over(own or Setup.of_example(Source(key), state.settings.damping))
    if key and EXAMPLES[key].group == "Applications":
        state.look(tab="data")  # where the pictures, sentences and curves are


def set_preference(state: State, /, preference: Typed | None = None) -> None:
    """Without a value, follow the median."""
    state.apply(state.setup.with_settings(preference=preference))


def slide_preference(state: State, /, step: Annotated[int, Field(ge=0, le=SLIDER_STEPS)]) -> None:
    set_preference(state, state.prepared.scale.at(step / SLIDER_STEPS))


def set_damping(state: State, /, damping: Typed) -> None:
    state.apply(state.setup.with_settings(damping=damping))


def set_stopping(state: State, /, naive: bool) -> None:
    state.apply(state.setup.with_settings(naive_stop=naive))


def halt(state: State, /, halted: bool) -> None:
    state.halted = halted
