"""What is wrong with a finished run, if anything, and a remedy that has been tried."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

import numpy as np

from aplab.engine.arrays import Floats, Indices
from aplab.engine.decision import Clustering, refine
from aplab.engine.matrix import SimilarityMatrix
from aplab.engine.notation import counted, significant
from aplab.engine.scale import PreferenceScale
from aplab.engine.scores import adjusted_rand_index

if TYPE_CHECKING:
    from aplab.engine.propagation import AffinityPropagation

Kind = Literal["columns", "unconverged", "early", "copies", "tiny"]

DAMPINGS = (0.7, 0.9, 0.95)
STEPS = (-0.01, 0.01, -0.03, 0.03, -0.1, 0.1, -0.25, 0.25)  # along the preference slider
STEPS_DOWN = (0.1, 0.2, 0.3, 0.45, 0.6, 0.8)
MANY = 10  # fewer points or clusters than this can be judged by eye
COPIED_SHARE = 0.25
TINY = 2  # points in a cluster
MOST_DOMINANT, DOMINANT_SHARE, DWARFS = 3, 0.9, 100


class Changes(TypedDict, total=False):
    standardize: bool
    preference: float | None  # None is the median
    damping: float
    naive_stop: bool


@dataclass(frozen=True)
class Case:
    """A finished run, and how to start it again with other settings."""

    matrix: SimilarityMatrix
    clustering: Clustering
    converged: bool
    preference: float | None  # None if no point follows a shared one
    damping: float
    naive_stop: bool
    restart: Callable[[Changes], "AffinityPropagation"]
    points: Floats | None = None  # only if their columns count by their spread
    columns: Sequence[str] = ()  # without names, they go by their index

    @cached_property
    def originals(self) -> Indices:
        """For each point, the first of those that no similarity tells from it."""
        originals, first = np.arange(len(self.matrix)), dict[int, int]()
        for i in np.flatnonzero(self.matrix.best_links == 0).tolist():
            row = self.matrix.S[i] + 0.0  # turns −0.0 into 0.0
            originals[i] = first.setdefault(hash(row.tobytes()), i)
        return originals


class Concern(NamedTuple):
    kind: Kind
    text: str
    suggestion: str  # for where there is no time to try anything


class Advice(NamedTuple):
    text: str  # empty if the trial showed that nothing is wrong
    changes: Changes | None = None


def concerns(case: Case) -> list[Concern]:
    """Quick, as nothing is run. The most basic comes first."""
    found = []
    if case.points is not None and (text := _dominant_columns(case.points, case.columns)):
        found.append(Concern("columns", text, "Try standardizing the columns."))
    is_shared = case.preference is not None
    lower = "Try a lower preference." if is_shared else "Try lowering the points’ own preferences."
    if not case.converged:
        ties = _many_copies(case)
        text = "It does not converge" + " within scikit-learn’s limit" * case.naive_stop + "."
        text += ties and f" {ties}, which makes ties."
        found.append(Concern("unconverged", text, "Try more damping, or another preference."))
    elif text := _copies(case, case.clustering):
        found.append(Concern("copies", text, lower))
    elif text := _tiny_clusters(case.clustering):
        found.append(Concern("tiny", text, lower))
    if case.converged and case.naive_stop:
        found.append(Concern("early", "", ""))  # only running on can tell
    return found


def advising(case: Case, concern: Concern) -> Iterator[Advice | None]:
    """Try remedies until one works. It yields None after every iteration, and then the advice."""
    trials = list(_trials(case, concern.kind))
    for changes in trials:
        ap = case.restart(changes)
        while not ap.finished:
            ap.step()
            yield None
        result = ap.clustering()
        if concern.kind == "early":
            later = if_left_to_run(ap, refine(ap.problem, case.clustering.exemplars))
            yield Advice(
                later and f"scikit-learn’s rule stopped this run too early. {later}", changes
            )
            return
        is_fragmented = concern.kind in ("copies", "tiny") and (
            _copies(case, result) or _tiny_clusters(result)
        )
        if ap.converged and not is_fragmented:
            clusters = counted(len(result.exemplars), "cluster")
            remedy = f"With {_in_words(changes)} it converges, to {clusters}."
            yield Advice(f"{concern.text} {remedy}", changes)
            return
        del ap  # or two runs would be in memory while the next one starts
    yield Advice(f"{concern.text} {_no_remedy(concern, len(trials))}")


def untried(concern: Concern) -> Advice:
    return Advice(f"{concern.text} {concern.suggestion}".strip())


def _dominant_columns(points: Floats, columns: Sequence[str]) -> str:
    """A few columns whose spread leaves the others no say in a distance."""
    if len(points) < MANY:
        return ""
    variances = np.where(np.ptp(points, axis=0) > 0, points.var(axis=0), 0)
    order = np.argsort(-variances)[: np.count_nonzero(variances)]
    for count in range(1, min(MOST_DOMINANT, len(order) // 2) + 1):
        widest, rest = variances[order[:count]], variances[order[count:]]
        share = widest.sum() / variances.sum()
        if share >= DOMINANT_SHARE and widest[-1] >= DWARFS * rest.mean():
            names = " and ".join(f"“{columns[at]}”" if columns else str(at) for at in order[:count])
            amount = "over 99.9%" if share > 0.999 else f"{share:.1%}"
            if count == 1:
                return f"Column {names} has {amount} of the variance, so it alone decides."
            return f"Columns {names} have {amount} of the variance, so they alone decide."
    return ""


def _copies(case: Case, clustering: Clustering) -> str:
    """Copies do no harm unless they are parted, or make clusters all by themselves."""
    originals, labels = case.originals, clustering.labels
    if not (fact := _many_copies(case)):
        return ""
    if (labels != labels[originals]).any():
        return f"{fact}, and identical points are in different clusters."
    sizes = _sizes(labels[np.unique(originals)])
    if 2 * (pure := int((sizes == 1).sum())) > len(sizes) >= MANY / 2:
        return f"{fact}, and {pure:,} of the {len(sizes):,} clusters hold no two different points."
    return ""


def _many_copies(case: Case) -> str:
    points = len(case.originals)
    copies = points - len(np.unique(case.originals))
    is_many = copies >= max(2, COPIED_SHARE * points)
    return f"Of {points:,} points, {copies:,} are copies of others" if is_many else ""


def _tiny_clusters(clustering: Clustering) -> str:
    sizes = _sizes(clustering.labels)
    tiny = int((sizes <= TINY).sum())
    is_many = tiny >= MANY and 2 * tiny > len(sizes)
    return f"Of {len(sizes):,} clusters, {tiny:,} have only one or two points." if is_many else ""


def _sizes(labels: Indices) -> Indices:
    return np.unique(labels, return_counts=True)[1]


def if_left_to_run(careful: "AffinityPropagation", answer: Clustering) -> str:
    """How a run ends that was stopped with this refined answer. Empty if that stays the same."""
    if not careful.converged:
        return "Left to run, it does not converge."
    if is_same_answer(final := careful.refined(), answer):
        return ""
    before, after = len(answer.exemplars), len(final.exemplars)
    end = "other clusters" if before == after else f"{counted(after, 'cluster')}, not {before:,}"
    return f"Left to run, it converges to {end}."


def is_same_answer(one: Clustering, other: Clustering) -> bool:
    """By the clusters, not their exemplars: in a cluster of two, either will do."""
    return adjusted_rand_index(one.labels.tolist(), other.labels.tolist()) == 1


def _trials(case: Case, kind: Kind) -> Iterable[Changes]:
    calmer: list[Changes] = [{"damping": more} for more in DAMPINGS if more > case.damping]
    if case.naive_stop and kind in ("early", "unconverged"):
        yield {"naive_stop": False}
    if kind == "unconverged":
        yield from calmer  # first, because damping leaves the problem as it is
    if case.preference is None or kind == "early":
        return
    if kind == "columns":
        rescaled: Changes = {"standardize": True, "preference": None}
        yield from (rescaled | damping for damping in [Changes(), *calmer])
        return
    scale = PreferenceScale.of(case.matrix)
    here = scale.fraction(case.preference)
    if kind == "unconverged":
        preferences = [scale.at(here + step) for step in STEPS]
    else:
        if case.preference > scale.median:
            yield {"preference": None}
        start = min(here, scale.fraction(scale.median))
        preferences = [scale.at(start - step) for step in STEPS_DOWN]
    steady = calmer[0] if case.damping < DAMPINGS[0] else Changes()
    for preference in dict.fromkeys(preferences):
        if preference != case.preference:
            yield Changes(preference=preference) | steady


def _in_words(changes: Changes) -> str:
    named = {"standardize": "standardized columns", "naive_stop": "the careful rule"}
    words = [text for change, text in named.items() if change in changes]
    if "preference" in changes:
        value = changes["preference"]
        words += [
            "the median preference" if value is None else f"preference {significant(value, 10)}"
        ]
    if "damping" in changes:
        words += [f"damping {significant(changes['damping'])}"]
    return " and ".join(words)


def _no_remedy(concern: Concern, trials: int) -> str:
    if not trials:
        return concern.suggestion
    if concern.kind == "unconverged":
        return (
            f"None of {counted(trials, 'nearby setting')} converges either. "
            "That is usual where several answers are equally good."
        )
    if concern.kind == "columns":
        return "With standardized columns it does not converge at the median preference."
    return f"None of {counted(trials, 'lower preference')} converges to anything better."
