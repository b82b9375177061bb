"""A run's results as files for a spreadsheet."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from aplab.app.data.dataset import Dataset
from aplab.engine import AffinityPropagation, Clustering
from aplab.engine.arrays import Floats, Indices
from aplab.engine.decision import NOBODY

FORMULA_STARTS = ("=", "+", "-", "@")


def assignments_csv(dataset: Dataset, clustering: Clustering, choices: Indices) -> bytes:
    """One row for each point. Mid-run, its choice may differ from its exemplar, or lack one."""
    names = as_text(dataset.names)
    name_of = dict(enumerate(names)) | {NOBODY: ""}
    cluster_of = {
        exemplar: number for number, exemplar in enumerate(clustering.exemplars.tolist(), 1)
    }
    rows: list[list[object]] = [["name", "exemplar", "cluster", "is_exemplar", "choice"]]
    for point, (label, choice) in enumerate(zip(clustering.labels, choices, strict=True)):
        is_exemplar = "yes" if label == point else "no"
        rows.append(
            [
                names[point],
                name_of[label],
                cluster_of.get(label, "unassigned"),
                is_exemplar,
                name_of[choice],
            ]
        )
    # For joining the result to the file that it came from.
    for heading, cells in {"row": dataset.rows, "class": as_text(dataset.classes)}.items():
        for row, cell in zip(rows, (heading, *cells), strict=True) if cells else ():
            row.append(cell or "")
    return as_csv(rows)


def table_csv(names: Iterable[str], headings: Iterable[str], values: Floats) -> bytes:
    rows = ([name, *row.tolist()] for name, row in zip(as_text(names), values, strict=True))
    return as_csv(chain([["name", *as_text(headings)]], rows))


def zipping_matrices(dataset: Dataset, ap: AffinityPropagation, file: IO[bytes]) -> Iterator[None]:
    """S, R and A, with the point in the row and the candidate in the column. Yields each row."""
    names = as_text(dataset.names)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for title, matrix in {"S": ap.S, "R": ap.R, "A": ap.A}.items():
            with _csv_file(archive.open(f"{title}.csv", "w", force_zip64=True)) as text:
                writer = csv.writer(text)
                writer.writerow(["", *names])
                for name, row in zip(names, matrix, strict=True):
                    writer.writerow([name, *row.tolist()])
                    yield


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    with _csv_file(file := io.BytesIO()) as text:
        csv.writer(text).writerows(rows)
        return file.getvalue()


def as_text(names: Iterable[str]) -> list[str]:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return [f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name for name in names]


def _csv_file(file: IO[bytes]) -> io.TextIOWrapper:
    # Excel recognises UTF-8 only by its byte-order mark.
    return io.TextIOWrapper(file, encoding="utf-8-sig", newline="", write_through=True)
