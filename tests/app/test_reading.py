import io
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from aplab.app.data.settings import Settings, Similarities
from aplab.app.reading import (
    PAGE_BYTES,
    PAGE_POINTS,
    NeedsChoice,
    ReadError,
    ReadOptions,
    read_dataset,
    read_preferences,
)

FILES = Path(__file__).parent / "fixtures" / "files"
CLEAN = "city,x,y\nKöln,1.5,1200.25\nSão Paulo,-3.75,8.5\nOslo,7,-1.5\nBern,0.5,2\n"
POINTS = [[1.5, 1200.25], [-3.75, 8.5], [7, -1.5], [0.5, 2]]
NAMES = ("Köln", "São Paulo", "Oslo", "Bern")
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
PAIRS = "1 2 -1\n1 3 -4\n2 1 -1\n2 3 -9\n3 1 -4\n3 2 -9\n"
DISTANCES = [[0, -1, -4], [-1, 0, -9], [-4, -9, 0]]


def read(content, max_points=PAGE_POINTS, max_bytes=PAGE_BYTES, **options):
    options = ReadOptions(**options)
    return read_dataset(content, "test", options, max_points=max_points, max_bytes=max_bytes)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED = {
    "clean": CLEAN,
    **{code: CLEAN.encode(code) for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    **{
        f"{code} after a comment": ("# Survey\n" + CLEAN).encode(code)
        for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")
    },
    "typographic minus": CLEAN.replace("-", "−").encode(),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  ").replace("São Paulo", '"São Paulo"'),
    "decimal commas": EUROPEAN,
    "thousands": EUROPEAN.replace("1200", "1.200"),
    "titles": "Survey of 2024\nRows:,4\n\n" + CLEAN,
    "comments": "# it's \"raw\n" + CLEAN.replace("Oslo", "\n# more\nOslo"),
    "commented header": "# " + CLEAN,
    "units": CLEAN.replace("y\n", "y\n,km,km\n"),
    "dashes for units": CLEAN.replace("y\n", "y\n,-,-\n"),
    "footer": CLEAN + "Total,5.25,1209.25\n\nSource: a survey\n",
    "empty column": CLEAN.replace("\n", ",\n"),
    "no header": CLEAN.split("\n", 1)[1],
    "no corner": CLEAN.removeprefix("city,"),
    "index": "".join(f"{i - 1 if i else ''},{row}\n" for i, row in enumerate(CLEAN.splitlines())),
    "workbook": workbook(
        data=[
            ["Title"],
            [],
            ["city", "x", "y"],
            *([n, *p] for n, p in zip(NAMES, POINTS, strict=True)),
        ]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_is_the_same_however_it_was_saved(way):
    reading = read(SAVED[way])
    assert reading.dataset.points.tolist() == POINTS
    assert reading.dataset.names == NAMES
    again = read(SAVED[way], **vars(reading.how.options))
    assert again.dataset.points.tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("0\n1\n3\n7\n8\n10", [[0], [1], [3], [7], [8], [10]]),
        ("1\n2\n3\n4\n5", [[1], [2], [3], [4], [5]]),
        ("x,y\n1,5\n2,3\n3,9\n4,1\n5,2", [[1, 5], [2, 3], [3, 9], [4, 1], [5, 2]]),
        ("7,6\n0,9\n7,2\n8,5", [[7, 6], [0, 9], [7, 2], [8, 5]]),
        ("1 2 3\n4 5 6\n7 8 2\n2 9 4", [[1, 2, 3], [4, 5, 6], [7, 8, 2], [2, 9, 4]]),
        ("id,a,class\n17,0.5,1\n4,2.5,2\n9,1,1", [[0.5], [2.5], [1]]),
        (",0,1\n0,0.5,1.5\n1,2.5,3.5\n2,4.5,1", [[0.5, 1.5], [2.5, 3.5], [4.5, 1]]),
        ("country,2019,2020\nA,1,2\nB,3,5\nC,8,1", [[1, 2], [3, 5], [8, 1]]),
        ("name,a,b,c\nP,3,4,3\nQ,2,3,5\nR,3,5,1", [[3, 4, 3], [2, 3, 5], [3, 5, 1]]),
        ("4.5 2", [[4.5, 2]]),
    ],
)
def test_coordinates_are_told_from_everything_else(text, points):
    assert read(text).dataset.points.tolist() == points


def test_random_tables_of_three_columns_are_never_taken_for_pairs():
    rng = np.random.default_rng(0)
    for rows, high in np.ndindex(30, 12):
        table = rng.integers(0, high + 3, (rows + 4, 3))
        try:
            kind = read("\n".join(" ".join(map(str, row)) for row in table)).how.options.kind
        except NeedsChoice:
            continue
        assert kind == "points"


def test_class_labels_are_not_names_and_the_note_says_so():
    reading = read("1.5 2 red\n2.5 3 red\n8 9 blue\n9 9.5 blue")
    assert reading.dataset.names == ("1", "2", "3", "4")
    assert reading.dataset.classes == ("red", "red", "blue", "blue")
    assert "known classes from column 3" in reading.dataset.note
    assert reading.how.numeric_columns == ("column 1", "column 2")


def test_columns_can_be_chosen_and_one_can_hold_preferences():
    dataset = read("a,b,Preference\n1,2,-5\n3,4,\n6,1,inf\n2,2,-1", columns=("b",)).dataset
    assert dataset.points.tolist() == [[2], [4], [1], [2]]
    np.testing.assert_equal(dataset.own_preferences, [-5, np.nan, np.inf, -1])


@pytest.mark.parametrize(
    "text",
    [
        "0 1 4\n1 0 9\n4 9 0",
        "0 -1 -4\n-1 0 -9\n-4 -9 0",
        ",c,a,b\na,4,0,1\nb,9,1,0\nc,0,4,9",
        ",a,b,c,remark\na,0,1,4,ok\nb,1,0,9,ok\nc,4,9,0,ok",
        ",a,b,c\na,0,,\nb,1,0,\nc,4,9,0",
        ",0,1,2\n0,0,1,4\n1,1,0,9\n2,4,9,0",
        PAIRS,
        "km,to,from\n1,b,a\n1,a,b\n4,a,c\n4,c,a\n9,c,b\n9,b,c",
    ],
)
def test_matrices_and_pairs_become_similarities(text):
    dataset = read(text).dataset
    assert dataset.similarity.tolist() == DISTANCES
    assert dataset.own_preferences is None


def test_a_diagonal_is_preferences_unless_it_is_self_similarity():
    assert read("1 .5 .2\n.5 1 .3\n.2 .3 1").dataset.own_preferences is None
    assert read("-7 -1 -4\n-1 -8 -9\n-4 -9 -6", kind="matrix").dataset.own_preferences[1] == -8
    np.testing.assert_equal(read(PAIRS + "2 2 -6").dataset.own_preferences, [np.nan, -6, np.nan])


def test_names_among_pairs_that_differ_only_in_case_are_asked_about():
    text = "from,to,km\na,b,1\nB,A,1\na,c,4\nc,a,4\nb,c,9\nC,b,9"
    with pytest.raises(NeedsChoice, match="“B” and “b” could be one point or two"):
        read(text)
    merged = read(text, ignore_case="yes").dataset
    assert (merged.names, merged.similarity.tolist()) == (("a", "B", "c"), DISTANCES)
    assert len(read(text, ignore_case="no", both_ways="no").dataset) == 6


def test_unlisted_pairs_are_missing_links():
    dataset = read("1 2 -1\n2 1 -2\n2 3 -5\n3 2 -5").dataset
    assert dataset.names == ("1", "2", "3")
    assert dataset.similarity.tolist() == [[0, -1, -np.inf], [-2, 0, -5], [-np.inf, -5, 0]]


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ("3 4 3 1\n4 3 5 2\n3 5 1 9\n8 1 1 2", "kind"),
        ("i k w\n" + PAIRS.replace("-", ""), "values"),
        ("1,0.5\n2,0.7\n3,0.1\n4,0.9", "skip_columns"),
        ("1,234\t2,500\n3,100\t4,750\n9,000\t1,250", "decimal"),
        ("0,1\n0.5,2.5\n1.5,3.5\n7.5,1.5", "header"),
        (workbook(one=[[1], [5]], two=[[3], [9]]), "sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isalpha() else "",
)
def test_an_unclear_file_asks_and_every_answer_settles_it(content, option):
    with pytest.raises(NeedsChoice) as asked:
        read(content)
    assert len(asked.value.answers) > 1
    for answer in asked.value.answers.values():
        assert list(answer) == [option]
        read(content, **{"values": "distance"} | answer)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("8.5", ""), r"Row 3, column 3 \(y\): the cell is empty"),
        (CLEAN.replace("1.5,1200.25", "n/a,n/a"), "Row 2, column 2.*n/a"),
        (CLEAN.replace("-1.5", "1_5"), "Row 4, column 3.*not a number"),
        (CLEAN.replace("Oslo", "Oslo, Norway"), "Row 4 has 4 cells"),
        (CLEAN.replace("Oslo", '"Oslo'), "Row 4 has an unclosed quotation"),
        ("x,y\n#DIV/0!,1\n2,3\n4,5", "Row 2, column 1"),
        ("x,y\n1,5,2,5\n3,5,4,5\n7,1,2,2", "decimal comma"),
        (",a,b,c\na,0,1,4\nb,1,0,9", "must be square"),
        (",a,b,c\na,0,1,4\nb,1,0,\nc,4,9,0", "Row 3, column 4"),
        (PAIRS + "1 2 -3", "Rows 1 and 7"),
        (PAIRS + "1 999999999999 -3", "Row 7, column 2.*2,000 points"),
        ("0.5 1.5\n" * 2001, "limit is 2,000"),
        ("", "empty"),
        ("x,y\n", "no rows of numbers"),
        ('{"x": [1, 2]}', "JSON"),
        (b"PK\x03\x04 broken", "damaged"),
        (workbook(data=[[], [], [None, 1, 2], [None, 3, None], [None, 5, 6]]), "Row 4, column 3"),
    ],
    ids=range(17),
)
def test_bad_input_is_explained(content, message):
    with pytest.raises(ReadError, match=message):
        read(content)


def test_limits_are_inclusive():
    assert len(read("0.5 1.5\n" * 2000).dataset) == 2000
    with pytest.raises(ReadError, match="limit is 1 MB"):
        read(b"1" * 1_000_001, max_bytes=1_000_000)


def test_a_workbook_that_would_fill_memory_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(sparse := io.BytesIO())
    with pytest.raises(ReadError, match="Cell XFD1048576 lies far"):
        read(sparse.getvalue())

    packed = io.BytesIO(workbook(data=[[1], [2]]))
    with zipfile.ZipFile(packed, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", " " * 7_000_000)
    with pytest.raises(ReadError, match="unpacks to too much"):
        read(packed.getvalue(), max_bytes=1_000_000)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-1.5\n-2\n-3\n", [-1.5, -2, -3]),
        ("-1,5\n-2,5\n-3,5\n", [-1.5, -2.5, -3.5]),
        ("name,preference\nC,-inf\nA,-4\n", [-4, np.nan, -np.inf]),
        ("B,-2", [np.nan, -2, np.nan]),
    ],
)
def test_preferences(text, expected):
    np.testing.assert_equal(read_preferences(text, "ABC", max_bytes=None), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [("-1\n-2", "2 preferences, but there are 3"), ("A,-1\nZ,-2", "Row 2.*“Z”")],
)
def test_preferences_must_fit_the_points(text, message):
    with pytest.raises(ReadError, match=message):
        read_preferences(text, "ABC", max_bytes=None)


@pytest.mark.parametrize(
    "text",
    [
        PAIRS,
        PAIRS.replace(" ", "   "),
        PAIRS.replace(" ", "\xa0 "),
        " " + PAIRS.rstrip() + " ",
        "i,k,s\n" + PAIRS.replace(" ", ", ") + "\n\n",
        "# made by hand\n" + PAIRS.replace("2 1", "\n% the second point\n2 1"),
        PAIRS.replace("-9", "−9"),
        PAIRS.replace("-4", '"-4"'),
    ],
)
def test_pairs_read_alike_in_bulk_and_cell_by_cell(text):
    assert read(text).dataset.similarity.tolist() == DISTANCES


@pytest.mark.parametrize(("gap", "rows"), [("", "3 and 8"), ("\n", "3 and 9")])
def test_rows_keep_their_numbers_when_read_in_bulk(gap, rows):
    with pytest.raises(ReadError, match=f"Rows {rows} give different"):
        read("i k s\n" + PAIRS + gap + "1 3 -5\n")


def test_an_empty_row_does_not_end_the_pairs_wherever_it_is():
    rows = [f"{i} {k} -{i + k}" for i in range(1, 7) for k in range(1, 7) if i != k]
    for place in range(len(rows)):
        text = "\n".join([*rows[:place], "", *rows[place:]])
        assert "30 pairs" in read(text, max_points=6).dataset.note


def sample(name, **options):
    return read((FILES / name).read_bytes(), **options).dataset


def clusters(dataset, metric=None):
    settings = Settings(metric=metric or dataset.metric)
    labels = Similarities(dataset, settings).start_run(settings).run().refined().labels
    names = np.array(dataset.names)
    return sorted(" ".join(names[labels == exemplar]) for exemplar in set(labels))


@pytest.mark.parametrize(
    ("name", "options", "points", "count"),
    [
        ("hash_names.csv", {}, 5, 2),
        ("total_name.csv", {}, 6, 2),
        ("long_text_first.csv", {}, 8, 2),
        ("count_line.txt", {}, 6, 2),
        ("dots.arff", {}, 6, 2),
        ("formatted_last_row.xlsx", {}, 5, 2),
        ("square_links.csv", {}, 4, 2),
        ("summary_rows.csv", {"skip_rows": (32, 33)}, 30, 3),
        ("id_column.csv", {"skip_columns": ("Patient",)}, 30, 3),
        ("pairs_once.csv", {"both_ways": "yes"}, 12, 3),
        ("missing.csv", {"drop_incomplete": True}, 6, 2),
    ],
)
def test_awkward_files_give_their_points_and_clusters(name, options, points, count):
    if options:
        with pytest.raises(NeedsChoice) as asked:
            sample(name)
        assert options in asked.value.answers.values()
    dataset = sample(name, **options)
    assert (len(dataset), len(clusters(dataset))) == (points, count)


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("unheaded_class.txt", {"class_column": "column 3"}, ["1 2 3 4 5 6", "7 8 9 10 11 12"]),
        ("triangle_without_diagonal.csv", {"values": "distance"}, ["a b", "c d e"]),
        ("zero_diagonal_similarity.csv", {"values": "similarity"}, ["a b c", "d e f"]),
        ("square_ratings.csv", {}, ["P1 P2", "P3 P4"]),
        ("date_line.csv", {}, ["N1 N2 N3", "S1 S2 S3", "W1 W2 E1 E2"]),
    ],
)
def test_awkward_files_give_the_right_members(name, options, expected):
    if options:
        with pytest.raises(NeedsChoice) as asked:
            sample(name)
        assert options in asked.value.answers.values()
    assert clusters(sample(name, **options)) == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("links.mtx", "Matrix Market"),
        ("six.tsp", "TSPLIB"),
        ("stray_K1048576.xlsx", "Cell K1048576 "),
    ],
)
def test_a_refusal_names_its_cause(name, cause):
    with pytest.raises(ReadError, match=cause):
        sample(name)


def test_columns_can_be_the_points():
    dataset = sample("series_in_columns.csv", transpose=True)
    assert (dataset.columns[0], dataset.rows) == ("2020-01-01", ())
    expected = ["BNKA BNKB BNKC", "OILA OILB OILC", "TECA TECB TECC"]
    assert clusters(dataset, "correlation") == expected
    assert read("a,b\n" + "0.5,1.5\n" * 5000, transpose=True).dataset.points.shape == (2, 5000)


def test_the_encoding_is_named_and_can_be_chosen():
    assert "Windows-1252" in sample("cp1251.csv").note
    dataset = sample("cp1251.csv", encoding="cp1251")
    assert (dataset.names[0], "Windows-1251" in dataset.note) == ("Москва", True)
    assert "read as" not in read(CLEAN.encode()).dataset.note
    with pytest.raises(ReadError, match="not text in klingon"):
        sample("cp1251.csv", encoding="klingon")


def test_a_workbook_saved_by_libreoffice_keeps_its_formulas_values_and_errors():
    with pytest.raises(NeedsChoice, match=r"Row 6, column 5 \(density\): “#DIV/0!” is not"):
        sample("libreoffice.xlsx")
    dataset = sample("libreoffice.xlsx", drop_incomplete=True, class_column="region")
    assert (dataset.names, dataset.rows) == (("Köln", "Москва", "Bonn", "Тула"), (4, 5, 7, 8))
    assert dataset.points[:, 2].tolist() == [5, 5.5, 5.75, 5.25]
    assert dataset.classes == ("west", "east", "west", "east")
    assert "Left out row 1 (above the table). Left out row 6 (incomplete)" in dataset.note


def test_words_are_compared_by_their_spelling():
    assert "garden gardens warden harden" in clusters(sample("words.txt"))
    dataset = read("# a remark\nnan\n#nan\nNew York\n1984\nnone\nnone\nRoute 66\nx,y").dataset
    assert dataset.names == (
        "nan",
        "#nan",
        "New York",
        "1984",
        "none",
        "none (2)",
        "Route 66",
        "x,y",
    )
    assert (dataset.similarity[0, 1], dataset.similarity[4, 5]) == (-1, 0)
    assert read("cat\ncar\n1984\ndog\nlog").dataset.names == ("cat", "car", "1984", "dog", "log")
    with pytest.raises(ReadError, match="limit is 40,000"):
        read(("w" * 401 + "\n") * 100)


def test_rows_without_names_go_by_their_row_in_the_file():
    dataset = read("Title\nx,y,class\n1.5,2,7\n\n3.5,4,NA\n8.5,9,7\n").dataset
    assert (dataset.names, dataset.rows) == (("3", "5", "6"), (3, 5, 6))
    assert dataset.classes == ("7", "", "7")


@pytest.mark.parametrize("text", [",b,c,d\na,1,4,5\nb,,9,6\nc,,,7", ",a,b,c\nb,1\nc,4,9\nd,5,6,7"])
def test_a_named_triangle_needs_no_diagonal(text):
    dataset = read(text, values="distance").dataset
    assert dataset.names == ("a", "b", "c", "d")
    assert (-dataset.similarity).tolist() == [
        [0, 1, 4, 5],
        [1, 0, 9, 6],
        [4, 9, 0, 7],
        [5, 6, 7, 0],
    ]


def test_a_triangle_of_distances_is_never_shifted():
    assert read("0\n1 0\n4 9 0").dataset.similarity.tolist() == DISTANCES
    with pytest.raises(ReadError, match="without its diagonal"):
        read("1\n8 9\n9 8 1\n9 9 2 1", values="distance")


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("codes", [[1, 2, 3] * 4, range(101, 113), range(20_011, 80_000, 5_000)])
def test_ids_and_classes_never_become_coordinates_unasked(codes, place):
    table = np.insert(np.random.default_rng(0).random((12, 2)), place, codes, axis=1)
    with pytest.raises(NeedsChoice, match=f"column {place + 1} could be"):
        read("\n".join(" ".join(f"{value:g}" for value in row) for row in table))


def test_an_answer_that_leads_nowhere_is_not_offered():
    with pytest.raises(NeedsChoice) as asked:
        read("name,x,y\nA,1.5,NA\nB,NA,2.5\nC,3.5,4.5\nD,5.5,6.5")
    assert list(asked.value.answers) == ["Leave out 2 incomplete rows"]


def test_a_saved_index_names_the_points_and_old_links_still_find_their_letters():
    dataset = read(",x,y\n0,0.5,1\n1,1.5,2\n2,7.5,3").dataset
    assert (dataset.names, dataset.rows) == (("0", "1", "2"), (2, 3, 4))
    assert dataset.lettered().names == ("A", "B", "C")


def test_places_among_other_columns_are_told_how_to_get_onto_the_globe():
    table = "city,lat,lon,km2\nSuva,-18.1,178.4,26.2\nApia,-13.8,-171.8,12.8\nOslo,59.9,10.7,4.5"
    assert "keep only the latitude and the longitude" in read(table).dataset.note
    places = read(table, skip_columns=("km2",)).dataset
    assert (places.metric, "keep only" in places.note) == ("great-circle", False)
