import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from aplab.app.data.settings import Settings
from aplab.app.model.view import Phase, Place
from aplab.app.notebook import show
from aplab.app.session import Message
from aplab.engine import AffinityPropagation

LINE = [0, 1, 3, 7, 8, 10]


def exemplars(lab):
    run = lab.session.state.run
    run.advance()
    return [run.dataset.names[k] for k in run.clustering(run.last).exemplars]


def test_an_array_is_shown_with_its_settings():
    lab = show(LINE, preference=-20, damping=0.5)
    assert lab.session.state.settings == Settings(-20, 0.5)
    assert exemplars(lab) == ["B", "E"]


def test_without_data_it_shows_the_first_example():
    assert show().session.state.setup.source.key == "groups"


def test_a_dataframe_gives_names_and_numeric_columns():
    frame = pd.DataFrame({"km": pd.array(LINE, "Int64"), "kind": "town"}, index=list("uvwxyy"))
    lab = show(frame, preference=-20)
    dataset = lab.session.state.dataset
    assert dataset.columns == ("km",)
    assert "kind" in dataset.note
    assert dataset.names[-2:] == ("y", "y (2)")
    assert exemplars(lab) == ["v", "y"]


def test_a_matrix_is_matched_by_its_labels():
    S = pd.DataFrame(-(np.subtract.outer(LINE, LINE) ** 2), list("abcdef"), list("abcdef"))
    assert exemplars(show(similarity=S[list("fedcba")], preference=-20)) == ["b", "e"]


def test_each_point_may_have_its_own_preference():
    assert exemplars(show(LINE, preference=[0, -50, -50, -50, -50, 0])) == ["A", "F"]


def test_later_changes_to_the_array_do_not_reach_the_visualizer():
    points = np.array(LINE, float)
    lab = show(points)
    points[0] = 99
    assert lab.session.state.dataset.points[0, 0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": [[0, np.nan]]}, "NaN"),
        ({"points": pd.DataFrame({"x": pd.array([1, None], "Int64")})}, "NaN"),
        ({"points": pd.DataFrame({"a": ["x", "y"]})}, "no numeric columns"),
        ({"points": np.zeros((2001, 2))}, "at most 2,000"),
        ({"points": LINE, "names": "ab"}, "2 names for 6"),
        ({"points": LINE, "preference": [1, 2]}, "one per point"),
        ({"points": LINE, "damping": 0.99}, "damping"),
        ({"points": LINE, "metric": "nearness"}, "metric must be"),
        ({"points": LINE, "similarity": np.eye(6)}, "either"),
        ({"similarity": np.zeros((2, 3))}, "square"),
    ],
)
def test_bad_input_is_refused_in_words(arguments, message):
    with pytest.raises(ValueError, match=message):
        show(**arguments)


def test_a_reloaded_notebook_gets_the_whole_page_as_it_was_left():
    session = show(LINE).session

    def ask(command, **arguments):
        session.handle(Message(do=command, arguments=arguments))
        return session.work(math.inf)

    arrival = {"width": 800, "height": 420, "stored": {}}
    first = ask("arrive", **arrival)
    ask("set_damping", damping=0.85)
    again = ask("arrive", **arrival)
    assert again["slots"].keys() == first["slots"].keys()
    assert "0.85" in again["slots"]["sliders"]
    assert "link-scene" not in first


def test_parameters_move_the_run_without_a_browser():
    lab, ap = show(LINE, preference=-20), AffinityPropagation(LINE, -20, 0.5)
    assert (lab.preference, lab.iteration, lab.status, lab.exemplars) == (-20, 0, "ready", [])
    lab.param.update(damping=0.5, iteration=3)
    assert np.array_equal(lab.engine.R, ap.seek(3).R)
    lab.iteration = 10_000
    assert (lab.iteration, lab.status, lab.exemplars) == (ap.run().iteration, "converged", [1, 4])
    lab.preference = None
    assert lab.preference == AffinityPropagation(LINE).problem.preferences[0]


def test_the_engine_is_halfway_while_responsibilities_are_shown():
    lab, ap = show(LINE), AffinityPropagation(LINE)
    lab.session.state.place = Place(phase=Phase.RESPONSIBILITY)
    lab.iteration = 3
    assert np.array_equal(lab.engine.A, ap.seek(2).A)
    assert np.array_equal(lab.engine.R, ap.seek(3).R)


def test_results_cannot_be_set_and_a_bad_value_changes_nothing():
    lab = show(LINE, preference=-20)
    for name, value in (("status", "converged"), ("exemplars", [1])):
        with pytest.raises(TypeError, match="onstant"):
            setattr(lab, name, value)
    for name, value in (("damping", 0.99), ("iteration", -1), ("preference", math.inf)):
        with pytest.raises(ValueError, match=name):
            setattr(lab, name, value)
    assert (lab.preference, lab.damping, lab.iteration) == (-20, 0.7, 0)


def test_the_example_notebook_runs():
    notebook = json.loads((Path(__file__).parents[2] / "docs" / "example.ipynb").read_bytes())
    scope = {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), scope)
    assert scope["ap"].converged
