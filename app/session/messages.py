"""What a browser may send, and how its commands are checked."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import ConfigDict, Field, NonNegativeInt, ValidationError, validate_call

from aplab.app.model.view import Frozen, Place

MOST_POSITIONS = 500


class Message(Frozen):
    """A command or, without one, a request for frames. During play it may be both."""

    do: str = ""
    arguments: dict[str, Any] = Field(default_factory=dict)
    number: int = Field(default=0, ge=0, lt=2**53)  # echoed back with the answer
    kept: dict[str, str | None] = Field(default_factory=dict)  # what `State.fetch` asked for
    held: bool = False  # it comes from a slider in mid-drag
    paused: bool = False  # the cursor has come to rest
    place: Place | None = None
    jumps: int = 0  # those that the player has seen; with fewer, its place is out of date
    generation: int = 0
    positions: list[NonNegativeInt] = Field(default_factory=list, max_length=MOST_POSITIONS)


class Arrival(Frozen):
    """The arguments of a player's first command, `arrive`."""

    width: int
    height: int
    stored: dict[str, str]  # what the browser has kept


@cache
def checked(command: Callable[..., None]) -> Callable[..., None]:
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    return validate_call(config=config)(command)


def in_words(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    if first["type"] == "value_error":
        return str(first["ctx"]["error"])
    field = str(first["loc"][0] if first["loc"] else "value").replace("_", " ")
    return first["msg"].replace("Input", f"The {field[:40]}", 1) + "."
