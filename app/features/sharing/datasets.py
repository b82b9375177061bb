"""A data set as a record and back, to the last bit."""

import json
import math
from hashlib import sha256
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import PAGE_POINTS, check_cells, check_columns
from aplab.engine.arrays import Floats
from aplab.engine.checks import checked_points, checked_similarity
from aplab.engine.notation import letter_names

from .format import Data, Row

MOST_PIXELS = 64 * 64

_digests: WeakKeyDictionary[Dataset, str] = WeakKeyDictionary()


def digest(dataset: Dataset) -> str:
    """Names a data set by its content, so that a link need not carry what the other end has."""
    if dataset not in _digests:
        _digests[dataset] = full_digest(dataset.weighted(None))
    return _digests[dataset]


def full_digest(dataset: Dataset) -> str:
    """With the points' own preferences, for links that have those in their data."""
    words: list[object] = [dataset.names, dataset.columns, dataset.look, dataset.sentences]
    if dataset.classes or dataset.rows:  # data without them keep the digest that they always had
        words += [dataset.classes, dataset.rows]
    hashed = sha256(json.dumps(words).encode())
    for array in _arrays(dataset):
        hashed.update(b"|" if array is None else np.ascontiguousarray(array, "<f8").data)
    return hashed.hexdigest()[:16]


def preferences_of(dataset: Dataset) -> Row | None:
    return None if dataset.own_preferences is None else _row(dataset.own_preferences)


def weighted(dataset: Dataset, preferences: Row | None) -> Dataset:
    if preferences in (None, preferences_of(dataset)):
        return dataset
    return dataset.weighted(_table((preferences or "",), 1, len(dataset))[0])


def count_numbers(dataset: Dataset) -> int:
    return sum(array.size for array in _arrays(dataset) if array is not None)


def data_of(dataset: Dataset) -> Data:
    return Data(
        id=digest(dataset),
        title=dataset.title,
        names=() if dataset.names == letter_names(len(dataset)) else dataset.names,
        columns=dataset.columns,
        points=_rows(dataset.points),
        similarity=_rows(dataset.similarity),
        places=_rows(dataset.places),
        look=dataset.look,
        sentences=dataset.sentences,
        note=dataset.note,
        classes=dataset.classes,
        rows=dataset.rows,
    )


def dataset_of(data: Data) -> Dataset:
    rows = data.points or data.similarity
    if not rows or (data.points is not None and data.similarity is not None):
        raise ValueError("The data need either points or similarities.")
    count, width = len(rows), rows[0].count(" ") + 1
    if count > PAGE_POINTS:
        raise ValueError(f"The page takes at most {PAGE_POINTS:,} points.")
    check_columns(width)
    check_cells(count, width, PAGE_POINTS)
    _check_parts_agree(data, count, width)

    points = similarity = places = own = None
    if data.points:
        points = checked_points(_table(rows, count, width))
    else:
        checked_similarity(similarity := _table(rows, count, count), warn=False)
    if data.places is not None:
        places = checked_points(_table(data.places, count, 2))
    if data.preferences is not None:
        own = _table((data.preferences,), 1, count)[0]
    return Dataset(
        data.title,
        data.names or letter_names(count),
        points=points,
        similarity=similarity,
        columns=data.columns,
        classes=data.classes,
        rows=data.rows,
        own_preferences=own,
        note=data.note,
        look=data.look,
        sentences=data.sentences,
        places=places,
    )


def _check_parts_agree(data: Data, count: int, width: int) -> None:
    is_picture = math.isqrt(width) ** 2 == width <= MOST_PIXELS
    agreements = {
        "names": len(data.names) in (0, count) and all(data.names),
        "columns": len(data.columns) in (0, width),
        "classes": len(data.classes) in (0, count),
        "rows": len(data.rows) in (0, count),
        "sentences": len(data.sentences) == count * (data.look == "sentences"),
        "pictures": data.look != "images" or (data.points and is_picture),
        "curves": data.look != "curves" or (data.points and width > 1),
    }
    for part, agrees in agreements.items():
        if not agrees:
            raise ValueError(f"The {part} do not match the data.")


def _arrays(dataset: Dataset) -> tuple[Floats | None, ...]:
    return dataset.points, dataset.similarity, dataset.places, dataset.own_preferences


def _rows(table: Floats | None) -> tuple[Row, ...] | None:
    if table is None:
        return None
    return tuple(map(_quick_row if (table < np.inf).all() else _row, table))


def _row(values: Floats) -> Row:
    return _quick_row(values) if (values < np.inf).all() else " ".join(map(repr, values.tolist()))


def _quick_row(values: Floats) -> Row:
    """Ten times as fast as repr, but JSON writes every number that is not finite as null."""
    text = msgspec.json.encode(values.tolist())[1:-1].decode()
    return text.replace(",", " ").replace("null", "-inf")


def _table(rows: tuple[Row, ...], height: int, width: int) -> Floats:
    if len(rows) != height or any(row.count(" ") != width - 1 for row in rows):
        raise ValueError("A table of numbers has the wrong shape.")
    try:
        return np.array([np.array(row.split(" "), dtype=float) for row in rows])
    except ValueError:
        raise ValueError("A table holds something that is not a number.") from None
