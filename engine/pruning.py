"""The pruned kernel: the same messages as `messages.py` gives, from a fraction of the work.

Most pairs never matter. While k has never been i's best offer, and r(i,k) has never been positive,
the equations treat the pair like every other such pair in its row and its column:

    new r(i,k) = s(i,k) − the best offer in row i
    new a(i,k) = min(0, r(k,k) + support(k))

Damping is linear, so after any number of iterations such an *idle* pair has

    r(i,k) = c·s(i,k) − u(i)        a(i,k) = v(k)

where c, u(i) and v(k) are the damped values of 1, of the best offer and of that minimum. Messages
are stored only for the other, *active* pairs, which include the diagonal. Nothing is approximated,
because a pair is activated before it can matter, and that is cheap to foresee:

- Its r can be positive only if the highest idle similarity in its row makes it so.
- Its offer v(k) + s(i,k) can pass a mark only if v(k) plus that highest similarity does. The same
  goes for a + r, which decides the choices.
- Its change of r is linear in s, and so largest at the highest or lowest idle similarity.

At a very low preference most pairs do matter, and the run is handed over to the plain kernel.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aplab.engine.arrays import Flags, Floats, Indices, Item, bands, largest_size, spans
from aplab.engine.cells import OnDemand, WithDiagonal
from aplab.engine.messages import damped
from aplab.engine.plain import Plain
from aplab.engine.sizes import link_bands, worst_links

NEIGHBOURS = 8  # about how many pairs of each row are active from the start
CROWDED = 0.55  # of all pairs: with more of them active, whole matrices are quicker and smaller
MANY = 0.1  # of the rows: with more idle runners-up, storing them is quicker than finding them
# Activating takes as long as an iteration, so when one row needs it, it is done generously: for
# all the rows that are NEARLY in need, and with some to SPARE. Both are shares of a row's reach.
NEARLY, SPARE = 0.15, 0.3


class Pruned(NamedTuple):
    """The messages of one run at one moment."""

    pairs: "ActivePairs"
    damping: float
    active_r: Floats
    active_a: Floats
    c: float
    u: Floats
    v: Floats
    change: float = 0.0

    @classmethod
    def at_start(cls, pairs: "ActivePairs", preferences: Floats, damping: float) -> "Pruned":
        s, per_pair, per_point = pairs.s.copy(), np.zeros(len(pairs.s)), np.zeros(len(preferences))
        s[pairs.diagonal] = preferences
        return cls(replace(pairs, s=s), damping, per_pair, per_pair, 0.0, per_point, per_point)

    def send_responsibilities(self) -> "Pruned | Plain":
        pairs, n = self.pairs, len(self.u)
        winner, best, runner_up = pairs.best_two(self.active_a + pairs.s)
        # An offer that only equals the runner-up changes no message.
        i, k, idle_offer = pairs.best_idle(1.0, self.v, np.nextafter(runner_up, np.inf))
        if len(i) > MANY * n or np.count_nonzero(idle_offer > best[i]):
            return self._activated(i * n + k).send_responsibilities()
        runner_up[i] = idle_offer

        new = (-best).repeat(pairs.counts)
        new += pairs.s
        new[winner] = pairs.s[winner] - runner_up
        r, change = damped(self.active_r, new, self.damping, pairs.has_loners)
        u, _ = damped(self.u, best, self.damping)
        c = self.c + (1 - self.damping) * (1 - self.c)
        rows, extremes = pairs.idle_extremes
        if rows.size:
            change = max(change, largest_size((c - self.c) * extremes - (u - self.u)[rows]))
        return self._replace(active_r=r, c=c, u=u, change=float(change))._with_every_vote()

    def send_availabilities(self) -> "Pruned":
        pairs = self.pairs
        votes = self.active_r.clip(0.0, np.inf)
        votes[pairs.diagonal] = 0
        support = np.zeros(len(self.v))
        np.add.at(support, pairs.k, votes)
        total = self.active_r[pairs.diagonal] + support

        new = total.take(pairs.k)
        new -= votes
        new.clip(-np.inf, 0.0, out=new)
        new[pairs.diagonal] = support
        a, change = damped(self.active_a, new, self.damping)
        v, _ = damped(self.v, np.minimum(total, 0.0), self.damping)
        change = max(change, largest_size((v - self.v) * pairs.column_has_idle))
        return self._replace(active_a=a, v=v, change=max(self.change, float(change)))

    def choices(self) -> Indices:
        places, best = self.pairs.best(self.active_a + self.active_r)
        chosen, mark = self.pairs.k[places], best + self.u
        i, k, value = self.pairs.best_idle(self.c, self.v, mark)
        if i.size:
            chosen[i] = np.where(value > mark[i], k, np.minimum(k, chosen[i]))
        return chosen

    def verdict(self) -> Floats:
        return self.active_a[self.pairs.diagonal] + self.active_r[self.pairs.diagonal]

    def votes(self) -> Indices:
        is_vote = self.active_r > 0
        is_vote[self.pairs.diagonal] = False
        return np.bincount(self.pairs.k[is_vote], minlength=len(self.v))

    @property
    def r(self) -> "_Message":
        return _Message(self.pairs, self.active_r, self._idle_r)

    @property
    def a(self) -> "_Message":
        return _Message(self.pairs, self.active_a, self._idle_a)

    @property
    def nbytes(self) -> int:
        return 5 * self.active_r.nbytes  # r, a and the pairs' three arrays

    def _idle_r(self, i: Indices, k: Indices) -> Floats:
        s = self.pairs.S[i, k]
        return self.c * s - self.u[i] if self.c else np.zeros_like(s)  # not 0·∞ at the start

    def _idle_a(self, i: Indices, k: Indices) -> Floats:
        return self.v[k] + np.zeros(i.shape)

    def _with_every_vote(self) -> "Pruned | Plain":
        """Activate the pairs whose responsibility has just turned positive."""
        pairs, n = self.pairs, len(self.u)
        level = self.u / self.c  # the similarity at which an idle r is zero
        if not np.count_nonzero(pairs.highest > level):
            return self
        reach = np.maximum(0, pairs.best_links - level)
        rows, parts = np.flatnonzero(pairs.highest > level - NEARLY * reach), []
        floor, room = level - SPARE * reach, CROWDED * n * n - len(pairs.s)
        for some in bands(len(rows), n):
            i = rows[some]
            row, k = np.divmod(np.flatnonzero(pairs.idle_rows(i) > floor[i, None]), n)
            parts.append(i[row] * n + k)
            if (room := room - len(k)) < 0:
                return self._as_plain()
        return self._activated(np.concatenate(parts))

    def _as_plain(self) -> Plain:
        S = WithDiagonal(self.pairs.S, self.pairs.s[self.pairs.diagonal])[:]
        return Plain(S, self.damping, bool(np.isinf(S).any()), self.r[:], self.a[:], self.change)

    def _activated(self, cells: Indices) -> "Pruned":
        """The same messages, with these idle cells (in reading order) stored as well."""
        pairs, merged = self.pairs.including(cells)
        i, k = np.divmod(cells, len(self.u))
        r, a = merged(self.active_r, self._idle_r(i, k)), merged(self.active_a, self.v[k])
        return self._replace(pairs=pairs, active_r=r, active_a=a)


@dataclass(frozen=True, eq=False)
class ActivePairs:
    """The active pairs in reading order, and what must be known about the idle ones."""

    S: Floats
    best_links: Floats  # of each row, active or not
    cells: Indices  # each pair's i·n + k
    k: Indices
    s: Floats
    highest: Floats  # of each row's idle links; −∞ if it has none
    lowest: Floats  # +∞ if it has none
    column_counts: Indices

    @classmethod
    def of_neighbours(cls, S: Floats, best_links: Floats) -> "ActivePairs":
        n, parts, highest, lowest = len(S), [], *np.empty((2, len(S)))
        for rows, band in link_bands(S):
            is_near = band > band[:, ::NEIGHBOURS].max(axis=1, keepdims=True)
            np.fill_diagonal(is_near[:, rows], True)
            near = np.flatnonzero(is_near)
            parts.append(near + rows.start * n)
            band.put(near, -np.inf)
            highest[rows], lowest[rows] = band.max(axis=1), worst_links(band)
        cells = np.concatenate(parts)
        k = cells % n
        return cls(S, best_links, cells, k, S.take(cells), highest, lowest, np.bincount(k))

    def including(self, cells: Indices) -> tuple["ActivePairs", "_Merger"]:
        """More pairs, and a way to put values of theirs among those of the present ones."""
        n, merged = len(self.S), _Merger(self.cells, cells)
        (i, k), s = np.divmod(cells, n), self.S.take(cells)
        columns = merged(self.cells, cells), merged(self.k, k), merged(self.s, s)
        highest, lowest = self.highest.copy(), self.lowest.copy()
        counts = self.column_counts + np.bincount(k, minlength=n)
        pairs = ActivePairs(self.S, self.best_links, *columns, highest, lowest, counts)
        for extreme, find in (highest, partial(np.max, axis=1)), (lowest, worst_links):
            stale = np.flatnonzero(np.bincount(i[s == extreme[i]]))
            for some in bands(len(stale), n):
                extreme[stale[some]] = find(pairs.idle_rows(stale[some]))
        return pairs, merged

    @cached_property
    def starts(self) -> Indices:
        return self.cells.searchsorted(np.arange(0, self.S.size, len(self.S)))

    @cached_property
    def counts(self) -> Indices:
        return np.diff(self.starts, append=len(self.cells))

    @cached_property
    def diagonal(self) -> Indices:
        return self.cells.searchsorted(np.arange(0, self.S.size, len(self.S) + 1))

    @cached_property
    def column_has_idle(self) -> Flags:
        return self.column_counts < len(self.S)

    @cached_property
    def idle_extremes(self) -> tuple[Indices, Floats]:
        """The rows that have idle links, and their highest and lowest."""
        rows = np.flatnonzero(self.highest > -np.inf)
        return rows, np.array([self.highest[rows], self.lowest[rows]])

    @cached_property
    def has_loners(self) -> bool:
        """A point without links has no rival to itself, and so r(k,k) = +∞."""
        return bool(self.best_links.min() == -np.inf)

    def find(self, cells: Indices) -> tuple[Indices, Flags]:
        """Where these cells are stored, and whether they are."""
        places = self.cells.searchsorted(cells)  # never past the end, which is on the diagonal
        return places, self.cells[places] == cells

    def in_rows(self, i: Indices) -> tuple[Indices, Indices]:
        """Where these rows' active pairs are stored, and where they lie in a copy of the rows."""
        places = spans(self.starts[i], self.counts[i])
        return places, self.k[places] + (np.arange(len(i)) * len(self.S)).repeat(self.counts[i])

    def idle_rows(self, i: Indices) -> Floats:
        """These rows of S, with the active pairs hidden as if they were missing links."""
        rows: Floats = self.S[i]
        rows.ravel()[self.in_rows(i)[1]] = -np.inf
        return rows

    def best(self, values: Floats) -> tuple[Indices, Floats]:
        """Where each row's active pairs first reach their maximum, and that maximum."""
        best = np.maximum.reduceat(values, self.starts)
        places = (values == best.repeat(self.counts)).nonzero()[0]
        if len(places) > len(best):
            places = places[places.searchsorted(self.starts)]
        return places, best

    def best_two(self, values: Floats) -> tuple[Indices, Floats, Floats]:
        """The same, and each row's next highest. The maximum is struck out of `values`."""
        places, best = self.best(values)
        values[places] = -np.inf
        return places, best, np.maximum.reduceat(values, self.starts)

    def best_idle(self, c: float, v: Floats, mark: Floats) -> tuple[Indices, Indices, Floats]:
        """The rows in which an idle c·s(i,k) + v(k) reaches the mark, the best k, and its value."""
        n, (rows, (highest, _)) = len(v), self.idle_extremes
        needed = mark[rows] - c * highest  # of v(k), even at the row's highest similarity
        in_doubt = (needed <= v[v.argmax()]).nonzero()[0]
        rows, needed = rows[in_doubt], needed[in_doubt]
        if not rows.size:
            return rows, rows, needed
        keenest = (v >= needed[needed.argmin()]).nonzero()[0]
        keenest = keenest[(-v[keenest]).argsort()]
        tries = (-v[keenest]).searchsorted(-needed, "right")  # how many of them each row must try

        best, winner = np.full(n, -np.inf), np.full(n, n)
        for some in bands(len(rows), int(tries.sum()) // len(rows)):
            i, k = rows[some].repeat(tries[some]), keenest[spans(0, tries[some])]
            cells = i * n + k
            s = self.S.take(cells)
            values = c * s + v[k]
            passed = ((values >= mark[i]) & (s <= self.highest[i])).nonzero()[0]
            passed = passed[~self.find(cells[passed])[1]]
            i, k, values = i[passed], k[passed], values[passed]
            np.maximum.at(best, i, values)
            np.minimum.at(winner, i, np.where(values == best[i], k, n))
        rows = (best > -np.inf).nonzero()[0]
        return rows, winner[rows], best[rows]


class _Merger:
    """Interleaves two arrays in the way that puts two sorted lists of cells in order."""

    def __init__(self, old: Indices, new: Indices) -> None:
        self._new = old.searchsorted(new) + np.arange(len(new))
        self._is_old = np.ones(len(old) + len(new), bool)
        self._is_old[self._new] = False

    def __call__(self, old: NDArray[Item], new: NDArray[Item]) -> NDArray[Item]:
        both = np.empty(len(self._is_old), old.dtype)
        both[self._is_old], both[self._new] = old, new
        return both


@dataclass(frozen=True, eq=False)
class _Message(OnDemand):
    """R or A: what is stored for an active pair, and the closed form for an idle one."""

    pairs: ActivePairs
    stored: Floats
    idle: Callable[[Indices, Indices], Floats]

    def __len__(self) -> int:
        return len(self.pairs.S)

    def diagonal(self) -> Floats:
        return self.stored[self.pairs.diagonal]

    def rows(self, i: Indices) -> Floats:
        rows, (places, cells) = self.idle(i[:, None], np.arange(len(self))), self.pairs.in_rows(i)
        rows.put(cells, self.stored[places])
        return rows

    def at(self, i: Indices, k: Indices) -> Floats:
        places, is_active = self.pairs.find(i * len(self) + k)
        return np.where(is_active, self.stored[places], self.idle(i, k))
