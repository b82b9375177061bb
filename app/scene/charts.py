"""Small charts along the iterations, as SVG paths in a 1000 × 100 box."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from markupsafe import Markup

from aplab.app.model.run import Run
from aplab.app.model.story import FEW_ELECTIONS, story
from aplab.engine.arrays import Floats, Indices
from aplab.engine.explain import undamped
from aplab.engine.notation import number

from .markup import html
from .names import short_names
from .palette import INK

MOST_RUNNERS, MOST_VERTICES = 30, 8000
LETTER = 0.04  # of the timeline on a phone
WINDOW = 100  # iterations in view where a whole run would be a blur


class Lines(NamedTuple):
    paths: list[str]
    low: float
    high: float


def lines(series: list[Floats], last: int, iterations: Floats | None = None) -> Lines:
    """Series over iterations 1, 2, … on one scale. A value that is not finite leaves a gap."""
    everything = np.concatenate(series)
    finite = everything[np.isfinite(everything)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    paths = []
    for values in series:
        along = np.arange(1, len(values) + 1) if iterations is None else iterations
        ys = 96 - 92 * (values - low) / (high - low) if high > low else values - low + 50
        vertices = np.column_stack([1000 / max(last, 1) * along, ys])
        ends = np.flatnonzero(np.diff(np.isfinite(ys), prepend=False, append=False)).tolist()
        pieces = (vertices[a:b].ravel() for a, b in zip(ends[::2], ends[1::2], strict=True))
        paths.append("".join(f"M{_spaced(piece.round(1))}h0" for piece in pieces))
    return Lines(paths, low, high)


def _spaced(values: Floats | Indices) -> str:
    return msgspec.json.encode(values.tolist())[1:-1].replace(b",", b" ").decode()  # for its speed


def log_changes(run: Run) -> Floats:
    """log₁₀ of the largest message change in each iteration so far."""
    changes = np.array([record.max_change for record in run.history.records[1 : run.last + 1]])
    logs: Floats = np.log10(np.maximum(changes, 1e-9 * run.problem.scale))
    return logs


def changes(run: Run) -> Markup:
    """Above the timeline: the largest change, and a mark wherever the exemplars change."""
    told, records = run.derived(story) if run.finished else None, run.history.records
    marks: list[tuple[int, str, str, int]] = []
    taken = -1.0  # of the timeline, by the labels so far
    for iteration in told.elections if told and len(told.elections) <= FEW_ELECTIONS else ():
        gained = np.flatnonzero(records[iteration].is_exemplar > records[iteration - 1].is_exemplar)
        names = [short_names(run.dataset.names)[k] for k in gained[:4].tolist()]
        colour = run.colours.of(gained)[gained[0]] if len(gained) == 1 else INK
        label = " ".join(names)
        middle, half = told.spots[iteration] if told else 0, LETTER * len(label) / 2
        if has_room := len(label) < 4 and middle - half > taken:
            taken = middle + half
        marks.append((iteration, label if has_room else "", colour, len(gained)))
    spots = told.spots if told else np.linspace(0, 1, run.last + 1)
    chart = lines([log_changes(run)], 1, spots[1:])
    return html("changes", path=chart.paths[0], marks=marks, story=told)


def race(run: Run) -> Markup:
    """Each point's ring over the run. The page uncovers it as far as the cursor."""
    told, backing = run.derived(story), np.array([*map(run.backing, range(run.last + 1))])
    # The tail is flat, so a few of its iterations draw it.
    shown = np.unique(np.r_[: told.eventful, np.linspace(told.eventful, run.last, 9).astype(int)])
    most = max(8, min(MOST_RUNNERS, MOST_VERTICES // len(shown)))
    drama = backing.mean(axis=0) + 10 * np.abs(np.diff(backing, axis=0)).mean(axis=0)
    runners = np.lexsort((-drama, -backing.max(axis=0)))[:most]
    xs = (10_000 * told.spots[shown]).round()
    ys = (1000 - 1000 * backing[shown][:, runners]).round()
    paths = [_spaced(np.column_stack([xs, y]).astype(int).ravel()) for y in ys.T]
    left_out = len(run.dataset) - len(runners)
    return html("race", paths=paths, zoom=_zoom(run), left_out=left_out)


def following(run: Run, i: int, k: int) -> Iterator[list[Markup] | None]:
    """Goes through the run, and ends with the charts of r(i,k) and a(i,k), raw against damped."""
    values = []
    for pair in run.follow(i, k):
        values.append(pair)
        yield None
    charts, spots = [], run.derived(story).spots[1:]
    for damped in np.array(values).T:
        with np.errstate(invalid="ignore"):
            chart = lines([undamped(damped, run.settings.damping), damped], 1, spots)
        ends = [number(value, run.problem.decimals) for value in (chart.high, chart.low)]
        charts.append(html("message_chart", chart=chart, ends=ends, zoom=_zoom(run)))
    yield charts


def _zoom(run: Run) -> float:
    eventful = run.derived(story).eventful
    return eventful / WINDOW if eventful > 2 * WINDOW else 1
