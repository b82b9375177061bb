"""Everything that one visitor has set up. Commands change it; rendering only reads it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import check_iterations
from aplab.app.data.settings import Settings

from .colours import ClusterColours
from .host import Host
from .jobs import Jobs
from .prepared import PreparedData, is_small, prepare
from .recorded import RecordedRun
from .run import Run
from .setup import MAX_DAMPING, InBrowser, Setup, Source
from .view import Place, View

Part = TypeVar("Part")


class Notice(NamedTuple):
    text: str
    is_error: bool = False


class NotHere(Exception):
    """The browser is to repeat its command, with what it keeps under this key."""


class Workspace(NamedTuple):
    """What is put aside while a lesson has the page."""

    setup: Setup
    view: View
    place: Place
    parts: dict[type, Any]


class State:
    def __init__(self, home: Setup | None, host: Host, parts: Iterable[object] = ()) -> None:
        self.home = home or Setup.of_example(Source.opening())  # what a bare address opens
        self.host, self.jobs = host, Jobs(host)
        self.view, self.place = View(), Place()
        self.jumps = 0  # how often the cursor has been moved from here, not in the browser
        self.notice: Notice | None = None
        self.halted = False  # the visitor stopped a long run
        self.outbox: list[tuple[str, object]] = []  # one-off events for the browser
        self.aside: Workspace | None = None
        self.own: dict[str, Setup | InBrowser] = {}  # the visitor's data sets, the latest last
        self.kept: Mapping[str, str | None] = {}  # what came with the command in hand
        self.is_dragging = False  # a slider is still held
        self._handed: tuple[Setup, tuple[int, ...]] | None = None
        self._visit_parts: dict[type, Any] = {type(part): part for part in parts}
        self._workspace_parts: dict[type, Any] = {}
        self.setup, self.run = self.home, self._start_run(self.home, None)

    @property
    def dataset(self) -> Dataset:
        return self.setup.dataset

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def prepared(self) -> PreparedData:
        return self.run.prepared

    def part(self, kind: type[Part]) -> Part:
        """A feature's own state. Unless it is the whole visit's, it is put aside for a lesson."""
        parts = self._visit_parts if kind in self._visit_parts else self._workspace_parts
        part: Part = parts[kind] if kind in parts else parts.setdefault(kind, kind())
        return part

    def apply(self, setup: Setup, view: View | None = None) -> None:
        """Switch to another setup. If anything about it is wrong, nothing changes."""
        view = view or self.view
        if not view.fits(len(setup.dataset)):
            raise ValueError("There is no such point.")
        if setup.dataset is not self.dataset or setup.settings != self.settings:
            self.run, self.halted = self._start_run(setup, self.run), False
        self.setup, self.view = setup, view
        if setup.own:
            self.own.pop(setup.own, None)
            self.own[setup.own] = setup

    def start_over(self, setup: Setup) -> None:
        """Switch to other points, to which the selection and the cursor do not apply."""
        fresh = {"point": None, "candidate": None, "picks": (), "window": None, "tool": "select"}
        self.apply(setup, self.view.but(**fresh, refined=False))
        self.go_to(Place())

    def borrow(self, setup: Setup, view: View, place: Place) -> None:
        """Show something in a clean workspace, with the visitor's own put aside."""
        own = self.aside or Workspace(self.setup, self.view, self.place, self._workspace_parts)
        self._enter(Workspace(setup, view, place, {}))
        self.aside, self._handed = own, None

    def give_back(self) -> None:
        if self.aside:
            self._enter(self.aside)
            self.aside = None

    def fetch(self, key: str) -> str:
        """Something that the browser keeps. Ask before changing anything."""
        if key not in self.kept:
            raise NotHere(key)
        if (text := self.kept[key]) is None:
            raise ValueError("This browser no longer has those data.")
        return text

    def hand_over(self) -> None:
        """Note that the visitor was given these settings and picks, and did not find them."""
        self._handed = self.setup, self.view.picks

    @property
    def is_handed(self) -> bool:
        return self._handed == (self.setup, self.view.picks)

    def look(self, **changes: object) -> None:
        self.apply(self.setup, self.view.but(**changes))

    def go_to(self, place: Place) -> None:
        self.place, self.jumps = place, self.jumps + 1
        self.tell("goto", place.model_dump())

    def tell(self, event: str, details: object) -> None:
        self.outbox.append((event, details))

    def _enter(self, workspace: Workspace) -> None:
        size = {"width": self.view.width, "height": self.view.height}
        self.apply(workspace.setup, workspace.view.but(**size))
        if isinstance(self.run, RecordedRun):
            self.run = self.run.correct
        self.go_to(workspace.place)
        self._workspace_parts = workspace.parts

    def _start_run(self, setup: Setup, old: Run | None) -> Run:
        dataset, settings, cache = setup.dataset, setup.settings, self.host.cache
        if not 0 <= settings.damping <= MAX_DAMPING:
            raise ValueError(f"The damping goes from 0 to {MAX_DAMPING}.")
        check_iterations(max(settings.max_iter, settings.convergence_iter))
        self.host.admit_data(dataset)
        if old and old.dataset is dataset and old.settings.measure == settings.measure:
            prepared = old.prepared
        else:
            prepared = prepare(dataset, settings, cache)
        if is_small(dataset):  # those who share frames have to agree on the colours
            key = ("colours", prepared.id, settings)
            colours = cache.get_or_make(key, lambda: ClusterColours(prepared.layout.xy))
            return Run(prepared, settings, colours)
        run = Run(prepared, settings)
        run.awaited = 0 if self.place.at_end else self.place.iteration
        return run
