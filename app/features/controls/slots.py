"""The controls around the plot: data menu, sliders, legend, tabs and notices."""

from functools import lru_cache
from itertools import groupby

from aplab.app.data.catalog import EXAMPLES
from aplab.app.data.words import unique
from aplab.app.model.colours import class_key
from aplab.app.model.downloads import Download
from aplab.app.model.prepared import is_small
from aplab.app.model.setup import MAX_DAMPING
from aplab.app.model.state import State
from aplab.app.scene.markup import html, usual_html
from aplab.app.scene.names import full_names

from .tuning import SLIDER_STEPS

MENU = [
    (group, tuple((key, example.title) for key, example in members))
    for group, members in groupby(EXAMPLES.items(), lambda item: item[1].group)
]


def render(state: State) -> dict[str, str]:
    view = state.view
    return {
        "menu": _menu(state),
        "point-options": _point_options(state.dataset.names),
        "sliders": _sliders(state),
        "tabs": usual_html("tabs", open_tab=view.tab, is_handout=view.handout),
        "legend": html("legend", view=view, key=class_key(view.shown_classes(state.dataset))),
        "stage-note": html("stage_note", state=state, is_slow=not is_small(state.dataset)),
        "notice": html("notice", notice=state.notice, is_saving=state.part(Download).work),
    }


def _menu(state: State) -> str:
    setup, home = state.setup, state.home
    titles = {} if home.source else {"home": home.title}
    titles |= {key: state.own[key].title for key in sorted(state.own)}
    chosen = setup.source.key if setup.source else setup.own or ""
    if not chosen and not home.source and setup.dataset is home.dataset:
        chosen = "home"
    if not chosen:  # a lesson's points, or a sheet that is still blank
        titles[""] = setup.title
    own = tuple(zip(titles, unique(titles.values()), strict=True))
    menu = (("My data", own), *MENU)
    return usual_html("menu", menu=menu, chosen=chosen, is_handout=state.view.handout)


@lru_cache(maxsize=64)
def _point_options(names: tuple[str, ...]) -> str:
    return html("point_options", names=full_names(names))


def _sliders(state: State) -> str:
    scale, run = state.prepared.scale, state.run
    is_median = state.settings.preference is None
    return html(
        "sliders",
        state=state,
        preference=run.written_preference,
        is_median=is_median,
        step=round(scale.fraction(run.preference) * SLIDER_STEPS),
        steps=SLIDER_STEPS,
        median=scale.fraction(scale.median),
        max_damping=MAX_DAMPING,
    )
