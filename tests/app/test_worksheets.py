"""Worksheets, solved from what is printed on them, and class lists as people save them."""

import csv
import re
from html import unescape
from itertools import combinations, islice

import numpy as np
import pytest

from aplab.app.cli import main
from aplab.app.worksheets.class_list import read_names
from aplab.app.worksheets.problems import sheets

LETTERS, SIX = "ABCDEF", range(6)


def write(folder, *options):
    return main(["worksheet", "-o", str(folder), *map(str, options)])


def articles(file):
    return re.findall(r"<article.*?</article>", file.read_text(encoding="utf-8"), re.S)


def answers(folder):
    with (folder / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def numbers(texts):
    return [float(text.replace("−", "-")) for text in texts]


def new_responsibilities(S, A):
    return np.array(
        [[S[i, k] - max(A[i, j] + S[i, j] for j in SIX if j != k) for k in SIX] for i in SIX]
    )


def new_availabilities(R):
    def a(i, k):
        votes = sum(max(0, R[j, k]) for j in SIX if j not in (i, k))
        return votes if i == k else min(0, R[k, k] + votes)

    return np.array([[a(i, k) for k in SIX] for i in SIX])


def test_the_bare_formulas_on_the_printed_problem_give_the_tables_the_key_and_the_answers(tmp_path):
    assert write(tmp_path, "--count", 60, "--seed", 3) == 0
    papers = articles(tmp_path / "sheets.html"), articles(tmp_path / "key.html"), answers(tmp_path)
    assert len(papers[0]) == 60
    for sheet, key, row in zip(*papers, strict=True):
        points = np.array(re.findall(r"\((\d+),&nbsp;(\d+)\)", sheet), float)
        i, k, *settings = re.findall(r"<b>([A-F]|[−\d.]+)</b>", sheet)
        assert (i, k) == (row["point"], row["candidate"])
        i, k, (preference, damping) = LETTERS.index(i), LETTERS.index(k), numbers(settings)
        S = -((points[:, None] - points) ** 2).sum(axis=2) + preference * np.eye(6)
        new_R = new_responsibilities(S, np.zeros((6, 6)))
        R = (1 - damping) * new_R
        new_A = new_availabilities(R)
        A = (1 - damping) * new_A
        next_r = new_responsibilities(S, A)[i, k]
        totals, offers = A[i] + R[i], A[i] + S[i]
        nets = sorted(
            (sum(S[j, j] if j in chosen else S[j, chosen].max() for j in SIX), chosen)
            for count in SIX
            for chosen in combinations(SIX, count + 1)
        )
        net, exemplars = nets[-1]

        given = [*np.delete(R[:, k], i), *np.delete(A[i], k), *np.delete(R[i], k)]
        assert numbers(re.findall(r"<td>([^<]+)</td>", sheet)) == given
        first = [*S[i], new_R[i, k], R[i, k], new_A[i, k], A[i, k]]
        last = [next_r, damping * R[i, k] + (1 - damping) * next_r, net]
        assert numbers(re.findall(r"<b>([−\d.]+)</b>", key)) == [*first, *totals, *offers, *last]
        choice, chosen = row.pop("q4_choice"), row.pop("q6_exemplars")
        assert re.findall(r"<b>([A-F].*?)</b>", key) == [choice, chosen]
        assert choice == LETTERS[totals.argmax()]
        assert re.findall("[A-F]", chosen) == [LETTERS[j] for j in exemplars]
        assert [float(row[h]) for h in row if h[0] == "q"] == [*first, totals.max(), *last]

        assert all(value % 0.5 == 0 for value in given)
        assert all(len(set(values)) == 6 for values in (*S, totals, offers))
        assert net - nets[-2][0] >= 4
        # Counting the point's own vote, or forgetting the others', gives a wrong answer.
        assert R[i, k] > 0
        assert R[k, k] < new_A[i, k] < 0
        assert next_r != new_R[i, k]


@pytest.mark.slow
def test_a_thousand_problems_differ_in_more_than_position_direction_and_size():
    shapes = set()
    for sheet in islice(sheets(0), 1000):
        similarities = np.sort(sheet.S[np.triu_indices(6, 1)])
        shapes.add(tuple((similarities / similarities[0]).round(9)))
    assert len(shapes) == 1000


def test_a_seed_keeps_its_sheets_when_a_student_is_added(tmp_path):
    def printed(names, seed):
        (tmp_path / "class.txt").write_text(names)
        assert write(tmp_path, "--names", tmp_path / "class.txt", "--seed", seed) == 0
        return articles(tmp_path / "sheets.html"), [r["q1_s_A"] for r in answers(tmp_path)]

    pages, similarities = printed("Cy\nBo\nDi\n", 1)
    assert printed("Cy\nBo\nDi\nAl\n", 1)[0][:3] == pages
    assert printed("Cy\nBo\nDi\n", -1)[1] != similarities


def test_names_stay_text(tmp_path):
    names = ["<script>alert(1)</script>", '=HYPERLINK("x","y")', "@a", "-b", "A &amp; {{ B }}"]
    (tmp_path / "class.txt").write_text("\n".join(names))
    assert write(tmp_path, "--names", tmp_path / "class.txt") == 0
    for file in ("sheets.html", "key.html"):
        text = (tmp_path / file).read_text(encoding="utf-8")
        assert list(map(unescape, re.findall(r"<bdi>([^<]*)</bdi>", text))) == names
    expected = [names[0], *(f"'{name}" for name in names[1:4]), names[4]]
    assert [row["name"] for row in answers(tmp_path)] == expected


@pytest.mark.parametrize("is_edited", [False, True])
def test_files_that_it_did_not_write_are_left_alone(tmp_path, capsys, is_edited):
    if is_edited:
        assert write(tmp_path, "--count", 1) == 0
    with (tmp_path / "answers.csv").open("a") as file:
        file.write("my marks")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert write(tmp_path, "--count", 2) == 2
    assert "answers.csv is not as `aplab worksheet` wrote it" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--count", 0], "1 to 1,000 sheets"),
        (["--count", 1001], "1 to 1,000 sheets"),
        (["--count", 1, "--public-url", "javascript:alert(1)"], "must be like https://"),
        (["--names", "missing.txt"], "Cannot read missing.txt"),
    ],
)
def test_bad_options_write_nothing(tmp_path, capsys, options, message):
    assert write(tmp_path / "out", *options) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("https://a.edu/lab", "https://a.edu/lab/"),
        ("http://a.edu/index.html#x", "http://a.edu/index.html"),
    ],
)
def test_only_the_key_links_to_the_app(tmp_path, typed, address):
    assert write(tmp_path, "--count", 2, "--public-url", typed) == 0
    assert (tmp_path / "key.html").read_text(encoding="utf-8").count(f'href="{address}#v1/') == 2
    assert "href" not in (tmp_path / "sheets.html").read_text(encoding="utf-8")


PLAIN, TURNED = ["Zoë Lee", "José O'Neil"], ["Lee, Zoë", "O'Neil, José"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("\n Zoë  Lee\r\n\r\nJosé O'Neil", PLAIN),
        ("Zoë Lee,,\n,,\nJosé O'Neil,,\n", PLAIN),
        ("Lee, Zoë\nO'Neil, José\n", TURNED),
        ('"Lee, Zoë"\n"O\'Neil, José"\n', TURNED),
        ("Name\nLee, Zoë\nO'Neil, José\n", TURNED),
        ('ID,Student,Note\n1,"Lee, Zoë","a\nb"\n2,"O\'Neil, José",\n', TURNED),
        ("Class 3B\n\nLAST_NAME;E-mail;First Name\nLee;z@a.edu;Zoë\n;;\nO'Neil;;José\n", PLAIN),
        ("Last, First\nLee, Zoë\nO'Neil, José\n", PLAIN),
        ("Name\tVorname\nLee\tZoë\nO'Neil\tJosé\n", PLAIN),
        ("Student #,Student\n7,Zoë Lee\nStudent #,Student\n8,José O'Neil\n", PLAIN),
        ("Student 1\nStudent 2\n", ["Student 1", "Student 2"]),
        ("Given\nLast, James\n", ["Given", "Last, James"]),
        ("Students,\nID,Name\n1,Zoë Lee\n2,José O'Neil\n", PLAIN),
        ('Name\n"Zoë\nLee"\nJosé O\'Neil\n', PLAIN),
        ("Zoë\nKing, Martin, Jr.\nZoë\n", ["Zoë", "King, Martin, Jr.", "Zoë (2)"]),
    ],
)
def test_class_lists(tmp_path, text, names, encoding):
    (tmp_path / "class.csv").write_bytes(text.encode(encoding))
    assert read_names(tmp_path / "class.csv") == names


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "It has none"),
        (b"Name,ID\n\n", "It has none"),
        (b"Name,ID\nAnn,1\n\n,2\n", "Line 4 needs a name"),
        (b"Name,ID\nLee, Ann,1\n", "Line 2 does not fit the header"),
        (b'Name,ID\nAl,1\n"Ann,2\nBo,3\n', "Line 3 does not fit the header"),
        (b"Ann,a@a.edu\nBo,b@a.edu\n", "Line 1 holds more than"),
        (b"Ann, Bo, Cy\n", "Line 1 holds more than"),
        (b"Al\n" + b"n" * 201, "Line 2 needs a name of 1 to 200"),
        (b"PK\x03\x04\x14\x00\x00\x00", "Save it as CSV"),
        pytest.param(b"Al\n" * 700_000, "too large", id="large"),
    ],
)
def test_unclear_class_lists_are_refused(tmp_path, content, message):
    (tmp_path / "class.csv").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        read_names(tmp_path / "class.csv")
