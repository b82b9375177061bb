"""A teacher's own lessons: reading, checking and serving them."""

import re
from pathlib import Path

import pytest

from aplab.app.cli import main
from aplab.app.features.lessons.library import Library
from aplab.app.features.lessons.quantities import QUANTITIES

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
START = """\
format: 1
title: Mine
summary: A test.
cards:
  - title: First
    run: {example: line}
    text: Fine.
  - title: Second
"""
NUMBER = "text: T\nask: {kind: number, prompt: P, then: T, "
GOAL = "text: T\nask: {kind: goal, prompt: P, then: T, "
CHOICE = "text: T\nask: {kind: choice, prompt: P, then: T, "


def write(folder, second_card, name="mine.yaml"):
    lines = "".join(f"    {line}\n" for line in second_card.splitlines())
    (folder / name).write_text(START + lines, encoding="utf-8")
    return folder


def test_the_built_in_lessons_are_listed_one_a_line(capsys):
    assert main(["lessons"]) == 0
    assert [line[:2] for line in capsys.readouterr().out.splitlines()] == ["ok"] * 10


def test_the_guides_example_is_a_working_lesson(tmp_path, new_visitor):
    (tmp_path / "shops.yaml").write_text(re.search(r"```yaml\n(.*?)```", GUIDE, re.S)[1], "utf-8")
    library = Library(tmp_path)
    assert list(library.lessons)[-1] == "shops"
    assert new_visitor(library=library).do("open_lesson", key="shops") is None


def test_the_guide_names_every_quantity():
    assert not [name for name in QUANTITIES if not re.search(rf"`{name}[`(]", GUIDE)]


@pytest.mark.parametrize(
    ("card", "complaint"),
    [
        ("txet: T", "There is no key “txet”"),
        ("show: {tab: why}", "text: Field required"),
        ("text: T\nrun: {damping: 2}", "damping: Input should be less than or equal to 0.95"),
        ("text: T\nrun: {example: spirals}", "There is no example 'spirals'"),
        ("text: T\nrun: {points: {A: [0], B: [1, 2]}}", "same number of coordinates"),
        ("text: T\nrun: {example: travel, scale: 2}", "can be scaled"),
        ("text: T\nshow: {point: Z}", "There is no point “Z”"),
        ("text: T\nshow: {iteration: 5000}", "The run ends at iteration"),
        ("text: Some {cluster}", "Did you mean “clusters”?"),
        ("text: Some {r(A)}", "Write “r(A,B)”"),
        ("text: Some {r(A,B)}", "no messages at iteration 0"),
        ("text: T\nclaims: [clusters = 5]", "is false: the run gives 2"),
        ("text: T\nclaims: [clusters]", "is not a comparison"),
        ("text: T\nclaims: [status > 2]", "Only numbers"),
        ("text: T\neditor: true\nask: {kind: point, prompt: P, then: T, answer: x}", "an editor"),
        ("text: T\nask: {kind: essay}", "'number', 'point', 'choice', 'goal'"),
        (NUMBER + "answer: '2'}", "There is no quantity “2”"),
        (NUMBER + "answer: exemplars}", "not a finite number"),
        (NUMBER + "answer: clusters}\nshow: {iteration: end}", "give the result away"),
        (NUMBER + "answer: clusters, another: true}\nrun: {example: travel}", "No other numbers"),
        (CHOICE + "options: [{text: Yes}, {text: No}]}", "Exactly one option"),
        (GOAL + "goal: [clusters = 1], solution: {run: {preference: -1}}}", "does not reach"),
        (GOAL + "goal: [clusters = 2], solution: {run: {damping: 0.5}}}", "before the student"),
        (GOAL + "goal: [clusters = 6], solution: {run: {scale: 10}}}", "not the data"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_card(tmp_path, capsys, card, complaint):
    write(tmp_path, "text: Fine.", "fine.yaml")
    assert main(["lessons", str(write(tmp_path, card))]) == 1
    fine, broken = capsys.readouterr().out.splitlines()
    assert fine.startswith("ok")
    assert "mine.yaml, card 2" in broken
    assert complaint in broken
    with pytest.raises(ValueError, match=r"mine\.yaml, card 2"):
        Library(tmp_path)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "format: 1"),
        (START.replace("format: 1", "format: 2").encode(), "format: 1"),
        (START.encode() + b"    text: a: b\n", "line 9"),
        (START.encode() + b"    text: caf\xe9\n", "UTF-8"),
    ],
)
def test_an_unreadable_file_is_named(tmp_path, content, complaint):
    (tmp_path / "mine.yaml").write_bytes(content)
    with pytest.raises(ValueError, match=rf"mine\.yaml.*{complaint}"):
        Library(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_read(tmp_path, encoding):
    text = START + "    text: No\n    run: {preference: −5}\n"
    (tmp_path / "Mine.YML").write_text(text, encoding, newline="\r\n")
    card = Library(tmp_path)["Mine"].cards[1]
    assert (card.text, card.run.preference) == ("No", -5)


def test_a_folder_must_hold_lessons_with_new_names(tmp_path):
    with pytest.raises(ValueError, match="not a folder"):
        Library(tmp_path / "absent")
    with pytest.raises(ValueError, match=r"no \.yaml file"):
        Library(tmp_path)
    with pytest.raises(ValueError, match="Rename"):
        Library(write(tmp_path, "text: T", "1-exemplars.yaml"))


def test_a_teachers_text_stays_text(tmp_path, new_visitor):
    write(tmp_path, 'text: "<i>x</i> **<u>** {{ 6 * 7 }} `1 − {s(A,C)}`"')
    visitor = new_visitor(library=Library(tmp_path))
    visitor.do("open_lesson", key="mine")
    visitor.do("turn_to_card", card=1)
    shown = visitor.slots()["aside"]
    assert "&lt;i&gt;x&lt;/i&gt; <b>&lt;u&gt;</b> {{ 6 * 7 }}" in shown
    assert "1 − (−9)" in shown


def test_yaml_tags_build_no_objects(tmp_path):
    library = Library(write(tmp_path, "text: !!python/name:math.pi word"))
    assert library["mine"].cards[1].text == "word"


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("text: Shop #1 is best", "Shop #1 is best"),
        ("text: Count the # of votes", "Count the # of votes"),
        ("text: Fine.  # a note to myself", "Fine."),
        ('text: "Fine." # a note to myself', "Fine."),
        ("text: |\n  Fine.\nrun: {damping: 0.5} # a note to myself", "Fine.\n"),
    ],
)
def test_no_text_is_lost_to_a_number_sign(tmp_path, line, text):
    assert Library(write(tmp_path, line))["mine"].cards[1].text == text


@pytest.mark.parametrize(
    ("card", "complaint"),
    [
        ("text: One\ntext: Two", "line 10: “text” is there twice"),
        ("text: T\nrun: {points: {A: [0], B: [1], A: [2]}}", "“A” is there twice"),
        ("text: T {Prefrence}", "Did you mean “preference”"),
        ("text: T\nclaims: &a [*a]", "contains itself"),
        (
            "text: T\nclaims:\n  - &a0 [x]\n"
            + "".join(f"  - &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12)),
            "counting each alias",
        ),
    ],
    ids=range(5),
)
def test_what_would_be_lost_or_blow_up_is_refused(tmp_path, card, complaint):
    with pytest.raises(ValueError, match=complaint):
        Library(write(tmp_path, card))


def test_a_quantity_may_have_a_capital_and_a_set_stays_text(tmp_path, new_visitor):
    visitor = new_visitor(
        library=Library(write(tmp_path, "text: At {Preference}, {B, E} and {S}."))
    )
    visitor.open_card("mine", 1)
    assert "At −20, {B, E} and {S}." in visitor.slots()["aside"]
