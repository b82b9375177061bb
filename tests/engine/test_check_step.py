"""The checker, against implementations that are written as students write them."""

import itertools
import random
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

from aplab.app.cli import main
from aplab.engine import check_step, messages

NAMES = {
    "includes_k": "the max includes k",
    "without_i": "the max leaves out k′ = i",
    "by_value": "excluding by value rather than index",
    "max_axis": "the max is over the wrong axis",
    "from_zero": "the max never goes below 0",
    "s_alone": "the rivals’ availabilities are left out",
    "case_again": "a positive r(k,k) is counted again in a(i,k)’s sum",
    "self_case": "a(k,k) includes r(k,k)",
    "own_vote": "i’s own vote is counted in a(i,k)",
    "max_for_min": "max(0, ·) in place of min(0, ·)",
    "no_cap": "a(i,k) is not capped",
    "negative": "negative responsibilities are counted as votes",
    "sum_axis": "the sum is over the wrong axis",
    "old_r": "A is computed from the old R",
    "undamped_r": "A is computed from the undamped R",
    "reversed": "the damping is reversed",
    "aliasing": "the damping is missing, or cancelled by aliasing",
    "integers": "integer arrays",
}
RIVALS = [
    {"includes_k", "by_value"},
    {"max_for_min", "no_cap"},
    {"old_r", "undamped_r"},
    {"reversed", "aliasing"},
]


def with_lists(S, R, A, damping, bugs=()):
    """Cell by cell, in plain Python."""
    S, R, A, points = S.tolist(), R.tolist(), A.tolist(), range(len(S))
    keep = 1 - damping if "reversed" in bugs else 0 if "aliasing" in bugs else damping
    store = int if "integers" in bugs else float
    old_R, fresh = [row[:] for row in R], [row[:] for row in R]

    def offer(i, k):
        return S[i][k] + (0 if "s_alone" in bugs else A[i][k])

    for i, k in itertools.product(points, points):
        mine, other = (i, k) if "max_axis" in bugs else (k, i)
        offers = [offer(j, k) if "max_axis" in bugs else offer(i, j) for j in points]
        rivals = [
            value
            for j, value in enumerate(offers)
            if (value != offers[mine] if "by_value" in bugs else j != mine or "includes_k" in bugs)
            and (j != other or "without_i" not in bugs)
        ]
        fresh[i][k] = S[i][k] - max(rivals + [0] * ("from_zero" in bugs))
        R[i][k] = store(keep * R[i][k] + (1 - keep) * fresh[i][k])
    used = old_R if "old_r" in bugs else fresh if "undamped_r" in bugs else R
    for i, k in itertools.product(points, points):
        total = 0
        for j in points:
            vote = used[k][j] if "sum_axis" in bugs else used[j][k]
            if j != k and (j != i or "own_vote" in bugs):
                total += vote if "negative" in bugs else max(0, vote)
        if i == k:
            total += used[k][k] * ("self_case" in bugs)
        else:
            total += used[k][k] + max(0, used[k][k]) * ("case_again" in bugs)
            if "no_cap" not in bugs:
                total = max(0, total) if "max_for_min" in bugs else min(0, total)
        A[i][k] = store(keep * A[i][k] + (1 - keep) * total)
    return R, A


def vectorised(S, R, A, damping, bugs=(), dtype=float):
    """Whole matrices, with the best two offers of each row."""
    S, R, A, rows = S.astype(dtype), R.astype(dtype), A.astype(dtype), np.arange(len(S))
    turned = np.transpose if "max_axis" in bugs else np.asarray
    offers = turned(S.copy() if "s_alone" in bugs else S + A)
    own = offers.copy()
    if "without_i" in bugs:
        np.fill_diagonal(offers, -np.inf)
    first = offers.max(axis=1, keepdims=True)
    if "by_value" in bugs:
        second = np.where(offers == first, -np.inf, offers).max(axis=1, keepdims=True)
        best = np.where(own == first, second, first)
    else:
        best = np.repeat(first, len(S), axis=1)
        if "includes_k" not in bugs:
            best[rows, offers.argmax(axis=1)] = np.sort(offers, axis=1)[:, -2]

    def damp(old, new):
        new = new.astype(int) if "integers" in bugs else new
        if "aliasing" in bugs:
            old = new
        return old + (damping if "reversed" in bugs else 1 - damping) * (new - old)

    fresh = S - turned(np.maximum(best, 0) if "from_zero" in bugs else best)
    new_R = damp(R, fresh)
    used = R if "old_r" in bugs else fresh if "undamped_r" in bugs else new_R
    votes = used.copy() if "negative" in bugs else np.maximum(used, 0)
    np.fill_diagonal(votes, 0)
    totals, case = votes.sum(axis=int("sum_axis" in bugs)), np.diag(used)
    new_A = case + totals - votes * ("own_vote" not in bugs)
    new_A = new_A + np.maximum(case, 0) * ("case_again" in bugs)
    if "no_cap" not in bugs:
        new_A = (np.maximum if "max_for_min" in bugs else np.minimum)(new_A, 0)
    new_A[rows, rows] = totals + np.maximum(case, 0) * ("self_case" in bugs)
    return new_R, damp(A, new_A)


def in_place(S, R, A, damping):
    """With one scratch matrix and `out=`, as libraries do it."""
    n, rows = len(S), np.arange(len(S))
    work = A + S
    winner = work.argmax(axis=1)
    best = work[rows, winner]
    work[rows, winner] = -np.inf
    runner_up = work.max(axis=1)
    np.subtract(S, best[:, None], out=work)
    work[rows, winner] = S[rows, winner] - runner_up
    R *= damping
    R += (1 - damping) * work
    np.maximum(R, 0, out=work)
    work.flat[:: n + 1] = R.flat[:: n + 1]
    work -= work.sum(axis=0)
    own = np.diag(work).copy()
    work.clip(0, np.inf, out=work)
    work.flat[:: n + 1] = own
    A *= damping
    A -= (1 - damping) * work
    return R, A


def with_noise(S, R, A, damping):
    S += 1e-12 * np.random.default_rng(0).random(S.shape)
    return in_place(S, R, A, damping)


STYLES = [with_lists, vectorised, partial(vectorised, dtype=np.float32)]


@pytest.mark.parametrize(
    "step",
    [
        *STYLES,
        in_place,
        with_noise,
        lambda *given: np.array(in_place(*given)),
        lambda *given: [np.asfortranarray(matrix) for matrix in in_place(*given)],
        partial(with_lists, bugs={"case_again"}),  # the cap takes the surplus away again
    ],
)
def test_every_correct_style_passes(step):
    report = check_step(step)
    assert (report.ok, report.mistakes) == (True, [])
    assert "Every message is right" in str(report)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("bug", sorted(NAMES.keys() - {"case_again"}))
def test_one_mistake_is_named(style, bug):
    report = check_step(partial(style, bugs={bug}))
    assert (report.ok, report.mistakes) == (False, [NAMES[bug]])


def combinations(count):
    draw = random.Random(count)
    drawn = ({*draw.sample(sorted(NAMES), draw.randint(2, 5))} for _ in itertools.count())
    return itertools.islice((b for b in drawn if not any(map(b.issuperset, RIVALS))), count)


@pytest.mark.parametrize("style", STYLES[:2])
def test_of_several_mistakes_only_real_ones_are_named_and_they_suffice(style):
    for bugs in combinations(40):
        report = check_step(partial(style, bugs=bugs))
        named = {bug for bug in NAMES if NAMES[bug] in report.mistakes}
        assert len(named) == len(report.mistakes) > 0, bugs
        assert named <= bugs
        cell = report.cell
        again = style(*report.arguments, bugs=named)["RA".index(cell.matrix)]
        assert again[cell.i][cell.k] == pytest.approx(cell.theirs)


def test_a_positive_case_counted_again_shows_once_the_cap_is_wrong():
    bugs = {"case_again", "max_for_min", "reversed"}
    assert {*check_step(partial(with_lists, bugs=bugs)).mistakes} == {NAMES[bug] for bug in bugs}


def test_messages_that_are_made_integers_on_the_way_in_are_found():
    def step(S, R, A, damping):
        return with_lists(S, R.astype(int), A.astype(int), damping, bugs={"integers"})

    assert check_step(step).mistakes == [NAMES["integers"]]


def test_real_aliasing_is_found():
    def step(S, R, A, damping):
        old = R
        R[:] = in_place(S, R.copy(), A.copy(), 0)[0]
        return damping * old + (1 - damping) * R

    assert check_step(step).mistakes == [NAMES["aliasing"]]


@pytest.mark.parametrize("bugs", [(), {"reversed"}, {"includes_k", "integers"}])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda R, A: (R * 1.01, A),
        lambda R, A: (R.T, A.T),
        lambda R, A: (A, 2 * R),
        lambda R, A: (R + np.eye(len(R)), A),
        lambda R, A: (R + (len(R) == 4), A),  # in the last probe alone
    ],
)
def test_nothing_is_named_unless_a_model_reproduces_every_number(spoil, bugs):
    report = check_step(lambda *given: spoil(*vectorised(*given, bugs=bugs)))
    assert (report.ok, report.mistakes) == (False, [])
    assert "None of the usual mistakes" in str(report)


def test_a_mistake_in_r_is_named_beside_an_unknown_one_in_a():
    def step(*given):
        R, A = vectorised(*given, bugs={"includes_k"})
        return R, A - 1

    assert check_step(step).mistakes == [NAMES["includes_k"]]
    assert "Something else is wrong with the availabilities" in str(check_step(step))


def test_the_report_sets_their_value_beside_the_worked_sum():
    text = str(check_step(partial(with_lists, bugs={"includes_k"})))
    # Point 0 has s = −1 to point 1 and −4 to point 2, so r(0,1) = 0.3 × (−1 + 4).
    assert text.startswith("Iteration 1: your R[0, 1] is 0, not 0.9.")
    assert "−1 − (−4) = 3" in text
    assert "not its own rival" in text


@pytest.mark.parametrize(
    "ending", [lambda R, A: R, lambda R, A: (R, None), lambda R, A: (R, A), lambda R, A: (R, 0 * A)]
)
def test_responsibilities_can_be_checked_first(ending):
    def step(S, R, A, damping, bugs=()):
        return ending(with_lists(S, R, A, damping, bugs)[0], A)

    report = check_step(step)
    assert (report.ok, report.responsibilities_ok, report.mistakes) == (False, True, [])
    assert "Write the availabilities next" in str(report)
    assert check_step(partial(step, bugs={"without_i"})).mistakes == [NAMES["without_i"]]


START = "import numpy as np\n\ndef step(S, R, A, damping):\n    "


@pytest.mark.parametrize(
    ("source", "complaint", "line"),
    [
        (START + "x = 1\n    return R[99], A", "IndexError", 5),
        (START + "np.delete(S, 99)\n    return R, A", "IndexError", 4),
        (START + "return helper()\ndef helper():\n    return 1 / 0", "ZeroDivisionError", 6),
        (START + "return step(S, R, A, damping)", "RecursionError", 4),
        (START + "raise SystemExit", "SystemExit", 4),
        (START + "R = R + 1\n    A = A + 1", "returned nothing", 5),
        (START + "return R[0], A", "has the shape (7,)", 4),
        (START + "return S, R, A", "not 3 things", 4),
        (START + "return [[1], [1, 2]], A", "not a matrix of numbers", 4),
        (START + "R = S * 0 / 0\n    return R, A", "R[0, 0] is nan", 4),
        (START + "A[1, 2] = -np.inf\n    return R, A", "A[1, 2] is -inf", 5),
        (START + "S += 1\n    return R, A", "changed S", 5),
        (START + "return R A", "SyntaxError", 4),
        ("import nothing_of_the_kind", "ModuleNotFoundError", 1),
        ("def step(S, R, A):\n    pass", "step(S, R, A, damping)", None),
        ("", "no function called step", None),
        (START + "return R, A", "Write the responsibilities next", None),
    ],
)
def test_broken_code_gets_a_message_with_its_line(tmp_path, capsys, source, complaint, line):
    (file := tmp_path / "mine.py").write_text(source)
    assert main(["check", str(file)]) == 1
    said = capsys.readouterr().out
    assert complaint in said
    assert not line or f"Line {line}: {source.splitlines()[line - 1].strip()}" in said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_command_runs_a_file_as_an_import_would(tmp_path, encoding):
    (tmp_path / "helpers.py").write_text("from aplab.engine.messages import *")
    source = """from helpers import *  # λ
def step(S, R, A, damping):
    R = damping * R + (1 - damping) * responsibilities(S, A)
    return R, damping * A + (1 - damping) * availabilities(R)
if __name__ == "__main__":
    raise SystemExit(7)
"""
    (file := tmp_path / "mine.py").write_text(source, encoding, newline="\r\n")
    command = [sys.executable, "-m", "aplab.app", "check", file]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_a_file_that_cannot_be_read_is_bad_input(tmp_path, capsys):
    (file := tmp_path / "mine.py").write_text(START, "utf-16")
    assert main(["check", str(file)]) == main(["check", str(tmp_path / "absent.py")]) == 2
    assert "Save it as UTF-8" in capsys.readouterr().err


def test_matrices_returned_in_the_wrong_order_are_named():
    def step(S, R, A, damping):
        R = damping * R + (1 - damping) * messages.responsibilities(S, A)
        return damping * A + (1 - damping) * messages.availabilities(R), R

    assert "returns A before R" in str(check_step(step))
