"""The manual's samples run, and its links lead somewhere."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from aplab.app.cli import main
from aplab.app.hosts.panel import server

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if samples(page)], ids=lambda page: page.name
)
def test_python_samples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for sample in samples(page):
        exec(compile(sample, page.name, "exec"), namespace)
    assert namespace.keys() > {"__builtins__"}


COMMANDS = [
    command
    for page in PAGES
    for command in re.findall(r"^(?:\$ )?aplab (.*)$", page.read_text(encoding="utf-8"), re.M)
]
FILES = {
    "cities.csv": "name,x,y\nA,0,0.5\nB,1,0\nC,3,0\nD,17,4\nE,18,5\nF,20,5\nG,9,30\n",
    "similarities.txt": "1 2 -1.5\n2 1 -1.5\n1 3 -9.5\n3 1 -9.5\n2 3 -4.5\n3 2 -4.5\n",
    "preferences.txt": "-20\n-20\n-20\n",
    "my-lessons/mine.yaml": (ROOT / "assets/lessons/1-exemplars.yaml").read_text(encoding="utf-8"),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_commands_succeed(command, tmp_path, monkeypatch):
    if command.startswith("site") and not shutil.which("npm"):
        pytest.skip("the tests that need npm")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "serve", lambda *_, **__: None)  # it would never return
    (tmp_path / "my-lessons").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert main(shlex.split(command, comments=True)) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_package_is_listed_for_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    markers = [
        file for top in ("app", "assets", "engine") for file in (ROOT / top).rglob("__init__.py")
    ]
    found = {".".join(("aplab", *file.parent.relative_to(ROOT).parts)) for file in markers}
    assert found == set(project["tool"]["setuptools"]["packages"])
