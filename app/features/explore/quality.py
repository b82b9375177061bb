"""How good is it? The run's score beside the student's, other methods' and the libraries'."""

from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine.decision import from_exemplars

from . import beat, kmeans, medoids, members, refinement
from .summary import summary_of

WHOLE_FROM = 10_000  # five scores with more digits would not fit side by side
RIVALS = {
    "run": members.view,
    "beat": beat.view,
    "medoids": medoids.view,
    "kmeans": kmeans.view,
    "refine": refinement.view,
}


def start_work(state: State) -> None:
    for name, rival in (("optimum", beat), ("medoids", medoids), ("kmeans", kmeans)):
        if work := rival.work(state):
            state.jobs.want(name, work)


def view(state: State) -> str:
    run, chosen, picks = state.run, state.view.explore, state.view.picks
    restarts, job = (
        state.jobs.get("medoids"),
        state.jobs.get("optimum" if chosen == "beat" else chosen),
    )
    summary, refined = summary_of(run), refinement.refined(run)
    scores = {
        "run": summary and summary.clustering.net_similarity,
        "beat": from_exemplars(run.problem, picks).net_similarity if picks else None,
        "medoids": max(restarts.latest.values) if restarts and restarts.latest else None,
        "kmeans": kmeans.net_similarity(state),
        "refine": refined and refined.clustering.net_similarity,
    }
    return html(
        "explore_quality",
        scores=scores,
        chosen=chosen,
        decimals=0 if abs(scores["run"] or 0) >= WHOLE_FROM else run.problem.decimals,
        details=job.error if job and job.error else RIVALS[chosen](state, job),
    )
