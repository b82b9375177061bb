"""Commands that add, move and delete points."""

from dataclasses import replace
from itertools import count

import numpy as np
from pydantic import NonNegativeInt

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import PAGE_POINTS
from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup
from aplab.app.model.state import Notice, State
from aplab.app.model.undo import remember
from aplab.app.scene.stage import Stage
from aplab.engine.arrays import Floats
from aplab.engine.notation import letter_name

ON_THE_LINE = 25  # pixels within which a point of one-column data stays on its line
SAME_SPOT = 5  # pixels within which a click is the second of a double click


def start_drawing(state: State, /) -> None:
    """A clean sheet. A run needs one point, so it has one."""
    sheet = Dataset("My points", ("A",), np.zeros((1, 2)), columns=("x", "y"))
    with remember(state):
        state.start_over(Setup(sheet, Settings(damping=state.settings.damping)))
    state.look(tool="draw", window=(0.0, 0.0, 14.0))


def add_point(state: State, /, x: float, y: float) -> None:
    dataset, own = state.dataset, state.dataset.own_preferences
    if len(dataset) >= PAGE_POINTS:
        raise ValueError(f"The page takes at most {PAGE_POINTS:,} points.")
    points, position = _with_room_for(state, x, y)
    zoom = Stage(state.prepared.layout.xy, state.view).zoom
    if np.abs(points - position).max(axis=1).min() * zoom < SAME_SPOT:
        return
    taken = set(dataset.names)
    name = next(name for name in map(letter_name, count()) if name not in taken)
    _edit(
        state,
        np.vstack([points, position]),
        (*dataset.names, name),
        None if own is None else np.append(own, np.nan),
    )


def move_point(state: State, /, point: NonNegativeInt, x: float, y: float) -> None:
    points, position = _with_room_for(state, x, y)
    points[_existing(state, point)] = position
    _edit(state, points, state.dataset.names, state.dataset.own_preferences)


def delete_point(state: State, /, point: NonNegativeInt) -> None:
    names, own = state.dataset.names, state.dataset.own_preferences
    if len(names) == 1:
        raise ValueError("The last point has to stay: there would be nothing to cluster.")
    points = np.delete(state.prepared.drawable_points(), _existing(state, point), axis=0)
    own = None if own is None else np.delete(own, point)
    _edit(state, points, names[:point] + names[point + 1 :], own)


def _edit(state: State, points: Floats, names: tuple[str, ...], own: Floats | None) -> None:
    dataset = state.dataset
    columns = (*dataset.columns, "y")[: points.shape[1]]
    title = "My points" if state.setup.source else dataset.title
    edited = Dataset(title, names, points, columns=columns, own_preferences=own)
    # The stage holds still, so that a point stays where it was put.
    window = Stage(state.prepared.layout.xy, state.view).window
    view = state.view.but(window=window, point=None, candidate=None, picks=())
    with remember(state, is_edit=True):
        state.apply(replace(state.setup, dataset=edited).as_own(), view)


def _with_room_for(state: State, x: float, y: float) -> tuple[Floats, Floats]:
    """A copy of the points and a stage position as coordinates, in the same number of columns."""
    points, stage = state.prepared.drawable_points(), Stage(state.prepared.layout.xy, state.view)
    position = stage.to_data(x, y)
    if points.shape[1] == 1 and abs(position[1]) * stage.zoom < ON_THE_LINE:
        return points.copy(), position[:1]
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])]), position


def _existing(state: State, point: int) -> int:
    if point >= len(state.dataset):
        raise ValueError("There is no such point.")
    return point


def delete_data(state: State, /) -> None:
    """Take the open data set out of the menu and the browser. Undo brings it back."""
    if (key := state.setup.own) is None:
        raise ValueError("Only your own data can be deleted.")
    title = state.dataset.title
    with remember(state):
        state.start_over(state.home)
    del state.own[key]
    state.notice = Notice(f"Deleted “{title}”. Undo brings it back until you leave this page.")
