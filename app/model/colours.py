"""The clusters' colours, which keep clear of the two messages' orange and blue."""

import numpy as np

from aplab.engine import Clustering
from aplab.engine.arrays import Floats, Indices

UNDECIDED = "#5b6675"
CLUSTERS = ("#0b8577", "#7b3fc4", "#94760a", "#c02c74", "#2d4f14", "#35286e", "#7a3b2e", "#9c6aa3")


class ClusterColours:
    """An exemplar keeps the colour it is first given: the one whose holders are farthest away."""

    def __init__(self, xy: Floats) -> None:
        self._xy = xy
        self._given: dict[int, str] = {}
        self._distance_to_holder = np.full((len(CLUSTERS), len(xy)), np.inf)

    def of(self, exemplars: Indices) -> dict[int, str]:
        for k in exemplars[np.argsort(self._xy[exemplars, 0])].tolist():
            if k not in self._given:
                distance = self._distance_to_holder[:, k].copy()
                if len(exemplars) <= len(CLUSTERS):  # there are enough for all to differ
                    in_use = [self._given.get(other, "") for other in exemplars.tolist()]
                    distance[np.isin(CLUSTERS, in_use)] = -1
                colour = distance.argmax()
                self._given[k] = CLUSTERS[colour]
                distances = self._distance_to_holder[colour]
                np.minimum(distances, np.hypot(*(self._xy - self._xy[k]).T), out=distances)
        return {k: self._given[k] for k in exemplars.tolist()}

    def inherited(self, refined: Clustering, before: Clustering) -> dict[int, str]:
        """A refined exemplar takes over the colour of the cluster that it came from."""
        old = self.of(before.exemplars)
        return {k: old.get(before.labels[k], UNDECIDED) for k in refined.exemplars.tolist()}
