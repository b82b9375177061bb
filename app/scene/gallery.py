"""The clusters as what they are: pictures, sentences, curves or lists of names."""

import numpy as np

from aplab.app.data.words import listed
from aplab.engine.similarity import standardized

from .charts import lines
from .markup import html
from .moment import Moment
from .names import full_names

MOST_CLUSTERS = 12
MOST_MEMBERS = 24


def gallery(moment: Moment) -> str:
    dataset, clustering = moment.run.dataset, moment.clustering
    clusters = []
    for k in clustering.exemplars[:MOST_CLUSTERS].tolist():
        members = [i for i in np.flatnonzero(clustering.labels == k).tolist() if i != k]
        paths = []
        if dataset.look == "curves" and dataset.points is not None:
            shapes = standardized(dataset.points[[*members[:MOST_MEMBERS], k]].T).T
            steps = shapes.shape[1]
            paths = lines(list(shapes), steps - 1, np.arange(float(steps))).paths
        clusters.append((k, moment.colours[k], members[:MOST_MEMBERS], len(members) + 1, paths))
    left_out = len(clustering.exemplars) - len(clusters)
    names = full_names(dataset.names)
    unassigned = listed((names[i] for i in clustering.unassigned), MOST_MEMBERS)
    return html(
        "gallery",
        dataset=dataset,
        names=names,
        clusters=clusters,
        left_out=left_out,
        unassigned=unassigned if clusters else "",
    )
