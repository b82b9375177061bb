"""What the numbers of a matrix or of pairs mean: similarities or distances, and the diagonal."""

import numpy as np

from aplab.app.data.errors import NeedsChoice
from aplab.app.data.options import Values
from aplab.engine.arrays import Flags, Floats
from aplab.engine.checks import LARGEST_SIMILARITY
from aplab.engine.notation import counted

# Throughout, `links` has NaN on its diagonal and for unlisted pairs.


def unusable(numbers: Floats) -> Flags:
    return np.isnan(numbers) | (np.isfinite(numbers) & (np.abs(numbers) > LARGEST_SIMILARITY))


def impossible(numbers: Floats, values: Values) -> Flags:
    return numbers == np.inf if values == "similarity" else numbers < 0


def advice(values: Values) -> str:
    if values == "similarity":
        return "A missing link is a similarity of -inf."
    return "A distance is at least 0, or inf for a missing link."


def decide_values(links: Floats, diagonal: Floats) -> Values:
    positive, negative = (links > 0).any(), (links < 0).any()
    if negative or not positive or _is_self_similarity(links, diagonal):
        return "similarity"
    # The weights of a network have a zero diagonal too, but also many other zeros.
    few_zeros = 4 * np.count_nonzero(links == 0) <= np.count_nonzero(links > 0)
    given = diagonal[np.isfinite(diagonal)]
    if (links == np.inf).any() or (given.size and not given.any() and few_zeros):
        return "distance"
    raise NeedsChoice(
        "None of the numbers is negative, so they could be similarities or distances.",
        "values",
        [
            ("similarity", "Similarities: larger is more alike"),
            ("distance", "Distances: smaller is more alike"),
        ],
    )


def as_similarity(
    links: Floats, diagonal: Floats, values: Values
) -> tuple[Floats, Floats | None, str]:
    """The matrix (made in place), the preferences on its diagonal, and the end of a note."""
    informative = bool((~np.isnan(diagonal) & (diagonal != 0)).any())
    are_preferences = (
        informative and values == "similarity" and not _is_self_similarity(links, diagonal)
    )
    if values == "distance":
        np.subtract(0.0, links, out=links)
    links[np.isnan(links)] = -np.inf
    np.fill_diagonal(links, 0.0)

    note = "similarities" if values == "similarity" else "distances, negated to give similarities"
    if missing := int(np.count_nonzero(links == -np.inf)):
        note += f", with {counted(missing, 'missing link')}"
    if are_preferences:
        note += "; each point's entry for itself is its preference"
    elif informative:
        note += "; each point's entry for itself was ignored"
    return links, diagonal if are_preferences else None, note


def _is_self_similarity(links: Floats, diagonal: Floats) -> bool:
    """Most points are at least as like themselves as like any other."""
    best_other = np.fmax.reduce(links, axis=1)
    given = np.count_nonzero(~np.isnan(diagonal))
    return bool(2 * np.count_nonzero((diagonal >= best_other) & (diagonal != 0)) > given)
