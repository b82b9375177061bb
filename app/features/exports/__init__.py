"""Taking results out: tables, pictures, a script and the offline handout."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from typing import Literal, NamedTuple

from aplab.app.model.downloads import File, prepare
from aplab.app.model.feature import Feature
from aplab.app.model.host import Host
from aplab.app.model.setup import PASTED, Setup
from aplab.app.model.state import Notice, State
from aplab.app.model.view import Place, View

from .original import Original
from .results import assignments_csv, zipping_matrices
from .slide import save_picture
from .snippet import sklearn_snippet

WriteHandout = Callable[[Setup, View, Place, Host], Iterator[bytes | None]]


class Handouts(NamedTuple):
    write: WriteHandout | None  # it takes a session of its own, so a host has to supply it


def save(state: State, /, what: Literal["assignments", "matrices", "snippet"]) -> None:
    run, iteration, host = state.run, state.run.iteration_at(state.place), state.host
    is_early = what == "assignments" and not len(run.clustering(iteration).exemplars)
    original = _original(state.setup) if what == "snippet" else None

    def assignments() -> Iterator[File | None]:
        """Every iteration's choices are on record, so this needs no replay."""
        while is_early and not run.finished:
            run.advance(-math.inf)
            yield None
        at = run.last if is_early else iteration
        table = assignments_csv(run.dataset, run.clustering(at), run.history.records[at].choices)
        yield f"assignments-{at}.csv", table

    def replayed() -> Iterator[File | None]:
        ap = run.twin()
        while not ap.finished and (what == "snippet" or ap.iteration < iteration):
            ap.step()
            yield None
        if what == "snippet":
            yield sklearn_snippet(run.dataset, run.settings, ap, original)
            return
        file = BytesIO()
        for _ in zipping_matrices(run.dataset, ap, file):
            host.admit_text(file.tell())
            yield None
        yield f"matrices-{iteration}.zip", file.getvalue()

    prepare(state, assignments if what == "assignments" else replayed)
    if is_early:
        state.notice = Notice(
            "There are no clusters at this iteration, so these are the final ones."
        )


def _original(setup: Setup) -> Original | None:
    with suppress(ValueError):  # the browser may no longer have it
        if setup.file and setup.title not in (PASTED, "-"):
            return Original(setup.file.content(), setup.file.how.options)
    return None


def save_handout(state: State, /) -> None:
    if (write := state.part(Handouts).write) is None:
        raise ValueError("Handouts cannot be made here.")
    steps = write(state.setup, state.view, state.place, state.host)
    prepare(state, lambda: (("affinity-propagation.html", f) if f else None for f in steps))


def exports(write_handout: WriteHandout | None) -> Feature:
    return Feature(
        (save, save_picture, save_handout), lambda: Handouts(write_handout), reveals_results=True
    )
