"""Where the arrows go: quadratic curves that bend to their right and stop short of the markers.

Positions are complex numbers here, which makes a turn a product.
"""

import numpy as np

from aplab.engine.arrays import Floats

from .moment import Moment
from .steady import exemplars, steady

Picked = dict[tuple[int, int], float]  # (i, k) → emphasis

FADED, RELATED, PLAIN, SELECTED = 0.13, 0.6, 0.9, 1.0
BENDS = 0.24, 0.36  # the two kinds differ, so that no two arrows ever share a curve


class Routes:
    """The responsibilities, and then the availabilities."""

    def __init__(self, moment: Moment, r: Picked, a: Picked) -> None:
        names, rows = moment.names, [*r.items(), *a.items()]
        self.r, self.a = slice(len(r)), slice(len(r), None)
        self.i, self.k = np.array([pair for pair, _ in rows], dtype=int).reshape(-1, 2).T
        self.emphasis = np.array([emphasis for _, emphasis in rows])
        self.is_selected = is_selected = self.emphasis == SELECTED
        self.cells = [f"r({names[i]},{names[k]})" for i, k in r]
        self.cells += [f"a({names[i]},{names[k]})" for i, k in a]

        is_r = np.arange(len(rows)) < len(r)
        start, end = np.where(is_r, [self.i, self.k], [self.k, self.i])
        spot, radius = moment.stage.xy @ np.array([1, 1j]), moment.reach + 0.5
        p, q = spot[start], spot[end]
        span = np.maximum(np.abs(q - p), 1e-6)
        # Between close neighbours only a wide arc leaves anything to see.
        close = (7 + 3 * is_selected) * moment.stage.radius
        detour = np.minimum(4 * (close - span), (4 + 2 * is_selected) * span)
        swing = np.maximum(np.minimum(np.maximum(90, 0.6 * span), 1.5 * span), detour)
        control = (p + q) / 2 - 1j * (q - p) / span * np.where(is_r, *BENDS) * swing
        self.curves: Floats = np.stack([p, control, q], axis=1).view(float).reshape(-1, 3, 2)

        # From the first marker's edge on, the curve is first + 2·t·heading + t²·turn.
        self._length = 2 * np.abs(control - p) + 1e-6
        t = np.minimum(radius[start] / self._length, 0.4)
        self._turn = p - 2 * control + q
        self._heading = control - p + t * self._turn
        self._first = p + t * (control - p + self._heading)
        self._free = 1 - t - radius[end] / self._length

    def ending_in(self, head: Floats) -> tuple[Floats, ...]:
        """Start, control point, end and the head's angle, with room left for heads this large."""
        t = np.maximum(self._free - 0.6 * head / self._length, 0.02)
        first, ahead = self._first, t * (self._heading + t * self._turn)
        middle = first + t * self._heading
        last, angle = middle + ahead, np.angle(ahead) - np.pi / 2
        return first.real, first.imag, middle.real, middle.imag, last.real, last.imag, angle


@steady(exemplars)
def routes(moment: Moment, r: Picked, a: Picked) -> Routes:
    return Routes(moment, _in_order(r), _in_order(a))


def _in_order(picked: Picked) -> Picked:
    """The boldest last, and so on top. What a point tells itself has no arrow."""
    rows = sorted(zip(picked.values(), picked, strict=True))
    return {(i, k): emphasis for emphasis, (i, k) in rows if i != k}
