"""The two ways in which reading a file can stop."""

from collections.abc import Mapping

Answer = Mapping[str, object]  # values for some fields of ReadOptions


class ReadError(ValueError):
    """The file cannot be used. The message says why, and where."""


class NeedsChoice(ReadError):
    """The file can be read in more than one way, and only its owner knows which is meant."""

    def __init__(self, message: str, answers: Mapping[str, Answer]) -> None:
        super().__init__(message)
        self.answers = answers  # by label
