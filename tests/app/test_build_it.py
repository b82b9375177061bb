"""The last lesson: a student's code in the sandbox, and its messages in the session."""

import html
import json
import re
from itertools import count

import numpy as np
import pytest

from aplab.app.hosts.site import sandbox
from aplab.app.hosts.site.worker import SiteHost
from aplab.app.model.view import Phase, Place

RIGHT = """
from aplab.engine.messages import availabilities, responsibilities
def step(S, R, A, damping):
    R = damping * R + (1 - damping) * responsibilities(S, A)
    return R, damping * A + (1 - damping) * availabilities(R)
"""
DOUBLED = RIGHT.replace("* responsibilities", "* 2 * responsibilities")


@pytest.fixture
def student(new_visitor):
    visitor = new_visitor(host=SiteHost())
    visitor.do("open_lesson", key="9-build-it")
    return visitor


def run(student, code):
    """As the page does it."""
    slots, worker = student.slots(), sandbox.Sandbox()
    problem = json.loads(re.search("data-problem='(.*?)'", slots["report"])[1])
    worker.handle(json.dumps({"code": code, **problem}))
    card = re.search('data-step="(.*?)"', slots["aside"])[1]
    assert student.do("take_trial", card=card, trial=json.loads(worker.work())) is None
    return html.unescape(student.slots()["report"])


def is_own(student):
    return "Your code’s messages" in student.slots()["whose"]


@pytest.mark.parametrize("card", range(3))
def test_right_code_plays_as_the_engine_does(student, card):
    student.do("turn_to_card", card=card)
    correct = student.state.run
    assert "Every message is right" in run(student, RIGHT)
    own = student.state.run
    assert is_own(student)
    assert (
        own.clustering(own.last).labels.tolist() == correct.clustering(correct.last).labels.tolist()
    )
    assert "Converged" in student.frame()["slots"]["status"]
    np.testing.assert_allclose(own.snapshot(9).A, correct.snapshot(9).A, atol=0.01)


def test_the_stage_shows_their_numbers_and_no_worked_sum(student):
    def tips():
        return student.frame(1, Phase.RESPONSIBILITY)["sources"]["responsibility"]["tip"]

    run(student, DOUBLED)
    student.do("select", point=0, candidate=1)
    student.do("open_tab", tab="why")
    assert is_own(student)
    assert "r(Ash,Birch) = 10.2" in tips()  # 0.3 × 2 × (−8 + 25)
    assert (student.state.view.selection, student.state.view.tab) == (None, "lessons")

    student.state.place = place = Place(iteration=4)
    student.do("show_messages", own=False)
    assert "r(Ash,Birch) = 5.1" in tips()
    assert (is_own(student), student.state.place) == (False, place)
    student.do("show_messages", own=True)
    assert "r(Ash,Birch) = 10.2" in tips()


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("leave_lesson", {}),
        ("turn_to_card", {"card": 1}),
        ("restore_card", {}),
        ("set_damping", {"damping": 0.5}),
        ("move_point", {"point": 0, "x": 300, "y": 200}),
    ],
)
def test_any_other_run_is_the_correct_one(student, command, arguments):
    run(student, DOUBLED)
    assert student.do(command, **arguments) is None
    state = student.state
    fresh = state.prepared.similarities.start_run(state.settings).step()
    assert not is_own(student)
    np.testing.assert_array_equal(state.run.snapshot(1).R, fresh.R)


def test_a_link_and_the_progress_are_the_same_with_or_without_their_code(student):
    def kept():
        slots = student.slots()
        return slots["link-scene"], student.page["link-data"], slots["progress"]

    student.do("arrive", width=800, height=420, stored={})
    before = kept()
    run(student, DOUBLED)
    assert kept() == before


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("R = R * 1e3 + S", "grow without limit"),
        ("R = R + S; assert R.min() > -3000", "Line 2"),
    ],
)
def test_a_run_that_breaks_down_plays_as_far_as_it_got(student, change, said):
    report = run(student, f"def step(S, R, A, damping):\n    {change}\n    return R, A - 1")
    assert said in report
    assert f"ends after iteration {student.state.run.last}." in report
    assert "Did not converge" in student.frame()["slots"]["status"]


def test_availabilities_above_zero_are_drawn_like_any_other(student):
    run(student, RIGHT.replace("availabilities(R)", "abs(availabilities(R))"))
    for iteration in range(1, 9):
        widths = student.frame(iteration)["sources"]["availability"]["width"]
        assert all(0 < width < 10 for width in widths)


def test_slow_code_is_recorded_for_a_limited_time(student, monkeypatch):
    monkeypatch.setattr(sandbox, "monotonic", count(step=0.5).__next__)
    assert "ends after iteration 4" in run(student, RIGHT)


def test_the_skeleton_and_broken_code_leave_the_stage_alone(student):
    skeleton = html.unescape(re.search(r"(?s)<textarea.*?>(.*)</", student.slots()["editor"])[1])
    assert "Write the responsibilities next" in run(student, skeleton)
    run(student, RIGHT)
    report = run(student, "print('é' * 10**6)\n1 / 0")
    assert "Line 2: 1 / 0" in report
    assert report.count("é") == sandbox.MOST_PRINTED
    assert not is_own(student)


def test_a_late_answer_for_another_card_is_dropped(student):
    student.do("take_trial", card="9-build-it 2 0", trial={"report": [["text", "Late"]]})
    assert "Late" not in student.slots()["report"]


def test_a_server_takes_neither_code_nor_its_messages(visitor, tmp_path):
    visitor.do("open_lesson", key="9-build-it")
    assert "aplab check" in visitor.slots()["report"]
    assert "aplab check" in visitor.do("take_trial", card="9-build-it 0 0", trial={"report": []})
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    assert visitor.do("take_trial", card="9-build-it 0 0", trial={"report": [], "code": code})
    assert not (tmp_path / "ran").exists()
