"""A setup as the record that a browser keeps, and back."""

from dataclasses import asdict, replace
from functools import cache

from pydantic import TypeAdapter

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import PAGE_BYTES
from aplab.app.data.options import HowRead, ReadOptions
from aplab.app.model.setup import File, InBrowser, Setup
from aplab.app.model.state import State
from aplab.app.model.undo import Edits
from aplab.app.model.view import View

from .datasets import dataset_of, digest
from .format import Data, Kept, KeptFile
from .format import Work as WorkRecord
from .packing import MOST_UNPACKED, unpack, unpacked
from .visit import Sharing
from .works import fields_of, setup_of


def record_of(state: State, setup: Setup | InBrowser, view: View | None = None) -> Kept:
    if isinstance(setup, InBrowser):
        record: Kept = setup.record
        return record
    file, own = setup.file, state.part(Sharing).renamed.get(setup.own or "", setup.own)
    work, kept_file = WorkRecord(**fields_of(setup, view or View())), None
    if file:
        options = {"asked": vars(file.asked), "how": asdict(file.how)}
        kept_file = KeptFile(digest=file.digest, size=file.size, **options)
    return Kept(title=setup.title, work=work, own=own, file=kept_file)


def in_browser(state: State, record: Kept) -> InBrowser:
    def find(name: str) -> Dataset:
        for served in (state.home.dataset, state.home.dataset.lettered()):
            if name == digest(served):
                return served.weighted(None)
        dataset = dataset_of(unpack(Data, state.fetch(name), MOST_UNPACKED, state.host))
        state.part(Sharing).kept.add(name)
        return replace(dataset, title=record.title).weighted(None)

    def load() -> Setup:
        setup = setup_of(record.work, find)
        return replace(setup, own=id_in_use(state, record.own), file=file_of(state, record.file))

    return InBrowser(record.title, load, record)


def file_of(state: State, file: KeptFile | None) -> File | None:
    if file is None:
        return None
    asked, how = TypeAdapter(tuple[ReadOptions, HowRead]).validate_python((file.asked, file.how))
    if not how.first_rows:  # kept before the reader asked about these, and read as it was then
        settled = replace(how.options, both_ways="no", skip_rows=(), drop_incomplete=True)
        how = replace(
            how, options=replace(settled, ignore_case="no", class_column=settled.class_column or "")
        )
    if (served := state.home.file) and served.digest == file.digest:
        return replace(served, asked=asked, how=how)
    content = cache(lambda: unpacked(state.fetch(file.digest), PAGE_BYTES, state.host))
    return File(file.digest, file.size, content, asked, how, is_here=False)


def histories_of(state: State) -> list[Edits]:
    """The visitor's own history and, in a lesson, the card's."""
    put_aside = [state.aside.parts.setdefault(Edits, Edits())] if state.aside else []
    return [*put_aside, state.part(Edits)]


def id_in_use(state: State, kept_id: str | None) -> str | None:
    return next(
        (old for old, new in state.part(Sharing).renamed.items() if new == kept_id), kept_id
    )
