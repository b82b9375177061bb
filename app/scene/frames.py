"""A frame is plain data: columns for named Bokeh sources, and HTML for named slots."""

import math
from typing import Any

import msgspec
import numpy as np
from cachetools.keys import hashkey
from markupsafe import escape

from aplab.app.model.cache import Cache
from aplab.app.model.prepared import is_small
from aplab.app.model.run import Run
from aplab.app.model.view import Phase, View
from aplab.engine.notation import significant

from . import question
from .arrows import arrows, what_is_drawn
from .gallery import gallery
from .matrices import matrices
from .moment import Moment
from .pictures import thumbnails
from .points import points
from .roles import roles_in_selection
from .stage import Columns, Stage, table
from .why import why
from .words import caption, status_text

PHASES = tuple(Phase)
SEEN = bytes(10_000)  # it weighs like a frame, so that the cache does not fill with keys


def position_of(iteration: int, phase: Phase) -> int:
    return len(Phase) * iteration + phase


def as_json(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=_plain)


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, (np.ndarray, np.generic)) else str(value)


class Frames:
    """Every frame of one run under one view."""

    def __init__(self, run: Run, view: View, cache: Cache | None = None) -> None:
        self.run, self.view, self.key = run, view, self.key_of(run, view)
        self.stage = Stage(run.prepared.layout.xy, view)
        self._id = hashkey(*self.key)  # the same, but hashed only once
        # Most views are only ever seen once, so frames are kept from the second time on.
        self._cache = None
        if cache and is_small(run.dataset):
            self._cache = cache if cache.get(self._id) else None
            cache.put(self._id, SEEN)

    @staticmethod
    def key_of(run: Run, view: View) -> tuple[object, ...]:
        """Equal where the frames are equal."""
        awaits_clusters = view.by_cluster and not run.finished
        return run.key, run.colours, awaits_clusters, *vars(view).values()

    def backdrop(self) -> dict[str, Columns]:
        """The sources that no frame changes."""
        dataset, xy = self.run.dataset, self.stage.xy.round(1).tolist()
        is_exact = self.run.prepared.layout.is_exact and dataset.points is not None
        grid, ticks = self.stage.grid(dataset.points.shape[1] if is_exact else 0)  # type: ignore[union-attr]
        side = round(2.1 * self.stage.radius, 1)
        pictures = [(*xy[i], url, side) for i, url in enumerate(thumbnails(dataset))]
        return {
            "grid": grid,
            "ticks": ticks,
            "pictures": table(("x", "y", "url", "side"), pictures),
        }

    def packed(self, position: int, deadline: float = math.inf) -> bytes | None:
        """A frame as JSON, or None if the replay has not got there by the deadline."""
        key = (self._id, position)
        if self._cache and (known := self._cache.get(key)):
            return bytes(known)
        iteration, phase = divmod(position, len(PHASES))
        moment = Moment(self.run, self.view, self.stage, iteration, PHASES[phase])
        for needed in range(iteration - moment.needs_previous, iteration + 1):
            if self.run.reach(needed, deadline) is None:
                return None
        packed = as_json(frame(moment))
        return self._cache.put(key, packed) if self._cache else packed


def frame(moment: Moment) -> dict[str, Any]:
    view, is_secret = moment.view, moment.view.concealed
    sources, words = question.without_results(moment) if is_secret else _with_results(moment)
    naive = " data-naive" * moment.run.settings.naive_stop
    slots: dict[str, str] = {
        "iteration": f"Iteration <b>{moment.iteration}</b>",
        "status": f'<span class="{moment.status}"{naive}>{escape(status_text(moment))}</span>',
        "drawn": escape(what_is_drawn(moment)),
        **words,
    }
    cells = None
    if view.shows("why"):
        slots["why"] = why(moment, is_secret)
    if view.shows("matrices"):
        heatmaps, cells = matrices(moment)
        slots |= heatmaps
    if view.shows("data"):
        slots["gallery"] = gallery(moment)
    return {"sources": sources, "slots": slots, "cells": cells}


def _with_results(moment: Moment) -> tuple[dict[str, Columns], dict[str, str]]:
    change = significant(moment.now.max_change) if moment.iteration else "–"
    sources = points(moment, roles_in_selection(moment), arrows(moment))
    return sources, {"caption": escape(caption(moment)), "change": change}
