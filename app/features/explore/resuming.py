"""What was asked of the Explore tools, brought back after a reload or a lost connection."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from time import monotonic

import numpy as np
from pydantic import TypeAdapter

from aplab.app.data.settings import Settings
from aplab.app.model.jobs import Work
from aplab.app.model.prepared import prepare
from aplab.app.model.run import Run
from aplab.app.model.state import State

from .exploring import Colouring, Exploring
from .summary import Summary, summary_of

Remembered = tuple[float, Colouring, int | None, Settings | None, list[float] | None]


def remembered(state: State) -> dict[str, str]:
    exploring = state.part(Exploring)
    pinned = (
        exploring.pinned if exploring.pinned and exploring.pinned.is_about(state.dataset) else None
    )
    own = (
        None
        if pinned is None or pinned.own_preferences is None
        else pinned.own_preferences.tolist()
    )
    wanted = exploring.wanted_clusters.get(state.prepared.id)
    fields = [_mark(state), exploring.colouring, wanted, pinned and asdict(pinned.settings), own]
    return {"remember-explore": exploring.to_resume or json.dumps(fields)}


def arrive(state: State, stored: Mapping[str, str]) -> None:
    state.part(Exploring).to_resume = stored.get("explore", "")


def resume(state: State) -> None:
    """The pinned run has to be run again."""
    exploring = state.part(Exploring)
    if not exploring.to_resume:
        return
    with suppress(ValueError):
        fields = TypeAdapter(Remembered).validate_python(json.loads(exploring.to_resume))
        mark, exploring.colouring, wanted, settings, own = fields
        if mark == _mark(state):
            exploring.wanted_clusters = {state.prepared.id: wanted} if wanted else {}
            if settings:
                job = state.jobs.want("pin", Work(0, partial(_running, state, settings, own)))
                if job.running:
                    return
                exploring.pinned = job.latest
    exploring.to_resume = ""


def _running(state: State, settings: Settings, own: list[float] | None) -> Iterator[Summary | None]:
    dataset = state.dataset.weighted(None if own is None else np.array(own))
    run = Run(prepare(dataset, settings, state.host.cache), settings)
    while not run.finished:
        run.advance(monotonic())
        yield summary_of(run)


def _mark(state: State) -> float:
    """Tells whether the address still leads to the same data."""
    return float(np.nan_to_num(state.dataset.values[:50, :50], neginf=0).sum()) + len(state.dataset)
