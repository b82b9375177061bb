"""Takes up what the browser has kept. Only records come with a visit; data are fetched on need."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from aplab.app.data.limits import PAGE_BYTES
from aplab.app.model.setup import Setup
from aplab.app.model.state import State
from aplab.app.model.undo import Change

from .datasets import digest, preferences_of
from .format import Histories, Kept
from .packing import from_text, unpack
from .records import file_of, histories_of, id_in_use, in_browser, record_of
from .visit import Sharing
from .works import view_of


def take_up_data(state: State, stored: Mapping[str, str]) -> None:
    for text in json.loads(stored.get("own") or "[]"):
        with suppress(ValueError):  # one from a newer release stays in the browser, unlisted
            record = from_text(Kept, text.encode())
            if record.own and record.own not in state.own:
                state.own[record.own] = in_browser(state, record)
                state.part(Sharing).records[record.own] = record


def take_up_history(state: State, stored: Mapping[str, str]) -> None:
    def change(record: Kept) -> Change:
        return Change(in_browser(state, record), view_of(record.work, state.view), record.is_edit)

    with suppress(ValueError):
        histories = unpack(Histories, stored.get("history", ""), PAGE_BYTES, state.host)
        for edits, history in zip(
            histories_of(state), (histories.own, histories.lesson), strict=False
        ):
            edits.done, edits.undone = [*map(change, history.done)], [*map(change, history.undone)]


def recognised(state: State, setup: Setup, is_lessons: bool) -> Setup:
    """Data from a link are one of the visitor's data sets, or else become one."""
    if setup.source:
        return setup
    wanted = digest(setup.dataset), preferences_of(setup.dataset)
    for known in state.own.values():
        record = record_of(state, known)
        if (record.work.data, record.work.preferences) == wanted:
            file = known.file if isinstance(known, Setup) else file_of(state, record.file)
            return replace(setup, own=id_in_use(state, record.own), file=file)
    if wanted[0] == digest(state.home.dataset):
        setup = replace(setup, file=state.home.file)
    is_given = is_lessons or len(setup.dataset) == 1 or setup.dataset is state.home.dataset
    return setup if is_given else setup.as_own()
