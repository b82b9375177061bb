import gc
import math
import re
from dataclasses import replace
from html import unescape
from weakref import ref

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score, silhouette_score

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.features.explore import TOOLS, curve, landscape
from aplab.app.features.explore.exploring import Exploring
from aplab.app.hosts.panel.budget import Budget, Visit
from aplab.app.model.setup import Setup, Source
from aplab.app.session import Session, page_features
from aplab.engine import Status
from aplab.engine.medoids import restarts
from aplab.engine.notation import letter_names, number
from aplab.engine.optimum import Optimum, optimum

JUMPING = [(7, 6), (0, 9), (7, 2), (8, 5), (4, 5), (0, 2)]  # never best as two clusters
LINE = [(x, 0) for x in (0, 1, 3, 7, 8, 10)]


def setup_of(points, names=None, own=None, **settings):
    names = names or letter_names(len(points))
    own = None if own is None else np.array(own, float)
    dataset = Dataset("Test", names, np.array(points, float), own_preferences=own)
    return Setup(dataset, Settings(**settings))


def blobs(count, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(count, 2)) + 6 * random.integers(0, 2, (count, 2))


def text(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", str(markup))).split())


def panel(visitor):
    return text(visitor.slots()["panel"])


def running(visitor):
    visitor.refresh()
    return visitor.state.jobs.running()


def improvable(new_visitor):
    """A converged run whose exemplars the libraries' last step would move."""
    for seed in range(40):
        visitor = new_visitor(setup_of(blobs(20, seed), preference=-150))
        ap = visitor.state.run.twin().run()
        if ap.converged and ap.refined().net_similarity > ap.net_similarity + 1:
            return visitor, ap
    raise AssertionError("no such run")


def test_the_curve_emphasises_the_bars_with_the_current_count(visitor):
    bars = re.findall(r'<span class="([^"]*)".*?data-tip="([^"]*)"', visitor.slots()["curve"])
    assert len(bars) == 32
    assert any("current" in kind for kind, _ in bars)
    assert all(("current" in kind) == ("\n3 clusters" in tip) for kind, tip in bars)


def test_unconverged_bars_claim_no_count(visitor):
    visitor.do("set_damping", damping=0)
    bars = re.findall(r'<span class="([^"]*)".*?data-tip="([^"]*)"', visitor.slots()["curve"])
    assert any(kind == "oscillating" for kind, _ in bars)
    assert all(("cluster" in tip) == kind.startswith("settled") for kind, tip in bars)


def test_the_curve_waits_for_the_run_on_the_stage():
    session = Session(page_features(), setup_of(LINE))
    state = session.state
    session.work(0)
    assert state.jobs.get(curve.JOB) is None
    session.work(math.inf)
    assert state.jobs.get(curve.JOB).running


def test_the_next_visitor_gets_the_curve_without_work(new_visitor):
    setup = setup_of(LINE)
    budget = Budget(math.inf)
    first, second = new_visitor(setup, Visit(budget)), new_visitor(setup, Visit(budget))
    drawn = first.slots()["curve"]
    second.do("set_preference", preference=-21)
    assert not running(second)
    assert second.slots()["curve"].count("<span") == drawn.count("<span")


def test_nothing_is_given_away_while_a_question_is_open(visitor):
    visitor.do("explore", tool="beat")
    visitor.state.look(concealed=True)
    assert not running(visitor)
    assert visitor.slots()["curve"] == ""
    assert "Net similarity" not in panel(visitor)


@pytest.mark.parametrize(
    "setup",
    [
        setup_of(blobs(9)),
        setup_of(blobs(9), naive_stop=True),
        setup_of(LINE, own=[np.nan, -np.inf, np.nan, np.inf, -3, np.nan]),
    ],
    ids=["plain", "naive stop", "own preferences"],
)
def test_a_cell_gives_exactly_what_it_showed(new_visitor, setup):
    visitor = new_visitor(setup)
    visitor.do("explore", tool="map")
    visitor.slots()
    survey = landscape.survey(visitor.state)
    for cell in range(0, len(survey.cells), 7):
        row, column = divmod(cell, len(survey.preferences))
        assert visitor.do("open_cell", row=row, column=column) is None
        run, shown = visitor.state.run, survey.outcomes[cell]
        assert run.last == shown.iterations
        assert (run.history.status(run.last) is Status.CONVERGED) == shown.converged
        assert tuple(run.clustering(run.last).exemplars) == shown.exemplars
        assert landscape.nearest_cell(visitor.state, survey) == (row, column)
    assert visitor.state.place.at_end


def test_a_stopped_map_keeps_its_cells_and_resumes(new_visitor):
    visitor = new_visitor(setup_of(blobs(30)))
    visitor.slots()
    visitor.do("explore", tool="map")
    survey = landscape.survey(visitor.state)
    while not survey.finished:
        running(visitor)[0].work(0)
    visitor.do("run_survey", of="map", running=False)
    assert not running(visitor)
    assert "Resume" in panel(visitor)
    kept = {cell: outcome for cell, outcome in enumerate(survey.outcomes) if outcome}
    visitor.do("run_survey", of="map")
    assert "<progress" not in visitor.slots()["panel"]
    assert all(survey.outcomes)
    assert all(survey.outcomes[cell] is outcome for cell, outcome in kept.items())


def test_visitors_share_the_work_and_one_may_leave(new_visitor):
    setup = setup_of(blobs(12))
    budget = Budget(math.inf)
    first, second = new_visitor(setup, Visit(budget)), new_visitor(setup, Visit(budget))
    first.slots()
    for visitor in (first, second):
        visitor.do("explore", tool="map")
        running(visitor)[0].work(0)
    first.do("open_tab", tab="data")
    assert not running(first)
    second.slots()
    survey = landscape.survey(first.state)
    assert survey.finished == len(survey.cells)


def test_large_data_wait_to_be_asked(new_visitor):
    visitor = new_visitor(setup_of(blobs(210), damping=0.9))
    visitor.do("explore", tool="map")
    assert not running(visitor)
    assert "Start" in panel(visitor)
    for count, of in enumerate(("map", "curve"), 1):
        visitor.do("run_survey", of=of)
        assert len(running(visitor)) == count
    assert len(landscape.survey(visitor.state).cells) < 30


@pytest.mark.parametrize("tool", TOOLS)
def test_data_that_were_left_are_let_go(new_visitor, tool):
    visitor = new_visitor()
    visitor.state.start_over(setup_of(blobs(110)))
    visitor.do("explore", tool=tool)
    visitor.do("pin_run")
    visitor.do("find_clusters", clusters=3)
    visitor.do("run_survey", of="map")
    for job in running(visitor):
        job.work(0)
    del job
    prepared = ref(visitor.state.prepared)
    visitor.state.start_over(Setup.of_example(Source("line")))
    visitor.refresh()
    gc.collect()
    assert prepared() is None


def test_compare_shows_both_runs_and_swaps_them(new_visitor):
    visitor = new_visitor(setup_of(LINE, preference=-20))
    visitor.do("explore", tool="compare")
    visitor.do("pin_run")
    visitor.do("set_preference", preference=-0.5)
    assert "2 : B, E 6 : A, B, C, D, E, F Net similarity −50 −3" in panel(visitor)
    assert "preferences differ" in panel(visitor)
    visitor.do("swap_pinned")
    assert visitor.state.settings.preference == -20
    assert "Net similarity −3 −50" in panel(visitor)


def test_a_pin_outlasts_a_point_preference_but_not_other_data(new_visitor):
    visitor = new_visitor(setup_of(LINE, preference=-20))
    visitor.do("explore", tool="compare")
    visitor.do("pin_run")
    visitor.do("select", point=0)
    visitor.do("weigh", how="force")
    assert "B, E" in panel(visitor)
    visitor.state.start_over(setup_of(JUMPING))
    assert "Pin a run, then change a setting." in panel(visitor)
    assert visitor.do("swap_pinned")


def test_the_search_offers_a_preference_that_gives_k(visitor):
    visitor.do("explore", tool="clusters")
    visitor.do("find_clusters", clusters="2")
    (preference,) = re.findall(r'open_found.*"preference": ([^}]*)', visitor.slots()["panel"])
    visitor.do("open_found", preference=preference)
    assert "Converged · 2 exemplars" in visitor.frame()["slots"]["status"]


def test_a_search_that_fails_gives_both_neighbours(new_visitor):
    visitor = new_visitor(setup_of(JUMPING))
    visitor.do("explore", tool="clusters")
    visitor.do("find_clusters", clusters=2)
    assert re.search("No preference was found.*Fewer: 1 cluster.*More: 3 clusters", panel(visitor))


def test_picks_are_scored_beside_the_algorithm_and_the_optimum(new_visitor):
    visitor = new_visitor(setup_of(LINE, preference=-20))
    visitor.do("explore", tool="beat")
    visitor.do("touch", point=0)
    visitor.do("toggle_pick", point=4)
    assert "price −40 −40 −40 + Members −15 −10 −10 Net similarity −55 −50 −50" in panel(visitor)
    assert "The algorithm is ahead by 5." in panel(visitor)
    visitor.do("pick_exemplars", points=[1, 4])
    assert "nobody can do better" in panel(visitor)
    visitor.do("explore", tool="map")
    assert visitor.state.view.tool == "select"


def test_the_student_can_win(new_visitor):
    visitor, ap = improvable(new_visitor)
    visitor.do("explore", tool="beat")
    visitor.do("pick_exemplars", points=optimum(ap.problem).exemplars.tolist())
    assert re.search("You beat the algorithm by .*: that is the optimum", panel(visitor))


def test_an_unproved_answer_is_not_called_the_optimum(new_visitor, monkeypatch):
    def out_of_time(problem, time_limit):
        best = optimum(problem)
        return Optimum(best.exemplars, best.labels, best.net_similarity, proved=False)

    monkeypatch.setattr("aplab.app.model.optimum.optimum", out_of_time)
    visitor = new_visitor(setup_of(LINE, preference=-20))
    visitor.do("explore", tool="beat")
    visitor.do("pick_exemplars", points=[1, 4])
    assert "Best found" in panel(visitor)
    assert not re.search("optimum|nobody can", panel(visitor), re.IGNORECASE)


def test_the_histogram_admits_a_loss(new_visitor):
    visitor, ap = improvable(new_visitor)
    visitor.do("explore", tool="medoids")
    scores = [run.net_similarity for run in restarts(ap.problem, len(ap.exemplars), 1000)]
    better = sum(score > ap.net_similarity + 1e-9 for score in scores)
    assert "k-medoids wins" in panel(visitor)
    assert f"{better} did better" in panel(visitor)
    bars = re.findall(r'class="([^"]*)"[^>]*data-tip="([\d,]+) restart', visitor.slots()["panel"])
    counts = [(kind, int(count.replace(",", ""))) for kind, count in bars]
    assert sum(count for _, count in counts) == 1000
    assert sum(count for kind, count in counts if "better" in kind) == better


def test_no_restart_beats_an_optimal_run(new_visitor):
    visitor = new_visitor(setup_of(LINE, preference=-20))
    visitor.do("explore", tool="medoids")
    assert "No restart beat" in panel(visitor)


def test_the_refinement_names_its_moves_and_goes_on_the_plot(new_visitor):
    visitor, ap = improvable(new_visitor)
    visitor.do("explore", tool="refine")
    names, refined = visitor.state.dataset.names, ap.refined()
    moves = re.findall(r"(\w+) → (\w+)", panel(visitor))
    assert {new for _, new in moves} == {names[k] for k in {*refined.exemplars} - {*ap.exemplars}}
    assert number(refined.net_similarity, ap.problem.decimals) in panel(visitor)
    visitor.do("show_refinement", shown=True)
    assert "final step replaced" in visitor.frame()["slots"]["caption"]
    visitor.do("explore", tool="compare")
    assert not visitor.state.view.refined


ISLANDS = np.array([[0, -1, -math.inf], [-1, 0, -math.inf], [-math.inf, -math.inf, 0]])
AWKWARD = {
    "one point": setup_of([(0, 0)]),
    "identical points": setup_of([(1, 1)] * 4),
    "unconverged": setup_of(blobs(8), damping=0.0),
    "missing links": Setup(Dataset("Test", ("A", "B", "C"), similarity=ISLANDS), Settings()),
    "markup for names": setup_of(LINE, names=tuple(f"<img {i}>" for i in range(6))),
}


@pytest.mark.parametrize("setup", AWKWARD.values(), ids=AWKWARD)
def test_every_tool_copes_with_awkward_data(new_visitor, setup):
    visitor = new_visitor(setup)
    visitor.do("pin_run")
    visitor.do("find_clusters", clusters=1)
    visitor.do("toggle_pick", point=0)
    for tool in TOOLS:
        assert visitor.do("explore", tool=tool) is None
        slots = visitor.slots()
        assert not re.search(r"<img|\bnan\b|\bNone\b", slots["panel"] + slots["curve"])
        job = visitor.state.jobs.get("explore")
        assert not (job and job.error)


@pytest.mark.parametrize(
    ("command", "arguments"),
    [
        ("explore", {"tool": "other"}),
        ("open_cell", {"row": 99}),
        ("find_clusters", {"clusters": 0}),
        ("find_clusters", {"clusters": 999}),
        ("toggle_pick", {"point": 999}),
        ("swap_pinned", {}),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(visitor, command, arguments):
    setup, view = visitor.state.setup, visitor.state.view
    assert visitor.do(command, **arguments)
    assert (visitor.state.setup, visitor.state.view) == (setup, view)
    assert not visitor.state.part(Exploring).wanted_clusters


def test_beat_it_picks_again_after_a_visit_to_another_tab(visitor):
    visitor.do("explore", tool="beat")
    tools = [visitor.do("open_tab", tab=t) or visitor.state.view.tool for t in ("why", "explore")]
    assert tools == ["select", "pick"]


def test_a_lead_is_the_difference_of_the_scores_shown(new_visitor):
    visitor = new_visitor(setup_of([(0, 0), (123, 0), (4567, 0)], preference=-88_644))
    visitor.do("explore", tool="beat")
    visitor.do("pick_exemplars", points=[0, 1, 2])
    assert "ahead by 73515." in panel(visitor)


def test_runs_with_the_same_preferences_are_not_said_to_differ(visitor):
    visitor.do("explore", tool="compare")
    visitor.do("pin_run")
    visitor.do("select", point=0)
    visitor.do("weigh", how="force")
    assert "preferences differ" in panel(visitor)
    visitor.do("clear_preferences")
    assert "preferences differ" not in panel(visitor)


def labels_of(visitor):
    return visitor.state.run.clustering(visitor.state.run.last).labels


def with_classes(setup, classes):
    return replace(setup, dataset=replace(setup.dataset, classes=tuple(classes)))


def test_the_runs_scores_cross_table_and_traits_are_true(visitor):
    visitor.do("choose_example", key="iris")
    visitor.do("explore", tool="run")
    shown, labels, iris = panel(visitor), labels_of(visitor), load_iris()
    assert f"Silhouette {number(silhouette_score(iris.data, labels), 3)}" in shown
    assert f"Adjusted Rand index {number(adjusted_rand_score(iris.target, labels), 3)}" in shown
    for k in set(labels):
        counts = np.bincount(iris.target[labels == k], minlength=3)
        assert " ".join([visitor.state.dataset.names[k], *(str(n or "·") for n in counts)]) in shown
    assert "(50 points) low petal" in shown
    assert "mean 1.462, against 3.758 overall" in shown


def test_unknown_classes_count_for_nothing_and_classes_stay_text(new_visitor):
    visitor = new_visitor(
        with_classes(setup_of(LINE, preference=-20), ["<i>", "<i>", "", "b", "b", ""])
    )
    visitor.do("explore", tool="run")
    visitor.do("look", by_class=True)
    assert "Adjusted Rand index 1 Cluster of <i> b unknown B 2 · 1 E · 2 1" in panel(visitor)
    assert "&lt;i&gt;" in visitor.slots()["legend"]


def test_points_wear_their_classes_colours_until_there_are_none(visitor):
    visitor.do("look", by_class=True)
    colours = visitor.frame(0)["sources"]["points"]["colour"]
    assert (
        len(set(colours)) == len(set(zip(colours, visitor.state.dataset.classes, strict=True))) == 3
    )
    assert all(colour in visitor.slots()["legend"] for colour in colours)
    visitor.do("choose_example", key="travel")
    assert len(set(visitor.frame(0)["sources"]["points"]["colour"])) == 1
    assert "Classes" not in visitor.slots()["legend"]


def test_every_sentence_is_listed_in_its_cluster(visitor):
    visitor.do("choose_example", key="sentences")
    visitor.do("explore", tool="run")
    clusters = [text(part) for part in visitor.slots()["panel"].split("<details")[1:]]
    _, places = np.unique(labels_of(visitor), return_inverse=True)
    assert all(
        s in clusters[at] for s, at in zip(visitor.state.dataset.sentences, places, strict=True)
    )
    assert "“honey”" in clusters[2]


def test_each_bar_of_the_silhouette_opens_a_run_that_has_it(visitor):
    visitor.do("explore", tool="clusters")
    pattern = r'label="(\d+) clusters: silhouette ([^"]+)".*"preference": ([^}]+)'
    bars = re.findall(pattern, visitor.slots()["panel"])
    assert len(bars) > 8
    assert "for 3 clusters" in panel(visitor)
    for clusters, score, preference in bars:
        visitor.do("open_preference", preference=float(preference))
        labels = labels_of(visitor)
        assert len(set(labels)) == int(clusters)
        assert number(silhouette_score(visitor.state.dataset.points, labels), 3) == score


def test_kmeans_is_charged_the_runs_price(new_visitor):
    visitor = new_visitor(setup_of(LINE, preference=-20))
    visitor.do("explore", tool="kmeans")
    assert "Squared distances 10 9.33" in panel(visitor)  # about 4/3 and 25/3, 14/3 each
    assert "k-means −49.33" in panel(visitor)
    assert "the same clusters as the run" in panel(visitor)


def test_the_worst_start_of_kmeans_can_be_shown(visitor):
    visitor.do("choose_example", key="unequal")
    visitor.do("explore", tool="kmeans")
    errors = []
    for worst in (False, True):
        visitor.do("show_restart", worst=worst)
        errors.append(float(re.search(r"Squared distances \S+ (\S+)", panel(visitor))[1]))
    assert errors[0] < errors[1]


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        ("travel", "only similarities"),
        ("sentences", "only similarities"),
        ("genes", "only squared"),
    ],
)
def test_kmeans_says_why_it_cannot_run(visitor, key, reason):
    visitor.do("choose_example", key=key)
    visitor.do("explore", tool="kmeans")
    assert reason in panel(visitor)


@pytest.mark.parametrize("tool", ["run", "kmeans", "clusters"])
@pytest.mark.parametrize(
    "setup",
    [
        setup_of([(1, 1)]),
        setup_of([(1, 1)] * 12),
        setup_of(LINE, preference=-20, damping=0),
        with_classes(setup_of(blobs(70), preference=0), map(str, range(70))),
        with_classes(setup_of(LINE), [""] * 6),
    ],
    ids=["one point", "copies", "unconverged", "all apart", "no class known"],
)
def test_judging_survives_degenerate_runs(new_visitor, caplog, setup, tool):
    visitor = new_visitor(setup)
    visitor.do("explore", tool=tool)
    assert not re.search(r"\bnan\b|could not", panel(visitor))
    assert (visitor.state.view.explore, caplog.records) == (tool, [])
