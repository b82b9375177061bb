"""Everything that one visitor has set up. Commands change it; views only read it."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import param

from aplab.app.budget import Account
from aplab.app.data.catalog import example
from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import MEGABYTE
from aplab.app.data.settings import Settings
from aplab.app.jobs import CHART_JOB, Jobs
from aplab.app.run import Run, memory_for, run_of
from aplab.app.space import Space, is_shared, space_of
from aplab.app.view import Place, View

MAX_DAMPING = 0.95
VISIT_BYTES = 2 * MEGABYTE  # the socket's buffers, and the HTML that was last sent

Part = TypeVar("Part")


class Source(NamedTuple):
    """Which built-in example the data are."""

    key: str
    size: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Setup:
    """What is clustered and how."""

    dataset: Dataset
    settings: Settings
    source: Source | None = None  # None once the data are the visitor's own, or edited

    @classmethod
    def of_example(cls, source: Source, damping: float = Settings.damping) -> "Setup":
        dataset = example(*source)
        return cls(dataset, Settings(dataset.preference, damping, dataset.metric), source)

    def with_settings(self, **changes: Any) -> "Setup":
        return replace(self, settings=replace(self.settings, **changes))


class Notice(NamedTuple):
    text: str
    is_error: bool = False


def _field(kind: type, default: object = None) -> Any:
    # A parameter per instance points back at its state, whose matrices would then outlive it.
    return param.ClassSelector(class_=kind, default=default, instantiate=False, per_instance=False)


class State(param.Parameterized):
    setup: Setup = _field(Setup)
    run: Run = _field(Run)
    view: View = _field(View, View())
    place: Place = _field(Place, Place())
    notice: Notice | None = _field(Notice)
    halted: bool = _field(bool, False)  # the visitor stopped a long run

    def __init__(self, setup: Setup | None = None) -> None:
        super().__init__()
        self.account = Account()
        self.account.claim("visit", VISIT_BYTES)
        self.jobs = Jobs()
        self.outbox: deque[tuple[str, object]] = deque()  # one-off events for the browser
        self._parts: dict[type, Any] = {}
        self.home = setup or Setup.of_example(Source("groups"))  # what a bare address opens
        self.apply(self.home)

    @property
    def dataset(self) -> Dataset:
        return self.setup.dataset

    @property
    def settings(self) -> Settings:
        return self.setup.settings

    @property
    def space(self) -> Space:
        return self.run.space

    def part(self, kind: type[Part]) -> Part:
        """This visitor's instance of a feature's own state, made on first use."""
        if kind not in self._parts:
            self._parts[kind] = kind()
        part: Part = self._parts[kind]
        return part

    def apply(self, setup: Setup, view: View | None = None) -> None:
        """Switch to another setup. If anything about it is wrong, nothing changes."""
        view = view or self.view
        if not view.fits(len(setup.dataset)):
            raise ValueError("There is no such point.")
        if not 0 <= setup.settings.damping <= MAX_DAMPING:
            raise ValueError(f"The damping goes from 0 to {MAX_DAMPING}.")
        has_space = self._has_space_for(setup)
        run = self.run
        if not (has_space and setup.settings == self.settings):
            run = self._start_run(setup, self.space if has_space else None)
        self.param.update(setup=setup, run=run, view=view, halted=self.halted and run is self.run)

    def start_over(self, setup: Setup) -> None:
        """Switch to other points, to which the selection and the cursor do not apply."""
        fresh = {"point": None, "candidate": None, "picks": (), "window": None, "tool": "select"}
        self.apply(setup, self.view.but(**fresh, refined=False))
        self.go_to(Place())

    def look(self, **changes: object) -> None:
        self.apply(self.setup, self.view.but(**changes))

    def go_to(self, place: Place) -> None:
        self.place = place
        self.tell("goto", place.model_dump())

    def tell(self, event: str, details: object) -> None:
        self.outbox.append((event, details))

    def close(self) -> None:
        """The visitor has left."""
        self.jobs.drop_all()
        self.outbox.clear()
        self._parts.clear()
        self.account.release()

    def _start_run(self, setup: Setup, space: Space | None) -> Run:
        needed, held = memory_for(setup.dataset), self.account.claims.get("run", 0)
        self.account.claim("run", max(needed, held))
        try:
            if self.run is not None:
                self.run.shed()
                self.jobs.drop(CHART_JOB)  # its replay would keep the old run alive
            run = run_of(space or space_of(setup.dataset, setup.settings), setup.settings)
            held = needed
            if not (is_shared(setup.dataset) or self.place.at_end):
                run.awaited = self.place.iteration
        finally:
            self.account.claim("run", held)
        return run

    def _has_space_for(self, setup: Setup) -> bool:
        if self.run is None or setup.dataset is not self.dataset:
            return False
        new, old = setup.settings, self.settings
        return (new.metric, new.standardize) == (old.metric, old.standardize)
