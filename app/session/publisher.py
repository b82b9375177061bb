"""Works out what the browser does not have yet."""

from collections.abc import Iterator, Mapping
from time import monotonic

import msgspec
from markupsafe import Markup

from aplab.app.model.state import State
from aplab.app.model.story import story
from aplab.app.model.view import Phase
from aplab.app.scene.frames import Frames, position_of

MANY_POINTS = 300
LEAST_BYTES, BATCH_BYTES = 40_000, 100_000  # a message costs as much as a few small frames
REQUEST_BYTES = 1_000_000  # then the player has to ask again, so that a slow line never clogs
PERIOD = 0.2  # seconds for which an iteration is typically shown
UNHURRIED = 25  # the lead of work that nobody is waiting for

Update = dict[str, object]


class Publisher:
    def __init__(self, state: State) -> None:
        self._state = state
        self.generation = 0  # a new one begins whenever the frames already sent become stale
        self.wanted: list[int] = []
        self.foreseen: list[int] = []  # what a playing viewer will want with the next picture
        self._asked_at, self._allowance = 0.0, 0
        self.owes_picture = False
        self.preparing: Iterator[int] | None = None  # for a click where the viewer has paused
        self._in_flight: list[int] = []  # the last batch, which a request may have crossed
        self._slots: Update = {}
        self.start_afresh()

    def start_afresh(self) -> None:
        self._frames: Frames | None = None
        self._values: Update = {}
        self._slots = dict.fromkeys(self._slots)

    @property
    def is_computing(self) -> bool:
        return not (self._state.run.finished or self._state.halted)

    @property
    def is_busy(self) -> bool:
        return self.is_computing or self.owes_picture or bool(self.wanted or self.preparing)

    @property
    def has_viewer_waiting(self) -> bool:
        """For a frame that needs no more of the run. A small run is simply finished first."""
        run, place = self._state.run, self._state.place
        is_there = not place.at_end and place.iteration <= run.last
        is_owed = self.owes_picture or not (self._frames and self._frames.run is run)
        return bool(self.wanted) or (is_owed and is_there and len(run.dataset) > MANY_POINTS)

    @property
    def lead(self) -> int:
        """How many iterations the viewer can play before a frame is missing."""
        if self.owes_picture:
            return 0
        run, cursor = self._state.run, self._state.place.iteration
        if self.wanted and (ahead := self.wanted[0] // len(Phase) - cursor) >= 0:
            played_since = int((monotonic() - self._asked_at) / PERIOD)
            return ahead and max(ahead - played_since, 1)
        return max(run.last - cursor, 1) if self.is_computing else UNHURRIED

    def want(self, generation: int, positions: list[int]) -> None:
        if generation == self.generation:
            known = [p for p in positions if p // len(Phase) <= self._state.run.last]
            self.wanted = [p for p in known if p not in self._in_flight] or known
            self._asked_at, self._allowance = monotonic(), REQUEST_BYTES

    def changes(self, page: Mapping[str, object]) -> Update:
        """How the page differs from what was last sent. A slot that is left out is emptied."""
        state, update = self._state, Update()
        values = {name: part for name, part in page.items() if not isinstance(part, Markup)}
        slots = dict.fromkeys(self._slots, "") | {n: page[n] for n in page if n not in values}
        old = self._frames
        if not (old and old.run is state.run and old.key == Frames.key_of(state.run, state.view)):
            self._frames = Frames(state.run, state.view, state.host.cache)
            self.generation += 1
            self.wanted, self._in_flight, self.owes_picture, self.preparing = [], [], True, None
            values["backdrop"] = self._frames.backdrop()
        update |= _newer(values | {"outline": self._outline()}, self._values)
        if changed := _newer(slots, self._slots):
            update["slots"] = changed
        if state.outbox:
            update["events"], state.outbox = state.outbox, []
        return update

    def frames(self, deadline: float) -> Update:
        """The next batch of those asked for, led by the one under the cursor if that is owed."""
        assert self._frames is not None
        run, place = self._state.run, self._state.place
        run.awaited = run.last if place.at_end and run.finished else place.iteration
        can_place_cursor = not self.is_computing or not (place.at_end or place.iteration > run.last)
        if self.owes_picture and can_place_cursor:
            cursor = position_of(run.iteration_at(place), place.phase)
            self._in_flight = []
            self.want(self.generation, [cursor, *(p for p in self.foreseen if p != cursor)])
        wanted = self.wanted
        while self.preparing and not wanted and monotonic() < deadline:
            self.preparing = self.preparing if next(self.preparing, None) else None
        frames, size = [], 0
        for position in wanted:
            if (frame := self._frames.packed(position, deadline)) is None:
                break
            frames.append((position, msgspec.Raw(frame)))
            size += len(frame)
            if size > (BATCH_BYTES if monotonic() < deadline else LEAST_BYTES):
                break
        if not frames:
            return {}
        self._in_flight, self._allowance = [p for p, _ in frames], self._allowance - size
        self.wanted = wanted[len(frames) :] if self._allowance > 0 else []
        self.owes_picture, self.foreseen = False, []
        return {"frames": frames, "coming": self.wanted[0] if self.wanted else None}

    def _outline(self) -> Update:
        run, view, count = self._state.run, self._state.view, len(self._state.dataset)
        told = run.derived(story) if run.finished and not view.concealed else None
        return {
            "generation": self.generation,
            "jumps": self._state.jumps,
            "last": run.last,
            "computing": self.is_computing,
            "spots": told and told.spots.tolist(),
            "dwell": told and told.dwell.tolist(),
            "ahead": 100 if count <= 60 else 40,  # to fetch early
            "replays": count > MANY_POINTS,  # which takes long enough to begin before a click
            "stage": [view.width, view.height],
            "tool": view.tool,
            "movable": run.prepared.is_drawable and not view.is_fixed,
            "locked": view.concealed,
        }


def _newer(parts: Mapping[str, object], sent: Update) -> Update:
    changed = {name: part for name, part in parts.items() if sent.get(name) != part}
    sent |= changed
    return changed
