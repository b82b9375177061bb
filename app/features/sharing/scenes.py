"""From a visitor's state to the records of the format, and back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from pydantic import ValidationError

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup, Source
from aplab.app.model.state import State
from aplab.app.model.undo import remember
from aplab.app.model.view import Phase, Place, View

from .datasets import dataset_of, digest
from .format import Cursor, Example, Scenario, Scene, Work
from .visit import Sharing

# The format's name for each field of the settings and of the view that it holds.
SETTINGS = ("preference", "damping", "metric", "standardize", "naive_stop")
VIEW = {
    **{name: name for name in ("tab", "point", "candidate", "enlarged", "by_cluster")},
    **{name: name for name in ("tool", "picks", "refined", "window")},
    "responsibility": "show_responsibility",
    "availability": "show_availability",
}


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
        fields: dict[str, Any] = _fields(*self.work) | {"explore": self.work[1].explore}
        fields |= self.saved
        if self.own_work:
            fields["lesson"] = fields["lesson"] | {"own_work": _fields(*self.own_work)}
        return Scene(**fields)


def cursor_of(place: Place) -> Cursor:
    iteration = "end" if place.at_end else place.iteration
    return Cursor.model_validate({"iteration": iteration, "phase": place.phase + 1})


def restore(state: State, scenario: Scenario) -> None:
    """Open a scenario. If anything about it is wrong, nothing changes."""
    scene, lesson, cursor = scenario.scene, scenario.scene.lesson, scenario.cursor
    before, place = SharedView.of(state), state.place
    datasets = before.datasets() | {digest(state.home.dataset): state.home.dataset}
    for data in scenario.data:  # an edited file keeps its old id, so go by the content
        dataset = dataset_of(data)
        datasets[data.id] = datasets.get(digest(dataset), dataset)
    own_work = lesson.own_work if lesson else None
    if own_work and isinstance(own_work.data, str) and own_work.data not in datasets:
        own_work = None  # it stayed in the sender's browser, and the lesson does not need it
    setup, view = _setup_and_view(scene, datasets, state.view)
    wanted = SharedView(
        (setup, view.but(explore=scene.explore)),
        _setup_and_view(own_work, datasets, state.view) if own_work else None,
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
    if own_work := shared.own_work if shared.saved.get("lesson") else shared.work:
        with nullcontext() if state.setup is state.home else remember(state):
            state.apply(*own_work)
    for feature in state.part(Sharing).features:
        if feature.restore:
            feature.restore(state, shared.saved)
    if state.aside:
        setup, view = shared.work
        if state.view.concealed:  # the sender may have had the answer on show
            view = view.but(concealed=True, tool=state.view.tool, refined=False)
        state.apply(setup, view)


def _fields(setup: Setup, view: View) -> dict[str, Any]:
    return {
        "data": setup.source._asdict() if setup.source else digest(setup.dataset),
        **{name: getattr(setup.settings, name) for name in SETTINGS},
        **{name: getattr(view, field) for name, field in VIEW.items()},
    }


def _setup_and_view(work: Work, datasets: Mapping[str, Dataset], now: View) -> tuple[Setup, View]:
    settings = Settings(**{name: getattr(work, name) for name in SETTINGS})
    if isinstance(work.data, Example):
        source = Source(work.data.key, work.data.size, work.data.seed)
        setup = Setup(Setup.of_example(source).dataset, settings, source)
    elif work.data in datasets:
        setup = Setup(datasets[work.data], settings)
    else:
        raise ValueError(
            "Its data are not in it, nor in this browser or on this server. "
            "Ask for a scenario file, and open that under Share."
        )
    fields = {field: getattr(work, name) for name, field in VIEW.items()}
    fields["picks"] = sorted(set(work.picks))
    fields["window"] = work.window if work.window and _is_drawable(*work.window) else None
    return setup, View(**fields, width=now.width, height=now.height)


def _is_drawable(x: float, y: float, width: float) -> bool:
    """Can grid lines be told apart in this window? If not, the stage fits itself to the data."""
    return 1e-200 < width < 1e200 and max(abs(x), abs(y)) < 1e14 * width
