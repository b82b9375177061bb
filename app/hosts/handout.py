"""One HTML file that plays a run offline: the live page's player, with its updates recorded."""

import zlib
from base64 import b64encode
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import cache
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from aplab.app.data.limits import MEGABYTE
from aplab.app.model.host import Host
from aplab.app.model.setup import Setup
from aplab.app.model.state import Notice
from aplab.app.model.view import Phase, Place, View
from aplab.app.scene.frames import as_json, position_of
from aplab.app.scene.markup import html
from aplab.app.session import WATCHING, Message, Session

from . import bundle
from .recording import Recording

SLICE = 0.02  # seconds of work between yields
MOST_POINTS = 300
FEW_POINTS, LIMIT_FOR_FEW, LIMIT = 25, 4 * MEGABYTE, 20 * MEGABYTE
MOST_UNPACKED = 60 * MEGABYTE  # which the reader's browser has to hold
CELL_VALUES = ("cells", "values")  # shown on hovering over a matrix, and most of a frame's size

ONLY_A_RECORDING = Notice("This handout plays one run. To change it, open Affinity Lab.")


class Player(NamedTuple):
    """Making these takes Bokeh's Python side, so a host without it brings them along."""

    bokeh: bytes  # compressed
    script: str


@cache
def bundled_player() -> Player:
    return Player(zlib.compress(bundle.bokeh()), bundle.inline_script("handout"))


def check_count(count: int) -> None:
    if count > MOST_POINTS:
        raise ValueError(f"A handout takes at most {MOST_POINTS} points, and these are {count:,}.")


def handout(setup: Setup, view: View, place: Place) -> bytes:
    return next(filter(None, writing_handout(setup, view, place, Host())))


def writing_handout(
    setup: Setup,
    view: View,
    place: Place,
    host: Host,
    player: Callable[[], Player] = bundled_player,
) -> Iterator[bytes | None]:
    """Yields None while it works, and then the file."""
    check_count(len(setup.dataset))
    session = Session(WATCHING, replace(setup, own=None), host)
    page: dict[str, Any] = {"slots": {}}
    # The visitor's choices of what to show, but not their tool or the shape of their screen.
    kept = {"point", "candidate", "show_responsibility", "show_availability"}
    kept |= {"by_cluster", "by_class", "enlarged"}
    session.state.look(handout=True, **view.model_dump(include=kept))
    tabs = {}
    for tab in ("matrices", "why"):
        yield from answer(session, Message(do="open_tab", arguments={"tab": tab}), page)
        tabs[tab] = {part: page[part] for part in ("backdrop", "slots", "outline")}
    recording = yield from _record(session, page, host)
    run = {
        "tab": view.tab if view.tab in tabs else "why",
        "place": place.model_dump(),
        "tabs": tabs,
        "refusal": html("notice", notice=ONLY_A_RECORDING),
    }
    program = {"bokeh": b64encode(player().bokeh).decode(), "player": player().script}
    for left_out in ((), CELL_VALUES):
        recorded = _packed(run | recording.contents(left_out))
        file = html("handout", title=setup.dataset.title, run=recorded, **program).encode()
        if len(file) <= (LIMIT_FOR_FEW if len(setup.dataset) <= FEW_POINTS else LIMIT):
            yield file
            return
        yield None
    raise _too_large(session)


def answer(session: Session, message: Message, page: dict[str, Any]) -> Iterator[None]:
    """Bring the page up to date as a player would, once all the work is done."""
    session.handle(message)
    page["frames"] = []
    while session.is_busy:
        update = msgspec.json.decode(as_json(session.work(monotonic() + SLICE)))
        slots, frames = update.get("slots", {}), update.get("frames", [])
        page |= update | {"slots": page["slots"] | slots, "frames": page["frames"] + frames}
        yield


def _record(session: Session, page: dict[str, Any], host: Host) -> Generator[None, None, Recording]:
    recording, generation = Recording(), page["outline"]["generation"]
    for position in range(position_of(session.state.run.last, Phase.DECISION) + 1):
        yield from answer(session, Message(generation=generation, positions=[position]), page)
        recording.add(page["frames"][0][1])
        if recording.size > MOST_UNPACKED:
            raise _too_large(session)
        host.admit_text(recording.size)
    return recording


def _too_large(session: Session) -> ValueError:
    run = session.state.run
    return ValueError(
        f"This run is too large for a handout: {run.last:,} iterations of "
        f"{len(run.dataset):,} points. Use fewer points, or a damping that converges sooner."
    )


def _packed(value: object) -> str:
    """As base64, in which nobody's text can close the script element around it."""
    return b64encode(zlib.compress(as_json(value))).decode()
