"""What is worth remembering of a finished run, without keeping the run or its matrices alive."""

from dataclasses import dataclass
from weakref import ReferenceType, ref

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.model.run import Run
from aplab.app.scene.charts import log_changes
from aplab.engine import Clustering, Status
from aplab.engine.arrays import Floats, Indices

from .miniature import miniature

MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class Summary:
    own_preferences: Floats | None
    preferences: Floats
    data: ReferenceType[Floats]  # outlasts the dataset when only a point's preference changes
    settings: Settings
    preference: str
    clustering: Clustering
    exemplars: str
    decimals: int
    iterations: int
    converged: bool
    log_changes: Floats
    picture: str

    def is_about(self, dataset: Dataset) -> bool:
        return self.data() is dataset.values


def summary_of(run: Run) -> Summary | None:
    """None until the run has ended."""
    return run.derived(_summarize) if run.finished else None


def named(dataset: Dataset, points: Indices) -> str:
    names = ", ".join(dataset.names[point] for point in points[:MOST_NAMED])
    return f"{names} and {len(points) - MOST_NAMED:,} more" if len(points) > MOST_NAMED else names


def _summarize(run: Run) -> Summary:
    clustering, decimals = run.clustering(run.last), run.problem.decimals
    return Summary(
        own_preferences=run.dataset.own_preferences,
        preferences=run.problem.preferences,
        data=ref(run.dataset.values),
        settings=run.settings,
        preference=run.written_preference,
        clustering=clustering,
        exemplars=named(run.dataset, clustering.exemplars),
        decimals=decimals,
        iterations=run.last,
        converged=run.history.status(run.last) is Status.CONVERGED,
        log_changes=log_changes(run),
        picture=miniature(run, clustering),
    )
