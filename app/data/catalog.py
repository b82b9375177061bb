"""The built-in examples, by key."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from aplab.engine.arrays import Floats
from aplab.engine.notation import letter_names

from . import examples, point_sets
from .dataset import Dataset

MIN_SIZE, MAX_SIZE = 2, 2000


@dataclass(frozen=True)
class Example:
    title: str
    group: Literal["Point sets", "Applications"]
    default_size: int | None  # None: fixed data, with no size or reshuffle control
    build: Callable[[int, int], Dataset] = field(repr=False)  # from a size and a seed
    opening_seed: int = 0


def _point_set(
    title: str,
    draw: Callable[[int, int], Floats],
    size: int,
    note: str,
    shares: dict[str, int] | None = None,
    opening_seed: int = 0,
) -> Example:
    def build(size: int, seed: int) -> Dataset:
        names, classes = letter_names(size), point_sets.classes(size, shares or {})
        return Dataset(
            title, names, draw(size, seed), columns=("x", "y"), classes=classes, note=note
        )

    return Example(title, "Point sets", size, build, opening_seed)


def _line(title: str, note: str) -> Example:
    def build(_size: int, seed: int) -> Dataset:
        points = point_sets.line(seed)
        names = letter_names(len(points))
        return Dataset(title, names, points, columns=("x",), note=note, preference=-20.0)

    return Example(title, "Point sets", None, build)


def _application(title: str, load: Callable[[str], Dataset], note: str) -> Example:
    return Example(title, "Applications", None, lambda *_: replace(load(title), note=note))


EXAMPLES: dict[str, Example] = {
    "groups": _point_set(
        "Three groups",
        point_sets.groups,
        21,
        "Nobody says how many groups there are: the exemplars emerge from the messages.",
        point_sets.GROUPS,
        opening_seed=45,  # every preference on its slider converges
    ),
    "unequal": _point_set(
        "Unequal groups",
        point_sets.unequal,
        30,
        "One preference sets one cluster size, so the wide group is split.",
        point_sets.UNEQUAL,
    ),
    "uniform": _point_set(
        "Uniform scatter",
        point_sets.uniform,
        30,
        "There are no groups here, yet clusters come out. The preference decides how many.",
    ),
    "moons": _point_set(
        "Two moons",
        point_sets.moons,
        24,
        "A cluster is what lies near one exemplar, so each moon is cut into pieces.",
        point_sets.MOONS,
    ),
    "rings": _point_set(
        "Two rings",
        point_sets.rings,
        32,
        "No exemplar can stand for a ring around another: the outer one is cut into arcs.",
        point_sets.RINGS,
    ),
    "grid": _point_set(
        "Grid of ties",
        point_sets.grid,
        32,
        "Many answers are exactly as good as each other, so the order of the points decides.",
    ),
    "outliers": _point_set(
        "Outliers",
        point_sets.outliers,
        20,
        "A far point becomes its own exemplar when joining costs more than the preference.",
    ),
    "line": _line("Six on a line", "Small enough to work out every message by hand."),
    "digits": _application(
        "Handwritten digits",
        examples.digits,
        "Each exemplar is a real picture, not a blurred average. Data: Alpaydin and Kaynak, UCI.",
    ),
    "sentences": _application(
        "Text summary",
        examples.sentences,
        "A sentence picks one that covers its words, so the exemplars read as a summary.",
    ),
    "genes": _application(
        "Genes (simulated)",
        examples.genes,
        "Simulated time courses. Correlation groups them by shape, whatever their level.",
    ),
    "travel": _application(
        "Travel (invented)",
        examples.travel,
        "Invented places. Uphill is slower and some trips are impossible: no symmetry is needed.",
    ),
    "iris": _application(
        "Fisher's iris",
        examples.iris,
        "Setosa stands apart; the other two species overlap and get partly mixed. Data: Fisher.",
    ),
}


def example(key: str, size: int | None = None, seed: int = 0) -> Dataset:
    """A built-in data set. Fixed data ignore the size, and all but `line` the seed too."""
    if key not in EXAMPLES:
        raise ValueError(f"There is no example {key!r}. Choose from {', '.join(EXAMPLES)}.")
    if size is not None and size not in range(MIN_SIZE, MAX_SIZE + 1):
        raise ValueError(
            f"The size must be a whole number from {MIN_SIZE} to {MAX_SIZE:,}, not {size!r}."
        )
    entry = EXAMPLES[key]
    return _built(
        key,
        int(size or entry.default_size) if entry.default_size else 0,
        int(seed) if entry.group == "Point sets" else 0,
    )


@lru_cache(maxsize=128)
def _built(key: str, size: int, seed: int) -> Dataset:
    dataset = EXAMPLES[key].build(size, seed)
    for member in fields(dataset):
        value = getattr(dataset, member.name)
        if isinstance(value, np.ndarray):
            value.flags.writeable = False  # every visitor shares this copy
    return dataset
