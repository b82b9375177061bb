"""Undo and redo, for every change of the data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .setup import InBrowser, Setup, loaded
from .state import State
from .view import View

UNDO_STEPS = 100
UNDO_BYTES = 40 * 2**20


class Change(NamedTuple):
    """What there was on the other side of a change."""

    setup: Setup | InBrowser
    view: View
    is_edit: bool  # of the same data, so that undoing it leaves the sliders where they are


@dataclass
class Edits:
    done: list[Change] = field(default_factory=list)
    undone: list[Change] = field(default_factory=list)

    def size(self) -> int:
        setups = (change.setup for change in self.done if isinstance(change.setup, Setup))
        return sum({id(setup.dataset.values): setup.nbytes for setup in setups}.values())


@contextmanager
def remember(state: State, *, is_edit: bool = False) -> Iterator[None]:
    """Make the change inside undoable, if it succeeds."""
    before, edits = Change(state.setup, state.view, is_edit), state.part(Edits)
    yield
    edits.done.append(before)
    edits.undone.clear()
    while len(edits.done) > UNDO_STEPS or (len(edits.done) > 1 and edits.size() > UNDO_BYTES):
        del edits.done[0]


def undo(state: State, /) -> None:
    edits = state.part(Edits)
    _restore(state, edits.done, edits.undone)


def redo(state: State, /) -> None:
    edits = state.part(Edits)
    _restore(state, edits.undone, edits.done)


def _restore(state: State, source: list[Change], target: list[Change]) -> None:
    if not source:
        return
    earlier, then, is_edit = source[-1]
    setup = loaded(earlier)
    now = Change(state.setup, state.view, is_edit)
    kept = {"window": then.window, "point": then.point, "candidate": then.candidate, "picks": ()}
    if is_edit and setup.settings.measure == state.settings.measure:  # or the units would differ
        setup = replace(setup, settings=state.settings)
    state.apply(setup, state.view.but(**kept))
    if not state.prepared.is_drawable:
        state.look(tool="select")
    source.pop()
    target.append(now)
