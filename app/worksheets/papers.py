"""The sheets, the key and the table of answers, as files."""

from aplab.app.data.catalog import example
from aplab.app.data.words import listed
from aplab.app.features.exports.results import as_csv, as_text
from aplab.app.features.sharing.links import Link
from aplab.app.features.sharing.scenes import SharedView, cursor_of
from aplab.app.model.view import Phase, Place, View
from aplab.app.scene.markup import html
from aplab.engine.notation import number

from .problems import HEIGHT, NAMES, WIDTH, Sheet, sheets


def papers(students: list[str], seed: int, address: str | None) -> dict[str, bytes]:
    """By file name. With the app's address, the key links to it."""
    entries = list(zip(students, sheets(seed), strict=False))
    links = [address and f"{address}#{_fragment(sheet)}" for _, sheet in entries]
    shared = {"entries": entries, "seed": seed, "names": NAMES}
    return {
        "sheets.html": html("worksheet_sheets", **shared, width=WIDTH, height=HEIGHT).encode(),
        "key.html": html("worksheet_key", **shared, links=links).encode(),
        "answers.csv": _table(entries, seed),
    }


def _fragment(sheet: Sheet) -> str:
    """Opens at question 2. The next three phases are questions 3 to 5."""
    view = View(point=sheet.responsibility.i, candidate=sheet.responsibility.k)
    link = Link.to(SharedView((sheet.setup, view), None, {}), home=example("line"))
    return link.at(cursor_of(Place(iteration=1, phase=Phase.RESPONSIBILITY)))


def _table(entries: list[tuple[str, Sheet]], seed: int) -> bytes:
    rows = [
        {"sheet": count, "name": as_text([student])[0], "seed": seed} | _answers(sheet)
        for count, (student, sheet) in enumerate(entries, 1)
    ]
    return as_csv([rows[0].keys(), *(row.values() for row in rows)])


def _answers(sheet: Sheet) -> dict[str, object]:
    r, a, decision = sheet.responsibility, sheet.availability, sheet.decision
    answers = {
        "point": NAMES[r.i],
        "candidate": NAMES[r.k],
        **{f"q1_s_{name}": s for name, s in zip(NAMES, r.s, strict=True)},
        "q2_r_new": r.raw,
        "q2_r_damped": r.value,
        "q3_a_new": a.raw,
        "q3_a_damped": a.value,
        "q4_choice": NAMES[decision.winner],
        "q4_total": (decision.a + decision.r).max(),
        "q5_r_new": sheet.next_responsibility.raw,
        "q5_r_damped": sheet.next_responsibility.value,
        "q6_exemplars": listed(NAMES[k] for k in sheet.result.exemplars),
        "q6_net_similarity": sheet.result.net_similarity,
    }
    return {
        heading: value if isinstance(value, str) else number(value).replace("−", "-")
        for heading, value in answers.items()
    }
