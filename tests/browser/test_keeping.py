"""A visitor's own data stay in their browser until they delete them."""

import numpy as np
from playwright.sync_api import expect

TABLE = "name,a,b,c\np,4.5,2.5,9.5\nq,2.5,1.5,3.5\nr,8.5,7.5,1.5\ns,9.5,7.5,2.5\n"


def reload(lab):
    lab.page.wait_for_timeout(500)  # the address is written a moment after a burst of changes
    lab.page.reload()
    lab.settle()


def draw(lab, *places):
    for place in places:
        lab.page.mouse.click(*lab.on_screen(*place))
        lab.settle()


def upload(lab, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    lab.page.get_by_label("Open a data file").set_input_files(file)
    expect(lab.page.get_by_label("Data set")).to_contain_text(name)
    lab.settle()


def own_data(lab):
    return lab.page.locator("optgroup[label='My data'] option")


def second_tab(lab):
    other = type(lab)(lab.page.context.new_page())
    other.page.goto(lab.page.url.partition("#")[0])
    other.settle()
    other.open_tab("Data")
    return other


def count(lab):
    return len(lab.drawn("points")["x"])


def test_drawings_outlast_examples_lessons_and_reloads(lab):
    lab.open_tab("Data")
    lab.press("New sheet")
    draw(lab, (100, 100), (500, 300))
    lab.open_tab("Lessons")
    lab.panel.get_by_role("button", name="Deciding").click()
    lab.press("Skip", "Skip", "Skip")
    lab.open_tab("Data")
    lab.press("Add")
    draw(lab, (20, 380))
    lab.press("Leave")
    lab.choose("Data set", "Two moons")
    reload(lab)
    expect(own_data(lab)).to_have_text(["My points", "My points (2)"])
    for title, points in (("My points", 3), ("My points (2)", 22)):
        lab.choose("Data set", title)
        assert count(lab) == points


def test_a_file_can_be_read_another_way_after_a_reload_and_undo_goes_back_before_it(lab):
    lab.open_tab("Data")
    upload(lab, "mine.csv", TABLE)
    lab.choose("Point", "q")
    lab.press("Force")
    reload(lab)
    expect(own_data(lab)).to_have_text(["mine.csv"])
    lab.choose("Role of c", "left out")
    expect(lab.panel).to_contain_text("left out c")
    assert "▲ forced" in lab.drawn("tags")["text"]
    lab.press("Undo", "Undo")
    expect(lab.panel.get_by_label("Role of c")).to_have_value("columns")
    assert "▲ forced" not in str(lab.drawn("tags")["text"])
    lab.press("Undo")
    assert count(lab) == 21


def test_deleted_data_leave_the_browser(lab):
    lab.open_tab("Data")
    upload(lab, "mine.csv", TABLE)
    lab.press("Delete these data", "Undo", "Delete these data")
    reload(lab)
    expect(own_data(lab)).to_have_count(0)
    assert not lab.page.evaluate(
        """async () => {
            const done = (asked) => new Promise((ok) => (asked.onsuccess = () => ok(asked.result)));
            const [{ name }] = await indexedDB.databases();
            const database = await done(indexedDB.open(name));
            return done(database.transaction("data").objectStore("data").count());
        }"""
    )


def test_work_in_one_tab_does_not_push_out_anothers_data(lab):
    lab.open_tab("Data")
    other = second_tab(lab)
    for seed, tab in enumerate((lab, other)):
        rows = np.random.default_rng(seed).normal(size=(60, 59))
        upload(tab, f"{seed}.csv", "\n".join(",".join(map(str, row)) for row in rows))
    lab.choose("Point", "1")
    lab.press(*["Raise"] * 13)
    reload(other)
    assert count(other) == 60
    expect(own_data(other)).to_have_text(["0.csv", "1.csv"])


def test_two_tabs_that_edit_one_data_set_keep_both_versions(lab):
    lab.open_tab("Data")
    lab.press("New sheet")
    draw(lab, (100, 100))
    other = second_tab(lab)
    other.choose("Data set", "My points")
    other.press("Add")
    draw(lab, (200, 100), (300, 100))
    draw(other, (600, 50))
    third = second_tab(other)
    sizes = [third.choose("Data set", t) or count(third) for t in ("My points", "My points (2)")]
    assert sizes == [4, 3]


def test_refused_storage_is_said_at_once(lab):
    lab.page.evaluate("IDBObjectStore.prototype.put = () => { throw new Error('full'); }; null")
    lab.open_tab("Data")
    lab.page.get_by_label("Open a data file").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    )
    expect(lab.page.get_by_role("alert")).to_contain_text("cannot keep these data")
    lab.problems[:] = [problem for problem in lab.problems if "full" not in problem]


def test_a_pinned_run_and_presenter_mode_outlast_a_reload(lab):
    lab.open_tab("Explore")
    lab.press("Compare", "Pin this run", "Presenter mode")
    lab.type("Damping", "0.9")
    reload(lab)
    expect(lab.panel.get_by_role("row", name="Damping")).to_have_text("Damping0.70.9")
    expect(lab.page.get_by_label("Presenter mode")).to_have_attribute("aria-pressed", "true")
