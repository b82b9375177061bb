"""Find a preference at which the run converges to a given number of clusters."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.checks import checked_count
from aplab.engine.matrix import SimilarityMatrix
from aplab.engine.propagation import DEFAULT_DAMPING
from aplab.engine.scale import PreferenceScale
from aplab.engine.sweep import Outcome, sweeping

ROUNDS = 16
FINEST = 1e-3  # a gap narrower than this, in ln(distance from the top), is a jump
CHEAP_CELLS = 10_000  # runs this small cost little more together than alone
MOST_AT_ONCE = 7


@dataclass(frozen=True)
class Search:
    wanted: int
    found: Outcome | None
    fewer: Outcome | None  # the nearest converged run with fewer clusters
    more: Outcome | None  # and with more
    runs: int


def find_preference(
    S: ArrayLike | SimilarityMatrix,
    clusters: int,
    damping: float = DEFAULT_DAMPING,
    *,
    fixed: ArrayLike | None = None,
) -> Search:
    return deque(searching(S, clusters, damping, fixed=fixed), maxlen=1).pop()


def searching(
    S: ArrayLike | SimilarityMatrix,
    clusters: int,
    damping: float = DEFAULT_DAMPING,
    *,
    fixed: ArrayLike | None = None,
) -> Iterator[Search]:
    """Close in on the preference, often yielding the best so far. The last yield is final."""
    S = SimilarityMatrix.of(S)
    wanted = checked_count(clusters, "The number of clusters", 1)
    if wanted > len(S):
        raise ValueError(f"There cannot be more clusters ({wanted:,}) than points ({len(S):,}).")
    scale = PreferenceScale.of(S)
    at_once = int(np.clip(CHEAP_CELLS // len(S) ** 2, 1, MOST_AT_ONCE))
    tried: list[Outcome] = []
    guesses = _guesses(scale, tried, wanted, at_once)
    if wanted == len(S):
        guesses = [scale.high]
    for _ in range(ROUNDS):
        for finished in sweeping(S, [(guess, damping) for guess in guesses], fixed=fixed):
            tried += [outcome for _, outcome in finished]
            yield (search := _best(tried, wanted))
        guesses = _guesses(scale, tried, wanted, at_once)
        if search.found or not guesses:
            return


def _best(tried: list[Outcome], wanted: int) -> Search:
    def rank(outcome: Outcome) -> tuple[int, float]:
        return len(outcome.exemplars), outcome.preference

    def length(outcome: Outcome) -> tuple[int, int]:
        digits = np.format_float_positional(abs(outcome.preference)).replace(".", "").strip("0")
        return len(digits), outcome.iterations

    converged = sorted((outcome for outcome in tried if outcome.converged), key=rank)
    return Search(
        wanted,
        found=min((o for o in converged if len(o.exemplars) == wanted), key=length, default=None),
        fewer=max((o for o in converged if len(o.exemplars) < wanted), key=rank, default=None),
        more=min((o for o in converged if len(o.exemplars) > wanted), key=rank, default=None),
        runs=len(tried),
    )


def _guesses(scale: PreferenceScale, tried: list[Outcome], wanted: int, many: int) -> list[float]:
    """Cut up the widest untried gaps between too few clusters and too many."""

    def width(gap: tuple[float, float]) -> float:
        return math.log((scale.origin - gap[0]) / (scale.origin - gap[1]))

    def part_way(gap: tuple[float, float], share: float) -> float:
        return scale.origin - (scale.origin - gap[0]) * math.exp(-share * width(gap))

    # The algorithm is not exact, so it may need a lower preference than the optimum does.
    floor = scale.low - 3 * (scale.high - scale.low)
    sizes = {o.preference: len(o.exemplars) for o in tried if o.converged}
    upper = min((p for p, size in sizes.items() if size > wanted), default=scale.high)
    lower = max((p for p, size in sizes.items() if size < wanted and p < upper), default=floor)
    unconverged = [o.preference for o in tried if lower < o.preference < upper]
    gaps = [gap for gap in pairwise(sorted([lower, *unconverged, upper])) if width(gap) > FINEST]
    gaps = sorted(gaps, key=width, reverse=True)[:many]
    cuts = many // max(1, len(gaps))
    guesses = {
        _roundest(part_way(gap, (cut - 0.3) / (cuts + 1)), part_way(gap, (cut + 0.3) / (cuts + 1)))
        for gap in gaps
        for cut in range(1, cuts + 1)
    }
    return sorted(guesses - {outcome.preference for outcome in tried})


def _roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` to `high`."""
    middle = (low + high) / 2
    rounded = (float(f"{middle:.{digits}e}") for digits in count())
    return 0.0 if low <= 0 <= high else next(value for value in rounded if low <= value <= high)
