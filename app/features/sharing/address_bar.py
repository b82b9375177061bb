"""Keeps one visitor's link up to date."""

from dataclasses import dataclass

from aplab.app.model.state import State

from .links import Link
from .scenes import SharedView
from .visit import Sharing


@dataclass
class AddressBar:
    view: SharedView | None = None
    link: Link | None = None


def keep_up(state: State) -> None:
    bar, view = state.part(AddressBar), SharedView.of(state)
    if state.part(Sharing).has_address and bar.view != view:
        bar.view, bar.link = view, Link.to(view, state.home.dataset)


def render(state: State) -> dict[str, object]:
    link = state.part(AddressBar).link
    # Apart, so that the data are not sent again with every move of a slider.
    return {"link-scene": link.scene, "link-data": link.data} if link else {}
