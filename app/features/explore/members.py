"""The run's own clusters: who is in each, what sets it apart, and how they match known classes."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.examples import content_words
from aplab.app.data.scoring import agreement, silhouette_of
from aplab.app.model.colours import UNDECIDED, class_colours, class_key
from aplab.app.model.jobs import Job
from aplab.app.model.run import Run
from aplab.app.model.state import State
from aplab.app.scene.markup import html
from aplab.app.scene.names import full_names
from aplab.engine.arrays import Flags, Indices
from aplab.engine.notation import significant
from aplab.engine.scores import traits

MOST_CLUSTERS = 60  # the largest
MOST_WORDS = 3


class Cluster(NamedTuple):
    name: str
    colour: str
    members: list[int]
    traits: list[tuple[str, str]]  # each in short, and with its numbers
    classes: Counter[str]  # those without a colour count as ""


def view(state: State, job: Job | None) -> str:
    report = state.run.derived(_report) if state.run.finished else None
    has_classes = any(state.dataset.classes)
    return html("explore_run", report=report, has_classes=has_classes, view=state.view)


def silhouette_of_run(run: Run) -> float | None:
    return silhouette_of(run.prepared.similarities, run.settings, run.clustering(run.last).labels)


def _report(run: Run) -> str:
    dataset, clustering = run.dataset, run.clustering(run.last)
    labels, names = clustering.labels, full_names(dataset.names)
    colours, coloured = run.colours.of(clustering.exemplars), class_colours(dataset.classes)
    classes = [name if name in coloured else "" for name in dataset.classes]
    sizes = Counter(labels.tolist())
    largest = sorted(k for k, _ in sizes.most_common(MOST_CLUSTERS))
    described, clusters = _traits(dataset, labels, largest), []
    for k in largest:
        members = np.flatnonzero(labels == k).tolist()
        name = names[k] if k in colours else "In no cluster"
        counts = Counter(classes[i] for i in members if classes)
        clusters.append(Cluster(name, colours.get(k, UNDECIDED), members, described[k], counts))
    # Class by class, so that the cross-table's large numbers run down its diagonal.
    clusters.sort(key=lambda one: int(np.argmax([one.classes[name] for name in (*coloured, "")])))
    return html(
        "explore_members",
        dataset=dataset,
        names=names,
        clusters=clusters,
        left_out=len(sizes) - len(clusters),
        key=class_key(dataset.classes),
        silhouette=run.derived(silhouette_of_run),
        agreement=agreement(dataset, labels) if len(clustering.exemplars) else None,
        converged=run.history.records[run.last].converged,
    )


def _traits(dataset: Dataset, labels: Indices, of: list[int]) -> dict[int, list[tuple[str, str]]]:
    if dataset.sentences:
        return {k: _telling_words(dataset.sentences, labels == k) for k in of}
    if dataset.points is None or not dataset.columns or dataset.look == "images":
        return {k: [] for k in of}
    points, columns = dataset.points, traits(dataset.points, labels)

    def described(k: int, column: int) -> tuple[str, str]:
        name, own, usual = (
            dataset.columns[column],
            points[labels == k, column].mean(),
            points[:, column].mean(),
        )
        digits = next((n for n in range(4, 17) if significant(own, n) != significant(usual, n)), 4)
        means = f"mean {significant(own, digits)}, against {significant(usual, digits)} overall"
        return f"{'high' if own > usual else 'low'} {name}", f"{name}: {means}"

    return {k: [described(k, column) for column in columns[k]] for k in of}


def _telling_words(sentences: tuple[str, ...], is_member: Flags) -> list[tuple[str, str]]:
    """Words that several of these sentences use, and more of them than of the others."""
    inside, outside = Counter[str](), Counter[str]()
    for sentence, belongs in zip(sentences, is_member, strict=True):
        (inside if belongs else outside).update(sorted(content_words(sentence)))
    return [
        (f"“{word}”", f"“{word}” is in {inside[word]} of these, and {outside[word]} of the others")
        for word, _ in (inside - outside).most_common(MOST_WORDS)
        if inside[word] > 1
    ]
