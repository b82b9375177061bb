"""Which points deserve a second look, and what to call them."""

from typing import NamedTuple

import numpy as np

from aplab.app.model.colours import UNDECIDED
from aplab.engine.explain import Availability, Decision, Responsibility

from .moment import Moment
from .palette import DECISION, INK, LOWERED, RESPONSIBILITY

MOST_VOTERS = 8
MOST_WEIGHTED = 60


class Role(NamedTuple):
    tag: str
    colour: str
    is_essential: bool = True  # its tag is written even where there is no room


def roles_in_selection(moment: Moment) -> dict[int, Role]:
    """The operands of the selected message, and the exemplars that refinement moved."""
    why = moment.explanation
    roles = _moved(moment) if moment.shows_refinement else {}
    if isinstance(why, Availability):
        for voter in why.supporters.tolist()[:MOST_VOTERS]:
            roles[voter] = Role(f"+{why.number(why.r[voter])}", RESPONSIBILITY, False)
    roles |= ends_of_selection(moment)
    if isinstance(why, Responsibility) and why.rival is not None:
        roles[why.rival] = Role("rival", UNDECIDED)
    if isinstance(why, Decision):
        if (candidate := moment.view.candidate) not in (None, why.i):
            roles[candidate or 0] = Role("candidate", INK)
        roles[why.winner] = Role("choice", DECISION)
    return roles


def ends_of_selection(moment: Moment) -> dict[int, Role]:
    why, selection = moment.explanation, moment.view.selection
    roles = {selection[0]: Role("", INK)} if selection else {}
    if isinstance(why, Responsibility | Availability):
        roles[why.k] = Role("candidate", INK, isinstance(why, Responsibility))
    return roles


def own_preferences(moment: Moment) -> dict[int, Role]:
    """Points whose preference is not the shared one: if many, those that differ most."""
    own, shared = moment.run.dataset.own_preferences, moment.run.preference
    if own is None:
        return {}
    weighted = np.flatnonzero(~np.isnan(own) & (own != shared))
    roles = {}
    for i in weighted[np.argsort(-np.abs(own[weighted] - shared))][:MOST_WEIGHTED].tolist():
        tag = {np.inf: "forced", -np.inf: "forbidden"}.get(own[i], moment.number(own[i]))
        sign, colour = ("▲", DECISION) if own[i] > shared else ("▼", LOWERED)
        roles[i] = Role(f"{sign} {tag}", colour, len(weighted) <= MOST_VOTERS)
    return roles


def _moved(moment: Moment) -> dict[int, Role]:
    before = set(moment.run.clustering(moment.iteration).exemplars.tolist())
    after = set(moment.clustering.exemplars.tolist())
    left, came = Role("was exemplar", INK, False), Role("new", DECISION)
    return dict.fromkeys(before - after, left) | dict.fromkeys(after - before, came)
