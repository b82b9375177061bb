"""A finished run as a story: an eventful part, which gets the time and the room, and a tail."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aplab.engine import Status
from aplab.engine.arrays import Floats

from .run import Run

EVENTFUL_WIDTH = 0.78  # of the timeline
AFTERMATH = 3  # iterations after the last change of mind that still count as eventful
STORY_MS, TAIL_MS = 12_000, 1800
BRISK_MS, LEISURELY_MS, QUICKEST_MS = 200, 700, 16
FEW_ELECTIONS = 12


class Story(NamedTuple):
    eventful: int  # the last iteration of that part
    elections: list[int]  # the iterations at which the exemplars change
    spots: Floats  # where each iteration lies on the timeline, from 0 to 1
    dwell: Floats  # how long Play stays on it, in milliseconds


def story(run: Run) -> Story:
    last, elections, eventful = max(run.last, 1), [], 0
    for iteration, (before, now) in enumerate(pairwise(run.history.records[: last + 1]), 1):
        if now.choices is not before.choices and (now.choices != before.choices).any():
            eventful = min(iteration + AFTERMATH, last)
            if (now.is_exemplar != before.is_exemplar).any():
                elections.append(iteration)
    if run.history.status(run.last) is not Status.CONVERGED or not eventful:
        eventful = last
    width = max(EVENTFUL_WIDTH, eventful / last)
    spots = np.interp(np.arange(last + 1), [0, eventful, last], [0, width, 1])
    dwell = np.full(last + 1, np.clip(STORY_MS / eventful, BRISK_MS, LEISURELY_MS))
    dwell[elections if len(elections) <= FEW_ELECTIONS else []] *= 2
    dwell[eventful + 1 :] = np.clip(TAIL_MS / max(last - eventful, 1), QUICKEST_MS, BRISK_MS)
    return Story(eventful, elections, spots.round(4), dwell.round())
