"""What a feature of the page offers to the session. Every part is optional."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import getmembers, getmodule, isfunction
from types import ModuleType
from typing import Annotated, Any

from pydantic import BeforeValidator

from aplab.app.data.numbers import typed_number

from .state import State
from .view import Tab

# For a command's argument that people type.
Typed = Annotated[float, BeforeValidator(lambda v: typed_number(v) if isinstance(v, str) else v)]


@dataclass(frozen=True)
class Feature:
    # The browser calls these by name, and their annotations check the arguments. One that cannot
    # be carried out raises a ValueError and changes nothing.
    commands: tuple[Callable[..., None], ...] = ()

    # Makes the feature's own state for a whole visit, which `State.part` then finds by its type.
    part: Callable[[], object] | None = None

    # Takes up what the browser has stored, when it connects.
    arrive: Callable[[State, Mapping[str, str]], None] | None = None

    # Follows up a change: judges a goal, asks for a job.
    reconcile: Callable[[State], None] | None = None

    # These change nothing. `render` gives Markup for named slots, and other values for the player.
    render: Callable[[State], Mapping[str, object]] | None = None
    tab: tuple[Tab, Callable[[State], str]] | None = None

    # The feature's fields in a link or scenario.
    save: Callable[[State], dict[str, Any]] | None = None
    restore: Callable[[State, Mapping[str, Any]], None] | None = None

    # If so, the session leaves the whole feature out while a question hides the results.
    reveals_results: bool = False


def commands_in(*modules: ModuleType) -> tuple[Callable[..., None], ...]:
    """A module's commands are its functions that begin with `state, /`."""
    functions = (f for m in modules for _, f in getmembers(m, isfunction) if getmodule(f) is m)
    return tuple(f for f in functions if f.__code__.co_posonlyargcount == 1)
