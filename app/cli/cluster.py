"""`aplab run`: cluster a file and print the answer."""

import argparse
import json
import math
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from . import inputs

if TYPE_CHECKING:
    from aplab.app.data.dataset import Dataset
    from aplab.app.data.settings import Settings, Similarities
    from aplab.engine import AffinityPropagation, Clustering, Optimum
    from aplab.engine.advice import Case

DID_NOT_CONVERGE, NO_SUCH_COUNT = 3, 4
MOST_MEMBERS = 20
MOST_RETRIED = 500  # points


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the data; - reads standard input")
    parser.add_argument("--refine", action="store_true", help="add the libraries' final step")
    parser.add_argument("--clusters", type=int, metavar="K", help="search for K clusters")
    parser.add_argument("--optimum", action="store_true", help="also solve it exactly")
    parser.add_argument("--json", action="store_true", help="print JSON")
    inputs.add_data_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from aplab.app.data.remedy import case_of
    from aplab.app.data.scoring import agreement, silhouette_of
    from aplab.app.data.settings import Similarities
    from aplab.engine import optimum
    from aplab.engine.checks import MAX_POINTS

    if args.clusters is not None and args.preference is not None:
        raise ValueError("--clusters searches for the preference, so leave out --preference.")
    setup = inputs.load(args, max_points=MAX_POINTS, max_bytes=None)
    dataset, settings = setup.dataset, setup.settings
    similarities = Similarities(dataset, settings)
    if args.clusters is not None:
        if (preference := _search(similarities, settings, args.clusters)) is None:
            return NO_SUCH_COUNT
        settings = replace(settings, preference=preference)
    shared = similarities.median if settings.preference is None else settings.preference
    ap = similarities.start_run(settings)
    best = optimum(ap.problem) if args.optimum else None
    _run(ap)
    result = ap.refined() if args.refine else ap.clustering()
    scores = {
        "silhouette": silhouette_of(similarities, settings, result.labels),
        "adjusted_rand_index": agreement(dataset, result.labels),
    }
    if args.json:
        preference = shared if dataset.own_preferences is None else ap.problem.preferences.tolist()
        print(json.dumps(_as_data(dataset, ap, preference, result, best) | scores, allow_nan=False))
    else:
        print(
            _as_text(dataset, ap, shared, result, best),
            *_scores_as_text(dataset, result, scores),
            sep="\n",
        )
    sys.stdout.flush()  # the answer need not wait for remedies to be tried
    case = case_of(similarities, settings, ap.clustering(), ap.converged)
    for advice in _advice(case, is_count_chosen=args.clusters is not None):
        print(f"aplab: {advice}", file=sys.stderr)
    return 0 if ap.converged else DID_NOT_CONVERGE


def _advice(case: "Case", is_count_chosen: bool) -> Iterator[str]:
    from aplab.engine.advice import advising, concerns, untried

    for concern in concerns(case):
        if is_count_chosen and concern.kind in ("copies", "tiny"):
            continue
        is_quick = len(case.matrix) <= MOST_RETRIED
        advice = next(filter(None, advising(case, concern))) if is_quick else untried(concern)
        flags = [
            f"--{name}" if value is True else f"--{name} {value}"
            for name, value in (advice.changes or {}).items()
            if value is not None  # the median, which needs no flag
        ]
        text = f"{advice.text} Use {' '.join(flags)}" if flags else advice.text
        yield "".join(filter(str.isprintable, text)).replace("−", "-")


def _run(ap: "AffinityPropagation") -> None:
    if not sys.stderr.isatty():
        ap.run()
        return
    from tqdm import tqdm

    with tqdm(unit=" iterations", delay=0.5, leave=False) as progress:
        while not ap.finished:
            ap.step()
            progress.set_postfix(exemplars=len(ap.exemplars), refresh=False)
            progress.update()


def _search(similarities: "Similarities", settings: "Settings", wanted: int) -> float | None:
    from tqdm import tqdm

    from aplab.engine.notation import counted
    from aplab.engine.search import searching

    fixed = similarities.fixed_preferences(settings.preference)
    steps = searching(similarities.matrix, wanted, settings.damping, fixed=fixed)
    *_, search = tqdm(steps, "searching", bar_format="{desc} {elapsed}", leave=False, disable=None)
    if search.found:
        return search.found.preference
    print(f"aplab: no preference found that gives {counted(wanted, 'cluster')}.", file=sys.stderr)
    for nearest in filter(None, (search.fewer, search.more)):
        count = counted(len(nearest.exemplars), "cluster")
        print(f"  --preference {nearest.preference!r} gives {count}", file=sys.stderr)
    return None


def _as_data(
    dataset: "Dataset",
    ap: "AffinityPropagation",
    preference: object,
    result: "Clustering",
    best: "Optimum | None",
) -> dict[str, object]:
    data: dict[str, object] = {
        "status": ap.status,
        "iterations": ap.iteration,
        "preference": preference,
        "exemplars": result.exemplars.tolist(),
        "labels": result.labels.tolist(),
        "unassigned": result.unassigned.tolist(),
        "net_similarity": result.net_similarity if math.isfinite(result.net_similarity) else None,
        "names": dataset.names,
        "rows": dataset.rows or None,
        "note": dataset.note,
    }
    if best:
        data["optimum" if best.proved else "best_found"] = {
            "exemplars": best.exemplars.tolist(),
            "net_similarity": best.net_similarity,
        }
    return data


def _as_text(
    dataset: "Dataset",
    ap: "AffinityPropagation",
    preference: float,
    result: "Clustering",
    best: "Optimum | None",
) -> str:
    from aplab.engine.notation import counted

    names = [_printable(name) for name in dataset.names]
    outcome = "Converged" if ap.converged else "Did not converge"
    setting = f"preference {preference:.9g}"
    if dataset.own_preferences is not None:
        setting = "per-point preferences"
    lines = [
        "".join(filter(str.isprintable, dataset.note)),
        f"{outcome} after {counted(ap.iteration, 'iteration')} ({setting}, damping {ap.damping}).",
        f"{counted(len(result.exemplars), 'exemplar')}, net similarity {result.net_similarity:.9g}",
    ]
    titles = {k: names[k] for k in result.exemplars}
    for k, title in (titles | ({-1: "In no cluster"} if len(result.unassigned) else {})).items():
        members = [names[i] for i in (result.labels == k).nonzero()[0]]
        more = ", ..." if len(members) > MOST_MEMBERS else ""
        lines.append(f"  {title} ({len(members)}): {', '.join(members[:MOST_MEMBERS])}{more}")
    if best:
        title = "Exact optimum" if best.proved else "Best found in the time limit (not proved)"
        chosen = ", ".join(names[k] for k in best.exemplars)
        lines.append(f"{title}: {chosen}, net similarity {best.net_similarity:.9g}")
    return "\n".join(lines)


def _scores_as_text(
    dataset: "Dataset", result: "Clustering", scores: dict[str, float | None]
) -> Iterator[str]:
    from aplab.app.data.words import listed

    if (silhouette := scores["silhouette"]) is not None:
        yield f"Silhouette {silhouette:z.3f}"
    if (index := scores["adjusted_rand_index"]) is not None:
        yield f"Adjusted Rand index {index:z.3f}, against the known classes:"
        for k in result.exemplars:
            counts = Counter(dataset.classes[i] for i in (result.labels == k).nonzero()[0])
            parts = (f"{n} in class {_printable(name) or '?'}" for name, n in counts.most_common())
            yield f"  {_printable(dataset.names[k])}: {listed(parts, MOST_MEMBERS)}"


def _printable(name: str) -> str:
    """A name is text, never a terminal's control sequence."""
    return name if name.isprintable() else ascii(name)
