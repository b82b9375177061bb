"""Has the browser keep the visitor's own data sets and undo history.

Data and files are kept once, under their digests, and small records say what is made of them.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from hashlib import sha256
from time import monotonic

from aplab.app.data.limits import PAGE_BYTES
from aplab.app.model.cache import ITEM_BYTES
from aplab.app.model.jobs import Work
from aplab.app.model.setup import Setup
from aplab.app.model.state import Notice, State
from aplab.app.model.undo import UNDO_BYTES, Change, Edits

from .datasets import count_numbers, data_of, digest
from .format import Histories, History, Kept
from .packing import MOST_UNPACKED, TEXT_OF_NUMBER, as_text, pack
from .records import histories_of, id_in_use, in_browser, record_of
from .visit import Sharing

NOT_KEPT = Notice("These data are too large to be kept: reloading the page would lose them.")
AT_ONCE = 0.01  # seconds; small data are kept with the very answer that shows them


def keep_apart(state: State, /, own: str) -> None:
    """Another tab has changed this data set too, so this tab's version is kept as a new one."""
    sharing, key = state.part(Sharing), id_in_use(state, own)
    if key and key in sharing.records:
        sharing.renamed[key] = replace(state.setup, own=None).as_own().own or key
        del sharing.records[key]


def keep_up(state: State) -> None:
    sharing = state.part(Sharing)
    changes = [change for edits in histories_of(state) for change in (*edits.done, *edits.undone)]
    setups = [state.setup, *(state.aside[:1] if state.aside else ()), *state.own.values()]
    setups += [change.setup for change in changes]
    for key in sharing.records.keys() - state.own.keys():
        state.tell("forget", sharing.records.pop(key).own)
        sharing.kept.clear()  # whatever Undo brings back has to be stored again
        sharing.deleted.add(key)
    sharing.deleted -= state.own.keys()
    for setup in setups:
        if isinstance(setup, Setup) and setup.own not in sharing.deleted:
            _keep_contents(state, setup)

    room = UNDO_BYTES
    for key, known in reversed(list(state.own.items())):
        if isinstance(known, Setup) and _unkept(state, known).keys() <= sharing.kept:
            record = record_of(state, known)
            _keep_record(state, key, record, changes)
            room -= known.nbytes
            if room < 0 and known is not state.setup:  # the browser's copy will do
                state.own[key] = in_browser(state, record)

    if (
        marks := [*changes, *(len(edits.done) for edits in histories_of(state))]
    ) != sharing.history[0]:
        histories = zip(
            ("own", "lesson"), map(partial(_history, state), histories_of(state)), strict=False
        )
        sharing.history = marks, pack(as_text(Histories(**dict(histories))))


def _keep_record(state: State, key: str, record: Kept, changes: list[Change]) -> None:
    records = state.part(Sharing).records
    if (old := records.get(key)) != record:
        versions = (c.setup for c in changes if isinstance(c.setup, Setup) and c.setup.own == key)
        earlier = {name for setup in versions for name in _contents(record_of(state, setup))}
        details: dict[str, object] = {"own": record.own, "text": as_text(record).decode()}
        details |= {"version": _version(record), "base": old and _version(old)}
        state.tell("keep-record", details | {"contents": [*_contents(record), *earlier]})
        records[key] = record


def _unkept(state: State, setup: Setup) -> dict[str, Callable[[], bytes]]:
    """How to write each part of a setup that the browser may lack, by digest."""

    def data() -> bytes:
        state.host.admit_text(TEXT_OF_NUMBER * count_numbers(setup.dataset))
        return as_text(data_of(setup.dataset))

    is_given = not setup.own and (setup.source or setup.dataset is state.home.dataset)
    contents: dict[str, Callable[[], bytes]] = {} if is_given else {digest(setup.dataset): data}
    if setup.file and setup.file.is_here and not is_given:
        contents[setup.file.digest] = setup.file.content
    return contents


def _keep_contents(state: State, setup: Setup) -> None:
    sharing, contents = state.part(Sharing), _unkept(state, setup)
    for name in contents.keys() - sharing.kept - sharing.refused:
        is_new = state.jobs.get(name) is None
        job = state.jobs.want(name, Work(name, partial(_packing, contents[name])))
        if is_new and job.running and setup.nbytes < ITEM_BYTES:
            job.work(monotonic() + AT_ONCE)
        if job.latest:
            sharing.kept.add(name)
            state.tell("keep", {"digest": name, "packed": job.latest})
        elif not job.running:
            sharing.refused.add(name)
            state.notice = NOT_KEPT


def _packing(content: Callable[[], bytes]) -> Iterator[str | None]:
    text = content()
    yield None
    if len(text) <= MOST_UNPACKED and len(packed := pack(text)) <= PAGE_BYTES * 1.4:
        yield packed


def _history(state: State, edits: Edits) -> History:
    def records(changes: list[Change]) -> tuple[Kept, ...]:
        return tuple(
            record_of(state, setup, view).model_copy(update={"is_edit": is_edit})
            for setup, view, is_edit in changes
        )

    return History(done=records(edits.done), undone=records(edits.undone))


def _contents(record: Kept) -> set[str]:
    return {str(record.work.data), *([record.file.digest] if record.file else [])}


def _version(record: Kept) -> str:
    """Changes with the data and their preferences, but not with the sliders."""
    return sha256(f"{record.work.data} {record.work.preferences}".encode()).hexdigest()[:16]
