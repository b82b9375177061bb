"""The Explore tab, with one module for each tool, and the curve on the preference slider."""

from collections.abc import Callable
from typing import NamedTuple

from aplab.app.model.feature import Feature, commands_in
from aplab.app.model.jobs import Job, Work
from aplab.app.model.state import State
from aplab.app.model.view import ExploreTool
from aplab.app.scene.markup import html

from . import clusters, commands, compare, curve, kmeans, landscape, quality, resuming

JOB = "explore"  # shared by the tools, so that leaving one stops its work


class Tool(NamedTuple):
    label: str
    view: Callable[[State, Job | None], str]
    work: Callable[[State], Work | None] = lambda state: None


TOOLS: dict[ExploreTool, Tool] = {
    "map": Tool("Map", landscape.view, landscape.work),
    "compare": Tool("Compare", compare.view),
    "clusters": Tool("Find K", clusters.view, clusters.work),
    "beat": Tool("How good is it?", lambda state, _: quality.view(state)),
}


def _chosen(state: State) -> ExploreTool:
    return "beat" if state.view.explore in quality.RIVALS else state.view.explore


def _start_work(state: State) -> None:
    resuming.resume(state)
    if state.view.tab == "explore" and _chosen(state) == "beat":
        quality.start_work(state)
    elif state.view.tab == "explore" and (work := TOOLS[_chosen(state)].work(state)):
        state.jobs.want(JOB, work)


def _tab(state: State) -> str:
    chosen, job = _chosen(state), state.jobs.get(JOB)
    content = job.error if job and job.error else TOOLS[chosen].view(state, job)
    # Picking exemplars by eye is a game for the drawn examples. Other data open on their scores.
    opens = {} if state.setup.source and state.prepared.is_drawable else {"beat": "run"}
    return html("explore_tab", tools=TOOLS, opens=opens, chosen=chosen, content=content)


def _render(state: State) -> dict[str, object]:
    return {**resuming.remembered(state), **kmeans.centres(state)}


CURVE = Feature(reconcile=curve.count_clusters, render=curve.render, reveals_results=True)
EXPLORE = Feature(
    commands=commands_in(commands),
    arrive=resuming.arrive,
    reconcile=_start_work,
    render=_render,
    tab=("explore", _tab),
    reveals_results=True,
)
