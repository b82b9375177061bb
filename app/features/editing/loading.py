"""Commands that bring a visitor's own file in. The reader is imported only when one comes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from pydantic import Base64Bytes, TypeAdapter

from aplab.app.data.errors import NeedsChoice
from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS
from aplab.app.data.options import ReadOptions
from aplab.app.data.settings import Settings, with_preferences
from aplab.app.model.setup import PASTED, File, Setup
from aplab.app.model.state import Notice, State
from aplab.app.model.undo import remember

from .carrying import carried_over, with_column_of_preferences
from .weighing import in_new_units, set_own_preferences

if TYPE_CHECKING:
    from aplab.app.reading import Reading

ROLES = ("name_column", "class_column", "preference_column")
RESHAPING = {"kind", "header", "sheet", "encoding", "transpose"}  # these make other points


class Question(NamedTuple):
    """A file that waits for its owner to say how it is to be read."""

    title: str
    content: bytes
    options: ReadOptions
    earlier: File | None  # the reading that this one is to replace, keeping its edits
    choice: NeedsChoice


@dataclass
class Upload:
    question: Question | None = None


def upload(state: State, /, filename: str, content: Base64Bytes) -> None:
    _open(state, filename[:80], content, ReadOptions())


def paste(state: State, /, text: str) -> None:
    _open(state, PASTED, text.encode("utf-8-sig", "replace"), ReadOptions())


def reread(state: State, /, **changes: object) -> None:
    """Answer the open question about a file or, if there is none, read the data's file again."""
    if question := state.part(Upload).question:
        title, content, options, earlier, _ = question
        return _open(state, title, content, _changed(options, changes), earlier)
    file, title = _file(state), state.dataset.title
    if not changes.keys() & RESHAPING:
        return _open(state, title, file.content(), _changed(file.how.options, changes), file)
    # What was said about a table's rows and columns means nothing for another.
    stays = RESHAPING | {"decimal"}
    if "sheet" in changes:
        stays = set()
    elif changes.keys() & {"transpose", "encoding"}:
        stays |= {"values", "both_ways", "ignore_case", "skip_rows", "drop_incomplete"}
    kept = {name: getattr(file.asked, name) for name in stays}
    if "transpose" in changes:  # a transposed table has no classes, so `asked` remembers them
        now = vars(file.how.options)
        kept |= {name: now[name] or getattr(file.asked, name) for name in ("columns", *ROLES)}
    elif "kind" in changes:
        kept["transpose"] = False
    _open(state, title, file.content(), _changed(ReadOptions(**kept), changes))


def forget_file(state: State, /) -> None:
    state.part(Upload).question = None


def use_column(
    state: State,
    /,
    column: str,
    role: Literal["columns", "name_column", "class_column", "preference_column", ""],
) -> None:
    """A role is the option that names the column; "" leaves it out."""
    how = _file(state).how
    changes: dict[str, object] = {r: "" for r in ROLES if getattr(how.options, r) == column}
    if how.options.columns is not None:
        chosen = {*how.options.columns} - {column} | ({column} if role == "columns" else set())
        if not chosen:
            raise ValueError("At least one column has to be a coordinate.")
        changes["columns"] = [name for name in how.all_columns if name in chosen]
    reread(state, **changes | ({role: column} if role in ROLES else {}))


def upload_preferences(state: State, /, filename: str, content: Base64Bytes) -> None:
    """Forced and forbidden points stay so, and so do those that the file does not list."""
    from aplab.app.reading import read_preferences

    old = state.dataset.preferences_or_nan()
    listed = read_preferences(content, state.dataset.names, max_bytes=PAGE_BYTES)
    dataset, settings = with_preferences(state.dataset, state.settings, listed)
    stays = np.isnan(listed) | (np.isinf(old) & np.isfinite(listed))
    set_own_preferences(state, np.where(stays, old, dataset.preferences_or_nan()), settings)
    state.notice = Notice(f"Read the preferences from {filename[:80]}.")


def _file(state: State) -> File:
    if state.setup.file is None:
        raise ValueError("Load a file first.")
    return state.setup.file


def _changed(options: ReadOptions, changes: dict[str, object]) -> ReadOptions:
    return TypeAdapter(ReadOptions).validate_python(vars(options) | changes)


def _read(title: str, content: bytes, options: ReadOptions) -> "Reading":
    from aplab.app.reading import read_dataset

    return read_dataset(content, title, options, max_points=PAGE_POINTS, max_bytes=PAGE_BYTES)


def _open(
    state: State, title: str, content: bytes, options: ReadOptions, earlier: File | None = None
) -> None:
    try:
        reading = _read(title, content, options)
    except NeedsChoice as choice:
        question = Question(title, content, options, earlier, choice.with_traceback(None))
        state.part(Upload).question = question
        return state.tell("reveal", "#reading")
    file = File.of(content, earlier.asked if earlier else options, reading.how)
    if earlier and earlier == state.setup.file:
        setup = _with_edits(state, _read(title, content, earlier.how.options), reading)
    else:
        dataset = reading.dataset
        settings = Settings(damping=state.settings.damping, metric=dataset.metric)
        setup = Setup(*with_preferences(dataset, settings, dataset.own_preferences))
        # Where nothing is lost, the menu needs no second entry.
        if title == state.setup.title and _is_as_read(state.setup, file):
            setup = replace(setup, own=state.setup.own)
    place, had_preference = state.place, state.settings.preference is not None
    with remember(state):
        state.start_over(replace(setup, file=file).as_own())
    if earlier:
        state.go_to(place)
        if had_preference and state.settings.preference is None and not state.notice:
            state.notice = Notice("With other similarities, the preference is the median again.")
    else:
        state.tell("reveal", "#data .note")
    forget_file(state)


def _is_as_read(setup: Setup, file: File) -> bool:
    """Are these the data of the same file, unedited?"""
    if not (setup.file and setup.file.digest == file.digest and setup.file.how.first_rows):
        return False
    if setup.dataset.own_preferences is not None:
        return False
    read = _read("", file.content(), setup.file.how.options).dataset
    return read.own_preferences is None and np.array_equal(setup.dataset.values, read.values)


def _with_edits(state: State, before: "Reading", after: "Reading") -> Setup:
    """The file as now read, with all that the visitor has done to it since it was loaded."""
    old, new = vars(before.how.options), vars(after.how.options)
    changed = {name for name in old if old[name] != new[name]}
    rename = "name_column" in changed
    dataset = carried_over(state.dataset, before.dataset, after.dataset, rename=rename)
    setup = replace(state.setup, dataset=dataset)
    if np.array_equal(before.dataset.values, after.dataset.values):
        if "preference_column" not in changed:
            return setup
    elif "great-circle" in (setup.settings.metric, dataset.metric):
        setup = setup.with_settings(metric=dataset.metric, standardize=False)
    setup = setup.with_settings(preference=None)
    if "preference_column" not in changed:
        return setup if new["preference_column"] else in_new_units(state, setup)
    dataset = with_column_of_preferences(dataset, after.dataset)
    dataset, settings = with_preferences(dataset, setup.settings, dataset.own_preferences)
    return replace(setup, dataset=dataset, settings=settings)
