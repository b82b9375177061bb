"""The run that a bare address opens, recorded so that it plays while Python is still loading."""

import zlib
from collections import deque
from typing import Any

from aplab.app.features.lessons.library import Library
from aplab.app.hosts.handout import answer
from aplab.app.model.setup import Setup
from aplab.app.model.view import Phase
from aplab.app.scene.frames import as_json, position_of
from aplab.app.session import Message, Session, page_features

STAGES = ((980, 460), (780, 460), (680, 460), (380, 300))  # from a wide window to a phone
MOST_BYTES = 100_000  # for one stage, compressed; further frames wait for Python


def openings(home: Setup, library: Library) -> bytes:
    """For each size of stage, the answer to `arrive` with the frames that follow."""
    session, page = Session(page_features(library), home), dict[str, Any](slots={})
    recorded = []
    for width, height in STAGES:
        arrival = Message(do="arrive", arguments={"width": width, "height": height, "stored": {}})
        deque(answer(session, arrival, page))
        recorded.append(page | {"events": [], "frames": _frames(session, dict(page))})
    return as_json(recorded)


def _frames(session: Session, page: dict[str, Any]) -> list[object]:
    frames, size, compressor = [], 0, zlib.compressobj()
    # Decisions first, since only slow motion shows the other phases.
    for phase in reversed(Phase):
        for iteration in range(session.state.run.last + 1):
            wanted = [position_of(iteration, phase)]
            request = Message(generation=page["outline"]["generation"], positions=wanted)
            deque(answer(session, request, page))
            frames += page["frames"]
            size += len(compressor.compress(as_json(page["frames"])))
            if size > MOST_BYTES:
                return frames
    return frames
