"""The ring that each point wears: votes received, out of the votes needed to be an exemplar."""

import numpy as np

from .moment import Moment
from .palette import INK
from .stage import Columns

MOST_RINGS = 150  # in a larger crowd, and among pictures, only the leading contenders wear one
MOST_CONTENDERS = 40
TOP, WHOLE_TURN, OPEN_TURN = 1.57, 6.28, 6.0  # a ring that is nearly full still shows a gap
OUT_OF_THE_RACE = "#9aa4b2"


def ballots(moment: Moment) -> Columns:
    count, width = len(moment.names), moment.stage.ring_width
    is_crowded = count > MOST_RINGS or moment.run.dataset.look == "images"
    wearers = (
        moment.contenders[: min(count // 8, MOST_CONTENDERS)] if is_crowded else np.arange(count)
    )
    wearers = wearers if moment.shows_messages else wearers[:0]
    x, y = moment.stage.xy[wearers].round(1).T
    radius = (moment.reach[wearers] - width / 2).round(1)
    turns = np.where(moment.backing[wearers] == 1, WHOLE_TURN, OPEN_TURN)
    colours = dict.fromkeys([] if moment.explanation else moment.contenders.tolist(), INK)
    colours |= moment.colours
    return {
        "i": wearers,
        "x": x,
        "y": y,
        "radius": radius,
        "size": 2 * radius,
        "width": np.full(len(wearers), width),
        "end": (TOP - turns * moment.backing[wearers]).round(3),  # clockwise
        "colour": [colours.get(i, OUT_OF_THE_RACE) for i in wearers.tolist()],
    }
