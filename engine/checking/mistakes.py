"""The usual mistakes: what to say about each, and the messages that any set of them leads to."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from aplab.engine.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Mistake:
    """One that can be made in several ways has a copy for each, under the same name."""

    name: str
    advice: str  # for code
    hint: str = ""  # for one message worked out by hand, from the point {i} and the candidate {k}


Made = Collection[Mistake]

MAX_INCLUDES_K = Mistake(
    "the max includes k",
    "A candidate is not its own rival. Leave k′ = k out, or no responsibility is ever positive.",
    "{k} is not its own rival. Take the best of the rest.",
)
MAX_WITHOUT_I = Mistake(
    "the max leaves out k′ = i",
    "A point can be its own exemplar, so a(i,i) + s(i,i) is one of the rival offers.",
    "You left {i} out of the rivals. It can be its own exemplar, so its own row counts too.",
)
MAX_FROM_ZERO = Mistake(
    "the max never goes below 0",
    "Offers are usually negative. Start from −inf, and strike k out with −inf, not with 0.",
)
BY_VALUE = Mistake(
    "excluding by value rather than index",
    "In a tie, that drops the other points with the same value too. Compare indices.",
)
SIMILARITY_ALONE = Mistake(
    "the rivals’ availabilities are left out",
    "A rival’s offer is a(i,k′) + s(i,k′). That holds for r(k,k) too.",
    "You used the rival’s similarity alone. Its offer is availability plus similarity, a + s.",
)
FROM_NEW_A = Mistake(
    "R is computed from the new A",
    "Send the responsibilities first, from the A that step was given.",
)
OWN_OFFER = Mistake(
    "r(i,k) starts from a(i,k) + s(i,k)",
    "Start from s(i,k) alone: only the rival’s offer includes a.",
    "Start from s({i},{k}) alone: only the rival’s offer includes a.",
)
RIVAL_ADDED = Mistake(
    "the rival’s offer is added",
    "Subtract it from s(i,k).",
    "Subtract the rival’s offer. Minus a negative number is plus.",
)
NO_RIVAL = Mistake(
    "r(i,k) is just s(i,k)",
    "Subtract the best offer among the other candidates.",
    "That is the similarity. Now subtract the best rival’s offer.",
)

MAX_DOWN_COLUMN = Mistake(
    "the max is over the wrong axis",
    "The rivals are in row i. In NumPy that is axis=1, with keepdims=True.",
)
MAX_DOWN_COLUMN_WITHOUT_K = replace(MAX_DOWN_COLUMN)
MAX_ALONG_ROW_K = replace(MAX_DOWN_COLUMN)
SUM_ALONG_ROW_K = Mistake(
    "the sum is over the wrong axis",
    "The votes for k are in column k of R. In NumPy that is axis=0.",
)
SUM_ALONG_ROW_I = replace(SUM_ALONG_ROW_K)
R_TRANSPOSED = replace(SUM_ALONG_ROW_K)
AXES_SWAPPED = replace(SUM_ALONG_ROW_K)

POSITIVE_CASE_AGAIN = Mistake(
    "a positive r(k,k) is counted again in a(i,k)’s sum",
    "The sum leaves out both i and k. r(k,k) comes in once, before it.",
)
CASE_TWICE = Mistake(
    "r(k,k) is counted twice in a(i,k)",
    "The sum leaves out both i and k. r(k,k) comes in once, before it.",
)
NO_CASE = Mistake(
    "a negative r(k,k) is left out of a(i,k)",
    "Add r(k,k) as it is. Only the other points’ votes go through max(0, ·).",
    "Those are the votes. Add them to {k}’s own case, r({k},{k}).",
)
ONLY_POSITIVE_CASE = replace(NO_CASE)
OWN_VOTE = Mistake(
    "i’s own vote is counted in a(i,k)",
    "Leave i′ = i out of the sum: k tells i only what the others think.",
    "You counted {i}’s own vote. {k} tells {i} only what the others think.",
)
NEGATIVE_VOTES = Mistake(
    "negative responsibilities are counted as votes",
    "Each one goes through max(0, ·) before it is added.",
    "You added negative values too. Only positive responsibilities count as votes.",
)
NO_VOTES = Mistake(
    "the votes are left out of a(i,k)",
    "Add up max(0, r(i′,k)) over the other points i′.",
    "That is only r({k},{k}). Add the positive votes of the others.",
)
MAX_FOR_MIN = Mistake(
    "max(0, ·) in place of min(0, ·)",
    "Each vote goes through max(0, ·), but the whole of a(i,k) goes through min(0, ·).",
)
NO_CAP = Mistake(
    "a(i,k) is not capped",
    "Put the whole of it through min(0, ·).",
    "You forgot the cap: min(0, …) never lets it rise above zero.",
)
SELF_WITH_CASE = Mistake(
    "a(k,k) includes r(k,k)",
    "a(k,k) is only the other points’ votes. Leave r(k,k) out, even when it is positive.",
    "Leave r({k},{k}) out: this is only the votes.",
)
SELF_WITH_POSITIVE_CASE = replace(SELF_WITH_CASE)
SELF_CAPPED = Mistake(
    "a(k,k) never rises above 0",
    "The diagonal has its own formula: the sum of the votes, with no min(0, ·).",
    "{k}’s message to itself has no cap. Add up the positive votes.",
)
FROM_OLD_R = Mistake(
    "A is computed from the old R",
    "Use the responsibilities that this step has just worked out and damped.",
)
FROM_UNDAMPED_R = Mistake(
    "A is computed from the undamped R",
    "Damp the responsibilities first, and compute the availabilities from the result.",
)

DAMPING_REVERSED = Mistake(
    "the damping is reversed",
    "It is the share of the old message: damping * old + (1 - damping) * new.",
    "The weights are swapped. Use {rule}.",
)
NO_DAMPING = Mistake(
    "the damping is missing, or cancelled by aliasing",
    "After old = R, both names mean one array, and writing to R changes old. Use R.copy().",
    "Right so far, but you forgot the damping: {rule}.",
)
OLD_DROPPED = Mistake(
    "the damping drops the old message",
    "Keep a share of what step was given: damping * old + (1 - damping) * new.",
    "Damping also keeps part of the old message: {rule}.",
)
ALWAYS_HALF = Mistake("the damping is always 0.5", "Use the damping that step was given.")
INTEGER_RESULT = Mistake(
    "integer arrays",
    "An array of integers cuts the decimals off whatever is stored in it. Make it with floats.",
)
INTEGER_SCRATCH = replace(INTEGER_RESULT)


class Call(NamedTuple):
    """What went into a step and what came out. A leading axis, if any, holds several calls."""

    S: Floats
    R: Floats
    A: Floats
    damping: float
    new_R: Floats
    new_A: Floats
    undamped_R: Floats


def responsibility(call: Call, i: Indices, k: Indices, made: Made) -> Floats:
    """r(i,k) before damping, for each of the pairs."""
    A = call.new_A if FROM_NEW_A in made else call.A
    offers = call.S if SIMILARITY_ALONE in made else call.S + A
    row, struck = (k, i) if MAX_DOWN_COLUMN in made or MAX_ALONG_ROW_K in made else (i, k)
    if MAX_DOWN_COLUMN_WITHOUT_K in made:
        row = k
    if MAX_DOWN_COLUMN in made or MAX_DOWN_COLUMN_WITHOUT_K in made:
        offers = offers.mT
    rivals, pairs = offers[..., row, :], np.arange(len(i))
    if BY_VALUE in made:
        rivals[rivals == offers[..., row, struck, None]] = -np.inf
    elif MAX_INCLUDES_K not in made:
        rivals[..., pairs, struck] = -np.inf
    if MAX_WITHOUT_I in made:
        rivals[..., pairs, row] = -np.inf
    best: Floats = rivals.max(axis=-1, initial=0 if MAX_FROM_ZERO in made else -np.inf)
    own = (call.S + A if OWN_OFFER in made else call.S)[..., i, k]
    return own if NO_RIVAL in made else own + best if RIVAL_ADDED in made else own - best


def availability(call: Call, i: Indices, k: Indices, made: Made) -> Floats:
    """a(i,k) before damping, for pairs that are all on the diagonal or all off it."""
    R = call.R if FROM_OLD_R in made else call.undamped_R if FROM_UNDAMPED_R in made else call.new_R
    if R_TRANSPOSED in made or AXES_SWAPPED in made:
        R = R.mT
    if AXES_SWAPPED in made:
        i, k = k, i
    votes = (R if NEGATIVE_VOTES in made else R.clip(0)) * (NO_VOTES not in made)
    votes = np.where(np.eye(R.shape[-1], dtype=bool), 0, votes)
    if SUM_ALONG_ROW_K in made or SUM_ALONG_ROW_I in made:
        support = votes.sum(axis=-1)[..., i if SUM_ALONG_ROW_I in made else k]
    else:
        support = votes.sum(axis=-2)[..., k]
    case = R[..., k, k]
    if BY_VALUE in made:
        is_tied = R.mT[..., k, :] == R[..., i, k, None]
        support -= (votes.mT[..., k, :] * is_tied).sum(axis=-1)
    elif OWN_VOTE not in made:
        support -= votes[..., i, k]
    return _to_itself(case, support, made) if i[0] == k[0] else _to_another(case, support, made)


def _to_another(case: Floats, support: Floats, made: Made) -> Floats:
    total = support + (
        0 if NO_CASE in made else case.clip(0) if ONLY_POSITIVE_CASE in made else case
    )
    total += case if CASE_TWICE in made else case.clip(0) if POSITIVE_CASE_AGAIN in made else 0
    return total if NO_CAP in made else total.clip(0) if MAX_FOR_MIN in made else total.clip(max=0)


def _to_itself(case: Floats, support: Floats, made: Made) -> Floats:
    own = case if SELF_WITH_CASE in made else case.clip(0) if SELF_WITH_POSITIVE_CASE in made else 0
    total = support + own
    return total.clip(max=0) if SELF_CAPPED in made else total


def damped(old: Floats, new: Floats, damping: float, made: Made, rounding: float = 0.0) -> Floats:
    """The message as stored. `rounding` decides whether 3 is cut down to 3, or like 2.999… to 2."""
    kept = 1 - damping if DAMPING_REVERSED in made else 0.5 if ALWAYS_HALF in made else damping
    if INTEGER_SCRATCH in made:
        new = np.trunc(new + rounding)
    if NO_DAMPING not in made:
        new = (0 if OLD_DROPPED in made else kept * old) + (1 - kept) * new
    return np.trunc(new + rounding) if INTEGER_RESULT in made else new
