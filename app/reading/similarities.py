"""What the numbers of a matrix or of pairs mean: similarities or distances, and the diagonal."""

from dataclasses import replace

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import NeedsChoice
from aplab.app.data.options import Values
from aplab.app.reading.table import Table
from aplab.engine.arrays import Floats
from aplab.engine.checks import LARGEST_SIMILARITY, looks_like_distances
from aplab.engine.notation import counted

# Throughout, `links` has NaN wherever the file gives no number.


def refuse_impossible(table: Table, numbers: Floats, columns: list[int], values: Values) -> None:
    """`numbers` covers the given columns."""
    table.refuse(np.isfinite(numbers) & (np.abs(numbers) > LARGEST_SIMILARITY), columns)
    if values == "similarity":
        table.refuse(numbers == np.inf, columns, "A missing link is a similarity of -inf.")
    else:
        table.refuse(numbers < 0, columns, "A distance is at least 0, or inf for a missing link.")


def decide_values(links: Floats) -> Values:
    others = links[~np.eye(len(links), dtype=np.bool_)]
    if (others < 0).any() or not (others > 0).any() or _is_self_similarity(links):
        return "similarity"
    # Similarities are often written with a zero diagonal too, most of all those from 0 to 1.
    if (others == np.inf).any() or ((others > 1).any() and looks_like_distances(links)):
        return "distance"
    raise NeedsChoice(
        "None of the numbers is negative, so they could be similarities or distances.",
        {
            "Similarities: larger is more alike": {"values": "similarity"},
            "Distances: smaller is more alike": {"values": "distance"},
        },
    )


def with_links(dataset: Dataset, links: Floats, values: Values) -> tuple[Dataset, str]:
    """Turns the links into similarities, in place. Also gives the end of a note."""
    diagonal, ending = links.diagonal().copy(), ""
    if np.nan_to_num(diagonal).any():
        ending = "; each point's entry for itself was ignored"
        is_free = dataset.own_preferences is None and not _is_self_similarity(links)
        if values == "similarity" and is_free:
            dataset = dataset.weighted(diagonal)
            ending = "; each point's entry for itself is its preference"
    if values == "distance":
        np.subtract(0.0, links, out=links)
    links[np.isnan(links)] = -np.inf
    np.fill_diagonal(links, 0.0)

    note = "similarities" if values == "similarity" else "distances, negated to give similarities"
    if missing := int(np.count_nonzero(links == -np.inf)):
        note += f", with {counted(missing, 'missing link')}"
    return replace(dataset, similarity=links), note + ending


def _is_self_similarity(links: Floats) -> bool:
    """Most points are at least as like themselves as like any other."""
    diagonal = links.diagonal()
    are_best = (diagonal == np.fmax.reduce(links, axis=1)) & (diagonal != 0)
    return bool(2 * are_best.sum() > np.count_nonzero(~np.isnan(diagonal)))
