import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import cluster
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale

from aplab.app.data.settings import Settings
from aplab.app.features.explore import curve
from aplab.app.model.view import Phase, Place
from aplab.app.notebook import show
from aplab.app.session import Message
from aplab.engine import AffinityPropagation

LINE = [0, 1, 3, 7, 8, 10]
WINE = scale(load_wine().data)


def fit(data, **options):
    return cluster.AffinityPropagation(random_state=0, **options).fit(data)


def exemplars(lab):
    run = lab.session.state.run
    run.advance()
    return [run.dataset.names[k] for k in run.clustering(run.last).exemplars]


def test_an_array_is_shown_with_its_settings():
    lab = show(LINE, preference=-20, damping=0.5)
    assert lab.session.state.settings == Settings(-20, 0.5)
    assert exemplars(lab) == ["1", "4"]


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
    assert exemplars(show(LINE, preference=[0, -50, -50, -50, -50, 0])) == ["0", "5"]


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
        ({"points": LINE, "labels": [1, 2]}, "one label for each of the 6"),
        ({"points": LINE, "labels": 3}, "one label for each of the 6"),
        ({"points": LINE, "labels": "kind"}, "no column 'kind'"),
        ({"points": LINE, "like": cluster.AffinityPropagation()}, "fitted"),
        ({"points": LINE, "like": fit(WINE)}, "178 points, not 6"),
        ({"points": WINE, "like": fit(WINE), "preference": -1}, "leave them out"),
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


def test_labels_are_classes_and_never_coordinates():
    frame = pd.DataFrame({"km": LINE, "kind": [1, 1, None, 2, 2, 2]})
    for labels in ("kind", frame["kind"], frame["kind"][::-1], frame[["kind"]]):
        dataset = show(frame, labels=labels).session.state.dataset
        assert (dataset.columns, dataset.classes) == (("km",), ("1", "1", "", "2", "2", "2"))
    assert show(LINE, labels=np.array(list("aabbcc"))).session.state.dataset.classes == (*"aabbcc",)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preference": -200, "damping": 0.8},
        {"max_iter": 900},
        {"convergence_iter": 16, "preference": -60},
        {"convergence_iter": 2, "preference": -60},
        {"convergence_iter": 300, "max_iter": 10**6, "preference": -60},
        {"max_iter": 20, "preference": -60},
        {"preference": np.linspace(-90, -60, 178)},
    ],
    ids=range(8),
)
@pytest.mark.filterwarnings("ignore:Affinity propagation did not converge")
def test_a_fitted_model_opens_where_it_stopped(options):
    model = fit(WINE, **options)
    lab = show(WINE, like=model)
    assert (lab.iteration, lab.damping) == (model.n_iter_, model.damping)
    assert lab.engine.refined().exemplars.tolist() == model.cluster_centers_indices_.tolist()
    assert lab.session.state.run.twin().run().iteration == model.n_iter_
    assert "differ" not in lab.session.state.dataset.note


def test_it_says_where_the_page_and_the_model_part():
    model = fit(WINE, convergence_iter=100, max_iter=1000)
    lab = show(WINE, like=model)
    assert lab.iteration < model.n_iter_
    assert f"its rule stops at iteration {lab.iteration}." in lab.session.state.dataset.note
    model = fit(WINE, convergence_iter=1, preference=-60)
    lab = show(WINE, like=model)
    assert f"{len(lab.exemplars)} points choose themselves" in lab.session.state.dataset.note


def test_no_rule_runs_for_ever(visitor):
    with pytest.raises(ValueError, match="at most 10,000 iterations"):
        visitor.state.apply(visitor.state.setup.with_settings(naive_stop=True, max_iter=10**9))


def test_the_hastiest_model_stops_where_it_did():
    model = fit(WINE, convergence_iter=1, preference=-60)
    assert show(WINE, like=model).session.state.run.twin().run().iteration == model.n_iter_


def test_a_fitted_models_rule_holds_all_over_the_page(new_visitor):
    model = fit(WINE[::4], convergence_iter=40, max_iter=500)
    visitor = new_visitor(show(WINE[::4], like=model).session.state.setup)
    assert "for 40 iterations" in visitor.frame()["slots"]["caption"]
    visitor.do("explore", tool="refine")
    assert "for 40 iterations, or at 500" in visitor.slots()["panel"]
    for outcome in curve.survey(visitor.state).outcomes[::7]:
        run = new_visitor(visitor.state.setup.with_settings(preference=outcome.preference))
        assert outcome.iterations == run.state.run.last > 40
    visitor.do("set_stopping", naive=False)
    visitor.do("set_stopping", naive=True)
    assert visitor.state.run.last == model.n_iter_


def test_a_model_that_ran_out_of_iterations_is_advised_to_run_on(new_visitor):
    with pytest.warns(UserWarning, match="did not converge"):
        model = fit(WINE, damping=0.7, max_iter=25)
    visitor = new_visitor(show(WINE, like=model).session.state.setup)
    assert "limit. With the careful rule it converges" in visitor.slots()["advice"]
    assert (
        f'value="{visitor.state.settings.preference:.2f}"'.replace("-", "−")
        in (visitor.slots()["sliders"])
    )
    visitor.state.place = Place(iteration=25)
    visitor.do("take_advice")
    assert visitor.state.place.at_end
    assert visitor.state.run.history.status(visitor.state.run.last) == "converged"


def test_a_precomputed_models_median_counts_its_diagonal():
    S = np.corrcoef(WINE[:40])
    model = fit(S, affinity="precomputed")
    lab = show(S, like=model)
    assert lab.preference == np.median(S)
    assert lab.engine.refined().exemplars.tolist() == model.cluster_centers_indices_.tolist()


@pytest.mark.parametrize(("preference", "is_early"), [(-60, False), (None, True)])
def test_it_says_whether_scikit_learn_stopped_too_early(preference, is_early):
    stopped = fit(WINE, preference=preference)
    patient = fit(WINE, preference=preference, convergence_iter=400, max_iter=3000)
    assert is_early != np.array_equal(
        stopped.cluster_centers_indices_, patient.cluster_centers_indices_
    )
    note = show(WINE, like=stopped).session.state.dataset.note
    assert (", too early" in note, "not too early" in note) == (is_early, not is_early)
    assert not is_early or f"to {len(patient.cluster_centers_indices_)} clusters" in note


def test_a_model_of_other_data_is_not_passed_off_as_this_run():
    assert "clusters differ" in show(WINE[::-1], like=fit(WINE)).session.state.dataset.note


def test_a_dataframes_ids_classes_and_places_are_taken_as_a_files_are():
    places = {"lat": [-18, -14, 51, 49], "lon": [178, -172, 0, 2]}
    table = pd.DataFrame({"Unnamed: 0": range(4), **places, "class": [1, 1, 2, 2]})
    state = show(table).session.state
    assert (state.dataset.columns, state.dataset.classes) == (("lat", "lon"), tuple("1122"))
    assert state.settings.metric == "great-circle"
    assert "Unnamed: 0 and class" in state.dataset.note
    assert show(table, metric="sqeuclidean").session.state.settings.metric == "sqeuclidean"
    assert show(table.to_numpy()).session.state.dataset.values.shape == (4, 4)
