"""Keeps one visitor's link up to date, and has their browser keep data too large for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import PAGE_BYTES
from aplab.app.model.host import Host
from aplab.app.model.jobs import Work
from aplab.app.model.state import Notice, State
from aplab.app.scene.markup import html

from .datasets import count_numbers, data_of
from .links import Link
from .packing import MOST_UNPACKED, TEXT_OF_NUMBER, as_text, pack
from .scenes import SharedView
from .visit import Sharing

NOT_KEPT = Notice("These data are too large to be kept: reloading the page would lose them.")


@dataclass
class AddressBar:
    view: SharedView | None = None
    link: Link | None = None


def keep_up(state: State) -> None:
    sharing, bar, view = state.part(Sharing), state.part(AddressBar), SharedView.of(state)
    if not sharing.has_address:
        return
    if bar.link is None or bar.view != view:
        bar.view, bar.link = view, Link.to(view, state.home.dataset)
    sharing.kept &= set(bar.link.needs_browser)  # the browser clears out data that are not in use
    for name in bar.link.needs_browser.keys() - sharing.kept:
        steps = partial(_packing, bar.link.needs_browser[name], state.host)
        if (job := state.jobs.want(f"keep {name}", Work(name, steps))).running:
            continue
        sharing.kept.add(name)
        if job.latest:
            state.tell("keep", {"digest": name, "packed": job.latest})
        else:
            state.notice = NOT_KEPT


def render(state: State) -> dict[str, object]:
    link = state.part(AddressBar).link
    # Apart, so that the data are not sent again with every move of a slider.
    parts = {"link-scene": link.scene, "link-data": link.data} if link else {}
    return {"share": html("share"), **parts}


def _packing(dataset: Dataset, host: Host) -> Iterator[str | None]:
    host.admit_text(TEXT_OF_NUMBER * count_numbers(dataset))
    text = as_text(data_of(dataset))
    yield None
    if len(text) <= MOST_UNPACKED and len(packed := pack(text)) <= PAGE_BYTES * 4 // 3:
        yield packed
