"""From a visitor's state to the records of the format, and back."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from pydantic import ValidationError

from aplab.app.data.dataset import Dataset
from aplab.app.model.setup import Setup
from aplab.app.model.state import State
from aplab.app.model.undo import remember
from aplab.app.model.view import Phase, Place, View

from .datasets import dataset_of, digest, full_digest
from .format import Cursor, Scenario, Scene, Work
from .recalling import recognised
from .visit import Sharing
from .works import fields_of, setup_of, view_of


class SharedView(NamedTuple):
    """All that a link reproduces, bar the cursor. Cheap to take and to compare."""

    work: tuple[Setup, View]
    own_work: tuple[Setup, View] | None  # put aside for a lesson
    saved: dict[str, Any]  # the other features' fields

    @classmethod
    def of(cls, state: State) -> "SharedView":
        saves = (feature.save(state) for feature in state.part(Sharing).features if feature.save)
        saved = {name: value for fields in saves for name, value in fields.items()}
        return cls((state.setup, state.view), state.aside[:2] if state.aside else None, saved)

    def for_others(self) -> "SharedView":
        """Without the work put aside for a lesson, which is nobody else's business."""
        return self._replace(own_work=None)

    def datasets(self) -> dict[str, Dataset]:
        """Those that are not built in, by digest."""
        setups = [work[0] for work in (self.work, self.own_work) if work]
        return {digest(setup.dataset): setup.dataset for setup in setups if not setup.source}

    def scene(self) -> Scene:
        fields: dict[str, Any] = fields_of(*self.work) | {"explore": self.work[1].explore}
        fields |= self.saved
        if self.own_work:
            fields["lesson"] = fields["lesson"] | {"own_work": fields_of(*self.own_work)}
        return Scene(**fields)


def cursor_of(place: Place) -> Cursor:
    iteration = "end" if place.at_end else place.iteration
    return Cursor.model_validate({"iteration": iteration, "phase": place.phase + 1})


def restore(state: State, scenario: Scenario) -> None:
    """Open a scenario. If anything about it is wrong, nothing changes."""
    scene, lesson, cursor = scenario.scene, scenario.scene.lesson, scenario.cursor
    before, place, home = SharedView.of(state), state.place, state.home.dataset
    known = {name: dataset.weighted(None) for name, dataset in before.datasets().items()}
    for served in (home.lettered(), home):
        known |= {digest(served): served.weighted(None), full_digest(served): served}
    for data in scenario.data:  # an edited file keeps its old id, so go by the content
        dataset = dataset_of(data)
        known[data.id] = known.get(full_digest(dataset), dataset)

    def find(name: str) -> Dataset:
        if name not in known:
            raise ValueError(
                "Its data are not in it, nor in this browser or on this server. "
                "Ask for a scenario file, and open that under Share."
            )
        return known[name]

    def opened(work: Work, is_lessons: bool = False) -> tuple[Setup, View]:
        return recognised(state, setup_of(work, find), is_lessons), view_of(work, state.view)

    own_work = lesson.own_work if lesson else None
    if own_work and isinstance(own_work.data, str) and own_work.data not in known:
        own_work = None  # it stayed in the sender's browser, and the lesson does not need it
    setup, view = opened(scene, lesson is not None)
    wanted = SharedView(
        (setup, view.but(explore=scene.explore)),
        opened(own_work) if own_work else None,
        scene.model_dump(include=Scene.model_fields.keys() - Work.model_fields.keys()),
    )
    try:
        _enter(state, wanted)
    except ValueError:
        if SharedView.of(state) != before:
            _enter(state, before)
            state.go_to(place)
        raise
    phase = Phase(cursor.phase - 1)
    if cursor.iteration == "end":
        state.go_to(Place(at_end=True, phase=phase))
    else:
        state.go_to(Place(iteration=cursor.iteration, phase=phase))


@contextmanager
def opening(what: str) -> Iterator[None]:
    """Say what it was that could not be opened, and why."""
    try:
        yield
    except ValueError as error:
        is_malformed = isinstance(error, ValidationError)
        reason = "It is damaged, or from a newer Affinity Lab." if is_malformed else str(error)
        raise ValueError(f"This {what} could not be opened. {reason[:300]}") from None


def _enter(state: State, shared: SharedView) -> None:
    """Undo brings back the work that this replaces."""
    state.give_back()
    if shared.own_work:
        _replace_work(state, *shared.own_work)
    for feature in state.part(Sharing).features:
        if feature.restore:
            feature.restore(state, shared.saved)
    setup, view = shared.work
    if not state.aside:
        _replace_work(state, setup, view)
    elif state.view.concealed:  # the sender may have had the answer on show
        state.apply(setup, view.but(concealed=True, tool=state.view.tool, refined=False))
    else:
        state.apply(setup, view)
    state.hand_over()


def _replace_work(state: State, setup: Setup, view: View) -> None:
    with nullcontext() if state.setup is state.home else remember(state):
        state.apply(setup, view)
