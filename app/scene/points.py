"""The points: their markers and tips, and the halos that single some of them out."""

from collections.abc import Sequence

import numpy as np

from aplab.app.model.colours import NO_CLASS, UNDECIDED, class_colours

from .arrows import Arrows
from .lettering import lettering
from .moment import Moment, percent
from .names import full_names
from .palette import INK
from .rings import ballots
from .roles import Role, own_preferences
from .stage import Columns, encoded, table
from .steady import choices, exemplars, leaders, steady

MOST_DETAILED_TIPS = 300  # more would be most of a frame's cost
VOTES_SO_FAR = [*(f"\nIt has {share}% of the votes it needs" for share in range(100)), ""]


def points(moment: Moment, selected: dict[int, Role], arrows: Arrows) -> dict[str, Columns]:
    """Every source of a frame, around its arrows."""
    roles = own_preferences(moment)
    for i, role in selected.items():
        if i in roles:
            role = role._replace(tag=" · ".join(filter(None, [roles[i].tag, role.tag])))
        roles[i] = role
    in_focus = list(selected) if moment.explanation else None
    markers, elected = _markers(moment, in_focus)
    return {
        "links": _links(moment),
        "ballots": ballots(moment),
        "points": {**markers, "tip": _tips(moment)},
        "exemplars": elected,  # drawn again on top, so that no crowd hides one
        "rings": _halos(moment, roles),
        **lettering(moment, roles, arrows),
        **arrows.sources,
    }


@steady(leaders)
def _markers(moment: Moment, in_focus: list[int] | None) -> tuple[Columns, Columns]:
    """Everyone's, and the exemplars' alone."""
    count, radius = len(moment.names), moment.stage.radius
    is_picture = moment.run.dataset.look == "images"
    is_exemplar = np.zeros(count, bool)
    is_exemplar[moment.clustering.exemplars] = True
    alpha = np.ones(count)
    if in_focus is not None:
        alpha[~is_exemplar] = 0.5
        alpha[in_focus] = 1
    side = 2.7 * radius if is_picture else 2 * radius
    x, y = moment.stage.xy.round(1).T
    columns = {
        "x": x,
        "y": y,
        "marker": np.where(is_exemplar | is_picture, "square", "circle"),
        "angle": np.where(is_exemplar, 0.785, 0.0),
        "size": np.where(is_exemplar, moment.exemplar_side, side).round(1),
        "edge": np.where(is_exemplar, INK, "white"),
        "width": np.where(is_exemplar, moment.exemplar_side / 11, min(1, radius / 6)).round(1),
        "alpha": alpha,
        "colour": np.array(_fills(moment), dtype=object),
    }
    return (
        encoded({name: column.tolist() for name, column in columns.items()}),
        encoded({name: column[is_exemplar].tolist() for name, column in columns.items()}),
    )


def _fills(moment: Moment) -> list[object]:
    if classes := moment.view.shown_classes(moment.run.dataset):
        colours = class_colours(classes)
        return [colours.get(name, NO_CLASS) for name in classes]
    return [moment.colours.get(k, UNDECIDED) for k in moment.leaders.tolist()]


def _tips(moment: Moment) -> Sequence[str]:
    names, sentences = moment.names, moment.run.dataset.sentences
    tips: Sequence[str] = full_names(moment.run.dataset.names)
    if moment.decided and moment.shows_messages:
        tips = _who_chose_whom(moment)
        if moment.decided == moment.iteration and len(names) <= MOST_DETAILED_TIPS:
            cells = np.arange(len(names)), moment.now.choices
            totals = moment.numbers(moment.now.a[cells] + moment.now.r[cells])
            tips = [
                f"{tip}: a + r = {total}{VOTES_SO_FAR[percent(share)]}"
                for tip, total, share in zip(tips, totals, moment.backing.tolist(), strict=True)
            ]
    if classes := moment.view.shown_classes(moment.run.dataset):
        tips = [f"{t}\nClass: {name or 'unknown'}" for t, name in zip(tips, classes, strict=True)]
    return [f"{t}\n{s}" for t, s in zip(tips, sentences, strict=True)] if sentences else tips


@steady(choices)
def _who_chose_whom(moment: Moment) -> list[str]:
    full, names = full_names(moment.run.dataset.names), moment.names
    chosen = enumerate(moment.run.history.records[moment.decided].choices.tolist())
    return [f"{full[i]} chose {'itself' if i == k else names[k]}" for i, k in chosen]


@steady(exemplars)
def _halos(moment: Moment, roles: dict[int, Role]) -> Columns:
    xy, sizes = moment.stage.xy.round(1), (2 * moment.reach + 4).round(1)
    rows = [(*xy[i].tolist(), sizes.item(i), role.colour, 2) for i, role in roles.items()]
    return table(("x", "y", "size", "colour", "width"), rows)


@steady(leaders)
def _links(moment: Moment) -> Columns:
    """Without messages to draw, plain lines show who belongs where."""
    rows = []
    if not moment.shows_messages:
        xy = moment.stage.xy.round(1).tolist()
        labels = enumerate(moment.clustering.labels.tolist())
        rows = [(*xy[i], *xy[k], moment.colours[k], 2) for i, k in labels if k >= 0]
    return table(("x0", "y0", "x1", "y1", "colour", "width"), rows)
