"""Handing work to someone else, or to oneself later: links, scenario files and kept data."""

from collections.abc import Sequence

from aplab.app.model.feature import Feature, commands_in
from aplab.app.model.state import State
from aplab.app.scene.markup import usual_html

from . import address_bar, commands, keeping
from .visit import Sharing


def sharing(others: Sequence[Feature], has_address: bool, class_address: str | None) -> Feature:
    """The other features add their own fields to a link."""
    return Feature(
        commands=commands_in(commands, keeping),
        part=lambda: Sharing(others, has_address, class_address),
        arrive=commands.arrive,
        reconcile=_keep_up,
        render=_render,
    )


def _keep_up(state: State) -> None:
    if not state.is_dragging:
        address_bar.keep_up(state)
        keeping.keep_up(state)


def _render(state: State) -> dict[str, object]:
    history = state.part(Sharing).history[1]
    return {"share": usual_html("share"), "remember-history": history, **address_bar.render(state)}
