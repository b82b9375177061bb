"""A short script that makes scikit-learn repeat a run, on the visitor's own file if it can."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.globe import globe_order
from aplab.app.data.settings import Settings
from aplab.app.model.downloads import File
from aplab.engine import AffinityPropagation
from aplab.engine.decision import NOBODY, from_exemplars
from aplab.engine.similarity import EARTH_RADIUS
from aplab.engine.sizes import links

from .original import Original, reading_steps
from .results import table_csv

LEAST_DAMPING = 0.5
PATIENCE = 4  # times our run's length, since scikit-learn watches only the exemplars
NAME = "affinity_propagation"

IMPORTS = {  # by what needs them
    "np.": "import numpy as np",
    "table": "import pandas as pd",
    "cdist": "from scipy.spatial.distance import cdist",
    "S =": "from sklearn.cluster import AffinityPropagation",
    "haversine": "from sklearn.metrics.pairwise import haversine_distances",
    "scale": "from sklearn.preprocessing import scale",
}
SCRIPT = '''\
"""Repeats an Affinity Lab run, refined. Ties may fall differently."""

{imports}

{steps}
model = AffinityPropagation(
    affinity="precomputed", preference={preference} - tie_break, damping={damping!r},
    random_state=0, convergence_iter={patience}, max_iter={limit},{remark}
).fit(S)
print(table.assign(cluster=model.labels_).to_string())
print("Exemplars:", model.cluster_centers_indices_)
'''


def sklearn_snippet(
    dataset: Dataset, settings: Settings, end: AffinityPropagation, original: Original | None
) -> File:
    """For a finished run. If pandas cannot get the data from the original, a zip has them too."""
    _check_repeatable(end)
    own, preferences = dataset.own_preferences, end.problem.preferences
    steps = reading_steps(dataset, original) if original and own is None else []
    files = {}
    preference = repr(float(preferences.max()))
    if not steps:
        headings, values = dataset.columns or ("",) * dataset.values.shape[1], dataset.values
        columns = ":"
        if own is not None:
            headings, values = (*headings, "preference"), np.column_stack([values, preferences])
            columns, preference = ":-1", "table.iloc[:, -1].to_numpy()"
        files["data.csv"] = table_csv(dataset.names, headings, values)
        steps = [
            'table = pd.read_csv("data.csv", index_col=0)',
            f"X = table.iloc[:, {columns}].to_numpy(float)",
        ]
    steps += _similarities(dataset, settings, end)
    steps.append(f"tie_break = {end.problem.nudge / len(dataset):.6g} * np.arange(1, len(S) + 1)")
    patience = PATIENCE * end.iteration
    script = SCRIPT.format(
        imports=_imports(steps),
        steps="\n".join(steps),
        preference=preference,
        damping=end.damping,
        patience=settings.convergence_iter if settings.naive_stop else patience,
        limit=settings.max_iter if settings.naive_stop else 3 * patience,
        remark="" if settings.naive_stop else "  # its default of 15 can stop too early",
    ).encode()
    if not files:
        return f"{NAME}.py", script
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in {f"{NAME}.py": script, **files}.items():
            archive.writestr(name, text)
    return f"{NAME}.zip", content.getvalue()


def _check_repeatable(end: AffinityPropagation) -> None:
    if end.damping < LEAST_DAMPING:
        raise ValueError(f"scikit-learn cannot repeat a run with a damping below {LEAST_DAMPING}.")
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


def _similarities(dataset: Dataset, settings: Settings, end: AffinityPropagation) -> list[str]:
    if dataset.points is None:
        if not end.problem.has_missing_links:
            return ["S = X"]
        largest = max(np.abs(links(end.S)).max(initial=0), np.abs(end.S.diagonal()).max())
        stand_in = -10 * len(end.S) * float(largest or 1)
        return [f"S = X.clip(min={stand_in!r})  # too low to matter; scikit-learn refuses -inf"]
    if settings.metric == "great-circle":
        places = "X" if globe_order(dataset).step == 1 else "X[:, ::-1]"
        return [f"S = -{EARTH_RADIUS} * haversine_distances(np.radians({places}))"]
    metric = "cityblock" if settings.metric == "manhattan" else settings.metric
    return ["X = scale(X)"] * settings.standardize + [f'S = -cdist(X, X, "{metric}")']


def _imports(steps: list[str]) -> str:
    code = "\n".join(steps[1:])  # the first holds the user's own words
    return "\n".join(line for use, line in IMPORTS.items() if use in code)
