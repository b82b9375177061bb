"""The host inside a visitor's browser. `site/worker.js` brings it messages, and time to work."""

import gc
import logging
import pickle
from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic
from typing import NamedTuple

import numpy as np
from jinja2 import ModuleLoader

from aplab.app.features.lessons.format import Lesson
from aplab.app.features.lessons.library import Library
from aplab.app.hosts.handout import Player, writing_handout
from aplab.app.model.host import Host
from aplab.app.model.setup import Setup
from aplab.app.scene.frames import as_json
from aplab.app.scene.markup import templates
from aplab.app.session import Message, Session, page_features
from aplab.assets import FOLDER
from aplab.engine.solver import Program, Solution, solver

SLICE = 0.008  # seconds of work between chances to take a message

Highs = Callable[[dict[str, object], float], tuple[Sequence[float], bool, float]]


class ReadLibrary(Library):
    """Lessons that were read and checked when the site was built."""

    def __init__(self, lessons: dict[str, Lesson]) -> None:
        self._lessons = lessons

    @property
    def lessons(self) -> dict[str, Lesson]:
        return self._lessons


class Course(NamedTuple):
    """What one site has that another need not."""

    home: Setup
    library: Library
    handout_script: str


class SiteHost(Host):
    has_sandbox = True


class Worker:
    def __init__(self, course: bytes, bokeh: bytes, highs: Highs) -> None:
        templates.loader = ModuleLoader(FOLDER / "templates")  # which the build has compiled
        home, library, script = pickle.loads(course)
        write_handout = partial(writing_handout, player=lambda: Player(bokeh, script))
        self._session = Session(page_features(library, write_handout), home, SiteHost())
        solver.set(partial(_with_highs, highs))
        logging.getLogger("aplab").addFilter(_stop_if_out_of_memory)
        gc.freeze()  # the libraries stay for good, so the collector need not keep visiting them

    @property
    def is_busy(self) -> bool:
        return self._session.is_busy

    def handle(self, text: str) -> None:
        self._session.handle(Message.model_validate_json(text))

    def work(self) -> str | None:
        update = self._session.work(monotonic() + SLICE)
        return as_json(update).decode() if update else None


def _with_highs(highs: Highs, program: Program, time_limit: float) -> Solution:
    x, is_optimal, gap = highs(program._asdict(), time_limit)
    return Solution(np.array(list(x)) if len(x) else None, is_optimal, gap)


def _stop_if_out_of_memory(record: logging.LogRecord) -> bool:
    """The session would carry on, but only a new worker gets its memory back."""
    if record.exc_info and isinstance(error := record.exc_info[1], MemoryError):
        raise MemoryError from error
    return True
