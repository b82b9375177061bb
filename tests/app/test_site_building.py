"""`aplab site` keeps to its own files, and says what it needs."""

import json
import os
import shutil
import zlib
from pathlib import Path

import pytest

from aplab.app.cli import main
from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.features.lessons.library import Library
from aplab.app.hosts.site import archives, folder, opening, runtime
from aplab.app.model.setup import Setup
from aplab.engine.notation import letter_names
from benchmarks.engine import groups

RECORD = folder.RECORD.format("site")


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir() if file.name != RECORD}


@pytest.fixture
def packages():
    if not shutil.which("npm") and not os.environ.get("APLAB_REQUIRE_BROWSER"):
        pytest.skip("the tests that need npm")
    return runtime.packages(None, print)


def test_a_rebuild_replaces_its_own_files_and_no_others(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"mine")
    folder.write(tmp_path, {"old.bin": b"1", "edited.bin": b"2", "index.html": b"3"})
    (tmp_path / "edited.bin").write_bytes(b"mine")
    folder.write(tmp_path, {"new.bin": b"4", "index.html": b"5"})
    kept = {"CNAME": b"mine", "edited.bin": b"mine"}
    assert contents(tmp_path) == kept | {"new.bin": b"4", "index.html": b"5"}


@pytest.mark.parametrize("name", ["index.html", RECORD])
@pytest.mark.parametrize("was_built", [False, True])
def test_a_file_in_the_way_stops_everything(tmp_path, name, was_built):
    if was_built:
        folder.write(tmp_path, {"index.html": b"1"})
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(ValueError, match=f"{name} is not as"):
        folder.write(tmp_path, {"new.bin": b"2", "index.html": b"3"})
    assert (tmp_path / name).read_bytes() == b"mine"
    assert not (tmp_path / "new.bin").exists()


def test_without_npm_it_names_both_ways_out(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert main(["site", "-o", str(tmp_path / "site")]) == 2
    assert all(map(capsys.readouterr().err.__contains__, ("Node.js", "--runtime")))
    assert not (tmp_path / "site").exists()
    assert main(["site", "--runtime", str(tmp_path)]) == 2
    assert "is not pyodide" in capsys.readouterr().err


def test_without_node_the_sources_are_shipped(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    files, said = {"a.py": b"x = 1"}, []
    assert archives.compiled("a", files, tmp_path, said.append) == archives.zipped(files)
    assert "more slowly" in said[0]


@pytest.mark.slow
def test_a_site_has_every_notice_and_is_the_same_each_time(packages, tmp_path):
    for name in ("first", "second"):
        assert main(["site", "-o", str(tmp_path / name), "--runtime", str(packages)]) == 0
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    notices = (tmp_path / "first" / "LICENSES.txt").read_text(encoding="utf-8").lower()
    wheels = [wheel.replace("-", "_").replace("==", "-") for wheel in runtime.WHEELS]
    assert [name for name in (*wheels, *runtime.PACKAGES, "bokehjs") if name not in notices] == []
    for own in ("LICENSE", "assets/data/CREDITS.md"):
        assert (Path(__file__).parents[2] / own).read_text("utf-8").lower() in notices


def test_the_recording_of_a_large_run_is_cut_to_size():
    home = Setup(Dataset("", letter_names(300), groups(300, 1)), Settings())
    recorded = opening.openings(home, Library())
    assert len(zlib.compress(recorded)) < 1.5 * opening.MOST_BYTES * len(opening.STAGES)
    for stage in json.loads(recorded):
        assert [position for position, _ in stage["frames"][:3]] == [2, 5, 8]
