"""The Matrices tab: S, R, A and A + R as heatmaps."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from aplab.app.model.run import Run
from aplab.app.model.view import MatrixName, Phase
from aplab.engine.arrays import Floats, Indices
from aplab.engine.notation import significant

from . import palette
from .markup import html
from .moment import Moment
from .pictures import png_address

MOST_ROWS = 100
NUMBERS_UP_TO = 10
SHADES = 32  # on each side of zero
NEGATIVE, MISSING = "#606b7a", "#10151c"
ENDLESS = 1e308  # JSON has no infinity


class Heatmap(NamedTuple):
    title: str
    symbol: str
    colour: str
    phase: Phase  # which phase explains its cells


HEATMAPS: dict[MatrixName, Heatmap] = {
    "S": Heatmap("Similarity S", "s", "#7b3fc4", Phase.RESPONSIBILITY),
    "R": Heatmap("Responsibility R", "r", palette.RESPONSIBILITY, Phase.RESPONSIBILITY),
    "A": Heatmap("Availability A", "a", palette.AVAILABILITY, Phase.AVAILABILITY),
    "A+R": Heatmap("Decision A + R", "(a + r)", palette.DECISION, Phase.DECISION),
}


def half_shades(run: Run, name: MatrixName) -> tuple[float, float]:
    """The negative and the positive value that get half the full shade, for the whole run."""
    typical = max(abs(run.prepared.similarities.median), run.problem.nearest)
    below = run.stakes / 2 if name == "A" else typical
    above = typical if name == "S" else run.stakes / (2 if name == "A" else 8)
    return -float(f"{below:.1g}"), float(f"{above:.1g}")


def matrices(moment: Moment) -> tuple[dict[str, str], dict[str, object]]:
    """The heatmaps, and the exact values behind their cells for the pointer."""
    order = _axis(moment)
    cells = np.ix_(order, order)
    S, R, A = moment.now.s[cells], moment.now.r[cells], moment.a[cells]
    values: dict[MatrixName, Floats] = {"S": S, "R": R, "A": A, "A+R": A + R}
    names = [moment.names[point] for point in order]
    visible = moment.view.matrices
    axes = _axes(tuple(names), len(visible) == 1)
    texts = {f"matrix-{name}": _heatmap(moment, name, values[name], order) for name in visible}
    texts |= {f"axes-{name}": axes for name in visible}
    notes = dict.fromkeys(visible, "")
    if moment.phase is Phase.RESPONSIBILITY and moment.iteration:  # a has not been sent yet
        notes |= {"A": f"from iteration {moment.iteration - 1}", "A+R": "old A, new R"}
    texts |= {f"note-{name}": notes[name] for name in visible}
    decimals = moment.run.problem.decimals + 1
    exact = {name: values[name].round(decimals).clip(-ENDLESS, ENDLESS) for name in visible}
    return texts, {"points": order, "names": names, "values": exact, "notes": notes}


def _axis(moment: Moment) -> Indices:
    """The points that get a row and a column. A sample never drops an exemplar or the selection."""
    run, count = moment.run, len(moment.names)
    order = np.arange(count)
    if moment.view.by_cluster and run.finished:
        labels = run.clustering(run.last).labels
        order = np.lexsort((order != labels, labels))
    if count <= MOST_ROWS:
        return order
    needed = np.isin(order, [*moment.clustering.exemplars, *(moment.view.selection or ())])
    # Each needed point takes the place of its stretch's sample, so the others hold still.
    stretch = np.arange(count) * MOST_ROWS // count
    is_sample = np.diff(stretch, prepend=-1).astype(bool) & ~np.isin(stretch, stretch[needed])
    kept: Indices = order[needed | is_sample]
    return kept[:: -(-len(kept) // (4 * MOST_ROWS))]  # more exemplars than pixels


def _heatmap(moment: Moment, name: MatrixName, values: Floats, order: Indices) -> str:
    below, above = half_shades(moment.run, name)
    finite = values.clip(-1e300, 1e300)
    depth = finite / (np.abs(finite) + np.where(finite < 0, -below, above))
    shades = np.where(values == -np.inf, 0, SHADES + 1 + (SHADES * depth).round()).astype(np.uint8)
    numbers, room = [], 7 if len(moment.view.matrices) == 1 else 5
    if len(order) <= NUMBERS_UP_TO:
        for (row, column), value in np.ndenumerate(values):
            numbers.append((_fitted(moment, value, room), abs(depth[row, column]) > 0.82))
    selection = moment.view.selection
    places = [np.flatnonzero(order == point) for point in selection or ()]
    is_column = name == "A" or (name == "R" and moment.phase is Phase.AVAILABILITY)
    return html(
        "heatmap",
        picture=png_address(shades, _palette(HEATMAPS[name].colour)),
        count=len(order),
        numbers=numbers,
        letters=max([room, *(len(text) for text, _ in numbers)]),
        cell=[int(place[0]) for place in places] if all(map(len, places)) else None,
        is_column=is_column,
    )


def _fitted(moment: Moment, value: float, room: int) -> str:
    """With fewer digits, if that is what it takes to fit a cell."""
    text = moment.number(value)
    for digits in (3, 2):
        text = text if len(text) <= room else significant(value, digits)
    return text


@lru_cache(maxsize=32)
def _axes(names: tuple[str, ...], is_large: bool) -> str:
    letters = min(3, max(map(len, names)))
    room = (50 if is_large else 26) // letters if len(names) > NUMBERS_UP_TO else len(names)
    ticks = list(enumerate(names))[:: -(-len(names) // room)]
    return html("heatmap_axes", ticks=ticks, count=len(names), is_large=is_large, letters=letters)


@lru_cache
def _palette(colour: str) -> bytes:
    """Missing links, then grey to white, then white to the colour."""
    missing, *stops = (bytes.fromhex(stop[1:]) for stop in (MISSING, NEGATIVE, "#ffffff", colour))
    levels = np.linspace(-1, 1, 2 * SHADES + 1)
    ramp = np.array([np.interp(levels, [-1, 0, 1], rgb) for rgb in zip(*stops, strict=True)]).T
    return missing + ramp.round().astype(np.uint8).tobytes()
