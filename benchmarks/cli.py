"""The command line, start to exit, beside a script that imports scikit-learn and fits."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from aplab.engine import similarities
from benchmarks.engine import best_times, groups
from benchmarks.harness import APLAB, damping_for, points_file
from benchmarks.report import Row

RIVAL = "scikit-learn script"
PAIRS_POINTS = 900  # which makes 809,100 pairs
LOAD_POINTS = """
X = np.loadtxt(file, delimiter=",", skiprows=1)
affinity = "euclidean"
"""
LOAD_PAIRS = """
i, k, s = np.loadtxt(file, unpack=True)
X = np.zeros((int(i.max()),) * 2)
X[i.astype(int) - 1, k.astype(int) - 1] = s
affinity = "precomputed"
"""
SCRIPT = """
import numpy as np
from sklearn.cluster import AffinityPropagation
file = {file!r}
{load}
print(AffinityPropagation(
    affinity=affinity, preference={preference}, damping={damping}, random_state=0,
    max_iter={iterations}, convergence_iter={iterations},
).fit(X).labels_)
"""


def measure(quick: bool) -> Iterator[Row]:
    repeats = 1 if quick else 3
    for size in (25, 300) if quick else (25, 300, 2000):
        with points_file(size) as file:
            ours, theirs, iterations = contenders(file, LOAD_POINTS, damping_for(size))
            work, target = f"`aplab run`, {iterations} iterations", 2 if size == 25 else None
            if size == 25:
                times = timed(repeats, [*APLAB, "--help"], theirs)
                yield Row("`aplab --help`", size, *times, "ms", RIVAL, 2)
            times = timed(repeats if size < 1000 else 1, ours, theirs)
            yield Row(work, size, *times, "ms", RIVAL, target)
            if size <= 300:
                export = [*APLAB, "export", file, "-o", (handout := file.with_suffix(".html"))]
                yield Row("`aplab export`", size, *timed(1, export))
                megabytes, most = handout.stat().st_size / 1e6, 4 if size == 25 else None
                yield Row("Size of the handout", size, megabytes, None, "MB", "", most)
    with points_file(2) as file:
        write_pairs(file)
        ours, theirs, iterations = contenders(file, LOAD_PAIRS, 0.9, "--kind", "pairs")
        work = f"`aplab run` on 800,000 pairs, {iterations} iterations"
        yield Row(work, PAIRS_POINTS, *timed(2 * repeats, ours, theirs), "ms", RIVAL, 2)
        yield Row("Reading 800,000 pairs", PAIRS_POINTS, reading_time(file), target=2000)
        for count in (30,) if quick else (30, 1000):
            sheets = [*APLAB, "worksheet", "-o", file.parent, "--count", str(count)]
            yield Row(f"`aplab worksheet`, {count:,} sheets", 6, *timed(1, sheets))


def contenders(file: Path, load: str, damping: float, *options: str) -> tuple[list, list, int]:
    """Our command, and a script with the same preference and number of iterations."""
    ours = [*APLAB, "run", file, "--damping", str(damping), "--refine", "--json", *options]
    result = json.loads(run(ours))
    script = SCRIPT.format(file=str(file), load=load, damping=damping, **result)
    return ours, [sys.executable, "-W", "ignore", "-c", script], result["iterations"]


def timed(repeats: int, *commands: list) -> list[float]:
    return best_times(repeats, *(partial(run, command) for command in commands), clock=cpu_time)


def cpu_time() -> float:
    """Of the commands that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def run(command: list) -> str:
    finished = subprocess.run(command, capture_output=True, text=True)
    if not finished.stdout:  # a run that does not converge exits non-zero, but has an answer
        raise RuntimeError(finished.stderr)
    return finished.stdout


def write_pairs(file: Path) -> None:
    S = similarities(groups(PAIRS_POINTS))
    i, k = np.nonzero(~np.eye(len(S), dtype=bool))
    np.savetxt(file, np.column_stack([i + 1, k + 1, S[i, k]]), "%d %d %.5f")


def reading_time(file: Path) -> float:
    from aplab.app.reading import PAGE_BYTES, PAGE_POINTS, ReadOptions, read_dataset

    limits = {"max_points": PAGE_POINTS, "max_bytes": PAGE_BYTES}
    return best_times(1, lambda: read_dataset(file.read_bytes(), "", ReadOptions(), **limits))[0]
