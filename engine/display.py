"""How a run looks at a prompt and in a notebook."""

from collections.abc import Iterator, Sequence
from html import escape
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from aplab.engine.advice import Case, Changes, advising, concerns, untried
from aplab.engine.arrays import Floats, Indices
from aplab.engine.convergence import StoppingRule
from aplab.engine.decision import NOBODY, Clustering
from aplab.engine.matrix import SimilarityMatrix
from aplab.engine.notation import counted, letter_name, number, significant

if TYPE_CHECKING:
    from aplab.engine.propagation import AffinityPropagation

LISTED = 12  # clusters, and members of each
LETTERED = 26  # more points go by their index
TRIAL_SECONDS = 1.0  # for remedies, which must not hold up a notebook


def summary_line(ap: "AffinityPropagation") -> str:
    clustering = ap.clustering()
    facts = [f"iteration {ap.iteration}", ap.status, counted(len(ap.exemplars), "exemplar")]
    if len(ap.exemplars) and len(left_out := clustering.unassigned):
        facts.append(f"{len(left_out):,} unassigned ({_names(left_out, len(ap.problem))})")
    facts.append(f"net similarity {number(clustering.net_similarity, ap.problem.decimals)}")
    return f"<AffinityPropagation of {counted(len(ap.problem), 'point')}: {', '.join(facts)}>"


def summary_html(
    ap: "AffinityPropagation", points: Floats | None = None, columns: Sequence[str] = ()
) -> str:
    """Where the run stands, its clusters so far and, at the end, any advice."""
    clustering, decimals = ap.clustering(), ap.problem.decimals
    lowest, highest = ap.problem.preferences.min(), ap.problem.preferences.max()
    preferences = [lowest] if lowest == highest else [lowest, highest]
    facts = {
        "Status": ap.status.replace("-", " "),
        "Iteration": f"{ap.iteration:,}" + (" and a half" if ap.halfway else ""),
        "Preference": " to ".join(number(value, decimals) for value in preferences),
        "Damping": significant(ap.damping, 6),
    }
    if ap.iteration:
        facts["Largest change"] = significant(ap.max_change)
    if len(clustering.exemplars):
        facts["Net similarity"] = number(clustering.net_similarity, decimals)
    title = f"Affinity Propagation on {counted(len(ap.problem), 'point')}"
    html = f"<p><strong>{escape(title)}</strong></p>" + _table(list(facts), [list(facts.values())])
    if ap.finished:
        advice = _advice(ap, points, columns)
        html += "".join(
            f"<p><strong>Advice:</strong> {escape(text)}</p>" for text in advice if text
        )
    if len(clustering.exemplars):
        html += _table(["Exemplar", "Size", "Members"], _cluster_rows(clustering))
    return f"<div>{html}</div>"


def _advice(
    ap: "AffinityPropagation", points: Floats | None, columns: Sequence[str]
) -> Iterator[str]:
    problem, rule = ap.problem, ap.history.rule
    shared = None if np.ptp(problem.preferences) else float(problem.preferences[0])

    def restart(changes: Changes) -> "AffinityPropagation":
        matrix = problem.matrix
        if points is not None and changes.get("standardize"):
            matrix = SimilarityMatrix.of_points(points, standardize=True)
        return ap.from_similarity(
            matrix,
            changes.get("preference", problem.preferences),
            changes.get("damping", ap.damping),
            naive_stop=changes.get("naive_stop", rule.naive),
        )

    case = Case(
        problem.matrix,
        ap.clustering(),
        ap.converged,
        shared,
        ap.damping,
        rule.naive,
        restart,
        points,
        columns,
    )
    # A trial has the usual stopping rule and tie-break, so it proves nothing about a run without.
    usual = StoppingRule.of(ap.damping, problem.scale, problem.tie_margin, naive_stop=rule.naive)
    deadline = monotonic() + TRIAL_SECONDS
    for concern in concerns(case):
        steps = advising(case, concern) if rule == usual and problem.nudge else ()
        found = next((step for step in steps if step or monotonic() > deadline), None)
        yield (found or untried(concern)).text


def _cluster_rows(clustering: Clustering) -> list[list[str]]:
    count = len(clustering.labels)

    def row(title: str, label: int) -> list[str]:
        members = np.flatnonzero(clustering.labels == label)
        return [title, f"{len(members):,}", _names(members, count)]

    rows = [
        row(f"{letter_name(k)} (index {k})" if count <= LETTERED else str(k), k)
        for k in clustering.exemplars[:LISTED]
    ]
    if (unlisted := len(clustering.exemplars) - LISTED) > 0:
        rows.append([f"and {unlisted:,} more", "", ""])
    if NOBODY in clustering.labels:
        rows.append(row("unassigned: none within reach", NOBODY))
    return rows


def _names(points: Indices, count: int) -> str:
    names = [letter_name(i) if count <= LETTERED else str(i) for i in points[:LISTED]]
    return ", ".join(names) + (", …" if len(points) > LISTED else "")


def _table(headings: list[str], rows: list[list[str]]) -> str:
    def line(tag: str, texts: list[str]) -> str:
        cells = (f'<{tag} style="text-align:left">{escape(text)}</{tag}>' for text in texts)
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
