"""From choices to clusters, and what a clustering is worth."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Floats, Indices, bands, frozen
from aplab.engine.problem import Problem

NOBODY = -1  # the label of a point with no exemplar within reach


@dataclass(frozen=True, eq=False)
class Clustering:
    exemplars: Indices
    labels: Indices  # for each point, the index of its exemplar
    price: float  # the exemplars' preferences
    closeness: float  # every other point's similarity to its exemplar; −inf if one has none

    @property
    def unassigned(self) -> Indices:
        """The points in no cluster, because no exemplar is within their reach."""
        return np.flatnonzero(self.labels == NOBODY)

    @property
    def net_similarity(self) -> float:
        return self.price + self.closeness


def exemplars_of(choices: Indices) -> Indices:
    """The points that chose themselves."""
    return np.flatnonzero(choices == np.arange(len(choices)))


def from_choices(problem: Problem, choices: Indices) -> Clustering:
    """Each point joins the exemplar it chose or, if it chose a mere point, the most similar."""
    exemplars = exemplars_of(choices)
    labels = choices.astype(np.intp)
    undecided = np.flatnonzero((choices == NOBODY) | (choices[choices] != choices))
    labels[undecided] = _most_similar(problem, undecided, exemplars)
    return _scored(problem, exemplars, labels)


def from_exemplars(problem: Problem, exemplars: ArrayLike) -> Clustering:
    """Every other point joins its most similar exemplar."""
    choices = np.full(len(problem), NOBODY)
    chosen = np.asarray(exemplars, dtype=np.intp)
    choices[chosen] = chosen
    return from_choices(problem, choices)


def refine(problem: Problem, exemplars: Indices) -> Clustering:
    """The libraries' last step: move each exemplar to its cluster's best member, and reassign."""
    labels = from_exemplars(problem, exemplars).labels
    clusters = (np.flatnonzero(labels == exemplar) for exemplar in exemplars)
    best = [members[_column_sums(problem, members).argmax()] for members in clusters]
    return from_exemplars(problem, best)


def _column_sums(problem: Problem, members: Indices) -> Floats:
    """What a cluster would be worth with each of its members as the exemplar."""
    sums, own = np.zeros(len(members)), problem.s.diagonal()[members]
    for rows in bands(len(members), len(members)):
        band = problem.matrix.S[members[rows, None], members]
        np.fill_diagonal(band[:, rows], own[rows])
        sums += band.sum(axis=0)
    return sums


def _most_similar(problem: Problem, points: Indices, exemplars: Indices) -> Indices:
    if not len(exemplars):
        return np.full(len(points), NOBODY)
    S = problem.matrix.S
    best = exemplars[S[points[:, None], exemplars].argmax(axis=1)]
    return np.where(S[points, best] > -np.inf, best, NOBODY)


def _scored(problem: Problem, exemplars: Indices, labels: Indices) -> Clustering:
    members = np.flatnonzero(labels != np.arange(len(labels)))
    S = problem.matrix.S
    closeness = -np.inf if labels.min() == NOBODY else S[members, labels[members]].sum()
    price = problem.preferences[exemplars].sum()
    return Clustering(frozen(exemplars), frozen(labels), float(price), float(closeness))
