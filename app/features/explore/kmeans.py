"""k-means beside the run: averages against exemplars, at the same number of clusters."""

from aplab.app.data.scoring import agreement
from aplab.app.model.jobs import Job, Work
from aplab.app.model.means import Restarts, finding_means, obstacle
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine.scores import adjusted_rand_index

from .beat import is_level
from .exploring import Exploring
from .miniature import miniature_of_means
from .summary import Summary, summary_of


def work(state: State) -> Work | None:
    return finding_means(state.run) if state.run.finished and not obstacle(state.run) else None


def net_similarity(summary: Summary | None, job: Job | None) -> float | None:
    """The best restart's, if it paid what the run pays for its exemplars."""
    restarts: Restarts | None = job.latest if job else None
    return summary.clustering.price - restarts.best.error if summary and restarts else None


def view(state: State, job: Job | None) -> str:
    run, summary = state.run, summary_of(state.run)
    if summary is None or job is None or job.latest is None:
        waiting = "The comparison starts when this run has ended."
        return html("explore_kmeans", excuse=(obstacle(run) or "Starting…") if summary else waiting)
    restarts: Restarts = job.latest
    is_worst = state.part(Exploring).shows_worst_means
    shown, labels = restarts.worst if is_worst else restarts.best, summary.clustering.labels
    return html(
        "explore_kmeans",
        excuse="",
        summary=summary,
        restarts=restarts,
        shown=shown,
        is_worst=is_worst,
        picture=miniature_of_means(run, shown.labels),
        agreements=[agreement(run.dataset, labels), agreement(run.dataset, shown.labels)],
        is_same=adjusted_rand_index(labels.tolist(), shown.labels.tolist()) == 1,
        lucky=sum(is_level(error, restarts.best.error) for error in restarts.errors),
    )
