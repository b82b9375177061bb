"""The words on the stage: names, roles, the leading rings' shares and the selected numbers."""

from typing import Any

import numpy as np

from .moment import Moment
from .palette import AVAILABILITY, INK, RESPONSIBILITY_TEXT
from .placing import Placing, TextRow
from .rings import outer_radii
from .roles import Role
from .stage import Columns, table

NAMED_BESIDE_UP_TO = 40
MOST_NAMED_EXEMPLARS = 60
MOST_SHARES, SHARE_WORTH_SAYING = 4, 0.5
TEXT_COLUMNS = ("x", "y", "text", "colour", "font")
KINDS = {"responsibility": ("r", RESPONSIBILITY_TEXT), "availability": ("a", AVAILABILITY)}


def lettering(moment: Moment, roles: dict[int, Role], arrows: dict[str, Any]) -> dict[str, Columns]:
    """Names come first and heed only the points, so that they hold still while arrows change."""
    xy, reach, placing = moment.stage.xy, outer_radii(moment), Placing(moment.stage)
    if len(xy) <= 300:  # a denser crowd has no gaps to find
        placing.avoid(xy, 0.85 * reach[:, None])
    inside, beside = _names(moment, roles, placing)
    tags = [(xy[i], reach[i] + 4, *role) for i, role in roles.items() if role.tag]
    if moment.shows_messages and not roles:
        for k in moment.contenders[:MOST_SHARES].tolist():
            if moment.backing[k] >= SHARE_WORTH_SAYING:
                tags.append((xy[k], reach[k] + 2, moment.percentage(k), INK, False))
    for kind, columns in arrows.items():
        if len(columns["i"]) and (tags or moment.explanation):
            ends = np.array([columns[name] for name in ("x0", "y0", "cx", "cy", "x1", "y1")]).T
            placing.avoid_curves(*np.hsplit(ends[columns["alpha"] > 0.2], 3))
            for index in np.flatnonzero(columns["alpha"] == 1) if moment.explanation else ():
                middle, (symbol, colour) = (1, 2, 1) @ ends[index].reshape(3, 2) / 4, KINDS[kind]
                value = columns["tip"][index].rpartition(" = ")[2]
                tags.insert(0, (middle, 6, f"{symbol} = {value}", colour, True))
    for tag in sorted(tags, key=lambda tag: not tag[-1]):
        beside += placing.beside(*tag)
    return {"labels": table(TEXT_COLUMNS, inside), "tags": table(TEXT_COLUMNS, beside)}


def _names(
    moment: Moment, roles: dict[int, Role], placing: Placing
) -> tuple[list[TextRow], list[TextRow]]:
    """Short names go inside the markers, long ones beside. In a crowd, only those that matter."""
    names, radius, xy = moment.names, moment.stage.radius, moment.stage.xy
    exemplars, reach = moment.clustering.exemplars.tolist(), outer_radii(moment)
    leading = exemplars if len(exemplars) <= MOST_NAMED_EXEMPLARS else []
    is_short = max(map(len, names)) <= 2 and moment.run.dataset.look != "images"
    everyone = radius >= 7.5 if is_short else len(names) <= NAMED_BESIDE_UP_TO
    singled_out = [i for i, role in roles.items() if role.is_essential and moment.explanation]
    inside: list[TextRow] = []
    beside: list[TextRow] = []
    # The later of two points is drawn over the earlier.
    for i in dict.fromkeys([*singled_out, *leading, *reversed(range(len(names) * everyone))]):
        x, y = xy[i].round(1).tolist()
        if is_short and (everyone or i in leading):
            size = max(10.5, radius * 1.2) * (1 if len(names[i]) == 1 else 0.85)
            if all(abs(x - row[0]) > size or abs(y - row[1]) > size for row in inside):
                inside.append((x, y - 0.5, names[i], "white", round(size, 1)))
                continue
        beside += placing.beside(xy[i], reach[i], names[i], INK, i in singled_out)
    return inside, beside
