import copy
import math
import subprocess
import sys

import pytest

from aplab.app.model.feature import Feature
from aplab.app.model.setup import Setup, Source
from aplab.app.model.view import Phase, Place
from aplab.app.session import Message, Session, page_features


def do(session, command, **arguments):
    session.handle(Message(do=command, arguments=arguments))
    return session.work(math.inf)


def test_a_session_needs_no_web_framework_and_no_file_reader():
    program = """
import math, sys
from aplab.app.session import Session, page_features
assert Session(page_features()).work(math.inf)["frames"]
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    heavy = {"panel", "bokeh", "param", "tornado", "pandas", "scipy", "PIL", "aplab.app.reading"}
    assert "aplab.app.session" in loaded
    assert not heavy & set(loaded)


@pytest.mark.parametrize("tab", ["why", "matrices", "explore", "data", "lessons"])
def test_rendering_changes_nothing(visitor, tab):
    visitor.open_card("5-preference", 2)
    visitor.do("set_preference", preference=-150)  # which reaches the card's goal
    visitor.do("select", point=2)
    visitor.do("open_tab", tab=tab)
    state = visitor.state
    before = {name: copy.copy(value) for name, value in vars(state).items() if name == "outbox"}
    before |= {name: getattr(state, name) for name in ("setup", "view", "place", "notice")}
    page = visitor.session.render()
    assert page == visitor.session.render()
    assert "You did it" not in page["aside"]
    assert not state.jobs.running()
    assert before == {name: getattr(state, name) for name in before}


def test_a_view_that_cannot_be_shown_is_undone():
    session = Session((*page_features(), Feature(tab=("matrices", lambda state: 1 / 0))))
    first = do(session, "dismiss")
    update = do(session, "open_tab", tab="matrices")
    assert "went back" in update["slots"]["notice"]
    assert session.state.view.tab == "why"
    assert update["outline"]["generation"] > first["outline"]["generation"]
    assert update["frames"]


def test_a_session_outlives_updates_that_keep_failing():
    divisor = [0]
    session = Session((*page_features(), Feature(render=lambda state: {"x": 1 / divisor[0]})))
    assert "could not be shown" in do(session, "dismiss")["slots"]["notice"]
    assert not session.is_busy
    divisor[0] = 1
    update = do(session, "dismiss")
    assert update["frames"]
    assert "could not be shown" not in update["slots"]["notice"]


def test_a_cursor_from_before_a_jump_is_ignored(visitor):
    visitor.do("choose_example", key="moons")
    visitor.session.handle(Message(place=Place(iteration=9), jumps=0))
    assert visitor.state.place == Place()
    visitor.session.handle(Message(place=Place(iteration=9), jumps=1))
    assert visitor.state.place.iteration == 9


def test_a_slider_gives_the_same_frame_with_or_without_a_replay(new_visitor):
    frames = []
    for cursor in (0, 9):
        visitor = new_visitor(Setup.of_example(Source("groups", 120)))
        visitor.do("select", point=3, candidate=5)
        visitor.state.place = Place(iteration=cursor)
        visitor.do("set_damping", damping=0.8)
        frames.append(visitor.frame(9, Phase.RESPONSIBILITY))
    assert frames[0] == frames[1]


def test_a_run_that_the_viewer_is_about_to_overtake_is_urgent():
    session = Session(page_features(), Setup.of_example(Source("groups", 400)))
    session.state.place = Place(iteration=3)
    session.handle(Message(do="set_damping", arguments={"damping": 0.9}))
    while "frames" not in session.work(-math.inf):
        assert session.lead == 0
    assert (session.is_busy, session.state.run.finished, session.lead) == (True, False, 1)


def test_a_click_where_a_large_run_is_paused_replays_at_most_one_iteration():
    session = Session(page_features(), Setup.of_example(Source("groups", 900)))
    run = session.state.run
    run.advance()
    session.handle(Message(paused=True, place=Place(iteration=21)))
    while session.is_busy:
        session.work(math.inf)
    assert run.history.checkpoint_before(20).iteration == 20
    assert (
        run.snapshot(21).R == run.prepared.similarities.start_run(run.settings).seek(21).R
    ).all()


def batches(visitor):
    """The positions in each update, and the one that it announces."""
    while visitor.session.is_busy:
        if frames := (update := visitor.turn()).get("frames"):
            yield [position for position, _ in frames], update["coming"]


def test_one_request_brings_batch_after_batch_until_its_allowance_is_spent(visitor):
    visitor.do("set_damping", damping=0)
    visitor.slots()
    asked = list(range(5, 1400, 3))
    generation = visitor.page["outline"]["generation"]
    visitor.session.handle(Message(generation=generation, positions=asked))
    sent, announced = zip(*batches(visitor), strict=True)
    assert announced == (*(batch[0] for batch in sent[1:]), None)
    positions = [position for batch in sent for position in batch]
    assert positions == asked[: len(positions)]
    assert len(sent[0]) < 50 < len(positions) < 200


def test_a_change_during_play_brings_the_frames_that_follow_the_cursor(visitor):
    visitor.slots()
    ahead, place = list(range(17, 110, 3)), Place(iteration=5)
    for command, expected in (("select", ahead), ("select", []), ("dismiss", [])):
        arguments = {"point": 2, "candidate": 4} if command == "select" else {}
        message = Message(do=command, arguments=arguments, place=place, positions=ahead)
        visitor.session.handle(message)
        assert [position for batch, _ in batches(visitor) for position in batch] == expected
