"""Commands that add, move and delete points."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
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


@dataclass
class Drag:
    is_under_way: bool = False  # so that Undo takes back all of it


def start_drawing(state: State, /) -> None:
    """A clean sheet. A run needs one point, so it has one."""
    sheet = Dataset("My points", ("A",), np.zeros((1, 2)), columns=("x", "y"))
    with remember(state):
        state.start_over(Setup(sheet, Settings(damping=state.settings.damping)))
    state.look(tool="draw", window=(0.0, 0.0, 14.0))
    state.tell("reveal", ".scene")


def add_point(state: State, /, x: float, y: float) -> None:
    dataset = state.dataset
    if len(dataset) >= PAGE_POINTS:
        raise ValueError(f"The page takes at most {PAGE_POINTS:,} points.")
    points, position = _with_room_for(state, x, y)
    zoom = Stage(state.prepared.layout.xy, state.view).zoom
    if np.abs(points - position).max(axis=1).min() * zoom < SAME_SPOT:
        return
    taken = set(dataset.names)
    name = next(name for name in map(letter_name, count()) if name not in taken)
    longer = dataset.picked([*range(len(dataset)), -1])
    with remember(state, is_edit=True):
        _edit(state, replace(longer, names=(*dataset.names, name)), np.vstack([points, position]))


def move_point(state: State, /, point: NonNegativeInt, x: float, y: float) -> None:
    points, position = _with_room_for(state, x, y)
    points[_existing(state, point)] = position
    drag = state.part(Drag)
    with nullcontext() if drag.is_under_way else remember(state, is_edit=True):
        _edit(state, state.dataset, points)
    drag.is_under_way = state.is_dragging


def delete_point(state: State, /, point: NonNegativeInt) -> None:
    if len(state.dataset) == 1:
        raise ValueError("The last point has to stay: there would be nothing to cluster.")
    points = np.delete(state.prepared.drawable_points(), _existing(state, point), axis=0)
    rest = state.dataset.picked([item for item in range(len(state.dataset)) if item != point])
    with remember(state, is_edit=True):
        _edit(state, rest, points)


def _edit(state: State, items: Dataset, points: Floats) -> None:
    """`items` says which the points are, but not where."""
    edited = Dataset(
        "My points" if state.setup.source else items.title,
        items.names,
        points,
        columns=(*items.columns, "y")[: points.shape[1]],
        classes=items.classes,
        rows=items.rows,
        own_preferences=items.own_preferences,
    )
    # The stage holds still, so that a point stays where it was put.
    window = Stage(state.prepared.layout.xy, state.view).window
    view = state.view.but(window=window)
    if items.names != state.dataset.names:
        view = view.but(point=None, candidate=None, picks=())
    setup = replace(state.setup, dataset=edited, source=None)
    is_exercise = state.aside and view.tool == "select"  # a lesson's points, merely moved
    state.apply(setup if is_exercise else setup.as_own(), view)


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
