"""Where the arrows go: quadratic curves that bend to their right and stop short of the markers.

Positions are complex numbers here, which makes a turn a product.
"""

from itertools import chain

import numpy as np

from aplab.engine.arrays import Floats

from .moment import Moment
from .steady import exemplars, steady

Picked = dict[tuple[int, int], float]  # (i, k) → emphasis

FADED, RELATED, PLAIN, SELECTED = 0.13, 0.6, 0.9, 1.0
WIDEST = 7.0, 2.0  # what a responsibility and an availability gain at full strength
BENDS = 0.24, 0.36  # the two kinds differ, so that no two arrows ever share a curve


class Routes:
    """The responsibilities, and then the availabilities."""

    def __init__(self, moment: Moment, r: Picked, a: Picked) -> None:
        names, emphases = moment.names, [*r.values(), *a.values()]
        self.r, self.a = slice(len(r)), slice(len(r), None)
        i, k = np.fromiter(chain(*r, *a), int).reshape(-1, 2).T
        self.r_cells, self.a_cells = (i[self.r], k[self.r]), (i[self.a], k[self.a])
        self.emphasis = np.array(emphases)
        self.is_selected = is_selected = self.emphasis == SELECTED
        self.cells = [f"r({names[i]},{names[k]}) = " for i, k in r]
        self.cells += [f"a({names[i]},{names[k]}) = " for i, k in a]

        is_r = np.arange(len(i)) < len(r)
        self.thinnest, self.widening = 0.9 + 1.6 * is_selected, np.where(is_r, *WIDEST)
        start, end = np.where(is_r, i, k), np.where(is_r, k, i)
        spot, radius = moment.stage.spots, moment.reach + 0.5
        p, q = spot[start], spot[end]
        span = np.maximum(np.abs(q - p), 1e-6)
        # Between close neighbours only a wide arc leaves anything to see.
        close = (7 + 3 * is_selected) * moment.stage.radius
        detour = np.minimum(4 * (close - span), (4 + 2 * is_selected) * span)
        swing = np.maximum(np.minimum(np.maximum(90, 0.6 * span), 1.5 * span), detour)
        control = (p + q) / 2 - 1j * (q - p) / span * np.where(is_r, *BENDS) * swing
        # For the lettering, which keeps clear of these. As bytes they are quick to compare.
        curves = np.array([p, control, q]).T
        self.selected_curves = curves[is_selected].tobytes()
        self.bold_curves = curves[self.emphasis >= RELATED].tobytes()
        middles = enumerate(((p + q) / 4 + control / 2).tolist())
        self.selected = [(row, [z.real, z.imag]) for row, z in middles if emphases[row] == SELECTED]

        # From the first marker's edge on, the curve is first + 2·t·heading + t²·turn.
        length = 2 * np.abs(control - p) + 1e-6
        t, turn = np.minimum(radius[start] / length, 0.4), p - 2 * control + q
        heading = control - p + t * turn
        first = p + t * (control - p + heading)
        self._free, self._per_head = 1 - t - radius[end] / length, 0.6 / length
        self._terms = np.array([(z.real, z.imag) for z in (first, heading, turn)])
        x0, y0 = self._terms[0].round(2).tolist()
        fixed = {"i": i.tolist(), "k": k.tolist(), "x0": x0, "y0": y0}
        self.kinds = {
            kind: (part, {name: column[part] for name, column in fixed.items()})
            for kind, part in (("responsibility", self.r), ("availability", self.a))
        }

    def ending_in(self, head: Floats) -> tuple[Floats, Floats, Floats]:
        """Control points, ends and the heads' angles, with room left for heads this large."""
        first, heading, turn = self._terms
        t = np.maximum(self._free - self._per_head * head, 0.02)
        ahead, middle = t * (heading + t * turn), first + t * heading
        return middle, middle + ahead, np.arctan2(ahead[1:], ahead[:1]) - np.pi / 2


@steady(exemplars)
def routes(moment: Moment, r: Picked, a: Picked) -> Routes:
    first = _in_order(r)
    return Routes(moment, first, first if a == r else _in_order(a))


def _in_order(picked: Picked) -> Picked:
    """The boldest last, and so on top. What a point tells itself has no arrow."""
    rows = sorted(zip(picked.values(), picked, strict=True))
    return {(i, k): emphasis for emphasis, (i, k) in rows if i != k}
