"""k-means beside the run: averages against exemplars, at the same number of clusters."""

import numpy as np

from aplab.app.data.scoring import agreement
from aplab.app.model.jobs import Job, Work
from aplab.app.model.means import Restarts, finding_means, obstacle
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.app.scene.stage import Columns, Stage, table
from aplab.engine.kmeans import Means
from aplab.engine.scores import adjusted_rand_index

from .beat import is_level
from .exploring import Exploring
from .miniature import miniature_of_means
from .summary import summary_of

CROSS = 22


def work(state: State) -> Work | None:
    return finding_means(state.run) if state.run.finished and not obstacle(state.run) else None


def net_similarity(state: State) -> float | None:
    """That of the start on show, if it paid what the run pays for its exemplars."""
    summary, job = summary_of(state.run), state.jobs.get("kmeans")
    if summary is None or job is None or job.latest is None:
        return None
    return summary.clustering.price - _shown(state, job.latest).error


def view(state: State, job: Job | None) -> str:
    run, summary = state.run, summary_of(state.run)
    if summary is None or job is None or job.latest is None:
        waiting = "The comparison starts when this run has ended."
        return html("explore_kmeans", excuse=(obstacle(run) or "Starting…") if summary else waiting)
    restarts: Restarts = job.latest
    shown, labels = _shown(state, restarts), summary.clustering.labels
    return html(
        "explore_kmeans",
        excuse="",
        summary=summary,
        restarts=restarts,
        shown=shown,
        is_worst=state.part(Exploring).shows_worst_means,
        picture=miniature_of_means(run, shown.labels),
        agreements=[agreement(run.dataset, labels), agreement(run.dataset, shown.labels)],
        is_same=adjusted_rand_index(labels.tolist(), shown.labels.tolist()) == 1,
        lucky=sum(is_level(error, restarts.best.error) for error in restarts.errors),
    )


def centres(state: State) -> dict[str, Columns]:
    """For the stage, beside the exemplars. A projection keeps averages where they are."""
    job = state.jobs.get("kmeans")
    if state.view.explore != "kmeans" or job is None or job.latest is None:
        return {}
    xy, labels = Stage(state.prepared.layout.xy, state.view).xy, _shown(state, job.latest).labels
    means = (xy[labels == label].mean(axis=0).round(1).tolist() for label in np.unique(labels))
    return {"centres": table(("x", "y", "size"), [(*mean, CROSS) for mean in means])}


def _shown(state: State, restarts: Restarts) -> Means:
    return restarts.worst if state.part(Exploring).shows_worst_means else restarts.best
