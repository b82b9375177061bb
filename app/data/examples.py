"""Examples with meaning: pictures, sentences, genes, journeys and flowers."""

import csv
import math
import re
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from aplab.assets import FOLDER
from aplab.engine.arrays import Floats
from aplab.engine.notation import letter_names

from .dataset import Dataset

DATA = FOLDER / "data"

FILLER_WORDS = re.compile(
    r"a|an|and|as|at|by|each|for|from|in|into|is|it|its|of|on|so|that|the|their|them|they|to|with"
)

HOURS = range(0, 24, 2)
GENES_PER_PATTERN = 10

MINUTES_PER_KM = 4.0
MINUTES_PER_METRE_CLIMBED = 0.06
LONGEST_TRIP_KM = 6.0


def digits(title: str) -> Dataset:
    columns, written, pixels = _table("digits.csv")
    names = letter_names(len(pixels))
    return Dataset(
        title, names, pixels, columns=columns, classes=written, look="images", preference=-7000.0
    )


def iris(title: str) -> Dataset:
    columns, species, sizes = _table("iris.csv")
    names = tuple(f"{name} {species[: row + 1].count(name)}" for row, name in enumerate(species))
    return Dataset(title, names, sizes, columns=columns, classes=species, preference=-50.0)


def sentences(title: str) -> Dataset:
    passage = tuple((DATA / "passage.txt").read_text(encoding="utf-8").splitlines())
    return Dataset(
        title,
        letter_names(len(passage)),
        similarity=word_coverage(passage),
        look="sentences",
        sentences=passage,
        preference=-8.0,
    )


def word_coverage(passage: Sequence[str]) -> Floats:
    """s(i,k) = −(how many of sentence i's words sentence k lacks)."""
    # Without a final s, so that "bee" covers "bees".
    words = [{word.removesuffix("s") for word in content_words(line)} for line in passage]
    return np.array([[-len(own - other) for other in words] for own in words], dtype=np.float64)


def genes(title: str) -> Dataset:
    """Four patterns in time; each gene has its own level, strength, delay and noise."""
    patterns: dict[str, Callable[[float], float]] = {
        "falling": lambda hour: math.exp(-hour / 6),
        "early peak": lambda hour: math.exp(-(((hour - 7) / 3.5) ** 2)),
        "late peak": lambda hour: math.exp(-(((hour - 14) / 3.5) ** 2)),
        "rising": lambda hour: 1 / (1 + math.exp((16 - hour) / 2)),
    }
    rng = Random(0)
    courses = []
    for pattern in patterns.values():
        for _ in range(GENES_PER_PATTERN):
            level, strength, delay = 1 + 3 * rng.random(), 1 + 3 * rng.random(), rng.random()
            noisy = [pattern(hour + 1.5 - 3 * delay) + 0.3 * rng.random() for hour in HOURS]
            courses.append([round(level + strength * value, 2) for value in noisy])
    return Dataset(
        title,
        letter_names(len(courses)),
        np.array(courses),
        columns=tuple(f"{hour} h" for hour in HOURS),
        classes=tuple(name for name in patterns for _ in range(GENES_PER_PATTERN)),
        look="curves",
        metric="correlation",
    )


def travel(title: str) -> Dataset:
    """s(i,k) = −(minutes by bicycle from i to k); distant places have no link."""
    _, names, table = _table("places.csv")
    places, height = table[:, :2], table[:, 2]
    km = np.linalg.norm(places[:, None] - places, axis=2)
    climb = np.maximum(0, height - height[:, None])
    minutes = np.round(MINUTES_PER_KM * km + MINUTES_PER_METRE_CLIMBED * climb)
    similarity = np.where(km <= LONGEST_TRIP_KM, 0.0 - minutes, -np.inf)
    return Dataset(title, names, similarity=similarity, places=places, preference=-25.0)


def content_words(sentence: str) -> set[str]:
    words = re.findall(r"[a-z]+", sentence.lower())
    return {word for word in words if not FILLER_WORDS.fullmatch(word)}


def _table(file_name: str) -> tuple[tuple[str, ...], tuple[str, ...], Floats]:
    """The column names, row labels and numbers of a file that ships with the app."""
    header, *rows = csv.reader((DATA / file_name).read_text(encoding="utf-8").splitlines())
    numbers = np.array([row[1:] for row in rows], dtype=np.float64)
    return tuple(header[1:]), tuple(row[0] for row in rows), numbers
