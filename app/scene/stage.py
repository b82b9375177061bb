"""From data coordinates to the stage, whose unit is one pixel at the usual type size."""

import math
from collections.abc import Sequence
from itertools import repeat

import msgspec
import numpy as np

from aplab.app.model.view import View
from aplab.engine.arrays import Floats
from aplab.engine.notation import number

Columns = dict[str, object]

MARGIN = np.array([34.0, 32.0])
LEGIBLE = 7.5  # the least radius of a marker with a letter in it


class Stage:
    """Both axes have the same scale, because distance is the subject."""

    def __init__(self, xy: Floats, view: View) -> None:
        self.size = np.array([view.width, view.height], dtype=float)
        room = self.size - 2 * np.minimum(MARGIN, 0.06 * view.width)
        if view.window and view.window[2] > 0:
            self._centre, self.zoom = np.array(view.window[:2]), view.width / view.window[2]
        if not view.window or view.window[2] <= 0 or not self._holds(xy):
            self._centre = (xy.min(axis=0) + xy.max(axis=0)) / 2
            self.zoom = 1 / (float((np.ptp(xy, axis=0) / room).max()) or 0.02)
        self.xy = self.from_data(xy)
        self.spots = self.xy @ np.array([1, 1j])  # the same as complex numbers
        self.last_drawn: dict[object, tuple[object, object]] = {}  # see steady.py
        self.radius = float(np.clip(0.115 * math.sqrt(self.size.prod() / len(xy)), 2.2, 11.5))
        if self.radius > LEGIBLE and len(xy) > 1:  # tight groups need smaller markers
            gaps = np.sort(np.linalg.norm(self.xy[:, None] - self.xy, axis=2))[:, 1]
            self.radius = float(np.clip(np.median(gaps) // 3, LEGIBLE, self.radius))

    @property
    def ring_width(self) -> float:
        return round(max(2.0, 0.36 * self.radius), 1)

    @property
    def window(self) -> tuple[float, float, float]:
        return float(self._centre[0]), float(self._centre[1]), float(self.size[0] / self.zoom)

    def from_data(self, xy: Floats) -> Floats:
        placed: Floats = (xy - self._centre) * self.zoom + self.size / 2
        return placed

    def to_data(self, x: float, y: float) -> Floats:
        """Rounded to what a hand can aim at."""
        inside = np.clip([x, y], 6, self.size - 6)
        exact: Floats = (inside - self.size / 2) / self.zoom + self._centre
        return exact.round(math.ceil(math.log10(self.zoom)))

    def grid(self, dimensions: int) -> tuple[Columns, Columns]:
        """Faint lines at round coordinates, and their labels."""
        rough = 60 / self.zoom
        power = 10.0 ** math.floor(math.log10(rough))
        spacing = min((power * m for m in (1, 2, 5, 10)), key=lambda s: abs(math.log(s / rough)))
        decimals = max(0, -math.floor(math.log10(spacing)))
        width, height = self.size
        lines, labels = [], []
        for axis in range(dimensions):
            reach = (self.size[axis] / 2 - 22) / self.zoom
            first = math.ceil((self._centre[axis] - reach) / spacing)
            for tick in range(first, math.floor((self._centre[axis] + reach) / spacing) + 1):
                at = round(float(self.from_data(np.full(2, tick * spacing))[axis]), 1)
                text = number(tick * spacing, decimals)
                lines.append((0, at, width, at) if axis else (at, 0, at, height))
                if axis or len(text) < 8 or tick % 2 == 0:
                    labels.append((3, at + 2, text, 11) if axis else (at + 3, 3, text, 11))
        return table(("x0", "y0", "x1", "y1"), lines), table(("x", "y", "text", "font"), labels)

    def _holds(self, xy: Floats) -> bool:
        return bool((np.abs(xy - self._centre) * self.zoom <= self.size / 2).all())


def table(names: tuple[str, ...], rows: Sequence[Sequence[object]]) -> Columns:
    return dict(zip(names, zip(*rows, strict=True) if rows else repeat(()), strict=False))


def encoded(columns: Columns) -> Columns:
    """For columns that many frames will repeat."""
    return {name: msgspec.Raw(msgspec.json.encode(column)) for name, column in columns.items()}
