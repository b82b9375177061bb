"""What a visitor can do in the Explore tab and on the slider's curve."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt

from aplab.app.model.state import State
from aplab.app.model.undo import remember
from aplab.app.model.view import ExploreTool, Place

from . import curve, landscape
from .exploring import Colouring, Exploring
from .summary import summary_of


def explore(state: State, /, tool: ExploreTool) -> None:
    state.look(tab="explore", explore=tool, tool="select", refined=False)
    if tool == "beat":
        pick_exemplars(state, state.view.picks)
    elif tool in ("run", "kmeans"):  # they speak of the end, so the plot shows it too
        state.go_to(Place(at_end=True))


def run_survey(state: State, /, of: Literal["curve", "map"], running: bool = True) -> None:
    """Start, stop or resume filling in the curve or the map."""
    survey = curve.survey(state) if of == "curve" else landscape.survey(state)
    state.part(Exploring).go_ahead[survey] = running


def colour_map(state: State, /, by: Colouring) -> None:
    state.part(Exploring).colouring = by


def open_cell(
    state: State, /, row: NonNegativeInt | None = None, column: NonNegativeInt | None = None
) -> None:
    """Go to the end of a cell's run. What is not given stays as it is."""
    survey = landscape.survey(state)
    nearest = landscape.nearest_cell(state, survey)
    row, column = nearest[0] if row is None else row, nearest[1] if column is None else column
    if row >= len(survey.dampings) or column >= len(survey.preferences):
        raise ValueError("The map has no such cell.")
    _show_end(state, preference=survey.preferences[column], damping=survey.dampings[row])


def climb_map(state: State, /, height: NonNegativeInt) -> None:
    """Rows count from the top, but the up arrow raises a slider's value."""
    open_cell(state, row=max(len(landscape.survey(state).dampings) - 1 - height, 0))


def pin_run(state: State, /, pinned: bool = True) -> None:
    summary = summary_of(state.run) if pinned else None
    if pinned and summary is None:
        raise ValueError("A run can be pinned once it has ended.")
    state.part(Exploring).pinned = summary


def swap_pinned(state: State, /) -> None:
    """Put the pinned run on the stage, and pin the one that was there."""
    exploring, leaving = state.part(Exploring), summary_of(state.run)
    pinned = exploring.pinned
    if pinned is None or not pinned.is_about(state.dataset):
        raise ValueError("No run of these data is pinned.")
    dataset = state.dataset.weighted(pinned.own_preferences)
    with nullcontext() if dataset is state.dataset else remember(state):
        setup = replace(state.setup, dataset=dataset, settings=pinned.settings)
        state.apply(setup, state.view.but(window=None))
    state.go_to(Place(at_end=True))
    exploring.pinned = leaving or pinned


def find_clusters(state: State, /, clusters: Annotated[int, Field(ge=1)] | None = None) -> None:
    """Without a number, stop searching."""
    if clusters and clusters > len(state.dataset):
        raise ValueError(f"There cannot be more clusters than points ({len(state.dataset):,}).")
    state.part(Exploring).wanted_clusters = {state.prepared.id: clusters} if clusters else {}


def open_found(state: State, /, preference: float) -> None:
    # The search is for runs that truly converge, which the naive rule might cut short.
    _show_end(state, preference=preference, naive_stop=False)


def open_preference(state: State, /, preference: float) -> None:
    _show_end(state, preference=preference)


def show_restart(state: State, /, worst: bool) -> None:
    state.part(Exploring).shows_worst_means = worst


def pick_exemplars(state: State, /, points: tuple[NonNegativeInt, ...] = ()) -> None:
    state.look(tool="pick", picks=sorted(set(points)), point=None, candidate=None)


def reveal_exemplars(state: State, /, points: tuple[NonNegativeInt, ...]) -> None:
    pick_exemplars(state, points)
    state.hand_over()


def toggle_pick(state: State, /, point: NonNegativeInt) -> None:
    pick_exemplars(state, tuple({*state.view.picks} ^ {point}))


def show_refinement(state: State, /, shown: bool) -> None:
    state.look(refined=shown, tool="select")
    state.go_to(Place(at_end=True))


def _show_end(state: State, **settings: object) -> None:
    state.apply(state.setup.with_settings(**settings))
    state.go_to(Place(at_end=True))
