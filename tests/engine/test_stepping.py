"""Moving through a run, and what stays as it was."""

import copy
import pickle
import tracemalloc
from collections.abc import Callable

import numpy as np
import pandas as pd
import pytest

from aplab.engine import AffinityPropagation, Status, history, kernel, pruning, similarities
from aplab.engine.arrays import Floats

Blobs = Callable[[int, int], Floats]


@pytest.fixture(autouse=True, params=["plain", "pruned"])
def either_kernel(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(kernel, "PRUNED_POINTS", 0 if request.param == "pruned" else np.inf)
    monkeypatch.setattr(pruning, "CROWDED", 1.0)


def state(ap: AffinityPropagation) -> tuple[object, ...]:
    return ap.R.tobytes(), ap.A.tobytes(), ap.choices.tobytes(), ap.max_change, ap.status


def test_the_example_worked_by_hand(line: AffinityPropagation) -> None:
    assert (line.status, line.iteration, line.labels.tolist()) == (Status.READY, 0, [-1] * 6)
    why = line.step().explain()
    r, a = why.responsibility("A", "B"), why.availability("A", "B")
    assert [r.raw, r.value, a.raw, a.value] == pytest.approx([8, 4, -7, -3.5], abs=1e-3)
    assert line.status is Status.NO_EXEMPLARS_YET
    assert line.run().labels.tolist() == [1, 1, 1, 4, 4, 4]
    assert line.net_similarity == -50


def test_half_steps_send_one_kind_of_message_each(line: AffinityPropagation) -> None:
    before, after = line.seek(3).snapshot(), line.twin().seek(4)
    line.half_step()
    assert (line.halfway, line.iteration) == (True, 3)
    assert np.array_equal(line.R, after.R)
    assert np.array_equal(line.A, before.A)
    assert state(line.step()) == state(after)
    assert state(line.half_step().seek(4)) == state(after)


def test_iterating_yields_each_iteration_up_to_the_end(line: AffinityPropagation) -> None:
    snapshots = list(line)
    assert [s.iteration for s in snapshots] == list(range(1, line.iteration + 1))
    assert [s.converged for s in snapshots].index(True) == len(snapshots) - 1
    assert list(line.follow(0, 1)) == [(s.R[0, 1], s.A[0, 1]) for s in snapshots]
    assert line.step().converged
    assert line.history.end == len(snapshots)


def test_nothing_given_or_handed_out_changes(blobs: Blobs) -> None:
    S, preferences = similarities(blobs(12, 0)), np.full(12, -9.0)
    ap = AffinityPropagation.from_similarity(S, preferences).seek(5)
    arrays = [S, preferences, ap.S, ap.R, ap.A, ap.choices, ap.labels]
    copies = [array.copy() for array in arrays]
    ap.run().refined()
    ap.reset()
    assert all(map(np.array_equal, arrays, copies))
    assert [array.flags.writeable for array in arrays] == [True] * 2 + [False] * 5
    S[...] = 0
    assert np.array_equal(ap.S, copies[2])


def test_lists_arrays_and_frames_agree(blobs: Blobs) -> None:
    X = blobs(10, 0)
    forms = [X, X.tolist(), pd.DataFrame(X), np.asfortranarray(X)]
    assert len({state(AffinityPropagation(form).run()) for form in forms}) == 1


@pytest.mark.parametrize("budget", [0, 200_000, history.MEMORY_BUDGET])
@pytest.mark.parametrize("damping", [0.0, 0.5])
def test_rewinding_is_bit_for_bit(
    blobs: Blobs, monkeypatch: pytest.MonkeyPatch, budget: int, damping: float
) -> None:
    monkeypatch.setattr(history, "MEMORY_BUDGET", budget)
    monkeypatch.setattr(history, "RECORD_BUDGET", 0)
    ap = AffinityPropagation(blobs(12, 1), damping=damping)
    stops = [0, 1, 63, 64, 65, 300, 1000, 1001, 1030, 1300]
    first = {t: state(ap.seek(t)) for t in stops}
    twin = ap.twin()
    for t in np.random.default_rng(0).permutation(stops):
        assert state(ap.seek(t)) == state(twin.seek(t)) == first[t]
    assert ap.history.status(300) is ap.seek(300).status


def test_memory_stops_growing_however_far_a_run_goes(
    blobs: Blobs, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(history, "MEMORY_BUDGET", 200_000)
    monkeypatch.setattr(history, "RECORD_BUDGET", 0)
    ap = AffinityPropagation(blobs(20, 0), damping=0).seek(1100)
    tracemalloc.start()
    ap.seek(5000)
    grown, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert grown < 300_000
    assert len(ap.history.records) == ap.history.rule.max_iterations + 1


def test_twins_share_one_history(line: AffinityPropagation) -> None:
    alone = AffinityPropagation.from_similarity(line.S, -20, 0.5).run()
    twin = line.seek(4).twin()
    assert (twin.iteration, line.iteration) == (0, 4)
    while not line.finished:
        twin.seek(line.iteration + 1)
        line.step().step()
    assert line.history.end == alone.iteration
    assert [r.max_change for r in line.history.records[: alone.iteration + 1]] == [
        r.max_change for r in alone.history.records
    ]


def test_a_copied_run_carries_on_by_itself(line: AffinityPropagation) -> None:
    line.seek(3).half_step()
    copies = [copy.deepcopy(line), pickle.loads(pickle.dumps(line))]
    assert {state(other.run()) for other in copies} == {state(line.run())}


def test_the_notebook_display(line: AffinityPropagation) -> None:
    assert "ready" in line._repr_html_()
    html = line.run()._repr_html_()
    assert all(text in html for text in ("converged", "B (index 1)", "D, E, F", "−50"))
    assert "and 28 more" in AffinityPropagation(range(40), 0).run()._repr_html_()
