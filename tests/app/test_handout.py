import re
import zlib
from base64 import b64decode

import msgspec
import numpy as np
import pytest

from aplab.app.cli import main
from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.hosts import handout as handouts
from aplab.app.hosts.handout import handout
from aplab.app.hosts.panel.budget import Budget, Visit
from aplab.app.model.setup import Setup, Source
from aplab.app.model.view import Phase, Place, View


def recorded(file):
    packed = re.search(rb'id="packed-run">(.*?)</script>', file)[1]
    return msgspec.json.decode(zlib.decompress(b64decode(packed)))


def assemble(run, part, path=()):
    if isinstance(part, int):
        return run["pieces"]["/".join(path)][part]
    return {key: assemble(run, inner, (*path, key)) for key, inner in part.items()}


def saved(visitor):
    visitor.do("save_handout")
    files = visitor.told("download")
    return b64decode(files[0]["content"]) if files else visitor.state.notice.text


def test_it_holds_the_live_pages_frames_for_every_phase(visitor):
    visitor.do("choose_example", key="line")
    visitor.do("select", point=0, candidate=1)
    run = recorded(saved(visitor))
    assert len(run["frames"]) == 3 * (visitor.state.run.last + 1)
    for tab in ("why", "matrices"):
        visitor.do("open_tab", tab=tab)
        for position, numbered in enumerate(run["frames"]):
            live = visitor.frame(position // 3, Phase(position % 3))
            frame = assemble(run, numbered)
            assert frame["sources"] == live["sources"]
            assert frame["slots"].items() >= live["slots"].items()
            assert live["cells"] in (None, frame["cells"])


@pytest.mark.parametrize("damping", [0.7, 0.95])
@pytest.mark.slow
def test_25_points_fit_in_4_megabytes(damping):
    setup = Setup.of_example(Source("groups", 25), damping)
    file = handout(setup, View(point=0, candidate=1), Place())
    assert len(file) <= 4_000_000
    assert "cells/values/R" in recorded(file)["pieces"]


def test_a_long_run_gives_up_the_hover_values_before_it_is_refused(visitor, monkeypatch):
    setup = visitor.state.setup
    monkeypatch.setattr(handouts, "LIMIT_FOR_FEW", len(handout(setup, View(), Place())) - 50_000)
    pieces = recorded(handout(setup, View(), Place()))["pieces"]
    assert "slots/matrix-R" in pieces
    assert "cells/values/R" not in pieces
    monkeypatch.setattr(handouts, "LIMIT_FOR_FEW", 100_000)
    assert "too large for a handout" in saved(visitor)


def test_too_many_points_get_a_message(visitor):
    visitor.do("reshape", size=301)
    assert "at most 300 points" in saved(visitor)


def test_it_respects_the_memory_budget(new_visitor):
    visitor = new_visitor(host=Visit(Budget(2_500_000)))
    assert "no room" in saved(visitor)


def test_it_does_not_give_away_an_open_question(visitor):
    visitor.state.look(concealed=True)
    assert "give away" in visitor.do("save_handout")


def test_names_cannot_close_the_script():
    attack = "</script><script>alert(1)</script><!--"
    dataset = Dataset(attack, (attack, "B", "C"), np.array([[0.0], [1], [5]]))
    file = handout(Setup(dataset, Settings()), View(point=0, candidate=1), Place())
    assert b"<script>alert" not in file
    assert file.count(b"</script>") == 3


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "towns.csv"
    path.write_text("name,x,y\nAyr,0,0\nBath,1,0\nCork,3,0\nDerby,9,1\n")
    return path


def test_export_writes_a_handout_with_a_pinned_message(table, tmp_path):
    output = tmp_path / "run.html"
    assert (
        main(["export", str(table), "-o", str(output), "--point", "Ayr", "--candidate", "Cork"])
        == 0
    )
    assert "r(Ayr,Cork)" in "".join(recorded(output.read_bytes())["pieces"]["slots/why"])


def test_export_says_what_is_wrong_and_writes_nothing(table, tmp_path, capsys):
    content = table.read_bytes()
    for arguments, message in [
        (["-o", str(tmp_path / "run.html"), "--point", "Eye"], "No point is named 'Eye'"),
        (["-o", str(tmp_path / "missing" / "run.html")], "Cannot write"),
        (["-o", str(table)], "would overwrite"),
    ]:
        assert main(["export", str(table), *arguments]) == 2
        assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [table]
    assert table.read_bytes() == content


def test_a_handout_and_a_picture_keep_the_classes_with_their_key(visitor):
    visitor.do("look", by_class=True)
    run, live = recorded(saved(visitor)), visitor.frame(0)["sources"]["points"]["colour"]
    assert assemble(run, run["frames"][2])["sources"]["points"]["colour"] == live
    visitor.do("save_picture", kind="svg")
    for key in (run["tabs"]["why"]["slots"]["legend"], visitor.told("picture")[0]["svg"]):
        assert all(f">{name}<" in key for name in visitor.state.dataset.classes)


def test_own_data_keep_their_title(visitor):
    visitor.do("paste", text="0.5\n1.5\n7.5")
    assert recorded(saved(visitor))["tabs"]["why"]["slots"]["menu"].count("Pasted data") == 1
