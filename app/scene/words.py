"""The status and the one-sentence caption, both worked out from the run."""

from collections.abc import Sequence

import numpy as np

from aplab.app.data.words import listed
from aplab.app.model.view import Phase
from aplab.engine import Status
from aplab.engine.arrays import Indices
from aplab.engine.explain import Availability, Decision, Responsibility
from aplab.engine.notation import counted, significant

from .moment import Moment

AMPLE_DAMPING = 0.9  # a run that swings even then is seldom helped by more


def status_text(moment: Moment) -> str:
    exemplars = counted(
        int(moment.run.history.records[moment.decided].is_exemplar.sum()), "exemplar"
    )
    naive = moment.run.settings.naive_stop
    remedy = "raise damping" if moment.run.settings.damping < AMPLE_DAMPING else "move preference"
    return {
        Status.READY: "Ready",
        Status.NO_EXEMPLARS_YET: "Running · no exemplars yet",
        Status.RUNNING: f"Running · {exemplars} so far",
        Status.OSCILLATING: f"Oscillating · {remedy}",
        Status.CONVERGED: f"{'Naive stop' if naive else '✓ Converged'} · {exemplars}",
        Status.DID_NOT_CONVERGE: "Did not converge",
    }[moment.status]


def caption(moment: Moment) -> str:
    if moment.shows_picks:
        return _picks(moment)
    if moment.iteration == 0:
        return "Every message starts at zero. Press Step to send the first ones, or Play."
    if moment.shows_refinement:
        return _refinement(moment)
    if moment.status is Status.DID_NOT_CONVERGE:
        return f"No agreement after {moment.iteration:,} iterations: {_advice(moment)}."
    why = moment.explanation
    if isinstance(why, Responsibility):
        return _one_responsibility(why)
    if isinstance(why, Availability):
        return _one_availability(why)
    if isinstance(why, Decision):
        return why.outcome
    if moment.phase is Phase.RESPONSIBILITY:
        return _responsibilities(moment)
    return _availabilities(moment) if moment.phase is Phase.AVAILABILITY else _decisions(moment)


def _named(names: Sequence[str], points: Indices) -> str:
    """“A, B and C”, or a count where the names would not fit."""
    text = listed(names[point] for point in points[:6])
    return text if len(points) <= 6 and len(text) <= 40 else counted(len(points), "point")


def _advice(moment: Moment) -> str:
    if moment.run.settings.damping < AMPLE_DAMPING:
        return "try more damping, such as 0.9, or another preference"
    return "try a slightly different preference"


def _responsibilities(moment: Moment) -> str:
    is_vote = moment.now.R > 0
    np.fill_diagonal(is_vote, False)
    votes = np.count_nonzero(is_vote, axis=0)
    if not votes.any():
        return "Points rated their candidates, and none rates another above its best rival."
    leaders = np.flatnonzero(votes == votes.max())
    verb = "gets" if len(leaders) == 1 else "each get"
    return (
        f"Points rated their candidates: {_named(moment.names, leaders)} {verb} "
        f"{counted(int(votes.max()), 'vote')}, the most."
    )


def _availabilities(moment: Moment) -> str:
    support = moment.now.A.diagonal()
    if not support.any():
        return "Candidates answered, but none has any support from the others."
    name = moment.names[support.argmax()]
    return (
        f"Candidates answered with their support: {name} has the most, "
        f"a({name},{name}) = {moment.number(support.max())}."
    )


def _decisions(moment: Moment) -> str:
    names, records = moment.names, moment.run.history.records
    now, before = records[moment.iteration].is_exemplar, records[moment.iteration - 1].is_exemplar
    exemplars, gained, lost = map(np.flatnonzero, (now, now & ~before, before & ~now))
    net = f"net similarity {moment.number(moment.clustering.net_similarity)}"
    themselves = "itself" if len(exemplars) == 1 else "themselves"
    if moment.status is Status.OSCILLATING:
        return f"The messages keep swinging instead of settling: {_advice(moment)}."
    if moment.status is Status.CONVERGED:
        why = "for 15 iterations" if moment.run.settings.naive_stop else "and the messages settled"
        return f"{_named(names, exemplars)} chose {themselves} {why}; {net}."
    if len(gained) or len(lost):
        role = "an exemplar" if len(gained) == 1 else "exemplars"
        news = [f"{_named(names, gained)} became {role}"] if len(gained) else []
        news += [f"{_named(names, lost)} stepped down"] if len(lost) else []
        return ", and ".join(news) + (f"; {net}." if len(exemplars) else ".")
    if len(exemplars):
        verb = "chooses" if len(exemplars) == 1 else "choose"
        return f"{_named(names, exemplars)} still {verb} {themselves}; {net}."
    verdicts = moment.now.A.diagonal() + moment.now.R.diagonal()
    return (
        f"Every point chose another, so there is no exemplar yet; {names[verdicts.argmax()]} "
        f"rates itself highest, at a\u00a0+\u00a0r\u00a0=\u00a0{moment.number(verdicts.max())}."
    )


def _one_responsibility(why: Responsibility) -> str:
    me, candidate = why.names[why.i], "itself" if why.i == why.k else why.names[why.k]
    if why.s[why.k] == -np.inf:
        return f"{me} has no link to {candidate}, so it can never choose it."
    if why.rival is None:
        return f"{me} has no other candidate, so it must choose itself."
    rival = "leading its own cluster" if why.rival == why.i else why.names[why.rival]
    own = "its preference" if why.i == why.k else f"its similarity to {candidate}"
    lead = round(why.raw, why.decimals)
    side = "beats" if lead > 0 else "falls short of" if lead < 0 else "is level with"
    return f"For {me}, {own} {side} the best other offer ({rival})."


def _one_availability(why: Availability) -> str:
    candidate, votes = why.names[why.k], counted(len(why.supporters), "vote")
    if why.i == why.k:
        return f"{candidate} counts its own support: {votes} from the other points."
    if why.raw == 0:
        return f"{candidate} needs no help from {why.names[why.i]}, so it is fully available."
    return (
        f"With {votes} from others, {candidate} is {why.number(-why.raw)} short of being "
        f"fully available to {why.names[why.i]}."
    )


def _picks(moment: Moment) -> str:
    picked = moment.clustering
    if not len(picked.exemplars):
        return "Click the points that you would choose as exemplars."
    if picked.closeness == -np.inf:
        return "Some points have no link to any of your exemplars. Pick more."
    return (
        f"Your exemplars: price {moment.number(picked.price)}, members’ similarity "
        f"{moment.number(picked.closeness)}, net {moment.number(picked.net_similarity)}."
    )


def _refinement(moment: Moment) -> str:
    before, after = moment.run.clustering(moment.iteration), moment.clustering
    moved = np.setdiff1d(before.exemplars, after.exemplars)
    if not len(moved):
        return (
            "The libraries’ final step moves nothing: each exemplar is its cluster’s best member."
        )
    gain = significant(after.net_similarity - before.net_similarity)
    successors = _named(moment.names, np.setdiff1d(after.exemplars, before.exemplars))
    return f"The final step replaced {_named(moment.names, moved)} by {successors}, gaining {gain}."
