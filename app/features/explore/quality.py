"""How good is it? The run's score beside the student's, k-medoids' and the libraries'."""

from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine.decision import from_exemplars

from . import beat, medoids, refinement
from .summary import summary_of

RIVALS = ("beat", "medoids", "refine")


def start_work(state: State) -> None:
    for name, work in (("optimum", beat.work(state)), ("medoids", medoids.work(state))):
        if work:
            state.jobs.want(name, work)


def view(state: State) -> str:
    run, chosen, picks = state.run, state.view.explore, state.view.picks
    optimum, restarts = state.jobs.get("optimum"), state.jobs.get("medoids")
    summary, refined = summary_of(run), refinement.refined(run)
    scores = {
        "beat": from_exemplars(run.problem, picks).net_similarity if picks else None,
        "medoids": max(restarts.latest.values) if restarts and restarts.latest else None,
        "refine": refined and refined.clustering.net_similarity,
    }
    job = {"beat": optimum, "medoids": restarts}.get(chosen)
    details = {"beat": beat.view, "medoids": medoids.view, "refine": refinement.view}[chosen]
    return html(
        "explore_quality",
        own=summary and summary.clustering.net_similarity,
        scores=scores,
        chosen=chosen,
        decimals=run.problem.decimals,
        details=job.error if job and job.error else details(state, job),
    )
