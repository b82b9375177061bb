"""The picture of the election: rings, colours, widths, lettering, pace, previews and slides."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from aplab.app.model.colours import UNDECIDED
from aplab.app.model.story import story
from aplab.app.model.undo import Edits
from aplab.app.model.view import Phase, Place
from aplab.app.session import Message
from aplab.engine import AffinityPropagation


def engine(visitor):
    settings = visitor.state.settings
    return AffinityPropagation(visitor.state.dataset.points, settings.preference, settings.damping)


@pytest.mark.parametrize("size", [12, 300])
def test_backing_is_votes_received_over_votes_needed(size):
    ap = AffinityPropagation(np.random.default_rng(size).normal(size=(size, 2)))
    for _ in range(30):
        totals, backing = ap.step().A + ap.R, ap.snapshot().backing
        np.fill_diagonal(totals, -np.inf)
        needed, is_exemplar = totals.max(axis=1) - ap.R.diagonal(), ap.choices == np.arange(size)
        assert np.array_equal(backing == 1, is_exemplar)
        assert np.allclose(
            backing[~is_exemplar], (ap.A.diagonal() / needed)[~is_exemplar], atol=1e-3
        )


def test_a_ring_closes_and_a_point_takes_a_colour_only_by_its_own_choice(visitor):
    ap = engine(visitor)
    for iteration in range(1, 25):
        choices, sources = ap.step().choices, visitor.frame(iteration)["sources"]
        turns = (np.pi / 2 - np.array(sources["ballots"]["end"])) / (2 * np.pi)
        assert (turns >= 0).all()
        assert np.flatnonzero(turns > 0.97).tolist() == ap.exemplars.tolist()
        colours = np.array(sources["points"]["colour"])
        assert np.array_equal(colours != UNDECIDED, choices[choices] == choices)


def test_a_larger_vote_is_visibly_wider(visitor):
    ap, arrows = engine(visitor).seek(3), visitor.frame(3)["sources"]["responsibility"]
    votes, widths = ap.R[arrows["i"], arrows["k"]], np.array(arrows["width"])
    assert (np.diff(widths[np.argsort(votes)]) >= 0).all()
    assert np.interp(2.4, *np.sort([votes, widths])) > 1.3 * np.interp(
        0.9, *np.sort([votes, widths])
    )


def test_undamped_votes_come_and_go(visitor):
    visitor.do("set_damping", damping=0)
    frames = [visitor.frame(iteration) for iteration in (60, 61)]
    assert [len(frame["sources"]["responsibility"]["i"]) for frame in frames] == [21, 0]
    assert "0 votes now, and 210" in frames[1]["slots"]["caption"]


def test_a_selected_arrow_carries_its_number(visitor):
    visitor.do("select", point=0, candidate=1)
    tags = visitor.frame(4, Phase.RESPONSIBILITY)["sources"]["tags"]["text"]
    assert f"r = {engine(visitor).seek(4).R[0, 1]:.2f}".rstrip("0") in tags


@pytest.mark.parametrize("width", [380, 800])
@pytest.mark.parametrize("data", ["crowd", "iris", "travel"])
def test_names_do_not_pile_up_and_exemplars_keep_theirs(visitor, data, width):
    if data == "crowd":
        spots = np.random.default_rng(0).normal(size=(30, 2)) + 30 * (np.arange(30) % 3)[:, None]
        rows = (f"Penguin {i},{x},{y}" for i, (x, y) in enumerate(spots))
        visitor.do("paste", text="\n".join(["name,x,y", *rows]))
    else:
        visitor.do("choose_example", key=data)
    visitor.do("resize", width=width, height=300)
    tags, run = visitor.frame()["sources"]["tags"], visitor.state.run
    mark = "◆ " if len(run.dataset) <= 40 else ""  # which tells them from the other names
    exemplars = run.clustering(run.last).exemplars
    assert {mark + run.dataset.names[k] for k in exemplars} <= {*tags["text"]}
    for (x, y, text), (u, v, other) in combinations(
        zip(tags["x"], tags["y"], tags["text"], strict=True), 2
    ):
        assert abs(y - v) > 12 or abs(x - u) > 3.7 * len(text + other)


def test_the_eventful_part_gets_the_time_and_the_room(visitor):
    told, last = story(visitor.state.run), visitor.state.run.last
    assert told.elections == [6, 7, 11]
    assert told.eventful < last / 2
    assert told.spots[told.eventful] > 0.75
    assert told.dwell[: told.eventful + 1].sum() > 5 * told.dwell[told.eventful + 1 :].sum()
    assert told.dwell[6] > told.dwell[5]


def test_a_slider_previews_the_end_only_at_the_start(visitor):
    assert not visitor.told("preview")
    visitor.do("set_preference", preference=-3)
    (preview,), count = visitor.told("preview"), len(engine(visitor).run().exemplars)
    assert len(preview["sources"]["exemplars"]["x"]) == count > 3
    assert f"ends in {count} clusters" in preview["slots"]["caption"]
    visitor.do("choose_example", key="moons")
    assert not visitor.told("preview")
    visitor.state.place = Place(iteration=2)
    visitor.do("set_damping", damping=0.8)
    assert not visitor.told("preview")


def test_a_whole_drag_is_one_step_of_undo(visitor):
    before = visitor.state.dataset
    for _ in range(2):
        for x, held in ((100, True), (200, True), (300, False)):
            arguments = {"point": 0, "x": x, "y": 100}
            visitor.session.handle(Message(do="move_point", arguments=arguments, held=held))
    assert len(visitor.state.part(Edits).done) == 2
    visitor.do("undo")
    visitor.do("undo")
    assert visitor.state.dataset is before


def test_names_stay_text_in_a_slide_and_in_latex(visitor):
    visitor.do("paste", text="name,x,y\n<b>&_%,0,0\n\\input{x},1,0\nCy,5,5\nDi,6,5")
    visitor.do("select", point=0, candidate=1)
    visitor.state.place = Place(iteration=2, phase=Phase.RESPONSIBILITY)
    visitor.do("save_picture", kind="svg")
    words = [*ElementTree.fromstring(visitor.told("picture")[0]["svg"]).itertext()]
    assert {"<b>&_%", "responsibility: a vote"} <= {*words}
    assert any(word.startswith("For <b>&_%, its similarity") for word in words)

    why = visitor.frame(1, Phase.RESPONSIBILITY)["slots"]["why"]
    latex = re.search(r'data-text="([^"]*)"', why)[1]
    assert r"\&amp;\_\%},\text{\textbackslash{}input\{x\}})" in latex
    assert r"0.7 \times 0 + 0.3 \times" in latex


def test_one_more_cluster_leaves_the_others_their_colours(visitor):
    def colours():
        run = visitor.state.run
        run.advance()
        return run.colours.of(run.clustering(run.last).exemplars)

    visitor.open_card("7-beyond-geometry", 1)
    before = colours()
    visitor.do("show_answer")
    assert before.items() < colours().items()
