"""The only way in: a message from the browser names a command, whose annotations check it."""

from collections.abc import Callable, Mapping
from typing import Annotated, TypeVar

from pydantic import BeforeValidator, ConfigDict, ValidationError, validate_call

from aplab.app.data.numbers import typed_number
from aplab.app.state import Notice, State

Command = TypeVar("Command", bound=Callable[..., None])

_COMMANDS: dict[str, Callable[..., None]] = {}
_CHECKS = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, defer_build=True)


Typed = Annotated[float, BeforeValidator(lambda v: typed_number(v) if isinstance(v, str) else v)]


def command(function: Command) -> Command:
    _COMMANDS[function.__name__] = validate_call(config=_CHECKS)(function)
    return function


def perform(state: State, name: str, arguments: Mapping[str, object]) -> None:
    """Carry out a command. One that cannot be carried out leaves a notice that says why."""
    state.notice = None if name != "resize" else state.notice
    try:
        if name not in _COMMANDS:
            raise ValueError("This page asked for something unknown. Reload it.")
        _COMMANDS[name](state, **arguments)
    except ValueError as error:
        state.notice = Notice(in_words(error), is_error=True)


def in_words(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    field = str(first["loc"][0] if first["loc"] else "value").replace("_", " ")
    return first["msg"].replace("Input", f"The {field[:40]}", 1) + "."
