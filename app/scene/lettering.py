"""The words on the stage: names, roles, the leading rings' shares and the selected numbers."""

from copy import copy
from typing import Any

import numpy as np

from aplab.engine.arrays import Floats

from .arrows import ARROW_COLUMNS, SELECTED
from .moment import Moment
from .palette import AVAILABILITY, INK, RESPONSIBILITY_TEXT
from .placing import Placing, TextRow
from .roles import Role
from .stage import LEGIBLE, Columns, table

NAMED_BESIDE_UP_TO = 40
FEW_EXEMPLARS, MOST_NAMED_EXEMPLARS = 10, 60
MOST_SHARES, SHARE_WORTH_SAYING = 4, 0.5
TEXT_COLUMNS = ("x", "y", "text", "colour", "font")
MIDDLE = np.array([0.25, 0.5, 0.25])  # of a quadratic curve
KINDS = {"responsibility": ("r", RESPONSIBILITY_TEXT), "availability": ("a", AVAILABILITY)}


def lettering(moment: Moment, roles: dict[int, Role], arrows: dict[str, Any]) -> dict[str, Columns]:
    """Names heed only the points and the selection, so that they hold still while arrows change."""
    xy, reach = moment.stage.xy, moment.reach
    curves = {kind: _curves(columns) for kind, columns in arrows.items()}
    tags: list[tuple[Floats, float, str, str, bool]] = []
    selected = []
    for kind, (symbol, colour) in KINDS.items() if moment.view.selection else ():
        for row in np.flatnonzero(np.equal(arrows[kind]["alpha"], SELECTED)):
            value = arrows[kind]["tip"][row].rpartition(" = ")[2]
            value += ": no vote" if symbol == "r" and value.startswith("−") else ""
            tags.append((MIDDLE @ curves[kind][row], 6, f"{symbol} = {value}", colour, True))
            selected.append(curves[kind][row])
    singled_out = [i for i, role in roles.items() if role.is_essential and moment.explanation]
    key = moment.clustering.exemplars.tobytes(), moment.phase, *singled_out
    if key not in moment.stage.names:
        moment.stage.names = {key: _names(moment, singled_out, selected)}
    inside, beside, placing = moment.stage.names[key]
    beside, placing = list(beside), copy(placing)
    tags += [(xy[i], reach[i] + 4, *role) for i, role in roles.items() if role.tag]
    for k in moment.contenders[:MOST_SHARES].tolist() if not roles else ():
        if moment.shows_messages and moment.backing[k] >= SHARE_WORTH_SAYING:
            tags.append((xy[k], reach[k] + 2, moment.percentage(k), INK, False))
    for kind in KINDS if tags and (roles or len(xy) <= NAMED_BESIDE_UP_TO) else ():
        placing.avoid_curves(curves[kind][np.greater(arrows[kind]["alpha"], 0.3)])
    for tag in sorted(tags, key=lambda tag: not tag[-1]):
        beside += placing.beside(*tag)
    return {"labels": table(TEXT_COLUMNS, inside), "tags": table(TEXT_COLUMNS, beside)}


def _curves(arrows: dict[str, Any]) -> Floats:
    """Each arrow's start, control point and end."""
    return np.array([arrows[name] for name in ARROW_COLUMNS[:6]]).T.reshape(-1, 3, 2)


def _names(
    moment: Moment, singled_out: list[int], selected: list[Floats]
) -> tuple[list[TextRow], list[TextRow], Placing]:
    """Short names go inside the markers, long ones beside. In a crowd, only those that matter."""
    names, radius, xy = moment.names, moment.stage.radius, moment.stage.xy
    exemplars = moment.clustering.exemplars.tolist()
    leading = exemplars if len(exemplars) <= MOST_NAMED_EXEMPLARS else []
    is_short = max(map(len, names)) <= 2 and moment.run.dataset.look != "images"
    everyone = radius >= LEGIBLE if is_short else len(names) <= NAMED_BESIDE_UP_TO
    placing = Placing(moment.stage)
    if len(xy) <= 300:  # a denser crowd has no gaps to find
        placing.avoid(xy, 0.85 * moment.reach[:, None])
    placing.avoid_curves(np.reshape(selected, (-1, 3, 2)))
    named = list(dict.fromkeys([*singled_out, *leading, *range(len(names) * everyone)]))
    size, inside = max(10.5, radius * 1.2), []
    lettered = _uncovered(moment, named if everyone else leading, size) if is_short else []
    for i, (x, y) in zip(lettered, xy[lettered].round(1).tolist(), strict=True):
        inside.append((x, y - 0.5, names[i], "white", round(size / len(names[i]) ** 0.25, 1)))
    beside: list[TextRow] = []
    for i in [i for i in named if i not in lettered]:
        is_essential = i in singled_out or (i in leading and len(leading) <= FEW_EXEMPLARS)
        beside += placing.beside(xy[i], moment.reach[i] + 3, names[i], INK, is_essential)
    return inside, beside, placing


def _uncovered(moment: Moment, points: list[int], size: float) -> list[int]:
    """Of points that overlap, the one drawn last: an exemplar, or else the later."""
    order = np.array(sorted(points, key=lambda i: (i in moment.colours, i)), dtype=int)
    spots = moment.stage.xy[order] @ np.array([1, 1j])
    is_covered = np.triu(np.abs(spots[:, None] - spots) < size, 1).any(axis=1)
    return sorted(order[~is_covered].tolist())
