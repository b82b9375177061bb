"""The stage with its legend and caption, as an SVG picture for slides."""

from textwrap import wrap
from typing import Any, Literal

import msgspec

from aplab.app.model.colours import class_key
from aplab.app.model.state import State
from aplab.app.scene import palette
from aplab.app.scene.arrows import what_is_drawn
from aplab.app.scene.frames import Frames, as_json, frame
from aplab.app.scene.markup import html
from aplab.app.scene.moment import Moment
from aplab.app.scene.words import caption, status_text

WIDTH, HEIGHT, LETTERS_IN_LINE = 900, 440, 88


def save_picture(state: State, /, kind: Literal["svg", "png"], preview: bool = False) -> None:
    """The browser turns the SVG into a PNG."""
    run, view = state.run, state.view.but(width=WIDTH, height=HEIGHT, window=None)
    frames, iteration = Frames(run, view), run.iteration_at(state.place)
    moment = Moment(run, view, frames.stage, iteration, state.place.phase, shows_preview=preview)
    sources = frames.backdrop() | frame(moment)["sources"]
    plain: dict[str, Any] = msgspec.json.decode(as_json(sources))
    svg = html(
        "slide",
        width=WIDTH,
        height=HEIGHT,
        palette=palette,
        heading="Preview" if preview else f"Iteration {iteration} · {status_text(moment)}",
        notes=[run.prepared.layout.note, what_is_drawn(moment)],
        key=class_key(view.shown_classes(run.dataset)),
        caption=wrap(caption(moment), LETTERS_IN_LINE),
        **{name: _rows(columns) for name, columns in plain.items()},
    )
    state.tell("picture", {"filename": f"affinity-propagation-{iteration}.{kind}", "svg": svg})


def _rows(columns: dict[str, list[object]]) -> list[dict[str, object]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
