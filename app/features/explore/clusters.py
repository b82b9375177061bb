"""How many clusters? The search for a given number, and the silhouette of each number."""

from functools import partial

from aplab.app.model.jobs import Job, Work
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine.search import searching

from . import silhouettes
from .exploring import Exploring


def work(state: State) -> Work | None:
    data, damping = state.prepared, state.settings.damping
    if (wanted := state.part(Exploring).wanted_clusters.get(data.id)) is None:
        return None
    fixed = data.similarities.fixed_preferences(data.scale.low)
    steps = partial(searching, data.similarities.matrix, wanted, damping, fixed=fixed)
    return Work(("clusters", data.id, wanted, damping), steps, data.results)


def view(state: State, job: Job | None) -> str:
    return html(
        "explore_clusters",
        job=job,
        wanted=state.part(Exploring).wanted_clusters.get(state.prepared.id, ""),
        names=state.dataset.names,
        settings=state.settings,
        silhouettes=silhouettes.view(state),
    )
