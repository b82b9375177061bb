"""Undo and redo, for every change of the data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .setup import Setup
from .state import State
from .view import View

UNDO_STEPS = 100
UNDO_BYTES = 40 * 2**20


class Change(NamedTuple):
    """What there was on the other side of a change."""

    setup: Setup
    view: View
    is_edit: bool  # of the same data, so that undoing it leaves the sliders where they are


@dataclass
class Edits:
    done: list[Change] = field(default_factory=list)
    undone: list[Change] = field(default_factory=list)

    @property
    def own(self) -> Setup | None:
        """The latest data that were the visitor's own."""
        return next((then.setup for then in self.done[::-1] if not then.setup.source), None)

    def size(self) -> int:
        return sum(data.nbytes for data in {change.setup.dataset for change in self.done})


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
    setup, then, is_edit = source[-1]
    now = Change(state.setup, state.view, is_edit)
    kept = {"window": then.window, "point": then.point, "candidate": then.candidate, "picks": ()}
    setup = replace(setup, settings=state.settings) if is_edit else setup
    state.apply(setup, state.view.but(**kept))
    if not state.prepared.is_drawable:
        state.look(tool="select")
    source.pop()
    target.append(now)
