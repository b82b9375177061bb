"""Commands that bring a visitor's own file in. The reader is imported only when one comes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from pydantic import Base64Bytes, TypeAdapter

from aplab.app.data.errors import NeedsChoice
from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS
from aplab.app.data.options import Reading, ReadOptions
from aplab.app.data.settings import Settings, with_preferences
from aplab.app.model.setup import Setup
from aplab.app.model.state import Notice, State
from aplab.app.model.undo import remember

RESHAPING = {"kind", "header", "sheet"}


class File(NamedTuple):
    content: bytes | str = b""
    title: str = ""
    options: ReadOptions = ReadOptions()
    reading: Reading | None = None
    question: NeedsChoice | None = None


@dataclass
class Upload:
    """The latest file, kept so that it can be read again in another way."""

    file: File = File()  # noqa: RUF009 (it cannot change)


def upload(state: State, /, filename: str, content: Base64Bytes) -> None:
    _read(state, content, filename[:80], ReadOptions())


def paste(state: State, /, text: str) -> None:
    _read(state, text, "Pasted data", ReadOptions())


def reread(state: State, /, **changes: object) -> None:
    """Read the latest file again with some options set."""
    file = state.part(Upload).file
    # The columns of a table mean nothing once it is read as something else.
    kept = vars(file.options) | dict.fromkeys(
        ("columns", "name_column", "preference_column") if changes.keys() & RESHAPING else ()
    )
    options = TypeAdapter(ReadOptions).validate_python(kept | changes)
    is_tweak = file.reading is not None and not changes.keys() & RESHAPING
    _read(state, file.content, file.title, options, state.setup if is_tweak else None)


def forget_file(state: State, /) -> None:
    state.part(Upload).file = File()


def use_column(state: State, /, column: str, used: bool) -> None:
    reading = state.part(Upload).file.reading
    if reading is None:
        raise ValueError("Load a file first.")
    chosen = {*(reading.options.columns or ())} - {column} | ({column} if used else set())
    if not chosen:
        raise ValueError("At least one column has to be used.")
    reread(state, columns=[name for name in reading.all_columns if name in chosen])


def upload_preferences(state: State, /, filename: str, content: Base64Bytes) -> None:
    from aplab.app.reading import read_preferences

    values = read_preferences(content, state.dataset.names, max_bytes=PAGE_BYTES)
    with remember(state):
        state.apply(Setup(*with_preferences(state.dataset, state.settings, values)))
    state.notice = Notice(f"Read the preferences from {filename[:80]}.")


def _read(
    state: State, content: bytes | str, title: str, options: ReadOptions, old: Setup | None = None
) -> None:
    from aplab.app.reading import read_dataset

    latest = state.part(Upload)
    file = latest.file
    try:
        reading = read_dataset(
            content, title, options, max_points=PAGE_POINTS, max_bytes=PAGE_BYTES
        )
    except NeedsChoice as question:
        latest.file = File(content, title, options, None, question.with_traceback(None))
        return
    dataset = reading.dataset
    settings = Settings(damping=state.settings.damping)
    own = dataset.own_preferences
    if old and file.reading:  # the same file: keep what the visitor has set up since
        settings = replace(old.settings, preference=None)
        if replace(reading.options, name_column=None) == replace(
            file.reading.options, name_column=None
        ):
            settings, own = old.settings, old.dataset.own_preferences
    dataset, settings = with_preferences(dataset, settings, own)
    with remember(state):
        state.start_over(Setup(dataset, settings))
    latest.file = File(content, title, options, replace(reading, dataset=dataset))
