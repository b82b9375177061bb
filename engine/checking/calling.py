"""Runs a student's code, and says on which of their lines it went wrong."""

import linecache
import sys
from collections.abc import Callable
from contextlib import suppress
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import Any

import numpy as np

from aplab.engine.arrays import Floats

Step = Callable[[Floats, Floats, Floats, float], Any]
Arguments = tuple[Floats, Floats, Floats, float]

SIGNATURE = "step(S, R, A, damping)"
NOISE = 1e-5  # that a step may add to S, to break ties


class Failure(Exception):
    """The code gave no messages that could be compared."""

    def __init__(self, what: str, file: str = "", line: int | None = None) -> None:
        code = linecache.getline(file, line or 0).strip()[:200]
        super().__init__(f"{what}\nLine {line}: {code}".removesuffix(": ") if line else what)

    @classmethod
    def of(cls, error: BaseException, what: str = "") -> "Failure":
        """At the student's innermost line, even if the error came from deep inside a library."""
        what = what or f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ")
        _ours, *frames = walk_tb(error.__traceback__)
        if not frames:
            return cls(f"{what}\nIt has to be a function that can be called as {SIGNATURE}.")
        theirs = frames[0][0].f_globals
        frame, line = next((f, line) for f, line in reversed(frames) if f.f_globals is theirs)
        return cls(what, frame.f_code.co_filename, line)


def step_in(source: str, file: str) -> Step:
    """Runs the source, as an import would."""
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    module = sys.modules["__student__"] = ModuleType("__student__")
    module.__file__ = file
    try:
        exec(compile(source, file, "exec"), vars(module))
    except SyntaxError as error:
        what = f"{type(error).__name__}: {error.msg}"
        raise Failure(what, error.filename or file, error.lineno) from None
    except (Exception, SystemExit) as error:
        raise Failure.of(error) from None
    step: Step | None = vars(module).get("step")
    if not callable(step):
        raise Failure(f"There is no function called step. Begin it with “def {SIGNATURE}:”.")
    return step


def copied(arguments: Arguments) -> Arguments:
    S, R, A, damping = arguments
    return np.array(S, float), np.array(R, float), np.array(A, float), damping


def called(step: Step, arguments: Arguments) -> tuple[Floats, Floats]:
    """The new R and A. A step that gives only R leaves A as it was."""
    before = copied(arguments)
    try:
        with np.errstate(all="ignore"):
            result = step(*arguments)
    except (Exception, SystemExit) as error:
        raise Failure.of(error) from None
    if result is None:
        raise _at_return(step, before, "step returned nothing. End it with “return R, A”.")
    is_sequence = isinstance(result, tuple | list) or np.ndim(result) == 3
    R, A = result if is_sequence and len(result) == 2 else (result, None)
    if isinstance(result, tuple) and len(result) != 2:
        raise _at_return(step, before, f"step has to return R and A, not {len(result)} things.")
    if not np.allclose(arguments[0], before[0], atol=NOISE):
        raise _at_return(step, before, "By its end, step has changed S. Work on S.copy().")
    A = before[2].copy() if A is None else A
    return _matrix(R, "R", step, before), _matrix(A, "A", step, before)


def _matrix(value: object, name: str, step: Step, arguments: Arguments) -> Floats:
    try:
        matrix, shape = np.asarray(value, dtype=float), arguments[0].shape
    except (TypeError, ValueError, OverflowError):
        what = f"The {name} that step returned is not a matrix of numbers."
        raise _at_return(step, arguments, what) from None
    if matrix.shape != shape:
        found = "is None" if value is None else f"has the shape {matrix.shape}"
        what = f"The {name} that step returned {found}. It needs the shape of S, {shape}."
        raise _at_return(step, arguments, what)
    if not np.isfinite(matrix).all():
        i, k = np.argwhere(~np.isfinite(matrix))[0]
        what = f"{name}[{i}, {k}] is {matrix[i, k]}. Look for an infinity that was never replaced."
        raise _where_invalid(step, arguments, what) or _at_return(step, arguments, what)
    return matrix


def _where_invalid(step: Step, arguments: Arguments, what: str) -> Failure | None:
    """Repeats the call, to find the arithmetic that first makes a NaN or an infinity."""
    with suppress(Exception), np.errstate(all="raise", under="ignore"):
        try:
            step(*copied(arguments))
        except FloatingPointError as error:
            return Failure.of(error, f"{what.partition('. ')[0]}: {error}.")
    return None


def _at_return(step: Step, arguments: Arguments, what: str) -> Failure:
    """Repeats the call, to find the line at which it ends."""
    here, profiler, arguments = sys._getframe(), sys.getprofile(), copied(arguments)
    failure = Failure(what)

    def note(frame: FrameType, event: str, _: object) -> None:
        nonlocal failure
        if event == "return" and frame.f_back is here:
            failure = Failure(what, frame.f_code.co_filename, frame.f_lineno)

    with suppress(Exception), np.errstate(all="ignore"):
        sys.setprofile(note)
        try:
            step(*arguments)
        finally:
            sys.setprofile(profiler)
    return failure
