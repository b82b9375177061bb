"""Why a library's answer differs: its last step, shown apart from the algorithm."""

from typing import NamedTuple

from aplab.app.model.jobs import Job
from aplab.app.model.run import Run
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.engine import Clustering
from aplab.engine.decision import from_exemplars, refine

from .miniature import miniature
from .summary import summary_of

MOST_MOVES = 12


class Refinement(NamedTuple):
    clustering: Clustering
    picture: str
    moves: list[tuple[str, str]]  # the names of an exemplar and its successor
    gain: float


def refined(run: Run) -> Refinement | None:
    summary = summary_of(run)
    has_result = summary and summary.converged and len(summary.clustering.exemplars)
    return run.derived(_refined) if has_result else None


def view(state: State, job: Job | None) -> str:
    summary, after = summary_of(state.run), refined(state.run)
    return html(
        "explore_refine",
        before=summary,
        after=after,
        is_shown=state.view.refined,
        settings=state.settings,
        most=MOST_MOVES,
    )


def _refined(run: Run) -> Refinement:
    before, names = run.clustering(run.last), run.dataset.names
    after = refine(run.problem, before.exemplars)
    predecessors = from_exemplars(run.problem, before.exemplars).labels[after.exemplars]
    pairs = zip(predecessors.tolist(), after.exemplars.tolist(), strict=True)
    moves = [(names[old], names[new]) for old, new in pairs if old != new]
    gain = after.net_similarity - before.net_similarity
    return Refinement(after, miniature(run, after, before), moves, gain)
