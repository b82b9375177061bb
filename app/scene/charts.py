"""Small charts along the iterations, as SVG paths in a 1000 × 100 box."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from aplab.app.model.run import Run
from aplab.engine.arrays import Floats
from aplab.engine.explain import undamped
from aplab.engine.notation import number

from .markup import html
from .names import short_names

MOST_EXEMPLAR_ROWS = 12
WINDOW = 100  # iterations in view where a whole run would be a blur
MOST_SAMPLES = 120  # net similarities worked out for a chart of a large run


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
        xs = (
            1000
            / max(last, 1)
            * (np.arange(1, len(values) + 1) if iterations is None else iterations)
        )
        ys = 96 - 92 * (values - low) / (high - low) if high > low else values - low + 50
        pieces = groupby(zip(xs.tolist(), ys.tolist(), strict=True), lambda p: abs(p[1]) <= 100)
        paths.append(
            "".join(
                "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in piece) + "h0"
                for is_finite, piece in pieces
                if is_finite
            )
        )
    return Lines(paths, low, high)


def log_changes(run: Run) -> Floats:
    """log₁₀ of the largest message change in each iteration so far."""
    changes = np.array([record.max_change for record in run.history.records[1 : run.last + 1]])
    logs: Floats = np.log10(np.maximum(changes, 1e-9 * run.problem.scale))
    return logs


def exemplar_history(run: Run) -> Markup:
    """Who was an exemplar when, above the net similarity."""
    last = run.last
    was = np.array([record.is_exemplar for record in run.history.records[: last + 1]])
    ever = np.flatnonzero(was.any(axis=0))
    most_often = ever[np.argsort(-was[:, ever].sum(axis=0), kind="stable")]
    kept = np.sort(most_often[:MOST_EXEMPLAR_ROWS])
    colours = run.colours.of(kept)
    rows = []
    for k in kept.tolist():
        edges = np.flatnonzero(np.diff(was[:, k], prepend=False, append=False)).reshape(-1, 2)
        bars = "".join(
            f"M{start - 0.5} 0H{min(stop - 0.5, last)}v1H{start - 0.5}z"
            for start, stop in edges.tolist()
        )
        rows.append((short_names(run.dataset.names)[k], colours[k], bars))
    stride = 1 if len(run.dataset) <= 100 else -(-last // MOST_SAMPLES) | 1  # odd, to keep swings
    iterations = np.arange(last, 0, -stride)[::-1]
    chart = lines([_net_similarities(run, iterations.tolist())], last, iterations.astype(float))
    return html(
        "exemplar_history",
        rows=rows,
        left_out=len(ever) - len(kept),
        last=max(last, 1),
        zoom=_zoom(last),
        chart=chart,
        decimals=run.problem.decimals,
    )


def following(run: Run, i: int, k: int) -> Iterator[list[Markup] | None]:
    """Replays the run, and ends with the charts of r(i,k) and a(i,k), raw against damped."""
    values = []
    for pair in run.twin().follow(i, k):
        values.append(pair)
        yield None
    charts = []
    for damped in np.array(values).T:
        with np.errstate(invalid="ignore"):
            chart = lines([undamped(damped, run.settings.damping), damped], len(damped))
        ends = [number(value, run.problem.decimals) for value in (chart.high, chart.low)]
        charts.append(html("message_chart", chart=chart, ends=ends, zoom=_zoom(len(damped))))
    yield charts


def _zoom(last: int) -> float:
    return last / WINDOW if last > 2 * WINDOW else 1


def _net_similarities(run: Run, iterations: list[int]) -> Floats:
    known: dict[int, float] = {}  # records share their choices for as long as those last
    values = []
    for iteration in iterations:
        key = id(run.history.records[iteration].choices)
        if key not in known:
            known[key] = run.clustering(iteration).net_similarity
        values.append(known[key])
    return np.array(values)
