"""Where a number came from: the operands of one message or one decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from aplab.engine.arrays import Floats, Indices
from aplab.engine.decision import NOBODY
from aplab.engine.notation import bracketed, number, numbers, operand, significant
from aplab.engine.snapshot import Snapshot

LISTED = 6  # terms written out before the rest are lumped together


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    i: int
    names: Sequence[str]
    decimals: int

    def lines(self) -> list[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def number(self, value: float) -> str:
        return number(value, self.decimals)

    def operand(self, value: float) -> str:
        return operand(value, self.decimals)

    def cell(self, symbol: str, i: int, k: int) -> str:
        return f"{symbol}({self.names[i]},{self.names[k]})"


@dataclass(frozen=True, eq=False, repr=False)
class Message(Explanation):
    k: int
    damping: float
    old: float
    value: float  # as stored in the matrix

    @property
    def raw(self) -> float:
        """What the equation gives, before damping."""
        raise NotImplementedError

    @property
    def with_numbers(self) -> str:
        raise NotImplementedError

    @property
    def damped(self) -> float:
        if np.isinf(self.raw):
            return self.raw
        return self.damping * self.old + (1 - self.damping) * self.raw

    @property
    def damping_sum(self) -> str:
        if np.isinf(self.raw):
            return self.number(self.raw)
        kept, taken = significant(self.damping, 6), significant(1 - self.damping, 6)
        return f"{kept} × {self.operand(self.old)} + {taken} × {self.operand(self.raw)}"

    def worked(self, name: str, formula: str, named: str, figures: str) -> list[str]:
        return [
            formula,
            f"{name} = {named}",
            " = ".join([" " * len(name), *dict.fromkeys([figures, self.number(self.raw)])]),
            f"damped: {self.damping_sum} = {self.number(self.value)}",
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Responsibility(Message):
    s: Floats  # row i of S
    a: Floats  # row i of A, from the iteration before

    formula = "r(i,k) = s(i,k) − max over k′≠k of [a(i,k′) + s(i,k′)]"

    @cached_property
    def ranking(self) -> Indices:
        """The candidates that i is linked to, best offer a + s first."""
        order = np.argsort(-(self.a + self.s), kind="stable")
        return order[np.isfinite(self.s[order])]

    @cached_property
    def rival(self) -> int | None:
        """The best candidate other than k. It may be i itself."""
        return next((int(other) for other in self.ranking[:2] if other != self.k), None)

    @property
    def rival_offer(self) -> float:
        rival = self.rival
        return -np.inf if rival is None else float(self.a[rival] + self.s[rival])

    @property
    def raw(self) -> float:
        return float(self.s[self.k]) - self.rival_offer

    @property
    def with_names(self) -> str:
        own, rival = self.cell("s", self.i, self.k), self.rival
        if rival is None:
            return f"{own} − [no rival]"
        return f"{own} − [{self.cell('a', self.i, rival)} + {self.cell('s', self.i, rival)}]"

    @property
    def with_numbers(self) -> str:
        return f"{self.number(self.s[self.k])} − {self.operand(self.rival_offer)}"

    def lines(self) -> list[str]:
        name = self.cell("r", self.i, self.k)
        offers = (
            f"{self.names[other]} {self.number(self.a[other] + self.s[other])}"
            for other in self.ranking[:LISTED]
        )
        worked = self.worked(name, self.formula, self.with_names, self.with_numbers)
        return [worked[0], f"best offers a + s: {', '.join(offers)}", *worked[1:]]


@dataclass(frozen=True, eq=False, repr=False)
class Availability(Message):
    r: Floats  # column k of R, from this iteration

    @property
    def formula(self) -> str:
        if self.i == self.k:
            return "a(k,k) = Σ over i′≠k of max(0, r(i′,k))"
        return "a(i,k) = min(0, r(k,k) + Σ over i′∉{i,k} of max(0, r(i′,k)))"

    @cached_property
    def voters(self) -> Indices:
        """Everyone but the candidate, keenest first."""
        order = np.argsort(-self.r, kind="stable")
        others: Indices = order[order != self.k]
        return others

    @cached_property
    def supporters(self) -> Indices:
        """The voters who count: positive, and not the receiver."""
        voters = self.voters
        counted: Indices = voters[(self.r[voters] > 0) & (voters != self.i)]
        return counted

    @property
    def support(self) -> float:
        return float(self.r[self.supporters].sum())

    @property
    def uncapped(self) -> float:
        return self.support if self.i == self.k else float(self.r[self.k]) + self.support

    @property
    def raw(self) -> float:
        return self.uncapped if self.i == self.k else min(0.0, self.uncapped)

    @property
    def with_names(self) -> str:
        votes = [self.cell("r", voter, self.k) for voter in self.supporters[:3]]
        total = f"sum of {len(self.supporters)} votes" if len(votes) > 2 else " + ".join(votes)
        return self._capped(self.cell("r", self.k, self.k), total or "no votes")

    @property
    def with_numbers(self) -> str:
        votes = self.r[self.supporters] if 0 < len(self.supporters) <= 2 else [self.support]
        return self._capped(self.number(self.r[self.k]), " + ".join(map(self.number, votes)))

    def _capped(self, own: str, votes: str) -> str:
        return votes if self.i == self.k else f"min(0, {own} + {votes})"

    def lines(self) -> list[str]:
        name = self.cell("a", self.i, self.k)
        votes = [f"{self.names[v]} {self.number(self.r[v])}" for v in self.supporters[:LISTED]]
        more = ", …" if len(self.supporters) > LISTED else ""
        worked = self.worked(name, self.formula, self.with_names, self.with_numbers)
        return [worked[0], f"votes that count: {', '.join(votes) or 'none'}{more}", *worked[1:]]


class Terms(NamedTuple):
    """One candidate's row in a decision, as written."""

    k: int
    a: str
    r: str
    total: str

    @property
    def sum(self) -> str:
        return f"{self.a} + {bracketed(self.r)} = {self.total}"


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Explanation):
    a: Floats  # row i of A
    r: Floats  # row i of R
    choices: Indices  # everyone's
    label: int
    tie_margin: float

    formula = "choice(i) = argmax over k of a(i,k) + r(i,k)"

    @cached_property
    def ranking(self) -> Indices:
        order = (-self.a - self.r).argsort(kind="stable")
        return order[self.r[order] > -np.inf]

    @cached_property
    def winner(self) -> int:
        return int(self.choices[self.i])

    @property
    def tied_with(self) -> int | None:
        """A runner-up so close that only the order of the points can separate the two."""
        winner = self.winner
        for other in self.ranking[:2].tolist():
            if other != winner:
                return other if self.total(winner) - self.total(other) <= self.tie_margin else None
        return None

    def total(self, k: int) -> float:
        return self.a.item(k) + self.r.item(k)

    @property
    def outcome(self) -> str:
        me, chosen = self.names[self.i], self.names[self.winner]
        if self.winner == self.i:
            return f"{me} chose itself, so it is an exemplar."
        if self.choices[self.winner] == self.winner:
            return f"{me} chose {chosen}, which is an exemplar."
        return f"{me} chose {chosen}, which is not an exemplar yet."

    @property
    def verdict(self) -> str:
        """The outcome, with what else there is to know about it."""
        text, winner, tied = self.outcome, self.winner, self.tied_with
        if self.label not in (winner, NOBODY):
            text += f" For now it counts with the most similar one, {self.names[self.label]}."
        if tied is not None:
            rule = "the earlier point wins" if winner < tied else "it is still being settled"
            text += f" {self.names[winner]} against {self.names[tied]} is a tie; {rule}."
        return text

    def terms(self, candidates: list[int]) -> list[Terms]:
        values: list[float] = []
        for k in candidates:
            a, r = self.a.item(k), self.r.item(k)
            values += a, r, a + r
        texts = numbers(values, self.decimals)
        return list(map(Terms, candidates, texts[0::3], texts[1::3], texts[2::3]))

    def lines(self) -> list[str]:
        listed = self.terms(self.ranking[:LISTED].tolist())
        return [self.formula, *(f"{self.names[t.k]}: {t.sum}" for t in listed), self.verdict]


@dataclass(frozen=True, eq=False)
class Explainer:
    """Explains the iteration that led from `before` to `after`. Points go by index or name."""

    before: Snapshot
    after: Snapshot
    damping: float
    names: Sequence[str]

    def responsibility(self, point: int | str, candidate: int | str) -> Responsibility:
        i, k = self._index(point), self._index(candidate)
        old, value = float(self.before.r[i, k]), float(self.after.r[i, k])
        s, a = self.after.s[i], self.before.a[i].copy()
        return Responsibility(i, self.names, self._decimals, k, self.damping, old, value, s, a)

    def availability(self, point: int | str, candidate: int | str) -> Availability:
        i, k = self._index(point), self._index(candidate)
        old, value = float(self.before.a[i, k]), float(self.after.a[i, k])
        r = self.after.r[:, k].copy()
        return Availability(i, self.names, self._decimals, k, self.damping, old, value, r)

    def decision(self, point: int | str) -> Decision:
        i, now = self._index(point), self.after
        a, r, winner = now.a[i].copy(), now.r[i].copy(), now.choices.item(i)
        label = winner if now.choices[winner] == winner else now.labels.item(i)
        margin = now.problem.near_tie
        return Decision(i, self.names, self._decimals, a, r, now.choices, label, margin)

    @property
    def _decimals(self) -> int:
        return self.after.problem.decimals

    def _index(self, point: int | str) -> int:
        if isinstance(point, str) and point in self.names:
            return list(self.names).index(point)
        if isinstance(point, str) or not 0 <= point < len(self.names):
            raise ValueError(f"There is no point {point!r}.")
        return int(point)


def undamped(damped: Floats, damping: float) -> Floats:
    """The raw values behind one message's damped values at iterations 1, 2, …"""
    before = np.concatenate([[0.0], np.nan_to_num(damped[:-1], posinf=0, neginf=0)])
    raw: Floats = (damped - damping * before) / (1 - damping)
    return raw
