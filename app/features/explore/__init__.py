"""The Explore tab, with one module for each tool, and the curve on the preference slider."""

from collections.abc import Callable
from typing import NamedTuple

from aplab.app.model.feature import Feature, commands_in
from aplab.app.model.jobs import Job, Work
from aplab.app.model.state import State
from aplab.app.model.view import ExploreTool
from aplab.app.scene.markup import html

from . import beat, clusters, commands, compare, curve, landscape, medoids, refinement, resuming

JOB = "explore"  # shared by the tools, so that leaving one stops its work


class Tool(NamedTuple):
    label: str
    view: Callable[[State, Job | None], str]
    work: Callable[[State], Work | None] = lambda state: None


TOOLS: dict[ExploreTool, Tool] = {
    "map": Tool("Map", landscape.view, landscape.work),
    "compare": Tool("Compare", compare.view),
    "clusters": Tool("Find K", clusters.view, clusters.work),
    "beat": Tool("Beat it", beat.view, beat.work),
    "medoids": Tool("k-medoids", medoids.view, medoids.work),
    "refine": Tool("Refine", refinement.view),
}


def _start_work(state: State) -> None:
    resuming.resume(state)
    if state.view.tab == "explore" and (work := TOOLS[state.view.explore].work(state)):
        state.jobs.want(JOB, work)


def _tab(state: State) -> str:
    chosen, job = state.view.explore, state.jobs.get(JOB)
    content = job.error if job and job.error else TOOLS[chosen].view(state, job)
    return html("explore_tab", tools=TOOLS, chosen=chosen, content=content)


CURVE = Feature(reconcile=curve.count_clusters, render=curve.render, reveals_results=True)
EXPLORE = Feature(
    commands=commands_in(commands),
    arrive=resuming.arrive,
    reconcile=_start_work,
    render=resuming.remembered,
    tab=("explore", _tab),
    reveals_results=True,
)
