"""At iteration 0, moving a point or a slider shows how the run will end."""

from dataclasses import dataclass

from aplab.app.model.feature import Feature
from aplab.app.model.setup import Setup
from aplab.app.model.state import State
from aplab.app.scene.frames import frame
from aplab.app.scene.moment import Moment
from aplab.app.scene.stage import Stage


@dataclass
class Preview:
    setup: Setup | None = None
    jumps: int = 0  # opening other data moves the cursor, and a small change does not
    is_owed: bool = False


def _preview(state: State) -> None:
    seen, run, view, place = state.part(Preview), state.run, state.view, state.place
    seen.is_owed |= seen.setup is not None and seen.setup is not state.setup
    seen.is_owed &= seen.jumps == state.jumps and not (place.iteration or place.at_end)
    seen.setup, seen.jumps = state.setup, state.jumps
    if seen.is_owed and run.finished and view.tool != "pick":
        seen.is_owed, stage = False, Stage(run.prepared.layout.xy, view)
        state.tell("preview", frame(Moment(run, view, stage, 0, place.phase, shows_preview=True)))


PREVIEW = Feature(reconcile=_preview, reveals_results=True)
