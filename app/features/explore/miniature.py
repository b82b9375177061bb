"""A clustering as a small picture, so that two can stand side by side."""

from collections import defaultdict

import numpy as np

from aplab.app.model.colours import UNDECIDED, ClusterColours
from aplab.app.model.run import Run
from aplab.app.scene.markup import html
from aplab.engine import Clustering
from aplab.engine.arrays import Floats, Indices

WIDTH, HEIGHT, MARGIN = 200, 100, 8
MARKS = {"exemplars": "m0 -5l5 5 -5 5 -5 -5z", "means": "m-3.5 -3.5l7 7m0 -7l-7 7"}


def miniature(run: Run, clustering: Clustering, refined_from: Clustering | None = None) -> str:
    xy, colours = (
        run.prepared.layout.xy,
        run.colours.inherited(clustering, refined_from or clustering),
    )
    centres = {k: xy[k] for k in clustering.exemplars.tolist()}
    return _drawn(xy, clustering.labels, centres, colours, "exemplars")


def miniature_of_means(run: Run, labels: Indices) -> str:
    """Each cluster takes the colour that its most central point would have as an exemplar."""
    xy, centres, central = run.prepared.layout.xy, {}, {}
    for label in np.unique(labels).tolist():
        members = np.flatnonzero(labels == label)
        centres[label] = xy[members].mean(axis=0)
        central[label] = int(members[np.hypot(*(xy[members] - centres[label]).T).argmin()])
    colours = ClusterColours(xy).of(np.array(list(central.values())))
    return _drawn(xy, labels, centres, {label: colours[k] for label, k in central.items()}, "means")


def _drawn(
    xy: Floats, labels: Indices, centres: dict[int, Floats], colours: dict[int, str], kind: str
) -> str:
    low, high = xy.min(axis=0), xy.max(axis=0)
    box = np.array([WIDTH, HEIGHT])
    units = float(((high - low) / (box - 2 * MARGIN)).max()) or 1.0  # the same on both axes
    on_box = box / 2 + (np.vstack([xy, *centres.values()]) - (low + high) / 2) / units * (1, -1)
    places = [f"{x:.1f} {y:.1f}" for x, y in on_box.tolist()]
    ends = dict(zip(centres, places[len(xy) :], strict=True))
    # One path of each kind for a colour, however many points there are.
    paths: defaultdict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for place, label in zip(places, labels.tolist(), strict=False):
        path = paths[colours.get(label, UNDECIDED)]
        path["members"] += f"M{place}h0"
        path["links"] += f"M{place}L{ends[label]}" if label in ends else ""
    for label, end in ends.items():
        paths[colours[label]][kind] += f"M{end}{MARKS[kind]}"
    return html("explore_miniature", paths=paths, width=WIDTH, height=HEIGHT)
