"""The Matrices tab. Frames fill in its heatmaps."""

from aplab.app.model.feature import Feature
from aplab.app.model.state import State
from aplab.app.scene import matrices
from aplab.app.scene.markup import html


def _tab(state: State) -> str:
    heatmaps = [
        (name, matrices.HEATMAPS[name], *matrices.half_shades(state.run, name))
        for name in state.view.matrices
    ]
    return html(
        "matrices_tab",
        heatmaps=heatmaps,
        view=state.view,
        is_sample=len(state.dataset) > matrices.MOST_ROWS,
        has_missing_links=state.run.problem.has_missing_links,
    )


MATRICES = Feature(tab=("matrices", _tab))
