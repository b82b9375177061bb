import io
import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score, silhouette_score

from aplab.app.cli import main
from aplab.app.data.catalog import example
from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup
from aplab.engine import AffinityPropagation

LINE = [0, 1, 3, 7, 8, 10]
LINE_FILE = "\n".join(map(str, LINE))


@pytest.fixture
def run(tmp_path, capsys):
    def run(*flags, data=LINE_FILE):
        (file := tmp_path / "data.csv").write_text(data, encoding="utf-8")
        return main(["run", str(file), *map(str, flags)]), *capsys.readouterr()

    return run


def test_json_is_the_engines_answer(run):
    code, out, err = run("--preference", "-2e1", "--damping", 0.5, "--json")
    ap = AffinityPropagation(LINE, -20, 0.5).run()
    expected = {
        "status": "converged",
        "iterations": ap.iteration,
        "preference": -20,
        "exemplars": [1, 4],
        "labels": ap.labels.tolist(),
        "net_similarity": ap.net_similarity,
    }
    assert (code, err) == (0, "")
    assert expected.items() <= json.loads(out).items()


def test_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"n,x\nAnn,0\nBo,1\nCy,9\n")))
    assert main(["run", "-"]) == 0
    assert "Ann, Bo" in capsys.readouterr().out


def test_a_file_of_preferences_can_force_an_exemplar(run, tmp_path):
    (file := tmp_path / "preferences.csv").write_text("6,inf\n")
    assert 5 in json.loads(run("--preferences", file, "--json")[1])["exemplars"]


def test_an_unclear_file_names_the_flags_that_settle_it(run):
    data = "1,0.5\n2,0.7\n3,0.1\n4,0.9"
    code, _, err = run(data=data)
    assert code == 2
    assert "--skip-columns" in err
    assert run("--columns", "column 2", data=data)[0] == 0


def test_a_run_that_does_not_converge_has_its_own_code_and_strict_json(run):
    grid = "x,y\n" + "\n".join(f"{x},{y}" for x in range(4) for y in range(4))
    code, out, _ = run("--damping", 0, "--preference", -100, "--json", data=grid)
    assert code == 3
    assert json.loads(out, parse_constant=pytest.fail)["status"] == "did-not-converge"


def test_clusters_and_optimum(run):
    answer = json.loads(run("--clusters", 2, "--optimum", "--refine", "--json")[1])
    assert len(answer["exemplars"]) == 2
    assert answer["optimum"]["net_similarity"] == pytest.approx(answer["net_similarity"])


def test_a_count_that_cannot_be_had_gives_the_nearest(run):
    code, _, err = run("--clusters", 2, data="7,6\n0,9\n7,2\n8,5\n4,5\n0,2")
    assert code == 4
    assert "1 cluster" in err
    assert "3 clusters" in err


def test_a_small_file_needs_no_heavy_library(tmp_path):
    (file := tmp_path / "data.csv").write_text("0\n1\n7\n")
    script = "import sys; from aplab.app.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "run", str(file)]
    loaded = subprocess.check_output(command, text=True, cwd=tmp_path).split()
    assert not {"pandas", "scipy", "panel", "pydantic"} & set(loaded)


def test_advice_has_been_tried(run):
    code, _, err = run("--preference", -20, "--damping", 0)
    damping = re.search(r"With damping ([\d.]+) it converges", err)[1]
    assert (code, run("--preference", -20, "--damping", damping)[0]) == (3, 0)


def test_points_in_no_cluster_are_named(run, monkeypatch):
    monkeypatch.setattr("aplab.app.cli.cluster._run", lambda ap: ap.step())
    assert "In no cluster (6): 1, 2, 3, 4, 5, 6" in run("--preference", -20)[1]
    assert json.loads(run("--preference", -20, "--json")[1])["unassigned"] == [0, 1, 2, 3, 4, 5]


def test_a_name_that_the_output_cannot_hold_does_not_lose_the_result(tmp_path):
    (tmp_path / "d.csv").write_text("name,x\nМосква,0\nBo,1\nCy,9\n", encoding="utf-8")
    command = [sys.executable, "-m", "aplab.app", "run", tmp_path / "d.csv"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert b"Converged" in out
    assert b"\\u041c" in out


def test_running_out_of_memory_is_said_in_words(run, monkeypatch):
    monkeypatch.setattr("aplab.app.cli.cluster._run", lambda ap: bytearray(2**62))
    assert run()[::2] == (2, "aplab: there is not enough memory for that. Use fewer points.\n")


def test_json_has_names_rows_note_and_scores(run, monkeypatch):
    iris = replace(example("iris"), rows=tuple(range(2, 152)))
    monkeypatch.setattr("aplab.app.cli.inputs.load", lambda *_, **__: Setup(iris, Settings(-50)))
    answer = json.loads(run("--json")[1])
    assert (answer["names"], answer["rows"], answer["note"]) == (
        [*iris.names],
        [*iris.rows],
        iris.note,
    )
    assert answer["silhouette"] == pytest.approx(silhouette_score(iris.points, answer["labels"]))
    index = adjusted_rand_score(iris.classes, answer["labels"])
    assert answer["adjusted_rand_index"] == pytest.approx(index)
    assert re.search(rf"Rand index {index:.3f}.*\n  setosa \d+: 50 in class setosa\n", run()[1])


def test_a_dominant_column_is_named_with_the_flag_that_cures_it(run, monkeypatch):
    wine = load_wine(as_frame=True).data.to_csv(index=False)
    code, _, err = run(data=wine)
    assert (code, "“proline” has 99.8%" in err) == (0, True)
    promised, flag = re.search(r"to (\d+) clusters. Use (.*)", err).groups()
    _, out, err = run(flag, "--json", data=wine)
    assert (len(json.loads(out)["exemplars"]), err) == (int(promised), "")
    monkeypatch.setattr("aplab.app.cli.cluster.MOST_RETRIED", 100)
    assert run(data=wine)[2].endswith("Try standardizing the columns.\n")
