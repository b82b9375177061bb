"""Points whose two columns are a latitude and a longitude."""

import re

import numpy as np

from aplab.engine.arrays import Floats

from .dataset import Dataset

_LATITUDE = re.compile(r"(?<![a-z])lat(itude)?(?![a-z])", re.IGNORECASE)
_LONGITUDE = re.compile(r"(?<![a-z])(lon|lng|long|longitude)(?![a-z])", re.IGNORECASE)


def globe_order(dataset: Dataset) -> slice:
    """The latitude comes first, unless the headings say otherwise."""
    is_reversed = dataset.columns and _LONGITUDE.search(dataset.columns[0])
    return slice(None, None, -1 if is_reversed else 1)


def latitude_first(dataset: Dataset) -> Floats:
    return dataset.values[:, globe_order(dataset)]


def fits_globe(dataset: Dataset) -> bool:
    has_two = dataset.points is not None and len(dataset.columns) == 2
    return has_two and bool((np.abs(latitude_first(dataset)) <= (90, 360)).all())


def is_headed_as_places(dataset: Dataset) -> bool:
    headings = dataset.columns[globe_order(dataset)]
    return fits_globe(dataset) and all(map(re.search, (_LATITUDE, _LONGITUDE), headings))


def has_place_among_others(dataset: Dataset) -> bool:
    has_both = all(any(map(kind.search, dataset.columns)) for kind in (_LATITUDE, _LONGITUDE))
    return has_both and len(dataset.columns) > 2


def flat_map(dataset: Dataset) -> Floats:
    """Cut open along the emptiest meridian, so that neighbours across 180° stay together."""
    latitude, longitude = latitude_first(dataset).T
    ordered = np.sort(longitude % 360)
    west = ordered[np.diff(ordered, prepend=ordered[-1] - 360).argmax()]
    return np.column_stack([(longitude % 360 - west) % 360 + (west + 180) % 360 - 180, latitude])
