"""The ring that each point wears: votes received, out of the votes needed to be an exemplar."""

from collections.abc import Sequence

import numpy as np

from aplab.engine.arrays import Indices

from .moment import Moment
from .palette import INK
from .stage import Columns, encoded
from .steady import leaders, steady

MOST_RINGS = 150  # in a larger crowd, and among pictures, only the leading contenders wear one
MOST_CONTENDERS = 40
TOP, WHOLE_TURN, OPEN_TURN = 1.57, 6.28, 6.0  # a ring that is nearly full still shows a gap
OUT_OF_THE_RACE = "#9aa4b2"


def ballots(moment: Moment) -> Columns:
    wearers: Sequence[int] = range(len(moment.names) * moment.shows_messages)
    if len(wearers) > MOST_RINGS or moment.run.dataset.look == "images":
        wearers = moment.contenders[: min(len(wearers) // 8, MOST_CONTENDERS)].tolist()
    racing = set() if moment.explanation else set(moment.contenders.tolist())
    rows, columns = _rings(moment, wearers, racing)
    backing = moment.backing[rows]
    turns = np.where(backing == 1, WHOLE_TURN, OPEN_TURN * backing)
    return columns | {"end": (TOP - turns).round(3).tolist()}  # clockwise


@steady(leaders)
def _rings(moment: Moment, wearers: Sequence[int], racing: set[int]) -> tuple[Indices, Columns]:
    rows, width = np.array(wearers, dtype=int), moment.stage.ring_width
    x, y = moment.stage.xy[rows].round(1).T.tolist()
    radius = (moment.reach[rows] - width / 2).round(1)
    colours = dict.fromkeys(racing, INK) | moment.colours
    columns: Columns = {
        "i": list(wearers),
        "x": x,
        "y": y,
        "radius": radius.tolist(),
        "size": (2 * radius).tolist(),
        "width": [width] * len(rows),
        "colour": [colours.get(i, OUT_OF_THE_RACE) for i in wearers],
    }
    return rows, encoded(columns)
