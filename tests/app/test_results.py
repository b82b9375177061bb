import csv
import io
import zipfile

import numpy as np
import pytest

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings, Similarities
from aplab.app.features.exports.results import assignments_csv, zipping_matrices
from aplab.app.features.exports.snippet import sklearn_snippet
from aplab.engine.notation import letter_names

NAMES = ("=1+1", "@home", '"""); raise SystemExit #', "Köln", "a,b", "{x}\\")
LINE = Dataset("line", NAMES, points=np.array([[0.0], [1], [3], [7], [8], [10]]))


def start_run(dataset, settings):
    return Similarities(dataset, settings).start_run(settings)


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def executed(dataset, settings):
    ap = start_run(dataset, settings).step()
    variables = {}
    exec(sklearn_snippet(dataset, settings, ap), variables)
    assert ap.iteration == 1
    assert variables["labels"].tolist() == ap.run().refined().labels.tolist()
    return variables


def test_assignments_keep_formulas_as_text():
    ap = start_run(LINE, Settings(preference=-20))
    assert {row[1] for row in rows(assignments_csv(LINE, ap))[1:]} == {""}
    table = rows(assignments_csv(LINE, ap.run()))
    assert table[1][:2] == ["'=1+1", "'@home"]
    assert table[4][:2] == ["Köln", "a,b"]


def test_matrices_keep_every_digit():
    ap = start_run(LINE, Settings()).seek(3)
    list(zipping_matrices(LINE, ap, file := io.BytesIO()))
    with zipfile.ZipFile(file) as archive:
        for symbol in "SRA":
            header, *body = rows(archive.read(f"{symbol}.csv"))
            assert header[1:] == [row[0] for row in body]
            assert [list(map(float, row[1:])) for row in body] == getattr(ap, symbol).tolist()


def test_names_stay_strings_in_the_snippet():
    assert tuple(executed(LINE, Settings())["names"]) == NAMES


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "correlation"])
def test_the_snippet_repeats_each_metric(metric):
    points = np.random.default_rng(0).normal(size=(20, 4)) * [1, 10, 100, 5]
    executed(Dataset("", letter_names(20), points), Settings(metric=metric, standardize=True))


@pytest.mark.parametrize("seed", range(8))
def test_the_snippet_repeats_ties(seed):
    points = np.random.default_rng(seed).integers(0, 5, (20, 2)).astype(float)
    executed(Dataset("", letter_names(20), points), Settings())


def test_the_snippet_repeats_missing_links():
    rng = np.random.default_rng(0)
    S = np.where(rng.random((15, 15)) < 0.4, -np.inf, -rng.random((15, 15)))
    executed(Dataset("", letter_names(15), similarity=S), Settings(preference=-1))


def test_the_snippet_says_why_it_cannot_be_had():
    with pytest.raises(ValueError, match="damping"):
        executed(LINE, Settings(damping=0.3))
