"""Commands that bring a visitor's own file in, and take results out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Literal

from pydantic import Base64Bytes, TypeAdapter

from aplab.app.commands.registry import command
from aplab.app.commands.undo import remember
from aplab.app.data.limits import MEGABYTE
from aplab.app.data.settings import Settings, with_preferences
from aplab.app.downloads import offer, prepare
from aplab.app.reading import (
    PAGE_BYTES,
    PAGE_POINTS,
    NeedsChoice,
    Reading,
    ReadOptions,
    read_dataset,
    read_preferences,
)
from aplab.app.sharing import results
from aplab.app.sharing.reserving import reserving
from aplab.app.state import Notice, Setup, State

RESHAPING = {"kind", "header", "sheet"}


@dataclass
class Upload:
    """The latest file, kept so that it can be read again in another way."""

    content: bytes | str = b""
    title: str = ""
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (it is frozen)
    reading: Reading | None = None
    question: NeedsChoice | None = None


@command
def upload(state: State, /, filename: str, content: Base64Bytes) -> None:
    _read(state, content, filename[:80], ReadOptions())


@command
def paste(state: State, /, text: str) -> None:
    _read(state, text, "Pasted data", ReadOptions())


@command
def reread(state: State, /, **changes: object) -> None:
    """Read the latest file again with some options set."""
    file = state.part(Upload)
    # The columns of a table mean nothing once it is read as something else.
    kept = vars(file.options) | dict.fromkeys(
        ("columns", "name_column", "preference_column") if changes.keys() & RESHAPING else ()
    )
    options = TypeAdapter(ReadOptions).validate_python(kept | changes)
    is_tweak = file.reading is not None and not changes.keys() & RESHAPING
    _read(state, file.content, file.title, options, state.setup if is_tweak else None)


@command
def forget_file(state: State, /) -> None:
    vars(state.part(Upload)).update(vars(Upload()))


@command
def use_column(state: State, /, column: str, used: bool) -> None:
    reading = state.part(Upload).reading
    if reading is None:
        raise ValueError("Load a file first.")
    chosen = {*(reading.options.columns or ())} - {column} | ({column} if used else set())
    if not chosen:
        raise ValueError("At least one column has to be used.")
    reread(state, columns=[name for name in reading.all_columns if name in chosen])


@command
def upload_preferences(state: State, /, filename: str, content: Base64Bytes) -> None:
    values = read_preferences(content, state.dataset.names, max_bytes=PAGE_BYTES)
    with remember(state):
        state.apply(Setup(*with_preferences(state.dataset, state.settings, values)))
    state.notice = Notice(f"Read the preferences from {filename[:80]}.")


@command
def refuse_large_file(state: State, /, filename: str) -> None:
    limit = PAGE_BYTES // MEGABYTE
    raise ValueError(f"{filename[:80]} is too large: the page takes files up to {limit} MB.")


@command
def save(state: State, /, what: Literal["assignments", "matrices", "snippet"]) -> None:
    if state.view.concealed:
        raise ValueError("The results are hidden until you have answered.")
    run, iteration = state.run, state.run.iteration_at(state.place)

    def written() -> Iterator[None]:
        ap = run.twin()
        while not ap.finished and (what == "snippet" or ap.iteration < iteration):
            ap.step()
            yield
        if what == "assignments":
            offer(state, f"assignments-{iteration}.csv", results.assignments_csv(run.dataset, ap))
        elif what == "matrices":
            file = BytesIO()
            with reserving() as reserve:
                for _ in results.zipping_matrices(run.dataset, ap, file):
                    reserve(file.tell())
                    yield
                offer(state, f"matrices-{iteration}.zip", file.getvalue())
        else:
            script = results.sklearn_snippet(run.dataset, run.settings, ap)
            offer(state, "affinity_propagation.py", script.encode())

    prepare(state, written)


def _read(
    state: State, content: bytes | str, title: str, options: ReadOptions, old: Setup | None = None
) -> None:
    file = state.part(Upload)
    try:
        reading = read_dataset(
            content, title, options, max_points=PAGE_POINTS, max_bytes=PAGE_BYTES
        )
    except NeedsChoice as question:
        vars(file).update(
            vars(Upload(content, title, options, None, question.with_traceback(None)))
        )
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
    vars(file).update(vars(Upload(content, title, options, replace(reading, dataset=dataset))))
