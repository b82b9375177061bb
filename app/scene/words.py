"""The status and the one-sentence caption, both worked out from the run."""

from collections.abc import Sequence

import numpy as np

from aplab.app.data.words import difference, listed
from aplab.app.model.view import Phase
from aplab.engine import Status
from aplab.engine.arrays import Indices
from aplab.engine.explain import Availability, Decision, Message, Responsibility
from aplab.engine.notation import counted

from .moment import Moment
from .steady import choices, steady

LOOK_BACK = " Press Back a few times to see the messages change."


def status_text(moment: Moment) -> str:
    return _status_text(moment, moment.status)


@steady(choices)
def _status_text(moment: Moment, status: Status) -> str:
    exemplars = counted(
        int(moment.run.history.records[moment.decided].is_exemplar.sum()), "exemplar"
    )
    naive = moment.run.settings.naive_stop
    return {
        Status.READY: "Ready",
        Status.NO_EXEMPLARS_YET: "No exemplars yet",
        Status.RUNNING: f"{exemplars} so far",
        Status.OSCILLATING: "Oscillating",
        Status.CONVERGED: f"{'Naive stop' if naive else '✓ Converged'} · {exemplars}",
        Status.DID_NOT_CONVERGE: "Did not converge",
    }[status]


def caption(moment: Moment) -> str:
    if moment.shows_picks:
        return _picks(moment)
    if moment.shows_preview:
        return _preview(moment)
    if moment.iteration == 0:
        return "A point with enough votes leads a cluster. Press Play to hold the election."
    if moment.shows_refinement:
        return _refinement(moment)
    if moment.status is Status.DID_NOT_CONVERGE:
        return (
            f"No agreement after {moment.iteration:,} iterations.{_left_out(moment) or LOOK_BACK}"
        )
    why = moment.explanation
    if isinstance(why, Responsibility):
        return _one_responsibility(why)
    if isinstance(why, Availability):
        return _one_availability(why)
    if isinstance(why, Decision):
        return _one_decision(why, moment.view.candidate)
    if moment.phase is Phase.RESPONSIBILITY:
        return _responsibilities(moment)
    return _availabilities(moment) if moment.phase is Phase.AVAILABILITY else _decisions(moment)


def _named(names: Sequence[str], points: Indices) -> str:
    """“A, B and C”, or a count where the names would not fit."""
    text = listed(names[point] for point in points[:6])
    return text if len(points) <= 6 and len(text) <= 40 else counted(len(points), "point")


def _responsibilities(moment: Moment) -> str:
    votes = moment.now.votes
    if not votes.any():
        return "Points rated their candidates, and none of them has a vote."
    leaders = np.flatnonzero(votes == votes.max())
    verb = "gets" if len(leaders) == 1 else "each get"
    return (
        f"Points rated their candidates: {_named(moment.names, leaders)} {verb} "
        f"{counted(int(votes.max()), 'vote')}, the most."
    )


def _availabilities(moment: Moment) -> str:
    support = moment.now.a.diagonal()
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
    if len(unassigned := moment.clustering.unassigned):
        net = f"no exemplar is within reach of {_named(names, unassigned)}"
    themselves = "itself" if len(exemplars) == 1 else "themselves"
    if moment.status is Status.OSCILLATING:
        return _swinging(moment)
    if moment.status is Status.CONVERGED:
        settings, why = moment.run.settings, "and the messages settled"
        if settings.naive_stop:
            why = f"for {counted(settings.convergence_iter, 'iteration')}"
        return f"{_named(names, exemplars)} chose {themselves} {why}; {net}."
    news = []
    if len(gained):
        role = "an exemplar" if len(gained) == 1 else "exemplars"
        news.append(f"{_named(names, gained)} became {role}")
    if len(lost):
        news.append(f"{_named(names, lost)} stepped down")
    if not news and len(exemplars):
        news.append(f"{_named(names, exemplars)} {'has' if len(exemplars) == 1 else 'have'} won")
    story = ", and ".join(news or ["Nobody has enough votes yet"])
    if len(exemplars) and len(unassigned):
        return f"{story}; {net}."
    if (moment.leaders < 0).any():
        return f"{story}. {_contest(moment)}" if len(moment.contenders) else f"{story}."
    return f"{story}, and every point has chosen its exemplar; {net}."


def _contest(moment: Moment) -> str:
    """The leading contender, against the point that it would rather join."""
    k = int(moment.contenders[0])
    rival = int(moment.run.history.records[moment.decided].choices[k])
    name, share = moment.names[k], moment.percentage(k)
    if moment.leaders[rival] >= 0:
        return f"{name} is undecided, with {share} of the votes it needs."
    return (
        f"{name} has {share} of the votes it needs, "
        f"and its rival {moment.names[rival]} has {moment.percentage(rival)}."
    )


def _swinging(moment: Moment) -> str:
    now, before = (int(moment.run.snapshot(moment.iteration - n).votes.sum()) for n in (0, 1))
    if now == before:
        return "The messages keep swinging instead of settling."
    return f"The messages keep swinging: {counted(now, 'vote')} now, and {before:,} a moment ago."


def _preview(moment: Moment) -> str:
    if moment.run.history.status(moment.run.last) is not Status.CONVERGED:
        return "Preview: this run does not converge. Press Play to see why."
    clusters = counted(len(moment.clustering.exemplars), "cluster")
    return f"Preview: this run ends in {clusters}. Press Play to see how."


def _one_responsibility(why: Responsibility) -> str:
    me, candidate = why.names[why.i], "itself" if why.i == why.k else why.names[why.k]
    if why.s[why.k] == -np.inf:
        return f"{me} has no link to {candidate}, so it can never choose it."
    if why.rival is None:
        return f"{me} has no other candidate, so it must choose itself."
    rival = "leading its own cluster" if why.rival == why.i else why.names[why.rival]
    own = "its preference" if why.i == why.k else f"its similarity to {candidate}"
    lead, kept = (np.sign(round(value, why.decimals)) for value in (why.raw, why.value))
    side = "beats" if lead > 0 else "falls short of" if lead < 0 else "is level with"
    return f"For {me}, {own} {side} the best other offer ({rival}){_lag(why, 'r', lead != kept)}."


def _one_availability(why: Availability) -> str:
    candidate, me = why.names[why.k], why.names[why.i]
    votes, is_behind = counted(len(why.supporters), "vote"), round(why.value, why.decimals) != 0
    if why.i == why.k:
        lag = _lag(why, "a", is_behind and not len(why.supporters))
        return f"{candidate} counts its own support: {votes} from the other points{lag}."
    if not is_behind:
        return f"{candidate} needs no help from {me}, so it is fully available."
    if why.raw == 0:
        return f"{candidate} now needs no help from {me}{_lag(why, 'a', True)}."
    short = f"With {votes} from others, {candidate} is {why.number(-why.raw)} short"
    if why.number(why.raw) == why.number(why.value):
        return f"{short} of being fully available to {me}."
    return (
        f"{short}; after damping it sends {why.cell('a', why.i, why.k)} = {why.number(why.value)}."
    )


def _lag(why: Message, symbol: str, matters: bool) -> str:
    """Where the damped message does not yet say what the equation does."""
    value = f"{why.cell(symbol, why.i, why.k)} at {why.number(why.value)}"
    return f", but damping holds {value}" if matters else ""


def _one_decision(why: Decision, candidate: int | None) -> str:
    if candidate is None or candidate == why.winner:
        return why.outcome
    total, best = (why.number(why.total(k)) for k in (candidate, why.winner))
    other = "Choosing itself" if candidate == why.i else why.names[candidate]
    return f"{why.outcome} {other} totals {total}, against {best}."


def _left_out(moment: Moment) -> str:
    unassigned = moment.clustering.unassigned
    if not len(moment.clustering.exemplars):
        return " No point is an exemplar."
    return f" In no cluster: {_named(moment.names, unassigned)}." if len(unassigned) else ""


def _picks(moment: Moment) -> str:
    picked = moment.clustering
    if not len(picked.exemplars):
        return "Click the points that you would choose as exemplars."
    if picked.closeness == -np.inf:
        return (
            f"None of your exemplars is within reach of {_named(moment.names, picked.unassigned)}."
        )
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
    gain = difference(after.net_similarity - before.net_similarity, moment.run.problem.decimals)
    successors = _named(moment.names, np.setdiff1d(after.exemplars, before.exemplars))
    return f"The final step replaced {_named(moment.names, moved)} by {successors}, gaining {gain}."
