import re

import numpy as np
import pytest

from aplab.app.data.catalog import EXAMPLES
from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.model.cache import Cache
from aplab.app.model.setup import Setup
from aplab.app.model.view import Phase
from aplab.app.scene import frames
from aplab.app.scene.frames import Frames
from aplab.engine import Problem, Snapshot
from aplab.engine.notation import letter_names

INF = np.inf
AWKWARD = {
    "one point": {"points": [[3.0, 4.0]]},
    "two points": {"points": [[0.0, 0.0], [3.0, 4.0]]},
    "copies": {"points": [[1.0, 1.0]] * 4},
    "tiny": {"points": [[0.0, 0.0], [1e-9, 0.0], [5e-9, 2e-9]]},
    "huge": {"points": [[0.0, 0.0], [1e9, 0.0], [5e9, 2e9]]},
    "far from the origin": {"points": [[1e8, 1e8], [1e8 + 1, 1e8], [1e8 + 5, 1e8 + 2]]},
    "an isolated point": {"similarity": [[0, -1, -INF], [-2, 0, -INF], [-INF, -INF, 0]]},
    "no links": {"similarity": [[0, -INF], [-INF, 0]]},
    "positive": {"similarity": [[1, 0.9, 0.1], [0.9, 1, 0.2], [0.1, 0.2, 1]]},
}


def everything_shown(visitor):
    """Every tab, phase and kind of selection, at the start, the first step and the end."""
    last = len(visitor.state.dataset) - 1
    for tab in ("why", "matrices", "data"):
        visitor.do("open_tab", tab=tab)
        for selection in ({}, {"point": 0, "candidate": last}, {"point": last, "candidate": last}):
            assert visitor.do("select", **selection) is None
            yield from visitor.slots().values()
            for iteration in (0, 1, None):
                for phase in Phase:
                    frame = visitor.frame(iteration, phase)
                    for columns in frame["sources"].values():
                        assert len({len(column) for column in columns.values()}) == 1
                        assert not any(None in column for column in columns.values())
                    yield from frame["slots"].values()


def assert_no_nan(visitor):
    for html in everything_shown(visitor):
        assert not re.search(r"\b(nan|inf)\b", re.sub(r"base64,[^\")]*", "", html))


@pytest.mark.parametrize("key", ["line", "digits", "sentences", "genes", "travel"])
def test_every_view_of_an_example_holds_real_numbers(visitor, key):
    visitor.do("choose_example", key=key)
    assert_no_nan(visitor)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", AWKWARD)
def test_every_view_of_awkward_data_holds_real_numbers(new_visitor, case):
    ((field, values),) = AWKWARD[case].items()
    dataset = Dataset(case, letter_names(len(values)), **{field: np.array(values, float)})
    assert_no_nan(new_visitor(Setup(dataset, Settings())))


def test_names_never_become_markup(new_visitor):
    names = ("<x-evil>", '"><x-evil>', "'><x-evil>")
    dataset = Dataset("<x-evil>", names, np.array([[0.0, 0], [1, 0], [9, 9]]), note="<x-evil>")
    shown = list(everything_shown(new_visitor(Setup(dataset, Settings()))))
    assert any("&lt;x-evil&gt;" in html for html in shown)
    assert not any("<x" in html for html in shown)


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_exemplar_keeps_its_colour_and_final_clusters_differ(visitor, key):
    visitor.do("choose_example", key=key)
    run, colour_of = visitor.state.run, {}
    for iteration in (*range(1, 20, 3), run.last):
        colours = visitor.frame(iteration)["sources"]["points"]["colour"]
        exemplars = run.clustering(iteration).exemplars
        assert all(colour_of.setdefault(k, colours[k]) == colours[k] for k in exemplars)
    assert len({colour_of[k] for k in exemplars}) == min(len(exemplars), 8)


def test_both_axes_have_the_same_scale(visitor):
    drawn, points = visitor.frame()["sources"]["points"], visitor.state.dataset.points
    x_scale, y_scale = np.ptp([drawn["x"], drawn["y"]], axis=1) / np.ptp(points, axis=0)
    assert x_scale == pytest.approx(y_scale, rel=1e-3)


def test_availability_is_boldest_near_zero(visitor):
    arrows = visitor.frame(6, Phase.AVAILABILITY)["sources"]["availability"]
    values = visitor.state.run.snapshot(6).A[arrows["i"], arrows["k"]]
    widths = np.array(arrows["width"])[np.argsort(values)]
    assert (np.diff(widths) >= 0).all()
    assert widths[-1] > widths[0]


def test_the_responsibility_phase_still_shows_the_old_availabilities(visitor):
    visitor.do("open_tab", tab="matrices")
    run, values = visitor.state.run, visitor.frame(5, Phase.RESPONSIBILITY)["cells"]["values"]
    assert np.allclose(values["R"], run.snapshot(5).R, atol=1e-3)
    assert np.allclose(values["A"], run.snapshot(4).A, atol=1e-3)


def test_a_large_matrix_keeps_every_exemplar_and_the_selection(visitor):
    visitor.do("reshape", size=300)
    visitor.do("open_tab", tab="matrices")
    visitor.do("select", point=7, candidate=200)
    run, kept = visitor.state.run, visitor.frame()["cells"]["points"]
    assert len(kept) < 120
    assert {7, 200, *run.clustering(run.last).exemplars} <= set(kept)


def test_ordering_by_cluster_groups_the_members(visitor):
    visitor.do("choose_example", key="uniform")
    visitor.do("open_tab", tab="matrices")
    visitor.do("look", by_cluster=True)
    run, order = visitor.state.run, visitor.frame(1)["cells"]["points"]
    assert (np.diff(run.clustering(run.last).labels[order]) >= 0).all()


def test_captions_report_who_changed(visitor):
    run = visitor.state.run
    first = next(t for t in range(run.last) if len(run.clustering(t).exemplars))
    (k,) = run.clustering(first).exemplars
    assert "Nobody has enough votes yet" in visitor.frame(first - 1)["slots"]["caption"]
    assert f"{run.dataset.names[k]} became an exemplar" in visitor.frame(first)["slots"]["caption"]


def test_a_refined_exemplar_keeps_its_clusters_colour(visitor):
    visitor.do("choose_example", key="iris")
    before = visitor.frame()["sources"]["exemplars"]
    visitor.do("look", refined=True)
    after = visitor.frame()["sources"]["exemplars"]
    assert after["x"] != before["x"]
    assert after["colour"] == before["colour"]


def test_letters_stand_for_long_names(new_visitor):
    names = tuple(f"Department of {subject}" for subject in ("History", "Physics", "Music"))
    visitor = new_visitor(Setup(Dataset("", names, np.eye(3)[:, :2]), Settings()))
    sources = visitor.frame(0)["sources"]
    assert sources["labels"]["text"] == ["A", "B", "C"]
    assert sources["points"]["tip"][1] == "B · Department of Physics"


def test_large_and_small_numbers_are_short_and_keep_their_magnitude(visitor):
    for gdp, shown in ((32_000, "−1.024e9"), (3.2e-9, "−1.02e−17")):
        points = np.array([[0.0], [gdp]])
        visitor.state.start_over(Setup(Dataset("", ("A", "B"), points), Settings()))
        assert f'value="{shown}"' in visitor.slots()["sliders"]


def test_a_large_run_is_shown_without_building_whole_matrices(visitor, monkeypatch):
    for kind, names in ((Snapshot, "RA"), (Problem, "S")):
        for name in names:
            monkeypatch.setattr(kind, name, property(lambda _: pytest.fail("a whole matrix")))
    visitor.do("reshape", size=400)
    assert len(list(everything_shown(visitor))) > 100


def test_points_in_no_cluster_are_named(new_visitor):
    S = np.array([[0, -1, -INF], [-1, 0, -INF], [-INF, -INF, 0]])
    visitor = new_visitor(Setup(Dataset("", ("A", "B", "C"), similarity=S), Settings(-9)))
    visitor.do("open_tab", tab="data")
    slots = visitor.frame(1)["slots"]
    assert "no exemplar is within reach of A and B" in slots["caption"]
    assert "In no cluster:</b> A and B" in slots["gallery"]


@pytest.mark.parametrize("damping", [0, 0.7])
@pytest.mark.parametrize(
    "view", [{}, {"point": 3, "candidate": 8}, {"refined": True}, {"tool": "pick", "picks": (2,)}]
)
def test_a_frame_is_the_same_whichever_was_drawn_before_it(visitor, damping, view):
    visitor.do("set_damping", damping=damping)
    visitor.state.look(**view)
    run, view = visitor.state.run, visitor.state.view
    positions, in_turn = [*range(90), *range(3 * run.last - 3, 3 * run.last + 3)], Frames(run, view)
    for position in (*positions, *positions[::-3]):
        assert in_turn.packed(position) == Frames(run, view).packed(position)


def test_a_message_is_followed_through_a_run_that_is_too_long_to_keep(visitor):
    visitor.do("set_damping", damping=0)
    run = visitor.state.run
    assert run.last >= 1000
    assert list(run.follow(3, 8)) == [(now.R[3, 8], now.A[3, 8]) for now in run.twin()]


def test_names_are_not_taken_for_a_forms_blanks(new_visitor):
    names = ("%(a)s", "<=total>", "100%")
    visitor = new_visitor(Setup(Dataset("odd", names, np.array([[0.0], [1], [9]])), Settings()))
    visitor.do("select", point=0, candidate=1)
    why = visitor.frame(2)["slots"]["why"]
    assert "Decision of %(a)s" in why
    assert set(re.findall(r"}'>(.*?)</button>", why)) == {"%(a)s", "&lt;=total&gt;", "100%"}


def test_frames_are_kept_for_others_once_their_view_has_been_seen_twice(visitor, monkeypatch):
    made, cache = [], Cache()
    monkeypatch.setattr(frames, "frame", lambda moment: made.append(moment) or len(made))
    seen = [Frames(visitor.state.run, visitor.state.view, cache).packed(5) for _ in range(4)]
    assert seen == [b"1", b"2", b"2", b"2"]
