"""The two ways in which reading a file can stop."""

from collections.abc import Iterable


class ReadError(ValueError):
    """The file cannot be used. The message says why, and where."""


class NeedsChoice(ReadError):
    """The file can be read in more than one way, and only its owner knows which is meant.

    `option` is a field of ReadOptions; `choices` holds a (value, label) for each way.
    """

    def __init__(self, message: str, option: str, choices: Iterable[tuple[object, str]]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)
