"""Every number and verdict on the screen, against an engine of the test's own."""

import re
from html import unescape
from random import Random

import numpy as np
import pytest

from aplab.app.model.view import Phase
from aplab.engine import AffinityPropagation
from aplab.engine.notation import number

NUMBER = r"−?\d+(?:\.\d+)?(?:e−?\d+)?"


def text(markup):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).replace("\xa0", " ").split())


def value(written):
    return float(written.replace("−", "-"))


class Truth:
    """What the paper's formulas give at one moment."""

    def __init__(self, state, iteration):
        settings = state.settings
        ap = AffinityPropagation(state.dataset.points, settings.preference, settings.damping)
        self.old_R, self.old_A = ap.seek(iteration - 1).R, ap.A
        self.ap, self.names = ap.step(), state.dataset.names
        self.cells = {"s": ap.S, "r": ap.R, "a": ap.A}

    def show(self, number_):
        return number(number_, self.ap.problem.decimals)

    def share(self, k):
        R, A = self.ap.R, self.ap.A
        return min(99, round(100 * (A[k, k] / (np.delete(A[k] + R[k], k).max() - R[k, k]))))

    def is_near(self, written, exact):
        return abs(value(written) - exact) <= 0.51 * 10.0**-self.ap.problem.decimals

    def check_quoted_cells(self, words):
        for symbol, i, k, written in re.findall(
            rf"\b([ra])\((\w+),(\w+)\) (?:=|at) ({NUMBER})", words
        ):
            exact = self.cells[symbol][self.names.index(i), self.names.index(k)]
            assert self.is_near(written, exact), words


def check_responsibility(truth, i, k, caption, why):
    S, names = truth.ap.S, truth.names
    offers = np.where(np.arange(len(S)) == k, -np.inf, truth.old_A[i] + S[i])
    raw, damped = S[i, k] - offers.max(), truth.ap.R[i, k]
    assert f"= {truth.show(raw)} Damped" in why
    assert why.endswith(f"= {truth.show(damped)}")
    for name, s, a, offer in re.findall(
        rf"(\w+)(?: itself)?(?: ?: rival)? ({NUMBER}) ({NUMBER}) ({NUMBER})", why
    ):
        j = names.index(name)
        assert all(
            map(
                truth.is_near,
                (s, a, offer),
                (S[i, j], truth.old_A[i, j], S[i, j] + truth.old_A[i, j]),
            )
        )
    claim = 1 if "beats" in caption else -1 if "falls short" in caption else 0
    assert claim == np.sign(value(truth.show(raw)))
    assert ("damping" in caption) == (claim != np.sign(value(truth.show(damped))))


def check_availability(truth, i, k, caption, why):
    votes = np.delete(truth.ap.R[:, k], [i, k]).clip(0)
    raw = votes.sum() if i == k else min(0, truth.ap.R[k, k] + votes.sum())
    damped = truth.ap.A[i, k]
    assert f"= {truth.show(raw)} Damped" in why
    assert why.endswith(f"= {truth.show(damped)}")
    if count := re.search(r"(\d+) vote", caption):
        assert int(count[1]) == np.count_nonzero(votes)
    if short := re.search(rf"({NUMBER}) short", caption):
        assert truth.is_near(short[1], -raw)
        assert ("after damping" in caption) == (truth.show(raw) != truth.show(damped))
    assert ("it is fully available" in caption) == (i != k and truth.show(damped) == "0")


def check_decision(truth, i, k, caption, why):
    totals, choices, names = truth.ap.A[i] + truth.ap.R[i], truth.ap.choices, truth.names
    winner = choices[i]
    assert caption.startswith(f"{names[i]} chose {'itself' if winner == i else names[winner]}")
    assert ("not an exemplar" in caption) == (choices[winner] != winner)
    rows = re.findall(rf"(\w+)(?: itself)?( · wins)? {NUMBER} {NUMBER} ({NUMBER})", why)
    assert all(truth.is_near(total, totals[names.index(name)]) for name, _, total in rows)
    assert [name for name, wins, _ in rows if wins] == [names[winner]]
    assert names[k] in [name for name, _, _ in rows]
    if k != winner:
        assert f"totals {truth.show(totals[k])}, against {truth.show(totals[winner])}" in caption


CHECKS = (check_responsibility, check_availability, check_decision)


def check_moment(visitor, iteration, phase):
    state = visitor.state
    truth, selection = Truth(state, iteration), state.view.selection
    visitor.do("open_tab", tab="why")
    frame = visitor.frame(iteration, phase)
    caption, why = (text(frame["slots"][slot]) for slot in ("caption", "why"))
    truth.check_quoted_cells(caption)
    if selection and "No agreement" not in caption:
        CHECKS[phase](truth, *selection, caption, why)
    if net := re.search(rf"net similarity ({NUMBER})", caption):
        assert truth.is_near(net[1], truth.ap.net_similarity)

    for kind in ("responsibility", "availability"):
        for tip in frame["sources"][kind]["tip"]:
            truth.check_quoted_cells(tip)
    if selection and selection[0] != selection[1]:
        arrows = frame["sources"][
            "availability" if phase is Phase.AVAILABILITY else "responsibility"
        ]
        assert (selection, 1) in zip(
            zip(arrows["i"], arrows["k"], strict=True), arrows["alpha"], strict=True
        )
    if phase is Phase.DECISION:
        for i, tip in enumerate(frame["sources"]["points"]["tip"]):
            k = truth.ap.choices[i]
            total = truth.show(truth.ap.A[i, k] + truth.ap.R[i, k])
            choice, _, ring = tip.partition("\n")
            assert choice.endswith(
                f"chose {'itself' if i == k else truth.names[k]}: a + r = {total}"
            )
            assert ring == ("" if i == k else f"It has {truth.share(i)}% of the votes it needs")
        for name, share in re.findall(r"(\w+)(?: has| is undecided, with) (\d+)%", caption):
            assert int(share) == truth.share(truth.names.index(name))

    visitor.do("open_tab", tab="matrices")
    frame, is_old = visitor.frame(iteration, phase), phase is Phase.RESPONSIBILITY
    A = truth.old_A if is_old else truth.ap.A
    for name, exact in {"S": truth.ap.S, "R": truth.ap.R, "A": A, "A+R": A + truth.ap.R}.items():
        assert np.allclose(frame["cells"]["values"][name], exact, atol=1e-3)
    assert frame["slots"]["note-A"] == (f"from iteration {iteration - 1}" if is_old else "")


@pytest.mark.parametrize("seed", range(12))
def test_the_screen_agrees_with_the_engine_after_selections_and_drags(visitor, seed):
    chance = Random(seed)
    visitor.do("choose_example", key=chance.choice(["groups", "line", "moons", "outliers"]))
    count = len(visitor.state.dataset)
    for _ in range(25):
        i, k = chance.randrange(count), chance.randrange(count)
        command, arguments = chance.choice(
            [
                ("slide_preference", {"step": chance.randrange(201)}),
                ("set_damping", {"damping": chance.randrange(6, 20) / 20}),
                (
                    "move_point",
                    {"point": i, "x": chance.uniform(40, 760), "y": chance.uniform(40, 380)},
                ),
                ("touch", {"point": i}),
                *[("select", {"point": i, "candidate": k})] * 3,
            ]
        )
        assert visitor.do(command, **arguments) is None
        iteration = min(chance.choice([1, 2, 3, 5, 8, 13, 10**6]), visitor.state.run.last)
        check_moment(visitor, iteration, chance.choice(list(Phase)))


@pytest.mark.parametrize(("key", "iteration"), [("groups", 5), ("line", 2)])
def test_every_message_of_one_iteration(visitor, key, iteration):
    visitor.do("choose_example", key=key)
    for i, k in np.ndindex(6, 6):
        visitor.do("select", point=i, candidate=k)
        for phase in Phase:
            check_moment(visitor, iteration, phase)
