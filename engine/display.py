"""How a run looks at a prompt and in a notebook."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np

from aplab.engine.arrays import Indices
from aplab.engine.decision import NOBODY, Clustering
from aplab.engine.notation import counted, letter_name, number, significant

if TYPE_CHECKING:
    from aplab.engine.propagation import AffinityPropagation

LISTED = 12  # clusters, and members of each


def summary_line(ap: "AffinityPropagation") -> str:
    clustering = ap.clustering()
    facts = [f"iteration {ap.iteration}", ap.status, counted(len(ap.exemplars), "exemplar")]
    if len(ap.exemplars) and len(left_out := clustering.unassigned):
        facts.append(f"{len(left_out):,} unassigned ({_names(left_out)})")
    facts.append(f"net similarity {number(clustering.net_similarity, ap.problem.decimals)}")
    return f"<AffinityPropagation of {counted(len(ap.problem), 'point')}: {', '.join(facts)}>"


def summary_html(ap: "AffinityPropagation") -> str:
    """Where the run stands, and its clusters so far."""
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
    if len(clustering.exemplars):
        html += _table(["Exemplar", "Size", "Members"], _cluster_rows(clustering))
    return f"<div>{html}</div>"


def _cluster_rows(clustering: Clustering) -> list[list[str]]:
    def row(title: str, label: int) -> list[str]:
        members = np.flatnonzero(clustering.labels == label)
        return [title, f"{len(members):,}", _names(members)]

    rows = [row(f"{letter_name(k)} (index {k})", k) for k in clustering.exemplars[:LISTED]]
    if (unlisted := len(clustering.exemplars) - LISTED) > 0:
        rows.append([f"and {unlisted:,} more", "", ""])
    if NOBODY in clustering.labels:
        rows.append(row("unassigned: none within reach", NOBODY))
    return rows


def _names(points: Indices) -> str:
    return ", ".join(map(letter_name, points[:LISTED])) + (", …" if len(points) > LISTED else "")


def _table(headings: list[str], rows: list[list[str]]) -> str:
    def line(tag: str, texts: list[str]) -> str:
        cells = (f'<{tag} style="text-align:left">{escape(text)}</{tag}>' for text in texts)
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
