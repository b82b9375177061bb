"""One run as the page needs it: computed ahead in short slices, and revisited on demand."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, takewhile
from time import monotonic
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

from aplab.app.data.settings import Settings
from aplab.engine import AffinityPropagation, Clustering, Snapshot, Status
from aplab.engine.arrays import Floats
from aplab.engine.decision import from_choices
from aplab.engine.explain import Explainer
from aplab.engine.notation import number, significant

from .colours import ClusterColours
from .prepared import PreparedData, is_small
from .view import Phase, Place, View

SNAPSHOT_BYTES = 2 * 10**6  # enough for the whole of a small run, which then needs no replay

Result = TypeVar("Result")


class Run:
    def __init__(
        self, prepared: PreparedData, settings: Settings, colours: ClusterColours | None = None
    ) -> None:
        self.prepared, self.settings, self.dataset = prepared, settings, prepared.dataset
        self.colours = colours or ClusterColours(prepared.layout.xy)
        self.key = (prepared.id, settings)
        self.awaited = 0  # the iteration that the viewer is at, which then needs no replay
        self._leader = prepared.similarities.start_run(settings)
        self._follower = self._leader.twin()
        self.problem, self.history = self._leader.problem, self._leader.history
        room = max(SNAPSHOT_BYTES, 4 * len(self.problem) ** 2)
        self._snapshots: LRUCache[int, Snapshot] = LRUCache(
            room,
            lambda snapshot: min(snapshot.messages.nbytes + 1000, room // 2),  # two always fit
        )
        self._backing = {0: np.zeros(len(self.problem))}
        self._status: dict[int, Status] = {}
        self._derived: dict[object, Any] = {}

    @property
    def finished(self) -> bool:
        return self.history.end is not None

    @property
    def last(self) -> int:
        """The last iteration computed so far."""
        return self.history.end or len(self.history.records) - 1

    @property
    def preference(self) -> float:
        """The shared preference in force."""
        chosen = self.settings.preference
        return self.prepared.similarities.median if chosen is None else chosen

    @property
    def written_preference(self) -> str:
        """One that was typed with all its digits, and one that was computed rounded."""
        if self.settings.preference != float(f"{self.preference:.10g}"):
            return number(self.preference, self.problem.decimals)
        return significant(self.preference, 10)

    @cached_property
    def stakes(self) -> float:
        """What a point typically gains by not being an exemplar: the size of a large message."""
        gaps = np.abs(self.problem.matrix.best_links - self.problem.preferences)
        gaps = gaps[np.isfinite(gaps)]
        return max(self.problem.nearest, float(np.median(gaps)) if gaps.size else 0.0)

    def iteration_at(self, place: Place) -> int:
        return self.last if place.at_end else min(place.iteration, self.last)

    def decided(self, iteration: int, phase: Phase, view: View) -> int:
        """The latest iteration whose decision has been shown."""
        is_shown = (phase is Phase.DECISION or iteration == self.history.end) and not view.concealed
        return iteration if is_shown else max(0, iteration - 1)

    def status(self, iteration: int, decided: int) -> Status:
        status = self._status.get(decided) or self.history.status(decided)
        return Status.NO_EXEMPLARS_YET if status is Status.READY and iteration else status

    def advance(self, deadline: float = math.inf) -> None:
        """Compute ahead until the run stops or the clock passes the deadline."""
        while not self.finished:
            snapshot = self._step(self._leader).snapshot()
            iteration = snapshot.iteration
            self._backing[iteration], self._status[iteration] = snapshot.backing, snapshot.status
            if self.finished:
                self.colours.of(self._leader.exemplars)  # the winners get the first colours
            kept = self._snapshots
            has_room = kept.currsize + kept.getsizeof(snapshot) <= kept.maxsize
            if has_room or self.awaited - 1 <= iteration <= self.awaited:
                kept[iteration] = snapshot
            is_awaited = iteration == self.awaited and not is_small(self.dataset)  # or just finish
            if monotonic() > deadline or (is_awaited and deadline < math.inf):
                return

    def reach(self, iteration: int, deadline: float = math.inf) -> Snapshot | None:
        """Replay towards an iteration. None means that there was not time to get there."""
        if snapshot := self._snapshots.get(iteration):
            return snapshot
        ap = self._leader if self._leader.iteration == iteration else self._follower
        saved = self.history.checkpoint_before(iteration).iteration
        if not saved <= ap.iteration <= iteration:
            ap.seek(saved)
        while ap.iteration < iteration:
            if ap.iteration == iteration - 1:  # explaining a message takes this one too
                self._snapshots[ap.iteration] = ap.snapshot()
            if self._step(ap).iteration < iteration and monotonic() > deadline:
                return None
        self._snapshots[iteration] = snapshot = ap.snapshot()
        return snapshot

    def bookmarking(self, place: Place) -> Iterator[int]:
        """Replay to where the viewer has paused, without disturbing the frames made in advance."""
        self.awaited = iteration = self.iteration_at(place)
        ap = self.twin().seek(self.history.checkpoint_before(max(iteration - 1, 0)).iteration)
        while ap.iteration < iteration and self._fits_bookmark(ap):
            yield self._step(ap).iteration

    def snapshot(self, iteration: int) -> Snapshot:
        snapshot = self.reach(iteration)
        assert snapshot is not None  # there was no deadline
        return snapshot

    def backing(self, iteration: int) -> Floats:
        """Noted on the way, so that rings and the race need no replay unless a twin ran ahead."""
        if iteration not in self._backing:
            self._backing[iteration] = self.snapshot(iteration).backing
        return self._backing[iteration]

    def follow(self, i: int, k: int) -> Iterator[tuple[float, float]]:
        """r(i,k) and a(i,k) after each iteration. Only those not kept are replayed."""
        kept = list(takewhile(bool, map(self._snapshots.get, range(1, self.last + 1))))
        known = [(float(now.r[i, k]), float(now.a[i, k])) for now in kept if now]
        return chain(known, self.twin().follow(i, k, len(kept)) if len(kept) < self.last else ())

    def explainer(self, iteration: int, names: Sequence[str] = ()) -> Explainer:
        before, after = self.snapshot(iteration - 1), self.snapshot(iteration)
        return Explainer(before, after, self.settings.damping, names or self.dataset.names)

    def clustering(self, iteration: int) -> Clustering:
        """Needs no replay: every iteration's choices are on record."""
        return from_choices(self.problem, self.history.records[iteration].choices)

    def twin(self) -> AffinityPropagation:
        """The engine at iteration 0, for the caller alone to move."""
        return self._leader.twin()

    def derived(self, derive: Callable[["Run"], Result]) -> Result:
        """A function of the finished run, worked out once."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        result: Result = self._derived[derive]
        return result

    def _step(self, ap: AffinityPropagation) -> AffinityPropagation:
        """A bookmark just before the viewer's iteration spares a click the replay."""
        if ap.iteration == self.awaited - 1 and self._fits_bookmark(ap):
            ap.bookmark()
        return ap.step()

    def _fits_bookmark(self, ap: AffinityPropagation) -> bool:
        """Whole matrices do not, if they are large."""
        return ap.snapshot().messages.nbytes < 8 * len(self.problem) ** 2 + SNAPSHOT_BYTES
