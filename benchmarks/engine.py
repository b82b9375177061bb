"""The engine beside scikit-learn: `python -m benchmarks.engine [--quick]`."""

import math
import statistics
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from sklearn import cluster, metrics
from sklearn.exceptions import ConvergenceWarning

from aplab.engine import (
    OPTIMUM_POINTS,
    AffinityPropagation,
    PreferenceScale,
    Problem,
    SimilarityMatrix,
    check_step,
    find_preference,
    messages,
    optimum,
    similarities,
    sweep,
)
from aplab.engine.arrays import Floats
from aplab.engine.kmeans import restarting
from aplab.engine.notation import counted
from aplab.engine.scores import silhouette
from benchmarks.report import Row, print_table

RIVAL = "scikit-learn"
DAMPING = 0.7
FEW = 6  # clusters, at most, at a low preference
RUN_ON = 2000  # iterations after a run has stopped, to see whether its exemplars stay

Work = Callable[[], object]


def measure(quick: bool) -> Iterator[Row]:
    repeats = 3 if quick else 9
    for size, target in (30, 1), (100, 1), (300, 1.5):
        for kind in KINDS:
            yield whole_run(kind, size, 3 * repeats, target)
    sizes = (900, 2000) if quick else (900, 2000, 5000)
    yield from large_runs(sizes, "at the median", each=3, mean=5)
    yield from large_runs(sizes[:2], "at a low preference", each=None, mean=2)
    yield swept(25, repeats, target=5)
    yield swept(60, repeats, target=2)
    yield peak_memory(1500 if quick else 5000)
    yield from sliding(2000)
    yield from growth(200, 2000)
    for size in (25, 150) if quick else (25, 150, 300):
        yield from unrivalled(size)
    for size in (150, 2000):
        yield from judging(size)
    yield Row("Check a wrong step", 7, *best_times(2, lambda: check_step(reversed_damping)))
    yield from false_convergence(40 if quick else 400)


def large_runs(
    sizes: tuple[int, ...], where: str, each: float | None, mean: float
) -> Iterator[Row]:
    rows = []
    for size, kind in product(sizes, KINDS):
        repeats = 3 if size < 2000 else 2 if size < 5000 else 1
        rows.append(whole_run(kind, size, repeats, each, few_clusters="low" in where))
        yield rows[-1]
    ours = statistics.geometric_mean(row.ours for row in rows)
    theirs = statistics.geometric_mean(row.theirs for row in rows)
    yield Row(f"Geometric mean {where}", sizes[-1], ours, theirs, "ms", RIVAL, mean)


def whole_run(
    kind: str, size: int, repeats: int, target: float | None, few_clusters: bool = False
) -> Row:
    """From similarities to refined clusters; the rival does as many iterations as we needed."""
    S = similarities(KINDS[kind](size, seed=size))
    damping = DAMPING if size < 1000 and not few_clusters else 0.9
    preference = low_preference(S, damping) if few_clusters else float(np.median(S))

    def ours() -> tuple[int, int]:
        ap = AffinityPropagation.from_similarity(S, preference, damping, max_iterations=100).run()
        return ap.iteration, len(ap.refined().exemplars)

    iterations, clusters = ours()
    times = best_times(repeats, ours, lambda: rival(S, preference, damping, iterations))
    work = f"{kind}: {counted(clusters, 'cluster')}, {iterations} iterations"
    return Row(work, size, times[0], times[1], "ms", RIVAL, target)


def low_preference(S: Floats, damping: float) -> float:
    """The median, doubled until only a few clusters are left."""
    matrix = SimilarityMatrix.of(S)
    for preference in matrix.median * 2.0 ** np.arange(1, 12):
        ap = AffinityPropagation.from_similarity(matrix, preference, damping).seek(100)
        if len(ap.exemplars) <= FEW:
            break
    return float(preference)


def sliding(size: int) -> Iterator[Row]:
    """What the page asks for when data arrive, and then at every move of a slider."""
    X = groups(size, seed=size)
    matrix = SimilarityMatrix.of_points(X)

    def start() -> AffinityPropagation:
        return AffinityPropagation.from_similarity(matrix, 2 * matrix.median, 0.9)

    def visit() -> None:
        own = SimilarityMatrix.of_points(X)
        AffinityPropagation.from_similarity(
            own, PreferenceScale.of(own).median, 0.9
        ).run().explain()

    jobs: dict[str, Work] = {
        "Similarities, median and scale": lambda: PreferenceScale.of(SimilarityMatrix.of_points(X)),
        "Start another run on the same matrix": start,
    }
    for work, taken in zip(jobs, best_times(3, *jobs.values()), strict=True):
        yield Row(work, size, taken)
    yield Row("Peak memory of a whole run, with a replay", size, peak(visit), unit="MB")


def swept(size: int, repeats: int, target: float) -> Row:
    """The mean of three inputs, since one run that goes on alone can dominate a sweep."""
    times = [sweep_times(similarities(groups(size, seed)), repeats) for seed in (4, 5, 6)]
    return Row("Sweep of 240 runs", size, *np.mean(times, axis=0), "ms", f"{RIVAL} loop", target)


def sweep_times(S: Floats, repeats: int) -> list[float]:
    preferences = np.array(PreferenceScale.of(S).spread(24))[:, None]
    dampings = np.linspace(0.5, 0.95, 10)
    outcomes = sweep(S, preferences, dampings)
    return best_times(
        min(repeats, 3),
        lambda: sweep(S, preferences, dampings),
        lambda: [rival(S, o.preference, o.damping, o.iterations) for o in outcomes],
    )


def peak_memory(size: int) -> Row:
    X = groups(size, seed=size)

    def theirs() -> None:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            cluster.AffinityPropagation(damping=DAMPING, max_iter=10, random_state=0).fit(X)

    return Row("Peak memory", size, peak_of_run(X), peak(theirs), "MB", RIVAL, 3)


def growth(small: int, large: int) -> Iterator[Row]:
    """The power of n that time and memory grow with."""
    X, Y = groups(small), groups(large)
    times = best_times(15, AffinityPropagation(X).step, AffinityPropagation(Y).step)
    for what, (first, second) in ("time", times), ("memory", [peak_of_run(X), peak_of_run(Y)]):
        power = math.log(second / first, large / small)
        yield Row(f"Growth of {what} from {small} points", large, power, unit="(power)", target=2)


def unrivalled(size: int) -> Iterator[Row]:
    S = similarities(groups(size))
    ap = AffinityPropagation.from_similarity(S).run()
    jobs: dict[str, Work] = {
        "Explain a message of the last iteration": lambda: repr(ap.explain().availability(0, 1)),
        "Search for 8 clusters": lambda: find_preference(S, 8),
    }
    if size <= OPTIMUM_POINTS:
        jobs["Exact optimum"] = lambda: optimum(Problem.of(S))
    for work, taken in zip(jobs, best_times(2, *jobs.values()), strict=True):
        yield Row(work, size, taken)


def judging(size: int) -> Iterator[Row]:
    """From the points, as scikit-learn starts."""
    X = high_dimensional(size, seed=size)
    labels, means = np.arange(size) % 10, cluster.KMeans(10, n_init=20, random_state=0)
    jobs: dict[str, tuple[Work, Work]] = {
        "Silhouette": (
            lambda: silhouette(SimilarityMatrix.of_points(X), labels, squared=True),
            lambda: metrics.silhouette_score(X, labels),
        ),
        "k-means, 20 starts": (lambda: list(restarting(X, 10, 20)), lambda: means.fit(X)),
    }
    for work, pair in jobs.items():
        yield Row(work, size, *best_times(3, *pair), "ms", RIVAL)


def reversed_damping(S: Floats, R: Floats, A: Floats, damping: float) -> tuple[Floats, Floats]:
    R = (1 - damping) * R + damping * messages.responsibilities(S, A)
    return R, (1 - damping) * A + damping * messages.availabilities(R)


def false_convergence(runs: int, seed: int = 2007) -> Iterator[Row]:
    """How often a rule stops on exemplars that change when the run is made to go on."""
    random = np.random.default_rng(seed)
    wrong = {"Our": 0, f"{RIVAL}'s": 0}
    for number in range(runs):
        size = int(random.integers(10, 61))
        X = groups(size, seed + number) if number % 3 else random.random((size, 2))
        S = similarities(X)
        scale = PreferenceScale.of(S)
        preference = scale.median if number % 2 else scale.at(random.random())
        damping = float(random.choice([0.5, 0.6, 0.7, 0.8, 0.9, 0.95]))
        ours = AffinityPropagation.from_similarity(S, preference, damping).run()
        naive = AffinityPropagation.from_similarity(S, preference, damping, naive_stop=True).run()
        later = ours.twin().seek(ours.iteration + RUN_ON)
        last_change = later.iteration - later.history.records[-1].unchanged_for
        for name, ap in zip(wrong, (ours, naive), strict=True):
            wrong[name] += ap.converged and last_change > ap.iteration
    for (name, count), target in zip(wrong.items(), (runs // 200, None), strict=True):
        yield Row(f"{name} rule stops too early", 60, count, unit=f"of {runs}", target=target)


def groups(size: int, seed: int = 1) -> Floats:
    random = np.random.default_rng(seed)
    centres = random.uniform(-8, 8, (random.integers(2, 7), 2))
    points: Floats = random.choice(centres, size) + random.normal(size=(size, 2))
    return points


def uniform(size: int, seed: int) -> Floats:
    return np.random.default_rng(seed).random((size, 2))


def high_dimensional(size: int, seed: int) -> Floats:
    """Ten overlapping groups in 64 dimensions."""
    random = np.random.default_rng(seed)
    points: Floats = random.choice(random.normal(size=(10, 64)), size)
    return points + random.normal(0, 1.5, points.shape)


KINDS = {"Groups": groups, "Uniform": uniform, "High-dimensional": high_dimensional}


def rival(S: Floats, preference: float, damping: float, iterations: int) -> object:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return cluster.affinity_propagation(
            S,
            preference=preference,
            damping=damping,
            max_iter=iterations,
            convergence_iter=iterations,  # so that it neither stops early nor spends time checking
            random_state=0,
        )


def best_times(
    repeats: int, *jobs: Work, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """CPU milliseconds for each job. They take turns, so that a busy moment hits all alike."""
    best = [math.inf] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            start = clock()
            job()
            best[index] = min(best[index], 1000 * (clock() - start))
    return best


def peak_of_run(X: Floats) -> float:
    return peak(lambda: AffinityPropagation(X, damping=0.9, max_iterations=100).run().refined())


def peak(job: Work) -> float:
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


if __name__ == "__main__":
    print_table(measure(quick="--quick" in sys.argv))
