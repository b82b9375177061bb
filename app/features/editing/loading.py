"""Commands that bring a visitor's own file in. The reader is imported only when one comes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from pydantic import Base64Bytes, TypeAdapter

from aplab.app.data.errors import NeedsChoice
from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS
from aplab.app.data.options import HowRead, Reading, ReadOptions
from aplab.app.data.settings import Settings, with_preferences
from aplab.app.model.setup import File, Setup
from aplab.app.model.state import Notice, State
from aplab.app.model.undo import remember

from .carrying import carried_over
from .weighing import in_new_units, set_own_preferences

RESHAPING = {"kind", "header", "sheet"}


class Question(NamedTuple):
    """A file that waits for its owner to say how it is to be read."""

    title: str
    content: bytes
    options: ReadOptions
    choice: NeedsChoice


@dataclass
class Upload:
    question: Question | None = None


def upload(state: State, /, filename: str, content: Base64Bytes) -> None:
    _open(state, filename[:80], content, ReadOptions())


def paste(state: State, /, text: str) -> None:
    _open(state, "Pasted data", text.encode("utf-8-sig", "replace"), ReadOptions())


def reread(state: State, /, **changes: object) -> None:
    """Answer the open question about a file or, if there is none, read the data's file again."""
    if question := state.part(Upload).question:
        return _open(state, question.title, question.content, _changed(question.options, changes))
    if (file := state.setup.file) is None:
        raise ValueError("Load a file first.")
    title, content, options = state.dataset.title, file.content(), _changed(file.asked, changes)
    if changes.keys() & RESHAPING:
        return _open(state, title, content, options)
    before = _read(title, content, file.asked)
    _open(state, title, content, options, lambda after: _with_edits(state, before, after))


def forget_file(state: State, /) -> None:
    state.part(Upload).question = None


def use_column(state: State, /, column: str, used: bool) -> None:
    if (file := state.setup.file) is None:
        raise ValueError("Load a file first.")
    chosen = {*(file.how.options.columns or ())} - {column} | ({column} if used else set())
    if not chosen:
        raise ValueError("At least one column has to be used.")
    reread(state, columns=[name for name in file.how.all_columns if name in chosen])


def upload_preferences(state: State, /, filename: str, content: Base64Bytes) -> None:
    """Forced and forbidden points stay so, and so do those that the file does not list."""
    from aplab.app.reading import read_preferences

    old = state.dataset.preferences_or_nan()
    listed = read_preferences(content, state.dataset.names, max_bytes=PAGE_BYTES)
    dataset, settings = with_preferences(state.dataset, state.settings, listed)
    stays = np.isnan(listed) | (np.isinf(old) & np.isfinite(listed))
    set_own_preferences(state, np.where(stays, old, dataset.preferences_or_nan()), settings)
    state.notice = Notice(f"Read the preferences from {filename[:80]}.")


def _changed(options: ReadOptions, changes: dict[str, object]) -> ReadOptions:
    # The columns of a table mean nothing once it is read as something else.
    void = ("columns", "name_column", "preference_column") if changes.keys() & RESHAPING else ()
    return TypeAdapter(ReadOptions).validate_python(vars(options) | dict.fromkeys(void) | changes)


def _read(title: str, content: bytes, options: ReadOptions) -> Reading:
    from aplab.app.reading import read_dataset

    return read_dataset(content, title, options, max_points=PAGE_POINTS, max_bytes=PAGE_BYTES)


def _open(
    state: State,
    title: str,
    content: bytes,
    options: ReadOptions,
    adjust: Callable[[Reading], Setup] | None = None,
) -> None:
    try:
        reading = _read(title, content, options)
    except NeedsChoice as choice:
        state.part(Upload).question = Question(title, content, options, choice.with_traceback(None))
        return
    how = HowRead(reading.options, reading.all_columns, reading.numeric_columns, reading.sheets)
    file = File(sha256(content).hexdigest()[:16], len(content), lambda: content, options, how)
    dataset, settings = reading.dataset, Settings(damping=state.settings.damping)
    fresh = Setup(*with_preferences(dataset, settings, dataset.own_preferences))
    with remember(state):
        state.start_over(replace(adjust(reading) if adjust else fresh, file=file).as_own())
    forget_file(state)


def _with_edits(state: State, before: Reading, after: Reading) -> Setup:
    """The file as now read, with all that the visitor has done to it since it was loaded."""
    dataset = carried_over(state.dataset, before.dataset, after.dataset)
    setup = replace(state.setup, dataset=dataset)
    if replace(before.options, name_column=None) == replace(after.options, name_column=None):
        return setup
    setup = setup.with_settings(preference=None)
    if after.options.preference_column == before.options.preference_column:
        return setup if after.options.preference_column else in_new_units(state, setup)
    dataset, settings = with_preferences(dataset, setup.settings, dataset.own_preferences)
    return replace(setup, dataset=dataset, settings=settings)
