"""The clusters' colours, which keep clear of the two messages' orange and blue."""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from aplab.engine import Clustering
from aplab.engine.arrays import Floats, Indices

UNDECIDED = "#5b6675"
CLUSTERS = ("#0b8577", "#7b3fc4", "#94760a", "#c02c74", "#2d4f14", "#35286e", "#7a3b2e", "#9c6aa3")
CLASSES = (
    *("#d1242f", "#2b9a3e", "#22272e", "#0a9bb8", "#d63fc0"),
    *("#b39b00", "#8a5a2b", "#8f7bf0", "#e87a9f", "#7fae1b"),
)
NO_CLASS = "#a3acb9"


@lru_cache(maxsize=64)
def class_colours(classes: tuple[str, ...]) -> dict[str, str]:
    """The largest classes each have one. They are sorted by name, with 2 before 10."""
    largest = [name for name, _ in Counter(filter(None, classes)).most_common(len(CLASSES))]
    largest.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
    return dict(zip(largest, CLASSES, strict=False))


def class_key(classes: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """Each class that has a colour, its label and that colour; then the rest, as ""."""
    colours = class_colours(classes)
    key = [(name, name, colour) for name, colour in colours.items()]
    rest = set(classes) - colours.keys()
    return [*key, ("", "others" if any(rest) else "unknown", NO_CLASS)] if rest else key


class ClusterColours:
    """An exemplar keeps the colour it is first given: the one whose holders are farthest away."""

    def __init__(self, xy: Floats) -> None:
        self._xy = xy
        self._given: dict[int, str] = {}
        self._distance_to_holder = np.full((len(CLUSTERS), len(xy)), np.inf)

    def of(self, exemplars: Indices) -> dict[int, str]:
        is_new = any(k not in self._given for k in exemplars.tolist())
        for k in self._in_order(exemplars) if is_new else ():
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

    def _in_order(self, exemplars: Indices) -> list[int]:
        """By landmarks that no setting moves, so that one more cluster seldom recolours others."""
        xy, rest, first = self._xy, exemplars.tolist(), list[int]()
        landmark, away = xy[:, 0].argmin(), np.full(len(xy), np.inf)
        while rest and len(first) < len(CLUSTERS):
            distances = np.hypot(*(xy - xy[landmark]).T)
            first.append(rest.pop(distances[rest].argmin()))
            landmark = np.minimum(away, distances, out=away).argmax()
        return [*first, *rest]

    def inherited(self, refined: Clustering, before: Clustering) -> dict[int, str]:
        """A refined exemplar takes over the colour of the cluster that it came from."""
        old = self.of(before.exemplars)
        return {k: old.get(before.labels[k], UNDECIDED) for k in refined.exemplars.tolist()}
