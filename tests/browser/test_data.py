import csv
import io
import os
import re
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect

FILES = Path(__file__).parents[1] / "app" / "fixtures" / "files"
TOWNS = "Towns\n\nname;x;y\n<img src=x>;0,5;0\n=1+1;1,5;0\nC;3,5;0\nD;7,5;1\nE;8,5;1\nF;10,5;1\n"


def upload(lab, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    lab.page.get_by_label("Open a data file").set_input_files(file)


def downloaded(lab, button):
    with lab.page.expect_download() as download:
        lab.press(button)
    return download.value.path().read_bytes()


def test_points_can_be_added_dragged_erased_and_undone(lab):
    lab.open_tab("Data")
    lab.press("End", "Add")
    spot = lab.on_screen(100, 350)
    lab.page.mouse.click(*spot)
    lab.settle()
    assert lab.point(21) == pytest.approx(spot, abs=1.5)
    expect(lab.status).to_contain_text("Converged")

    target = lab.on_screen(650, 330)
    lab.page.mouse.move(*lab.point(21))
    lab.page.mouse.down()
    lab.page.mouse.move(*target, steps=3)
    lab.page.mouse.up()
    lab.settle()
    assert lab.point(21) == pytest.approx(target, abs=1.5)

    lab.press("Erase")
    lab.click_point(1)
    assert lab.drawn("labels")["text"][:3] == ["A", "C", "D"]
    lab.press("Undo", "Undo")
    assert lab.point(21) == pytest.approx(spot, abs=1.5)
    lab.press("Redo")
    assert lab.point(21) == pytest.approx(target, abs=1.5)


def test_a_finger_draws_on_a_phone(visit):
    lab = visit(size=(390, 844), has_touch=True, is_mobile=True)
    lab.open_tab("Data")
    lab.press("New sheet")
    expect(lab.page.locator(".stage")).to_be_in_viewport(ratio=0.95)
    lab.page.touchscreen.tap(*lab.on_screen(60, 60))
    lab.settle()
    assert lab.drawn("labels")["text"] == ["A", "B"]


def test_an_upload_is_clustered_and_its_names_stay_text(lab):
    lab.open_tab("Data")
    upload(lab, "towns.csv", TOWNS)
    expect(lab.panel).to_contain_text("6 points")
    lab.type("Preference", "-20")
    lab.press("End")
    expect(lab.caption).to_contain_text("=1+1 and E chose themselves")
    expect(lab.panel.locator(".gallery")).to_contain_text("<img src=x>")

    rows = list(csv.DictReader(io.StringIO(downloaded(lab, "Assignments").decode("utf-8-sig"))))
    assert [row["exemplar"] for row in rows] == ["'=1+1"] * 3 + ["E"] * 3
    assert len(zipfile.ZipFile(io.BytesIO(downloaded(lab, "S, R and A"))).namelist()) == 3
    assert b"read_csv('towns.csv'" in downloaded(lab, "scikit-learn snippet")
    assert len(Image.open(io.BytesIO(downloaded(lab, "Plot PNG"))).getcolors(10**6)) > 10


def test_a_bad_file_leaves_the_work_alone(lab):
    lab.open_tab("Data")
    lab.press("Step")
    lab.page.get_by_text("Open a preferences file").scroll_into_view_if_needed()
    upload(lab, "bad.csv", "x,y\n1.5,2.5\n3.5,oops\n5.5,6.5\n2.5,7.5\n")
    expect(lab.page.get_by_role("alert")).to_contain_text("oops")
    expect(lab.page.get_by_role("alert")).to_be_in_viewport(ratio=0.95)
    expect(lab.iteration).to_have_text("Iteration 1")
    assert len(lab.drawn("points")["x"]) == 21


def test_a_large_run_shows_progress_and_can_be_cancelled(lab):
    lab.type("Damping", "0")  # a run that converges would be over before the click
    lab.open_tab("Data")
    lab.type("Size", "2000")
    note = lab.page.locator(".stage-note")
    expect(note).to_contain_text(re.compile(r"[1-9]\d* iterations computed"))
    lab.press("Cancel")
    expect(note).to_contain_text("Stopped at iteration")
    lab.press("Step")
    assert len(lab.drawn("points")["x"]) == 2000
    assert 0 < len(lab.drawn("responsibility")["x0"]) <= 200


def test_the_start_can_be_seen_while_the_end_is_still_awaited(lab):
    lab.type("Damping", "0")  # so that the run is a long one
    lab.open_tab("Data")
    lab.press("End")
    lab.page.wait_for_function("location.hash.endsWith('/end-3')")
    small = lab.page.url
    lab.page.get_by_label("Size").fill("2000")
    lab.page.keyboard.press("Enter")
    expect(lab.page.get_by_role("button", name="Cancel")).to_be_visible()
    lab.page.wait_for_function("small => location.href != small", arg=small)
    lab.page.reload()
    expect(lab.page.get_by_role("button", name="Cancel")).to_be_visible()
    lab.press("Reset")
    expect(lab.status).to_have_text("Ready")
    lab.press("Cancel")


def upload_sample(lab, name):
    lab.page.get_by_label("Open a data file").set_input_files(FILES / name)
    expect(
        lab.page.get_by_label("Data set").or_(lab.panel.get_by_role("alert")).filter(has_text=name)
    ).to_be_visible()
    lab.settle()


def test_a_workbook_is_shown_as_a_table_whose_roles_can_be_changed(lab):
    lab.open_tab("Data")
    upload_sample(lab, "libreoffice.xlsx")
    expect(lab.panel.get_by_role("alert")).to_contain_text("#DIV/0!")
    lab.press("Leave out 1 incomplete row")
    expect(lab.panel).to_contain_text("Left out row 6 (incomplete)")
    expect(lab.panel.get_by_role("row").last).to_contain_text("Тула")
    lab.choose("Role of region", "known class")
    expect(lab.panel).to_contain_text("known classes from region")
    expect(lab.panel.get_by_label("Role of visited")).to_have_value("")
    lab.choose("Role of density", "left out")
    assert len(lab.drawn("points")["x"]) == 5


@pytest.mark.skipif(os.environ.get("APLAB_HOST") == "site", reason="a site is public")
def test_a_served_files_roles_can_be_changed_and_outlast_reloads(visit, start_server, tmp_path):
    rows = (f"p{n},{n}.5,{n % 3}.25,{n * n}.5" for n in range(8))
    (file := tmp_path / "own.csv").write_text("\n".join(["name,a,b,c", *rows]))
    lab = visit(start_server(file).address)

    def reload():
        lab.page.wait_for_function("location.hash")
        lab.page.reload()
        lab.settle()

    lab.open_tab("Data")
    reload()
    lab.choose("Role of c", "left out")
    expect(lab.panel).to_contain_text("coordinates from a and b;")
    reload()
    lab.press("Undo")
    lab.choose("Role of a", "left out")
    expect(lab.panel).to_contain_text("coordinates from b and c;")
    assert b"read_csv('own.csv'" in downloaded(lab, "scikit-learn snippet")


def test_words_transposed_tables_and_other_encodings(lab):
    lab.open_tab("Data")
    upload_sample(lab, "words.txt")
    lab.press("End")
    expect(lab.caption).to_contain_text("garden")
    upload_sample(lab, "series_in_columns.csv")
    lab.panel.get_by_label("Transpose").check()
    expect(lab.panel).to_contain_text("9 points")
    upload_sample(lab, "cp1251.csv")
    lab.choose("Encoding", "Windows-1251 (Cyrillic)")
    expect(lab.panel.get_by_role("table")).to_contain_text("Москва")
