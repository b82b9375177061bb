"""The points: their markers and names, and the rings and tags that single some of them out."""

import numpy as np

from aplab.app.model.colours import UNDECIDED

from .moment import Moment
from .names import full_names
from .palette import INK
from .roles import Role, own_preferences
from .stage import Columns, table

NAMED_BESIDE_UP_TO = 30
MOST_NAMED_EXEMPLARS = 60
TEXT_COLUMNS = ("x", "y", "text", "colour", "font")
TAG_SIZE = 13

TextRow = tuple[float, float, str, str, float]


def points(moment: Moment, selected: dict[int, Role]) -> dict[str, Columns]:
    roles = own_preferences(moment)
    for i, role in selected.items():
        tags = [roles[i].tag, role.tag] if i in roles else [role.tag]
        roles[i] = role._replace(tag=" · ".join(filter(None, tags)))
    markers, exemplars = _markers(moment, selected), moment.clustering.exemplars
    inside, beside = _names(moment, selected)
    return {
        "links": _links(moment),
        "points": {**markers, "tip": _tips(moment)},
        # Drawn again on top, so that no crowd hides an exemplar.
        "exemplars": {name: [column[k] for k in exemplars] for name, column in markers.items()},
        "labels": table(TEXT_COLUMNS, inside),
        "rings": _rings(moment, roles),
        "tags": table(TEXT_COLUMNS, beside + _tags(moment, roles)),
    }


def _markers(moment: Moment, selected: dict[int, Role]) -> dict[str, list[object]]:
    count, radius = len(moment.names), moment.stage.radius
    is_picture = moment.run.dataset.look == "images"
    is_exemplar = np.zeros(count, bool)
    is_exemplar[moment.clustering.exemplars] = True
    alpha = np.ones(count)
    if moment.explanation is not None:
        alpha[~is_exemplar] = 0.5
        alpha[list(selected)] = 1
    side = 2.7 * radius if is_picture else 2 * radius
    # Hundreds of exemplars have to be as small as their members.
    least = 18 if is_exemplar.sum() <= MOST_NAMED_EXEMPLARS else 0
    x, y = moment.stage.xy.round(1).T
    columns = {
        "x": x,
        "y": y,
        "marker": np.where(is_exemplar | is_picture, "square", "circle"),
        "angle": np.where(is_exemplar, 0.785, 0.0),
        "size": np.where(is_exemplar, max(side * (1.5 if is_picture else 1.1), least), side).round(
            1
        ),
        "edge": np.where(is_exemplar, INK, "white"),
        "width": np.where(is_exemplar, 2.5 if least else 1, min(1.5, radius / 6)).round(1),
        "alpha": alpha,
    }
    colours = [moment.colours.get(k, UNDECIDED) for k in moment.clustering.labels.tolist()]
    return {name: column.tolist() for name, column in columns.items()} | {"colour": [*colours]}


def _tips(moment: Moment) -> list[str]:
    names, sentences = moment.names, moment.run.dataset.sentences
    tips = list(full := full_names(moment.run.dataset.names))
    if moment.decided and not (moment.shows_picks or moment.shows_refinement):
        choices = moment.run.history.records[moment.decided].choices.tolist()
        tips = [
            f"{full[i]} chose {'itself' if i == k else names[k]}" for i, k in enumerate(choices)
        ]
        if moment.decided == moment.iteration:
            cells = np.arange(len(names)), choices
            totals = (moment.now.a[cells] + moment.now.r[cells]).tolist()
            tips = [f"{t}: a + r = {moment.number(v)}" for t, v in zip(tips, totals, strict=True)]
    return [f"{t}\n{s}" for t, s in zip(tips, sentences, strict=True)] if sentences else tips


def _names(moment: Moment, selected: dict[int, Role]) -> tuple[list[TextRow], list[TextRow]]:
    """Short names go inside the markers, long ones below. In a crowd, only those that matter."""
    names, radius = moment.names, moment.stage.radius
    exemplars = moment.clustering.exemplars.tolist()
    named = exemplars if len(exemplars) <= MOST_NAMED_EXEMPLARS else []
    is_short = max(map(len, names)) <= 2 and moment.run.dataset.look != "images"
    everyone = radius >= 7.5 if is_short else len(names) <= NAMED_BESIDE_UP_TO
    inside: list[TextRow] = []
    beside: list[TextRow] = []
    places = moment.stage.xy.round(1).tolist()
    singled_out = [i for i, role in selected.items() if role.is_essential]
    singled_out = [] if moment.shows_refinement else singled_out  # their tags say enough
    for i in range(len(names)) if everyone else sorted({*named, *singled_out}):
        x, y = places[i]
        if is_short and (everyone or i in named):
            size = max(10.5, radius * 1.2) * (1 if len(names[i]) == 1 else 0.85)
            inside.append((x, y - 0.5, names[i], "white", round(size, 1)))
        else:
            beside.append(_text(moment, x, y - _outside(moment, i) - 6, names[i], INK))
    return inside, beside


def _rings(moment: Moment, roles: dict[int, Role]) -> Columns:
    rows = [
        (*moment.stage.xy[i].round(1).tolist(), 2 * _outside(moment, i), role.colour, 2.5)
        for i, role in roles.items()
    ]
    return table(("x", "y", "size", "colour", "width"), rows)


def _tags(moment: Moment, roles: dict[int, Role]) -> list[TextRow]:
    """Above the point or else below it. One that would cover another point or tag is left out."""
    taken = moment.stage.xy
    rows: list[TextRow] = []
    for i, role in sorted(roles.items(), key=lambda item: not item[1].is_essential):
        if not role.tag:
            continue
        x, y = moment.stage.xy[i].round(1).tolist()
        gap, half_width = _outside(moment, i) + 9, 4 * len(role.tag)
        places = [_text(moment, x, y + side * gap, role.tag, role.colour) for side in (1, -1)]
        reach = [half_width + moment.stage.radius / 2, moment.stage.radius + 3]
        free = [row for row in places if not (np.abs(taken - row[:2]) < reach).all(axis=1).any()]
        if free or role.is_essential:
            rows.append(row := (free or places)[0])
            ends = [(row[0] + side * half_width / 2, row[1]) for side in (1, -1)]
            taken = np.vstack([taken, ends])
    return rows


def _text(moment: Moment, x: float, y: float, text: str, colour: str) -> TextRow:
    """Kept within the stage."""
    half_width, view = 4 * len(text), moment.view
    x, y = min(max(x, half_width), view.width - half_width), min(max(y, 8), view.height - 8)
    return round(x, 1), round(y, 1), text, colour, TAG_SIZE


def _outside(moment: Moment, i: int) -> float:
    """The radius of a ring that just clears this point's marker."""
    radius = moment.stage.radius
    return round(max(radius, 8) * 1.6 + 3 if i in moment.colours else radius + 4, 1)


def _links(moment: Moment) -> Columns:
    """Without messages to draw, plain lines show who belongs where."""
    rows = []
    if moment.shows_picks or moment.shows_refinement:
        xy = moment.stage.xy.round(1).tolist()
        labels = enumerate(moment.clustering.labels.tolist())
        rows = [(*xy[i], *xy[k], moment.colours[k], 2) for i, k in labels if k >= 0]
    return table(("x0", "y0", "x1", "y1", "colour", "width"), rows)
