import re

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from aplab.app.data.catalog import EXAMPLES, example
from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup, Source
from aplab.app.session import Message
from aplab.engine import sweep
from aplab.engine.notation import letter_names

GRID = Dataset("Grid", letter_names(9), np.indices((3, 3)).reshape(2, 9).T.astype(float))


def test_every_step_of_the_opening_slider_converges(visitor):
    prepared = visitor.state.prepared
    preferences = [prepared.scale.at(step / 200) for step in range(201)]
    assert all(outcome.converged for outcome in sweep(prepared.similarities.matrix, preferences))
    assert not visitor.slots()["advice"]


@pytest.mark.parametrize(
    "setup",
    [
        Setup(example("groups"), Settings(damping=0)),
        Setup(example("groups"), Settings(-7.05)),
        Setup(example("groups"), Settings(-7.05, 0.95)),
        Setup(GRID, Settings()),
    ],
    ids=range(4),
)
def test_advice_is_a_setting_that_converges(new_visitor, setup):
    visitor = new_visitor(setup)
    assert "Did not converge" in visitor.frame()["slots"]["status"]
    promised = re.search(r"converges, to (\d+) cluster", visitor.slots()["advice"])[1]
    visitor.do("take_advice")
    assert f"Converged · {promised} exemplar" in visitor.frame()["slots"]["status"]


def test_where_nothing_helps_it_says_so(new_visitor, monkeypatch):
    monkeypatch.setattr("aplab.engine.advice.STEPS", ())
    advice = new_visitor(Setup(example("groups"), Settings(-7.05))).slots()["advice"]
    assert "None of 2 nearby settings converges" in advice
    assert "take_advice" not in advice


def own(points, columns=(), preferences=None, **settings):
    names = letter_names(len(points))
    dataset = Dataset(
        "Mine", names, np.array(points, float), columns=tuple(columns), own_preferences=preferences
    )
    return Setup(dataset, Settings(**settings))


WINE, CANCER = load_wine(), load_breast_cancer()
CLOUD = np.random.default_rng(0).normal(size=(40, 2))
RATINGS = np.random.default_rng(0).integers(1, 4, (90, 2))
TROUBLES = {
    "“proline” has 99.8% of the variance": own(WINE.data, WINE.feature_names),
    "“worst area” and “mean area” have": own(CANCER.data[::4], CANCER.feature_names),
    "Of 40 clusters, 40 have only one or two points": own(CLOUD, preference=0.0),
    "identical points are in different clusters": own(
        [*CLOUD[:5].repeat(4, axis=0)], preference=1.0
    ),
    "81 are copies of others, and 9 of the 9 clusters": own(RATINGS),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_remedy_does_what_it_promised_and_leaves_nothing_to_say(new_visitor, trouble):
    visitor = new_visitor(TROUBLES[trouble])
    advice = visitor.slots()["advice"]
    assert trouble in advice
    promised = re.search(r"converges, to (\d+) cluster", advice)[1]
    visitor.do("take_advice")
    assert f"Converged · {promised} exemplar" in visitor.frame()["slots"]["status"]
    assert not visitor.slots()["advice"]


@pytest.mark.parametrize("key", EXAMPLES)
def test_nothing_is_wrong_with_an_example_even_as_your_own_data(new_visitor, key):
    setup = Setup.of_example(Source.opening(key))
    assert not new_visitor(Setup(setup.dataset, setup.settings)).slots()["advice"]


def test_an_example_may_be_pushed_to_extremes(visitor):
    visitor.do("set_preference", preference=0)
    assert "21 exemplars" in visitor.frame()["slots"]["status"]
    assert not visitor.slots()["advice"]


@pytest.mark.parametrize(
    "setup",
    [
        own(WINE.data, standardize=True),
        own(WINE.data, metric="correlation"),
        own(np.c_[CLOUD, np.full((40, 3), 0.1)]),
        own(np.c_[CLOUD[:, 0], np.full(40, 0.1)]),
    ],
    ids=["standardized", "correlation", "constant columns", "one column that varies"],
)
def test_no_column_is_blamed_where_spread_does_not_decide(new_visitor, setup):
    assert "variance" not in new_visitor(setup).slots()["advice"]


def test_dismissed_advice_stays_away_and_makes_room_for_the_next(new_visitor):
    visitor = new_visitor(own(CLOUD * (100, 1), ("<b>", "y"), preference=0.0))
    assert "“&lt;b&gt;” has over 99.9%" in visitor.slots()["advice"]
    visitor.do("dismiss_advice")
    assert "only one or two points" in visitor.slots()["advice"]
    visitor.do("set_preference")
    assert not visitor.slots()["advice"]


def test_nothing_is_tried_while_a_slider_is_held(new_visitor):
    visitor = new_visitor(own(CLOUD))
    visitor.session.handle(Message(do="set_preference", arguments={"preference": 0}, held=True))
    assert not visitor.slots()["advice"]
    visitor.do("release")
    assert "take_advice" in visitor.slots()["advice"]


def test_a_remedy_for_other_settings_is_not_taken(new_visitor):
    visitor = new_visitor(own(CLOUD, preference=0.0))
    visitor.slots()
    visitor.do("set_preference", preference=1)
    visitor.do("take_advice")
    assert visitor.state.settings.preference == 1


def test_scikit_learns_rule_is_blamed_only_where_it_changes_the_answer(visitor):
    visitor.do("set_stopping", naive=True)
    assert not visitor.slots()["advice"]
    visitor.do("set_damping", damping=0.95)
    promised = re.search(r"too early.*converges to (\d+)", visitor.slots()["advice"])[1]
    visitor.do("take_advice")
    assert f"Converged · {promised} exemplar" in visitor.frame()["slots"]["status"]


def test_a_dominant_column_is_named_before_the_run_has_ended(new_visitor):
    visitor = new_visitor(own(WINE.data, WINE.feature_names))
    visitor.session.handle(Message(do="set_damping", arguments={"damping": 0.9}))
    visitor.session.handle(Message(do="halt", arguments={"halted": True}))
    advice = visitor.slots()["advice"]
    assert (visitor.state.run.finished, "take_advice" in advice) == (False, True)
