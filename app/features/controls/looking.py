"""Commands that change what is shown, not what is computed."""

from pydantic import NonNegativeInt

from aplab.app.model.state import State
from aplab.app.model.view import Tab, Tool

FREE_TO_CHANGE = {
    "show_responsibility",
    "show_availability",
    "enlarged",
    "by_cluster",
    "by_class",
    "refined",
}


def look(state: State, /, **changes: object) -> None:
    if not changes.keys() <= FREE_TO_CHANGE:
        raise ValueError("That is not a view option.")
    state.look(**changes)


def open_tab(state: State, /, tab: Tab) -> None:
    # A tool's controls live in one tab; it must not stay active out of sight.
    tool: Tool = state.view.tool if tab == "data" and state.view.tool != "pick" else "select"
    if tab == "explore" and state.view.explore == "beat" and not state.view.concealed:
        tool = "pick"
    state.look(tab=tab, tool=tool, refined=False)


def use_tool(state: State, /, tool: Tool) -> None:
    if tool in ("draw", "erase"):
        state.prepared.drawable_points()
        state.tell("reveal", ".scene")
    state.look(tool=tool, point=None, candidate=None)


def resize(state: State, /, width: int, height: int) -> None:
    state.look(width=min(max(width, 160), 2400), height=min(max(height, 160), 2400))


def select(state: State, /, point: object = None, candidate: object = None) -> None:
    """Select a message. With only one end given, keep the other or choose one."""
    asked = state.view.but(point=point, candidate=candidate)
    i, k = asked.point, asked.candidate
    if not asked.fits(len(state.dataset)):
        raise ValueError("There is no such point.")
    if i is None and k is not None:
        i = k if state.view.point is None else state.view.point
    if i is not None and k is None:
        k = _favourite(state, i) if state.view.candidate is None else state.view.candidate
    state.look(point=i, candidate=k)


def touch(state: State, /, point: NonNegativeInt | None = None) -> None:
    """A click on a point, or on the empty stage."""
    view = state.view
    if view.tool != "pick":
        is_new = point is not None and point != view.point and point < len(state.dataset)
        select(state, *((point, _favourite(state, point or 0)) if is_new else ()))
    elif point is not None:
        state.look(picks=sorted({*view.picks} ^ {point}))


def dismiss(state: State, /) -> None:
    state.notice = None


def refuse(state: State, /, reason: str) -> None:
    """Show why something was turned down before it got here."""
    raise ValueError(reason[:300])


def _favourite(state: State, i: int) -> int:
    """The candidate that i chooses now or, before any choice is shown, the most similar."""
    iteration = state.run.iteration_at(state.place)
    if iteration and not state.view.concealed:
        return int(state.run.history.records[iteration].choices[i])
    row = state.run.problem.s[i]
    row[i] = -1e300  # only if there is no other
    return int(row.argmax())
