import csv
import io
import shutil
import zipfile
from base64 import b64decode, b64encode
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings, Similarities
from aplab.app.features.exports.results import assignments_csv, zipping_matrices
from aplab.app.model.setup import Setup
from aplab.engine.notation import letter_names

FILES = Path(__file__).parent / "fixtures" / "files"
NAMES = ("=1+1", "@home", '"""); raise SystemExit #', "Köln", "a,b", "{x}\\")
LINE = Dataset("line", NAMES, points=np.array([[0.0], [1], [3], [7], [8], [10]]))


def start_run(dataset, settings):
    return Similarities(dataset, settings).start_run(settings)


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))


def test_assignments_keep_formulas_as_text():
    ap = start_run(LINE, Settings(preference=-20))
    assert {row[1] for row in rows(assignments_csv(LINE, ap.clustering(), ap.choices))[1:]} == {""}
    table = rows(assignments_csv(LINE, ap.run().clustering(), ap.choices))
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


@pytest.fixture
def repeat(tmp_path, monkeypatch):
    """Runs the exported script, checks its clusters, and returns the download's name."""
    monkeypatch.chdir(tmp_path)

    def repeat(visitor, *, exemplars=True):
        assert visitor.do("save", what="snippet") is None
        (file,) = visitor.told("download")
        Path(file["filename"]).write_bytes(b64decode(file["content"]))
        if file["filename"].endswith(".zip"):
            shutil.unpack_archive(file["filename"])
        script, variables = Path("affinity_propagation.py").read_text("utf-8"), {}
        assert len(script.splitlines()) < 20
        assert len(script) < 1000
        exec(script, variables)
        model, ours = variables["model"], visitor.state.run.twin().run().refined().labels
        assert adjusted_rand_score(model.labels_, ours) == 1
        assert not exemplars or model.cluster_centers_indices_.tolist() == sorted(set(ours))
        return file["filename"]

    return repeat


def load(visitor, name, content, **answer):
    Path(name).write_bytes(content)
    assert visitor.do("upload", filename=name, content=b64encode(content)) is None
    assert not answer or visitor.do("reread", **answer) is None


def test_assignments_can_be_joined_to_the_file(visitor):
    visitor.do("paste", text="x,class\n0.5,=a\n\n1.5,=a\n7.5,b\n8.5,b")
    visitor.do("save", what="assignments")
    table = rows(b64decode(visitor.told("download")[0]["content"]))
    assert [row[5:] for row in table[:3]] == [["row", "class"], ["2", "'=a"], ["4", "'=a"]]


def test_a_preference_that_a_new_reading_resets_is_mentioned(visitor):
    visitor.do("paste", text=TOWNS)
    visitor.do("set_preference", preference=-30)
    visitor.do("use_column", column="y", role="")
    assert "the median again" in visitor.state.notice.text


def test_the_script_reads_the_wine_data_from_their_file(visitor, repeat, capsys):
    load(visitor, "wine's {scale}.csv", load_wine(as_frame=True).frame.to_csv().encode())
    assert repeat(visitor).endswith(".py")
    assert len(capsys.readouterr().out.splitlines()) > 178  # every row, with its cluster
    visitor.do("set_similarity", standardize=True)
    visitor.do("set_stopping", naive=True)
    assert repeat(visitor).endswith(".py")


@pytest.mark.parametrize(
    ("name", "answer", "ending"),
    [
        ("cp1251.csv", {"encoding": "cp1251"}, ".py"),
        ("count_line.txt", {}, ".py"),
        ("date_line.csv", {}, ".py"),
        ("dots.arff", {}, ".py"),
        ("hash_names.csv", {}, ".py"),
        ("libreoffice.xlsx", {"drop_incomplete": True}, ".py"),
        ("missing.csv", {"drop_incomplete": True}, ".py"),
        ("series_in_columns.csv", {"transpose": True}, ".py"),
        ("summary_rows.csv", {"skip_rows": [32, 33]}, ".py"),
        ("zero_diagonal_similarity.csv", {"values": "similarity"}, ".py"),
        ("pairs_once.csv", {"both_ways": "yes"}, ".zip"),
        ("triangle_without_diagonal.csv", {"values": "distance"}, ".zip"),
        ("words.txt", {}, ".zip"),
    ],
)
def test_the_script_repeats_awkward_files(visitor, repeat, name, answer, ending):
    load(visitor, name, (FILES / name).read_bytes(), **answer)
    assert repeat(visitor, exemplars=False).endswith(ending)


def test_the_script_keeps_the_files_headings_and_a_models_rule(visitor, repeat, capsys):
    load(visitor, "towns.csv", TOWNS.encode())
    rule = {"naive_stop": True, "convergence_iter": 40, "max_iter": 500}
    visitor.state.apply(visitor.state.setup.with_settings(**rule))
    script = Path(repeat(visitor)).read_text("utf-8")
    assert "convergence_iter=40, max_iter=500" in script
    assert capsys.readouterr().out.split()[:4] == ["n", "x", "y", "cluster"]


TOWNS = "Towns\n\nn;x;y\na;0,5;0\nb;1,5;0\n\nc;3,5;0\nd;17,5;1\ne;18,5;1\nf;20,5;1\n"


@pytest.mark.parametrize(
    ("content", "ending"),
    [
        (TOWNS.encode("utf-16"), ".py"),
        (TOWNS.replace("\n", "\r\n").encode("utf-8-sig"), ".py"),
        (TOWNS.replace("3,5", "3,5 €").encode(), ".zip"),
        (TOWNS.replace("b;", '"b\nb";').encode(), ".zip"),
        (b"0\n1\n3\n17\n18\n20", ".py"),
    ],
    ids=range(5),
)
def test_the_script_brings_the_data_where_pandas_would_misread(visitor, repeat, content, ending):
    load(visitor, "towns.csv", content)
    assert repeat(visitor).endswith(ending)


def test_the_script_brings_pasted_edited_and_weighted_data(visitor, repeat):
    visitor.do("paste", text=TOWNS)
    assert repeat(visitor).endswith(".zip")
    load(visitor, "towns.csv", TOWNS.encode())
    visitor.do("select", point=0)
    visitor.do("weigh", how="force")
    assert repeat(visitor, exemplars=False).endswith(".zip")
    visitor.do("undo")
    visitor.do("move_point", point=0, x=700, y=200)
    assert repeat(visitor, exemplars=False).endswith(".zip")


def test_names_stay_text_beside_the_script(new_visitor, repeat):
    repeat(new_visitor(Setup(LINE, Settings())))
    assert [row[0].lstrip("'") for row in rows(Path("data.csv").read_bytes())[1:]] == list(NAMES)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "correlation"])
def test_the_script_repeats_each_metric(new_visitor, repeat, metric):
    points = np.random.default_rng(0).normal(size=(20, 4)) * [1, 10, 100, 5]
    settings = Settings(metric=metric, standardize=True)
    repeat(new_visitor(Setup(Dataset("", letter_names(20), points), settings)), exemplars=False)


@pytest.mark.parametrize("seed", range(8))
def test_the_script_waits_for_a_cluster_of_two_to_settle_its_tie(new_visitor, repeat, seed):
    centres = np.repeat([[0, 0], [80, 0], [0, 130], [150, 150]], [4, 3, 3, 2], axis=0)
    points = centres + np.random.default_rng(seed).normal(0, 8, centres.shape)
    settings = Settings(metric="euclidean")
    repeat(new_visitor(Setup(Dataset("", letter_names(12), points), settings)), exemplars=False)


def test_the_script_repeats_missing_links(new_visitor, repeat):
    rng = np.random.default_rng(0)
    S = np.where(rng.random((15, 15)) < 0.4, -np.inf, -rng.random((15, 15)))
    repeat(new_visitor(Setup(Dataset("", letter_names(15), similarity=S), Settings(preference=-1))))


def test_the_script_says_why_it_cannot_be_had(new_visitor):
    visitor = new_visitor(Setup(LINE, Settings(damping=0.3)))
    visitor.do("save", what="snippet")
    assert not visitor.told("download")
    assert "damping" in visitor.state.notice.text


def test_the_script_settles_a_tie_that_scikit_learns_noise_does_not(visitor, repeat):
    load(visitor, "pair.csv", b"x,y\n1.5,2\n1.7,2.2\n8,9.1\n8.4,9\n4,0.5\n1.1,1.9")
    for seed in range(6):
        script = Path(repeat(visitor, exemplars=False)).read_text("utf-8")
        exec(script.replace("random_state=0", f"random_state={seed}"), variables := {})
        assert len(variables["model"].cluster_centers_indices_) == 2


def test_transposing_twice_gives_back_the_same_roles_and_no_second_entry(visitor):
    rows = (f"{n}.5,{n % 2}.5,{n * n}.25,{n % 3}.75" for n in range(6))
    visitor.do("paste", text="\n".join(["a,b,c,d", *rows]))
    visitor.do("use_column", column="b", role="class_column")
    visitor.do("use_column", column="c", role="")
    before = visitor.state.dataset
    visitor.do("reread", transpose=True)
    assert visitor.state.dataset.names == ("a", "d")
    visitor.do("reread", transpose=False)
    assert visitor.state.dataset.note == before.note
    assert len(visitor.state.own) == 1
    visitor.do("move_point", point=0, x=700, y=200)
    visitor.do("reread", transpose=True)
    assert len(visitor.state.own) == 2  # the edit is kept
