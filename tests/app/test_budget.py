import pytest

from aplab.app.data.limits import MEGABYTE
from aplab.app.hosts.panel.budget import Budget, Visit, default_megabytes
from aplab.app.model.setup import Setup, Source
from aplab.app.model.state import State

LARGE = Setup.of_example(Source("groups", 2000))


def test_a_refused_claim_leaves_the_old_one():
    budget = Budget(100 * MEGABYTE)
    first, second = Visit(budget), Visit(budget)
    budget.claim(first, "run", 50 * MEGABYTE)
    budget.claim(second, "run", 20 * MEGABYTE)
    with pytest.raises(ValueError, match="no room"):
        budget.claim(second, "run", 40 * MEGABYTE)
    assert budget.used == 70 * MEGABYTE


def test_large_claims_leave_room_for_latecomers():
    budget = Budget(100 * MEGABYTE)
    large, late = Visit(budget), Visit(budget)
    budget.claim(large, "run", 80 * MEGABYTE)
    with pytest.raises(ValueError, match="no room"):
        budget.claim(large, "run", 81 * MEGABYTE)
    budget.claim(late, "visit", 2 * MEGABYTE)
    budget.claim(large, "run", 79 * MEGABYTE)  # over the share by now, but it asks for no more


def test_claims_end_with_the_visit():
    budget = Budget(100)
    budget.claim(Visit(budget), "run", 2)
    assert budget.used == 0


def test_large_data_are_refused_before_they_are_allocated(new_visitor, monkeypatch):
    visitor = new_visitor(host=Visit(Budget(100 * MEGABYTE)))
    before = visitor.state.setup
    monkeypatch.setattr("aplab.app.model.state.prepare", lambda *_: pytest.fail("it was allocated"))
    assert "no room" in visitor.do("reshape", size=2000)
    assert visitor.state.setup is before


def test_room_returns_when_another_visitor_shrinks():
    budget = Budget(float("inf"))
    first, second = State(None, Visit(budget)), State(None, Visit(budget))
    first.apply(LARGE)
    budget.limit = 1.5 * budget.used
    first.apply(LARGE.with_settings(damping=0.9))  # a slider needs no more room
    with pytest.raises(ValueError, match="no room"):
        second.apply(LARGE)
    first.apply(first.home)
    first.host.settle(first, is_receiving=False)
    second.apply(LARGE)


def test_a_setup_that_fails_keeps_no_claim():
    budget = Budget(float("inf"))
    state = State(None, Visit(budget))
    before = budget.used
    with pytest.raises(ValueError, match="finite"):
        state.apply(LARGE.with_settings(preference=1e300))
    state.host.settle(state, is_receiving=False)
    assert budget.used == before


@pytest.mark.parametrize(
    ("limit", "megabytes"),
    [("max", 2000), ("8000000000", 2000), ("2500000000", 1500), ("600000000", 200)],
)
def test_the_default_budget_fits_a_container(limit, megabytes, tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text(f"{limit}\n")
    monkeypatch.setattr("aplab.app.hosts.panel.budget.CONTAINER_LIMITS", [tmp_path / "memory.max"])
    assert default_megabytes() == megabytes
