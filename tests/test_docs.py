"""The manual's samples run, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from aplab.app.cli import main
from aplab.app.hosts.panel import server
from aplab.engine import check_step, messages
from aplab.engine.checking import mistakes

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if samples(page)], ids=lambda page: page.name
)
def test_python_samples_run_in_order_and_print_what_they_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for sample in samples(page):
        exec(compile(sample, page.name, "exec"), namespace)
        printed = capsys.readouterr().out
        for answer in re.findall(r"(?m)^print\(.*  # (.*)", sample):
            assert [part for part in answer.split("…") if part.strip() not in printed] == []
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
    "step.py": samples(ROOT / "docs" / "building.md")[0],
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


SOLUTIONS = [
    "preference = np.median(S[~np.eye(len(S), dtype=bool)])",
    "R = messages.responsibilities(S, A)",
    "A = messages.availabilities(R)",
    "A = damping * A + (1 - damping) * availabilities(R)",
    "return len(history) >= 15 and history[-1] != [] and history[-15:] == history[-1:] * 15",
]


def work_through_the_lab(answers, capsys):
    """What the notebook says, with these lines in place of those that are left to the student."""
    notebook = json.loads((ROOT / "docs" / "building.ipynb").read_bytes())
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    source, answers = "\n".join(cells), iter(answers)
    source = re.sub(r"\S.*# yours", lambda gap: next(answers, gap[0]), source)
    exec(re.sub(r"(?m)^check_step.*", r"print(\g<0>)", source), {"messages": messages})
    return capsys.readouterr().out


def test_the_lab_notebook_runs_blank_and_can_be_completed(capsys):
    assert "right" not in work_through_the_lab([], capsys)
    said = work_through_the_lab(SOLUTIONS, capsys)
    assert re.findall(r"(\w+) (?:is|are) right", said) == [
        "similarities",
        "responsibilities",
        "message",
        "rule",
    ]
    assert re.search(r"Yours: (\[.+\]) .*\nAffinity Lab's: \1", said)


def test_the_lab_notebook_names_the_mistakes_outside_the_step(capsys):
    careless = "return history[-15:] == history[-1:] * 15 != []"
    said = work_through_the_lab(["preference = np.median(S)", *SOLUTIONS[1:4], careless], capsys)
    assert "median includes the zeros" in said
    assert "stop on an empty set" in said
    assert "Yours: [] after 15 iterations" in said


def test_the_manual_shows_a_real_report_and_lists_every_mistake():
    page, scope = ROOT / "docs" / "building.md", {}
    exec(samples(page)[0].replace("np.delete(offers, k)", "offers"), scope)
    text = " ".join(page.read_text(encoding="utf-8").split())
    assert " ".join(str(check_step(scope["step"])).split()) in text
    names = {made.name for made in vars(mistakes).values() if isinstance(made, mistakes.Mistake)}
    assert [name for name in names if name not in text] == []


def test_every_package_is_listed_for_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    markers = [
        file for top in ("app", "assets", "engine") for file in (ROOT / top).rglob("__init__.py")
    ]
    found = {".".join(("aplab", *file.parent.relative_to(ROOT).parts)) for file in markers}
    assert found == set(project["tool"]["setuptools"]["packages"])
