"""A script that makes scikit-learn repeat a run."""

from textwrap import fill

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.engine import AffinityPropagation
from aplab.engine.arrays import Floats
from aplab.engine.decision import NOBODY, from_exemplars
from aplab.engine.sizes import links

LEAST_DAMPING = 0.5

SCRIPT = '''\
"""Repeats an Affinity Lab run with scikit-learn, whose answer includes the final refinement."""

import warnings

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import AffinityPropagation

names = {names}

{similarities}

# Each is a hair lower than the one before, so that in a tie the earlier point wins.
preference = {preferences}


class NoNoise(np.random.RandomState):
    """scikit-learn would break ties at random instead."""

    def standard_normal(self, size=None):
        return np.zeros(size)


# The run converged after this many iterations. scikit-learn's own test can stop too early, so
# it is never given the chance, and its warning about that is beside the point.
iterations = {iterations}
warnings.filterwarnings("ignore", "Affinity propagation did not converge|All samples have")
model = AffinityPropagation(
    affinity="precomputed",
    preference=preference,
    damping={damping!r},
    max_iter=iterations,
    convergence_iter=iterations,
    random_state=NoNoise(),
).fit(S)

exemplars = model.cluster_centers_indices_
labels = exemplars[model.labels_]
print("Exemplars:", exemplars.tolist())
for exemplar in exemplars:
    print(names[exemplar], "<-", [names[i] for i in np.flatnonzero(labels == exemplar)])
'''

STANDARDIZE = """\
varies = np.ptp(X, axis=0) > 0
X = np.divide(X - X.mean(axis=0), X.std(axis=0), np.zeros_like(X), where=varies)
"""


def sklearn_snippet(dataset: Dataset, settings: Settings, ap: AffinityPropagation) -> str:
    """Reproduces the refined end of the run, wherever `ap` stands now; `ap` is not moved."""
    if ap.damping < LEAST_DAMPING:
        raise ValueError(f"scikit-learn cannot repeat a run with a damping below {LEAST_DAMPING}.")
    end = ap if ap.finished and not ap.halfway else ap.twin().seek(ap.iteration).run()
    _check_repeatable(end)
    script = SCRIPT.format(
        names=_list(dataset.names),
        similarities=_similarities(dataset, settings, end),
        preferences=f"np.array({_wrapped(end.S.diagonal())})",
        iterations=end.iteration,
        damping=end.damping,
    )
    if dataset.points is None:
        return script.replace("from scipy.spatial.distance import cdist\n", "", 1)
    return script


def _check_repeatable(end: AffinityPropagation) -> None:
    if not end.converged:
        raise ValueError(
            "This run does not converge, so rounding decides where it ends and scikit-learn "
            "cannot repeat it."
        )
    if NOBODY in from_exemplars(end.problem, end.exemplars).labels:
        raise ValueError("Some point has no link to any exemplar, which scikit-learn cannot show.")
    theirs = np.flatnonzero(end.A.diagonal() + end.R.diagonal() > 0)
    if not np.array_equal(theirs, end.exemplars):
        raise ValueError(
            "scikit-learn takes as exemplars the points with a(k,k) + r(k,k) > 0, and in this "
            "run those are not the points that choose themselves."
        )


def _similarities(dataset: Dataset, settings: Settings, end: AffinityPropagation) -> str:
    if dataset.points is not None:
        metric = "cityblock" if settings.metric == "manhattan" else settings.metric
        scaling = STANDARDIZE if settings.standardize else ""
        return f'X = {_matrix(dataset.points)}\n{scaling}S = -cdist(X, X, "{metric}")'
    code = f"S = {_matrix(end.S)}"
    if end.problem.has_missing_links:
        largest = max(np.abs(links(end.S)).max(initial=0), np.abs(end.S.diagonal()).max())
        stand_in = -10 * len(end.S) * float(largest or 1)
        code += (
            "\n# scikit-learn refuses -inf, so a missing link gets a value too low to matter."
            f"\nS[np.isinf(S)] = {stand_in!r}"
        )
    return code


def _matrix(values: Floats) -> str:
    """As text, since Python would need gigabytes to compile a large matrix written as lists."""
    rows = "\n".join(" ".join(map(repr, row.tolist())) for row in values)
    return f'np.loadtxt("""\n{rows}\n""".splitlines(), ndmin=2)'


def _wrapped(values: Floats) -> str:
    text = ", ".join(map(repr, values.tolist()))
    indent = " " * 4
    lines = fill(text, 96, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
    return f"[\n{lines}\n]"


def _list(names: tuple[str, ...]) -> str:
    lines = (", ".join(map(ascii, names[i : i + 10])) for i in range(0, len(names), 10))
    return "[\n" + "".join(f"    {line},\n" for line in lines) + "]"
