"""Affinity Propagation, one step at a time. Start reading at `messages.py`."""

from aplab.engine.checking.check import check_step
from aplab.engine.convergence import Status
from aplab.engine.decision import Clustering
from aplab.engine.matrix import SimilarityMatrix
from aplab.engine.medoids import restarts
from aplab.engine.optimum import OPTIMUM_POINTS, Optimum, optimum
from aplab.engine.problem import Problem
from aplab.engine.propagation import AffinityPropagation
from aplab.engine.scale import PreferenceScale
from aplab.engine.search import Search, find_preference, searching
from aplab.engine.similarity import similarities
from aplab.engine.snapshot import Snapshot
from aplab.engine.sweep import Outcome, sweep, sweeping

__all__ = [
    "OPTIMUM_POINTS",
    "AffinityPropagation",
    "Clustering",
    "Optimum",
    "Outcome",
    "PreferenceScale",
    "Problem",
    "Search",
    "SimilarityMatrix",
    "Snapshot",
    "Status",
    "check_step",
    "find_preference",
    "optimum",
    "restarts",
    "searching",
    "similarities",
    "sweep",
    "sweeping",
]
