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
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aplab.engine.arrays import BAND_CELLS, Flags, Floats, Indices, Item, bands, spans
from aplab.engine.cells import OnDemand
from aplab.engine.messages import damped
from aplab.engine.sizes import link_bands, link_range

NEIGHBOURS = 8  # about how many pairs of each row are active from the start
# Activating takes as long as an iteration, so when one row needs it, it is done generously: for
# all the rows that are NEARLY in need, and with some to SPARE. Both are shares of a row's reach.
NEARLY, SPARE = 0.15, 0.3
MANY = 0.1  # of the rows: with more idle runners-up, storing them is quicker than finding them


@dataclass(frozen=True, eq=False)
class ActivePairs:
    """The active pairs in reading order, and what must be known about the idle ones."""

    S: Floats
    best_links: Floats
    cells: Indices  # each pair's i·n + k
    k: Indices
    s: Floats
    highest: Floats  # of each row's idle links; −∞ if it has none
    lowest: Floats  # +∞ if it has none

    @classmethod
    def of_neighbours(cls, S: Floats, best_links: Floats) -> "ActivePairs":
        n, parts, ranges, done = len(S), [], [], 0
        for band in link_bands(S):
            is_near = band > band[:, ::NEIGHBOURS].max(axis=1, keepdims=True)
            np.fill_diagonal(is_near[:, done:], True)
            parts.append(np.flatnonzero(is_near) + done * n)
            band[is_near] = -np.inf
            ranges.append(link_range(band))
            done += len(band)
        cells = np.concatenate(parts)
        highest, lowest = np.concatenate(ranges, axis=1)
        return cls(S, best_links, cells, cells % n, S.take(cells), highest, lowest)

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
    def idle_columns(self) -> Flags:
        return np.bincount(self.k) < len(self.S)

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

    def best_in_rows(self, values: Floats) -> tuple[Indices, Floats]:
        """Where each row's active pairs first reach their maximum, and that maximum."""
        best = np.maximum.reduceat(values, self.starts)
        places = (values == best.repeat(self.counts)).nonzero()[0]
        if len(places) > len(best):
            places = places[places.searchsorted(self.starts)]
        return places, best

    def best_idle(self, c: float, v: Floats, mark: Floats) -> tuple[Indices, Indices, Floats]:
        """The rows in which an idle c·s(i,k) + v(k) reaches the mark, the best k, and its value."""
        n = len(v)
        needed = np.subtract(
            mark, c * self.highest, np.full(n, np.inf), where=self.highest > -np.inf
        )
        hopeful = (v >= needed.min()).nonzero()[0]
        hopeful = hopeful[np.argsort(-v[hopeful])]
        tries = (-v[hopeful]).searchsorted(-needed, "right")  # how many of them each row must try
        best, winner = np.full(n, -np.inf), np.full(n, n)
        batches = np.flatnonzero(np.diff(tries.cumsum() // BAND_CELLS)) + 1
        for rows in np.split(np.arange(n), batches):
            i, k = rows.repeat(tries[rows]), hopeful[spans(np.zeros_like(rows), tries[rows])]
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


@dataclass(frozen=True, eq=False)
class Pruned:
    """The messages of one run at one moment."""

    pairs: ActivePairs
    damping: float
    has_infinities: bool
    active_r: Floats
    active_a: Floats
    c: float
    u: Floats
    v: Floats
    change: float = 0.0

    @classmethod
    def at_start(cls, pairs: ActivePairs, preferences: Floats, damping: float) -> "Pruned":
        s, zeros, none = pairs.s.copy(), np.zeros(len(pairs.s)), np.zeros(len(preferences))
        s[pairs.diagonal] = preferences
        has_loners = bool(pairs.best_links.min() == -np.inf)  # with no rival, r(k,k) is +∞
        return cls(replace(pairs, s=s), damping, has_loners, zeros, zeros, 0.0, none, none)

    def send_responsibilities(self) -> "Pruned":
        pairs = self.pairs
        offers = self.active_a + pairs.s
        winner, best = pairs.best_in_rows(offers)
        offers[winner] = -np.inf
        runner_up = np.maximum.reduceat(offers, pairs.starts)
        del offers
        i, k, idle_offer = pairs.best_idle(1.0, self.v, runner_up)
        if (idle_offer > best[i]).any() or len(i) > MANY * len(best):
            return self._activated(i * len(best) + k).send_responsibilities()
        runner_up[i] = idle_offer

        new = (-best).repeat(pairs.counts)
        new += pairs.s
        new[winner] = pairs.s[winner] - runner_up
        r, change = damped(self.active_r, new, self.damping, self.has_infinities)
        u, _ = damped(self.u, best, self.damping)
        step = (1 - self.damping) * (1 - self.c)
        linked = pairs.highest > -np.inf
        ends = np.array([pairs.highest[linked], pairs.lowest[linked]])
        idle_change = np.abs(step * ends - (u - self.u)[linked]).max(initial=0.0)
        sent = replace(
            self, active_r=r, c=self.c + step, u=u, change=float(max(change, idle_change))
        )
        return sent._with_every_vote()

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
        v, _ = damped(self.v, np.minimum(0, total), self.damping)
        idle_change = np.abs(v - self.v)[pairs.idle_columns].max(initial=0.0)
        return replace(self, active_a=a, v=v, change=max(self.change, float(change), idle_change))

    def choices(self) -> Indices:
        places, best = self.pairs.best_in_rows(self.active_a + self.active_r)
        chosen = self.pairs.k[places]
        i, k, value = self.pairs.best_idle(self.c, self.v, best + self.u)
        wins = (value > (best + self.u)[i]) | (k < chosen[i])
        chosen[i[wins]] = k[wins]
        return chosen

    def verdict(self) -> Floats:
        return self.active_a[self.pairs.diagonal] + self.active_r[self.pairs.diagonal]

    def votes(self) -> Indices:
        is_vote = self.active_r > 0
        is_vote[self.pairs.diagonal] = False
        return np.bincount(self.pairs.k[is_vote], minlength=len(self.v))

    def idle_r(self, i: Indices, k: Indices) -> Floats:
        s = self.pairs.S[i, k]
        return self.c * s - self.u[i] if self.c else np.zeros_like(s)  # not 0·∞ at the start

    def idle_a(self, i: Indices, k: Indices) -> Floats:
        return self.v[k] + np.zeros(i.shape)

    @property
    def r(self) -> "_Message":
        return _Message(self.pairs, self.active_r, self.idle_r)

    @property
    def a(self) -> "_Message":
        return _Message(self.pairs, self.active_a, self.idle_a)

    @property
    def nbytes(self) -> int:
        return 5 * self.active_r.nbytes  # r, a and the pairs' three arrays

    def _with_every_vote(self) -> "Pruned":
        """Activate the pairs whose responsibility has just turned positive."""
        pairs, n = self.pairs, len(self.u)
        if not (self.c * pairs.highest > self.u).any():
            return self
        level = self.u / self.c  # the similarity at which an idle r is zero
        reach = np.maximum(0, pairs.best_links - level) + 1e-15 * np.abs(level)
        rows, parts = (pairs.highest > level - NEARLY * reach).nonzero()[0], []
        for some in bands(len(rows), n):
            i = rows[some]
            found = np.flatnonzero(pairs.idle_rows(i) > (level - SPARE * reach)[i, None])
            parts.append(i[found // n] * n + found % n)
        return self._activated(np.concatenate(parts))

    def _activated(self, cells: Indices) -> "Pruned":
        """The same messages, with these idle cells (in reading order) stored as well."""
        old, n = self.pairs, len(self.u)
        i, k = np.divmod(cells, n)
        s = old.S.take(cells)
        places = old.cells.searchsorted(cells) + np.arange(len(cells))
        is_old = np.ones(len(old.cells) + len(cells), bool)
        is_old[places] = False

        def merged(stored: NDArray[Item], new: NDArray[Item]) -> NDArray[Item]:
            both = np.empty(len(is_old), stored.dtype)
            both[is_old], both[places] = stored, new
            return both

        highest, lowest = old.highest.copy(), old.lowest.copy()
        pairs = ActivePairs(
            old.S,
            old.best_links,
            merged(old.cells, cells),
            merged(old.k, k),
            merged(old.s, s),
            highest,
            lowest,
        )
        stale = np.flatnonzero(np.bincount(i[(s == highest[i]) | (s == lowest[i])]))
        for some in bands(len(stale), n):
            highest[stale[some]], lowest[stale[some]] = link_range(pairs.idle_rows(stale[some]))
        r, a = merged(self.active_r, self.idle_r(i, k)), merged(self.active_a, self.v[k])
        return replace(self, pairs=pairs, active_r=r, active_a=a)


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
