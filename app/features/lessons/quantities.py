"""The numbers and names that a lesson may quote, ask for or compare, such as `r(A,B)`.

They are looked up in a table. Nothing from a lesson file is ever evaluated.
"""

import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Literal, NamedTuple

from aplab.app.data.numbers import typed_number
from aplab.app.data.words import listed
from aplab.app.model.jobs import done_at_once
from aplab.app.model.means import Restarts, finding_means, obstacle
from aplab.engine import Clustering
from aplab.engine.notation import number

from .probe import Probe
from .recipes import index_of

Value = int | float | str

REFERENCE = re.compile(r"\s*(\w+)\s*(?:\(([^()]*)\))?\s*")
CONDITION = re.compile(r"([^<>=!]+)(<=|>=|!=|=|<|>)([^<>=!]+)")


class Quantity(NamedTuple):
    points: int  # how many it takes
    measure: Callable[..., Value]
    known: Literal["always", "now", "at the end"] = "now"


def _names(probe: Probe, clustering: Clustering) -> str:
    names = [probe.run.dataset.names[k] for k in clustering.exemplars] or ["nobody"]
    return listed(names, most=len(names))


def _name(probe: Probe, point: int | None) -> str:
    return "nobody" if point is None or point < 0 else probe.run.dataset.names[point]


def _similarity(probe: Probe, i: int, k: int) -> float:
    problem = probe.run.problem
    return float(problem.preferences[i] if i == k else problem.s[i, k])


def _total(probe: Probe, i: int, k: int) -> float:
    decision = probe.explainer.decision(i)
    return float(decision.a[k] + decision.r[k])


def _first_exemplar(probe: Probe) -> int:
    for iteration, record in enumerate(probe.run.history.records):
        if record.is_exemplar.any():
            return iteration
    raise ValueError("This run never has an exemplar.")


def _means(probe: Probe) -> Restarts:
    if reason := obstacle(probe.run):
        raise ValueError(reason)
    job = done_at_once(finding_means(probe.run))
    restarts: Restarts = job.latest
    return restarts


def _given(measure: Callable[..., Value], points: int = 0) -> Quantity:
    return Quantity(points, measure, "always")


def _result(measure: Callable[..., Value], points: int = 0) -> Quantity:
    return Quantity(points, measure, "at the end")


QUANTITIES: dict[str, Quantity] = {
    "points": _given(lambda p: len(p.run.dataset)),
    "messages": _given(lambda p: 2 * len(p.run.problem) ** 2),
    "preference": _given(lambda p: float(p.run.preference)),
    "damping": _given(lambda p: float(p.run.settings.damping)),
    "s": _given(_similarity, 2),
    "r": Quantity(2, lambda p, i, k: p.explainer.responsibility(i, k).value),
    "raw_r": Quantity(2, lambda p, i, k: p.explainer.responsibility(i, k).raw),
    "old_r": Quantity(2, lambda p, i, k: p.explainer.responsibility(i, k).old),
    "rival": Quantity(2, lambda p, i, k: _name(p, p.explainer.responsibility(i, k).rival)),
    "rival_offer": Quantity(2, lambda p, i, k: p.explainer.responsibility(i, k).rival_offer),
    "a": Quantity(2, lambda p, i, k: p.explainer.availability(i, k).value),
    "raw_a": Quantity(2, lambda p, i, k: p.explainer.availability(i, k).raw),
    "old_a": Quantity(2, lambda p, i, k: p.explainer.availability(i, k).old),
    "support": Quantity(2, lambda p, i, k: p.explainer.availability(i, k).support),
    "uncapped": Quantity(2, lambda p, i, k: p.explainer.availability(i, k).uncapped),
    "total": Quantity(2, _total),
    "choice": Quantity(1, lambda p, i: _name(p, p.explainer.decision(i).winner)),
    "clusters_now": Quantity(0, lambda p: len(p.now.exemplars)),
    "exemplars_now": Quantity(0, lambda p: _names(p, p.now)),
    "status_now": Quantity(0, lambda p: p.run.history.status(p.iteration).replace("-", " ")),
    "clusters": _result(lambda p: len(p.final.exemplars)),
    "exemplars": _result(lambda p: _names(p, p.final)),
    "exemplar_of": _result(lambda p, i: _name(p, int(p.final.labels[i])), 1),
    "net": _result(lambda p: p.final.net_similarity),
    "status": _result(lambda p: p.run.history.status(p.run.last).replace("-", " ")),
    "iterations": _result(lambda p: p.run.last),
    "first_exemplar": _result(_first_exemplar),
    "best_exemplars": _given(lambda p: _names(p, p.best)),
    "best_net": _given(lambda p: p.best.net_similarity),
    "medoids_net": _result(lambda p: p.best_of_medoids),
    "kmeans_best": _result(lambda p: _means(p).best.error),
    "kmeans_worst": _result(lambda p: _means(p).worst.error),
    "picks": _given(lambda p: _names(p, p.picked)),
    "picks_price": _given(lambda p: p.picked.price),
    "picks_similarity": _given(lambda p: p.picked.closeness),
    "picks_net": _given(lambda p: p.picked.net_similarity),
}


def parsed(probe: Probe, reference: str) -> tuple[str, list[int]]:
    """The name of a quantity, and the points that it is about."""
    match = REFERENCE.fullmatch(reference)
    if not match or match[1] not in QUANTITIES:
        near = get_close_matches(match[1] if match else reference, QUANTITIES, 1)
        guess = f" Did you mean “{near[0]}”?" if near else ""
        raise ValueError(f"There is no quantity “{reference.strip()}”.{guess}")
    name, given = match[1], match[2].split(",") if match[2] else []
    if len(given) != (needed := QUANTITIES[name].points):
        raise ValueError(f"Write “{name}{('', '(A)', '(A,B)')[needed]}”, not “{match[0].strip()}”.")
    return name, [index_of(probe.run.dataset, point.strip()) for point in given]


def measured(probe: Probe, reference: str) -> Value:
    name, points = parsed(probe, reference)
    if QUANTITIES[name].known == "at the end" and not probe.run.finished:
        raise ValueError("The run has not ended yet.")
    return QUANTITIES[name].measure(probe, *points)


def written(probe: Probe, value: Value) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else number(value, probe.run.problem.decimals)


def sides(probe: Probe, condition: str) -> tuple[Value, str, Value]:
    """A condition is a quantity, a comparison, and a quantity, a number or some words."""
    match = CONDITION.fullmatch(condition)
    if not match:
        raise ValueError(f"“{condition}” is not a comparison such as “clusters = 2”.")
    left, comparison, other = measured(probe, match[1]), match[2], match[3].strip()
    reference = REFERENCE.fullmatch(other)
    is_quantity = reference and reference[1] in QUANTITIES and other not in probe.run.dataset.names
    if is_quantity:
        return left, comparison, measured(probe, other)
    if isinstance(left, str):
        return left, comparison, other
    try:
        return left, comparison, typed_number(other)
    except ValueError:
        return left, comparison, measured(probe, other)


def holds(probe: Probe, condition: str) -> bool:
    left, comparison, right = sides(probe, condition)
    if isinstance(left, str) or isinstance(right, str):
        if comparison not in ("=", "!="):
            raise ValueError(f"Only numbers can be compared as in “{condition}”.")
        return (left == right) == (comparison == "=")
    # Numbers that differ by less than the page shows count as equal.
    if left == right or abs(left - right) <= 0.51 * 10.0**-probe.run.problem.decimals:
        return comparison in ("=", "<=", ">=")
    return comparison == "!=" or comparison[0] == ("<" if left < right else ">")
