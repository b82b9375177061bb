"""One HTML file that plays a run offline: the live page's player, with its updates recorded."""

import math
import zlib
from base64 import b64encode
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import cache
from time import monotonic
from typing import get_args

import msgspec
from markupsafe import Markup

from aplab.app.data.limits import MEGABYTE
from aplab.app.jobs import SLICE
from aplab.app.markup import html
from aplab.app.publisher import Publisher, Update
from aplab.app.scene.frames import Film, as_json, position_of
from aplab.app.sharing.address_bar import AddressBar
from aplab.app.sharing.recording import Recording
from aplab.app.sharing.reserving import Reserve, reserving
from aplab.app.state import Notice, Setup, State
from aplab.app.view import Phase, Place, Tab, View
from aplab.app.views.bundle import script

MOST_POINTS = 300
FEW_POINTS, LIMIT_FOR_FEW, LIMIT = 25, 4 * MEGABYTE, 20 * MEGABYTE
MOST_UNPACKED = 60 * MEGABYTE  # which the reader's browser has to hold
CELL_VALUES = ("cells", "values")  # shown on hovering over a matrix, and most of a frame's size

ONLY_A_RECORDING = Notice("This handout plays one run. To change it, open Affinity Lab.")


def check_count(count: int) -> None:
    if count > MOST_POINTS:
        raise ValueError(f"A handout takes at most {MOST_POINTS} points, and these are {count:,}.")


def handout(setup: Setup, view: View, place: Place) -> bytes:
    return next(filter(None, making_handout(setup, view, place)))


def making_handout(setup: Setup, view: View, place: Place) -> Iterator[bytes | None]:
    """Yields None while it works, and then the file."""
    check_count(len(setup.dataset))
    with closing(State(setup)) as state, reserving() as reserve:
        state.part(AddressBar).is_ours = False
        state.apply(setup, _handout_view(view))
        yield from _writing(state, place, reserve)


def _writing(state: State, place: Place, reserve: Reserve) -> Iterator[bytes | None]:
    while not state.run.finished:
        state.run.advance(monotonic() + SLICE)
        yield None

    recording = yield from _record(state, reserve)
    opening = {"tab": state.view.tab, "place": place.model_dump()}
    tabs = {}
    for tab in filter(state.view.shows, get_args(Tab)):
        tabs[tab] = yield from _settled_page(state, tab)
    notices = {
        name: html("notice", notice=notice, is_saving=False)
        for name, notice in (("refusal", ONLY_A_RECORDING), ("none", None))
    }
    for left_out in ((), CELL_VALUES):
        run = {**opening, "tabs": tabs, "notices": notices, **recording.contents(left_out)}
        file = html("handout", title=state.dataset.title, run=_packed(run), **_program()).encode()
        if len(file) <= (LIMIT_FOR_FEW if len(state.dataset) <= FEW_POINTS else LIMIT):
            yield file
            return
        yield None
    raise _too_large(state)


def _handout_view(view: View) -> View:
    """The visitor's choices of what to show, but not their tool or the shape of their screen."""
    shown = ("point", "candidate", "show_responsibility", "show_availability", "by_cluster")
    tab: Tab = "matrices" if view.tab == "matrices" else "why"
    return View(handout=True, tab=tab, enlarged=view.enlarged).but(
        **{name: getattr(view, name) for name in shown}
    )


def _record(state: State, reserve: Reserve) -> Generator[None, None, Recording]:
    film, recording = Film(state.run, state.view), Recording()
    for position in range(position_of(state.run.last, Phase.DECISION) + 1):
        frame = film.packed(position)
        assert frame is not None  # there was no deadline
        recording.add(msgspec.json.decode(frame))
        if recording.size > MOST_UNPACKED:
            raise _too_large(state)
        reserve(recording.size)
        yield
    return recording


def _settled_page(state: State, tab: Tab) -> Generator[None, None, Update]:
    """The first update that a visitor would get, had the page's charts all been worked out."""
    state.look(tab=tab)
    while True:
        update = Publisher(state).update(math.inf)
        if not (jobs := state.jobs.running()):
            return {part: update[part] for part in ("backdrop", "slots", "outline")}
        for job in jobs:
            while job.running:
                job.work(monotonic() + SLICE)
                yield


def _too_large(state: State) -> ValueError:
    return ValueError(
        f"This run is too large for a handout: {state.run.last:,} iterations of "
        f"{len(state.dataset):,} points. Use fewer points, or a damping that converges sooner."
    )


@cache
def _program() -> dict[str, str]:
    from bokeh.embed import json_item
    from bokeh.util.paths import static_path

    from aplab.app.views.plot import stage_plot

    core = (static_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8")
    return {
        "bokeh": _packed({"source": core, "plot": json_item(stage_plot())}),
        "player": Markup(script().replace("</script", r"<\/script")),
    }


def _packed(value: object) -> str:
    """As base64, in which nobody's text can close the script element around it."""
    return b64encode(zlib.compress(as_json(value))).decode()
