import re

import numpy as np
import pytest

from aplab.app.data.catalog import example
from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup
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
    monkeypatch.setattr("aplab.app.data.remedy.STEPS", ())
    advice = new_visitor(Setup(example("groups"), Settings(-7.05))).slots()["advice"]
    assert "None of 2 nearby settings converges" in advice
    assert "<button" not in advice
