"""A clustering as a small picture, so that two can stand side by side."""

from collections import defaultdict

import numpy as np

from aplab.app.model.colours import UNDECIDED
from aplab.app.model.run import Run
from aplab.app.scene.markup import html
from aplab.engine import Clustering

WIDTH, HEIGHT, MARGIN = 200, 100, 8


def miniature(run: Run, clustering: Clustering, refined_from: Clustering | None = None) -> str:
    xy = run.prepared.layout.xy
    low, high = xy.min(axis=0), xy.max(axis=0)
    box = np.array([WIDTH, HEIGHT])
    units = float(((high - low) / (box - 2 * MARGIN)).max()) or 1.0  # the same on both axes
    on_box = box / 2 + (xy - (low + high) / 2) / units * (1, -1)
    places = [f"{x:.1f} {y:.1f}" for x, y in on_box.tolist()]
    colours = run.colours.inherited(clustering, refined_from or clustering)
    # One path of each kind for a colour, however many points there are.
    paths: defaultdict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for point, label in enumerate(clustering.labels.tolist()):
        path, start = paths[colours.get(label, UNDECIDED)], f"M{places[point]}"
        if label == point:
            path["exemplars"] += f"{start}m0 -5l5 5 -5 5 -5 -5z"
        else:
            path["members"] += f"{start}h0"
            path["links"] += f"{start}L{places[label]}" if label in colours else ""
    return html("explore_miniature", paths=paths, width=WIDTH, height=HEIGHT)
