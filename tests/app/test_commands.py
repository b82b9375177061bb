import io
import json
import re
import shlex
from base64 import b64decode, b64encode
from html import unescape
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from aplab.app.cli import main
from aplab.app.model.setup import Setup
from aplab.app.model.view import Place
from aplab.engine import AffinityPropagation


def exemplar_names(visitor):
    run = visitor.state.run
    return [run.dataset.names[k] for k in run.clustering(run.last).exemplars]


def menu(visitor):
    options = re.findall(r'<option value="(.*?)".*?>(.*?)<', visitor.slots()["menu"])
    assert len({title for _, title in options}) == len(options)
    return {title: key for key, title in options}


def upload(visitor, text, command="upload"):
    return visitor.do(command, filename="mine.csv", content=b64encode(text.encode()).decode())


@pytest.mark.parametrize(
    ("typed", "value"),
    [("-20", -20), ("−20", -20), (" -2,5 ", -2.5), ("-1e3", -1000), ("-0,125", -0.125)],
)
def test_a_preference_is_read_as_people_type_it(visitor, typed, value):
    assert visitor.do("set_preference", preference=typed) is None
    assert visitor.state.settings.preference == value


@pytest.mark.parametrize(
    ("command", "arguments", "cause"),
    [
        ("set_preference", {"preference": "abc"}, "not a number"),
        ("set_preference", {"preference": "-1,000"}, "decimal comma"),
        ("set_preference", {"preference": "nan"}, "not a number"),
        ("set_preference", {"preference": "-inf"}, "finite"),
        ("set_preference", {"preference": "-1e300"}, "preference"),
        ("set_damping", {"damping": "0.99"}, "0 to 0.95"),
        ("choose_example", {"key": "nothing"}, "no example"),
        ("reshape", {"size": 2001}, "2,000"),
        ("select", {"point": 21}, "no such point"),
        ("delete_point", {"point": 21}, "no such point"),
        ("look", {"concealed": False}, "not a view option"),
        ("weigh", {"how": "force"}, "Select a point"),
        ("reshape", {"size": ""}, "Type a whole number from 2"),
        ("reshape", {"size": "2.5"}, "Type a whole number from 2"),
        ("set_damping", {"damping": " "}, "Type a number"),
        ("delete_data", {}, "your own"),
        ("nothing", {}, "unknown"),
    ],
)
def test_a_bad_command_says_why_and_changes_nothing(visitor, command, arguments, cause):
    state = visitor.state
    before = state.setup, state.view, state.run
    assert cause in visitor.do(command, **arguments)
    assert (state.setup, state.view, state.run) == before


def test_the_default_preference_follows_the_points_and_a_chosen_one_stays(visitor):
    median = visitor.state.run.preference
    visitor.do("add_point", x=780, y=400)
    points = visitor.state.dataset.points
    assert visitor.state.run.preference == AffinityPropagation(points).problem.preferences[0]
    assert visitor.state.run.preference != median
    visitor.do("set_preference", preference=-9)
    visitor.do("delete_point", point=0)
    assert visitor.state.run.preference == -9


def test_undoing_an_edit_leaves_the_sliders_alone(visitor):
    visitor.do("select", point=0)
    visitor.do("weigh", how="force")
    visitor.do("set_preference", preference=-9)
    visitor.do("undo")
    assert visitor.state.dataset.own_preferences is None
    assert visitor.state.settings.preference == -9


def test_choosing_an_example_does_not_lose_drawn_points(visitor):
    visitor.do("add_point", x=780, y=400)
    drawn = visitor.state.setup
    visitor.do("choose_example", key="genes")
    visitor.do("undo")
    assert visitor.state.setup == drawn
    for key in ("moons", "rings", drawn.own):
        assert "My points" in visitor.slots()["menu"]
        visitor.do("choose_example", key=key)
    assert visitor.state.setup == drawn


def test_forced_and_forbidden_points_stay_so_and_keep_their_names(visitor):
    visitor.do("choose_example", key="line")
    visitor.do("select", point=5)
    visitor.do("weigh", how="force")
    visitor.do("select", point=1)
    visitor.do("weigh", how="forbid")
    visitor.do("delete_point", point=3)
    visitor.do("set_damping", damping=0.9)
    for preference in (-0.5, -20, -500):
        visitor.do("set_preference", preference=preference)
        assert "F" in exemplar_names(visitor)
        assert "B" not in exemplar_names(visitor)
    assert sorted(visitor.frame()["sources"]["tags"]["text"]) == ["▲ forced", "▼ forbidden"]


def test_raising_and_lowering_halve_and_double_the_price(visitor):
    visitor.do("choose_example", key="line")
    visitor.do("select", point=0)
    for how, expected in (("raise", -10), ("lower", -20), ("lower", -40)):
        visitor.do("weigh", how=how)
        assert visitor.state.run.problem.preferences[:2].tolist() == [expected, -20]


def test_a_projection_cannot_be_drawn_on(visitor):
    visitor.do("choose_example", key="iris")
    assert "cannot be drawn on" in visitor.do("add_point", x=5, y=5)
    assert "projection" in visitor.slots()["stage-note"]


def test_columns_of_a_loaded_table_can_be_chosen(visitor):
    assert upload(visitor, "name,a,b,c\np,4.5,2.5,9.5\nq,2.5,1.5,3.5\nr,8.5,7.5,1.5\n") is None
    assert visitor.do("use_column", column="b", role="") is None
    assert visitor.state.dataset.columns == ("a", "c")
    assert visitor.state.dataset.points.tolist() == [[4.5, 9.5], [2.5, 3.5], [8.5, 1.5]]


def test_an_ambiguous_file_asks_and_waits(visitor):
    before = visitor.state.setup
    visitor.do("open_tab", tab="data")
    upload(visitor, "x\ty\n1,250\t2,500\n3,750\t4,125\n5,375\t1,625\n")
    assert visitor.state.setup is before
    assert "reread" in visitor.slots()["panel"]
    visitor.do("reread", decimal=",")
    assert visitor.state.dataset.points[0].tolist() == [1.25, 2.5]


def test_equal_preferences_from_a_file_go_on_the_slider(visitor):
    visitor.do("choose_example", key="line")
    upload(visitor, "-7.5\n" * 6, "upload_preferences")
    assert visitor.state.settings.preference == -7.5
    upload(visitor, "C,-1\n", "upload_preferences")
    assert np.array_equal(visitor.state.run.problem.preferences, [-7.5, -7.5, -1, -7.5, -7.5, -7.5])


def test_reshuffling_keeps_the_settings_and_the_place(visitor):
    visitor.do("set_preference", preference=-9)
    visitor.state.place = Place(at_end=True)
    points = visitor.state.dataset.points
    visitor.do("reshape", seed=1)
    assert not np.array_equal(points, visitor.state.dataset.points)
    assert (visitor.state.settings.preference, visitor.state.place.at_end) == (-9, True)


def test_choosing_other_names_keeps_what_was_set_up(visitor):
    upload(visitor, "name,a,b\np,4.5,2.5\nq,2.5,1.5\nr,8.5,7.5\n")
    visitor.do("set_similarity", metric="manhattan")
    visitor.do("set_preference", preference=-3)
    upload(visitor, "q,-1\n", "upload_preferences")
    assert visitor.do("reread", name_column="") is None
    assert visitor.state.dataset.names == ("2", "3", "4")
    assert visitor.state.settings.metric == "manhattan"
    assert visitor.state.run.problem.preferences.tolist() == [-3, -1, -3]


def test_a_second_download_does_not_kill_the_first(visitor):
    visitor.do("save", what="matrices")
    assert "still being prepared" in visitor.do("save", what="assignments")
    visitor.do("cancel_download")
    visitor.do("save", what="assignments")
    assert [file["filename"] for file in visitor.told("download")] == [
        f"assignments-{visitor.state.run.last}.csv"
    ]


def test_data_loaded_during_a_lesson_stay_in_the_menu(visitor):
    visitor.do("open_lesson")
    upload(visitor, "name,a,b\np,4.5,2.5\nq,2.5,1.5\nr,8.5,7.5\n")
    visitor.do("turn_to_card", card=1)
    visitor.do("leave_lesson")
    assert visitor.state.setup is visitor.state.home
    visitor.do("choose_example", key=menu(visitor)["mine.csv"])
    assert visitor.state.dataset.names == ("p", "q", "r")


TABLE = "name,a,b,c\np,4.5,2.5,9.5\nq,2.5,1.5,3.5\nr,8.5,7.5,1.5\ns,9.5,7.5,2.5\n"


def weigh(visitor, point, how):
    visitor.do("select", point=point)
    assert visitor.do("weigh", how=how) is None


def test_an_example_with_a_forced_point_is_still_that_example(visitor):
    visitor.do("add_point", x=780, y=400)
    visitor.do("choose_example", key="moons")
    before = menu(visitor)
    weigh(visitor, 0, "force")
    visitor.do("open_tab", tab="data")
    assert menu(visitor) == before
    assert "My points" in before
    assert "Reshuffle" in visitor.slots()["panel"]


def test_every_own_data_set_stays_until_it_is_deleted(visitor):
    for x in (100, 200):
        visitor.do("start_drawing")
        visitor.do("add_point", x=x, y=50)
    upload(visitor, TABLE)
    assert {"My points", "My points (2)", "mine.csv"} <= menu(visitor).keys()
    visitor.do("delete_data")
    assert "mine.csv" not in menu(visitor)
    visitor.do("undo")
    assert "mine.csv" in menu(visitor)


def test_the_servers_file_stays_in_the_menu(visitor, new_visitor):
    upload(visitor, TABLE)
    student = new_visitor(Setup(visitor.state.dataset, visitor.state.settings))
    student.do("choose_example", key="moons")
    student.do("choose_example", key=menu(student)["mine.csv"])
    assert student.state.setup is student.state.home


def test_orders_outlast_other_columns_and_a_preferences_file(visitor):
    upload(visitor, TABLE)
    weigh(visitor, 0, "force")
    weigh(visitor, 1, "forbid")
    assert visitor.do("use_column", column="b", role="") is None
    for text in ("-7\n" * 4, "-1\n-2\n-3\n-4\n", "r,-9\n"):
        assert upload(visitor, text, "upload_preferences") is None
        assert visitor.state.dataset.own_preferences[:2].tolist() == [np.inf, -np.inf]
    assert visitor.state.dataset.own_preferences[2:].tolist() == [-9, -4]


def test_edits_outlast_reading_the_file_another_way(visitor):
    upload(visitor, TABLE)
    visitor.do("use_column", column="c", role="")
    visitor.do("move_point", point=0, x=300, y=300)
    visitor.do("delete_point", point=1)
    edited = visitor.state.dataset.points.tolist()
    assert visitor.do("reread", name_column="") is None
    assert visitor.state.dataset.names == ("2", "4", "5")
    assert visitor.state.dataset.points.tolist() == edited
    assert visitor.do("use_column", column="c", role="columns") is None
    expected = [[*row, c] for row, c in zip(edited, (9.5, 1.5, 2.5), strict=True)]
    assert visitor.state.dataset.points.tolist() == expected


def test_a_workbooks_sheet_can_be_chosen_again_even_after_undo(visitor):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, count in ((book.active, 3), (book.create_sheet("Other"), 4)):
        for row in [("x", "y"), *((n + 0.5, n * n + 0.5) for n in range(count))]:
            sheet.append(row)
    book.save(file)
    visitor.do("upload", filename="two.xlsx", content=b64encode(file.getvalue()))
    visitor.do("reread", sheet="Sheet")
    visitor.do("choose_example", key="moons")
    visitor.do("undo")
    visitor.do("open_tab", tab="data")
    assert ">Other</option>" in visitor.slots()["panel"]
    visitor.do("reread", sheet="Other")
    assert len(visitor.state.dataset) == 4


def test_raise_and_lower_do_not_undo_an_order(visitor):
    for order, nudge, value in (("force", "raise", np.inf), ("forbid", "lower", -np.inf)):
        weigh(visitor, 0, order)
        weigh(visitor, 0, nudge)
        assert visitor.state.dataset.own_preferences[0] == value


def test_a_points_preference_changes_units_with_the_similarity(visitor):
    weigh(visitor, 0, "raise")
    weigh(visitor, 1, "force")
    for command, arguments in (("set_similarity", {"metric": "cosine"}), ("undo", {})):
        visitor.do(command, **arguments)
        own = visitor.state.dataset.own_preferences
        assert own[0] / visitor.state.run.preference == pytest.approx(0.5, rel=1e-3)
        assert own[1] == np.inf


def test_an_empty_preference_box_means_the_default(visitor):
    visitor.do("set_preference", preference=-9)
    weigh(visitor, 0, "raise")
    assert [visitor.do(name, preference="") for name in ("weigh", "set_preference")] == [None, None]
    assert (visitor.state.dataset.own_preferences, visitor.state.settings.preference) == (
        None,
        None,
    )


def test_a_double_click_adds_one_point(visitor):
    for x in (780, 781):
        visitor.do("add_point", x=x, y=400)
    assert len(visitor.state.dataset) == 22


def test_choosing_a_point_keeps_the_candidate(visitor):
    visitor.do("select", point=0, candidate=14)
    visitor.do("select", point=3)
    assert visitor.state.view.selection == (3, 14)


def test_assignments_before_the_run_are_the_final_ones(visitor):
    visitor.do("save", what="assignments")
    (file,) = visitor.told("download")
    assert b"unassigned" not in b64decode(file["content"])
    assert "final" in visitor.state.notice.text


FILES = Path(__file__).parent / "fixtures" / "files"
ASKING = ["id_column.csv", "libreoffice.xlsx", "missing.csv", "pairs_once.csv", "summary_rows.csv"]
ASKING += ["triangle_without_diagonal.csv", "unheaded_class.txt", "zero_diagonal_similarity.csv"]
UNCLEAR = {name: (FILES / name).read_bytes() for name in ASKING} | {
    "square": b"3 4 3 1\n4 3 5 2\n3 5 1 9\n8 1 1 2",
    "numbered": b"1 2 1\n1 3 4\n2 3 9\n1 4 2\n2 4 5\n3 4 3",
    "marks": b"x\ty\n1,234\t2,500\n3,100\t4,750\n9,000\t1,250",
    "years": b"Region,2019,2020\nN,5,3\nS,9,2\nE,4,4",
    "texts": b"word,colour\ncat,red\ncar,blue\ndog,red",
    "odd headings": b'"-a, b",it\'s,c\n1,0.5,1.5\n2,NA,2.5\n3,0.1,9.5\n4,0.9,8.5',
}


@pytest.mark.parametrize("name", UNCLEAR)
def test_every_answer_works_alike_on_the_page_and_as_flags(name, new_visitor, tmp_path, capsys):
    (file := tmp_path / "data").write_bytes(UNCLEAR[name])

    def follow(answers, flags):
        """Returns how many ways lead to an end from here."""
        visitor = new_visitor()
        visitor.do("open_tab", tab="data")
        assert visitor.do("upload", filename="data", content=b64encode(UNCLEAR[name])) is None
        assert not any(visitor.do("reread", **answer) for answer in answers)
        buttons = re.findall(
            r"""data-do="reread" data-with='(.*?)'>(.*?)<""", visitor.slots()["panel"]
        )
        code, (out, err) = main(["run", str(file), *flags]), capsys.readouterr()
        if not buttons:
            assert code in (0, 3)
            assert out.splitlines()[0] == visitor.state.dataset.note
            return 1
        lines = err.splitlines()[1:]
        return sum(
            follow(
                [*answers, json.loads(answer)],
                flags + shlex.split(line.removesuffix(f": {unescape(label)}")),
            )
            for (answer, label), line in zip(buttons, lines, strict=True)
        )

    assert follow([], []) >= (1 if name == "missing.csv" else 2)


GAPPY = "name,a,b,c,kind\np,4.5,2.5,9.5,x\nq,2.5,1.5,NA,x\nr,8.5,7.5,1.5,y\ns,9.5,7.5,2.5,\n"


def test_classes_and_rows_follow_their_points_through_edits(visitor):
    def items():
        dataset = visitor.state.dataset
        return list(zip(dataset.names, dataset.classes, dataset.rows, strict=True))

    upload(visitor, GAPPY)
    visitor.do("reread", skip_columns=["c"])
    loaded = items()
    visitor.do("delete_point", point=0)
    visitor.do("move_point", point=0, x=300, y=300)
    visitor.do("add_point", x=780, y=400)
    assert items() == [("q", "x", 3), ("r", "y", 4), ("s", "", 5), ("A", "", 0)]
    assert visitor.do("reread", name_column="") is None
    assert items() == [("3", "x", 3), ("4", "y", 4), ("5", "", 5), ("A", "", 0)]
    for _ in range(4):
        visitor.do("undo")
    assert items() == loaded


def test_edits_outlast_a_question_about_a_new_column(visitor):
    upload(visitor, GAPPY)
    visitor.do("reread", skip_columns=["c"])
    visitor.do("delete_point", point=0)
    weigh(visitor, 1, "force")
    visitor.do("use_column", column="c", role="columns")
    assert visitor.do("reread", drop_incomplete=True) is None
    assert visitor.state.dataset.names == ("r", "s")
    assert visitor.state.dataset.own_preferences[0] == np.inf
    visitor.do("use_column", column="c", role="")
    assert visitor.state.dataset.names == ("q", "r", "s")


def test_a_column_can_take_each_role(visitor):
    upload(visitor, TABLE)
    assert visitor.do("use_column", column="c", role="preference_column") is None
    assert visitor.state.run.problem.preferences.tolist() == [9.5, 3.5, 1.5, 2.5]
    visitor.do("use_column", column="c", role="name_column")
    dataset = visitor.state.dataset
    assert (dataset.names[0], dataset.own_preferences, dataset.columns) == ("9.5", None, ("a", "b"))
    visitor.do("use_column", column="b", role="class_column")
    assert visitor.state.dataset.classes == ("2.5", "1.5", "7.5", "7.5")
    assert "coordinate" in visitor.do("use_column", column="a", role="")


def test_places_are_measured_over_the_globe_and_drawn_together(visitor):
    upload(visitor, (FILES / "date_line.csv").read_text())
    assert np.ptp(visitor.state.prepared.layout.xy[:4, 0]) == pytest.approx(1.4)
    visitor.do("set_similarity", metric="euclidean", standardize=True)
    assert visitor.do("set_similarity", metric="great-circle") is None
    assert visitor.state.settings.measure == ("great-circle", False)
