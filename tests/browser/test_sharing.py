import re

import numpy as np
from playwright.sync_api import expect


def wait_for_address(lab, cursor):
    expect(lab.page).to_have_url(re.compile(f"#v1/.*/{cursor}$"))
    return lab.page.url


def reload(lab):
    lab.page.reload()
    lab.settle()


def shared_link(lab):
    lab.press("Share")
    return lab.page.get_by_label("Link", exact=True).input_value()


def test_the_address_reproduces_the_view(lab, visit):
    lab.type("Damping", "0.8")
    lab.choose("Point", "J")
    lab.open_tab("Matrices")
    lab.press("Step", "Step", "Step", "Availability")
    other = visit(wait_for_address(lab, "3-2"))
    expect(other.iteration).to_have_text("Iteration 3")
    expect(other.caption).to_have_text(lab.caption.inner_text())
    expect(other.page.get_by_role("tab", selected=True)).to_have_text("Matrices")
    assert other.drawn("availability") == lab.drawn("availability")


def test_drawn_points_survive_a_reload(lab):
    lab.open_tab("Data")
    lab.page.locator("[data-do=start_drawing]").click()
    lab.settle()
    for place in [(100, 100), (500, 300)]:
        lab.page.mouse.click(*lab.on_screen(*place))
        lab.settle()
    lab.press("End")
    points = lab.drawn("points")
    wait_for_address(lab, "end-3")
    reload(lab)
    assert len(points["x"]) == 3
    assert lab.drawn("points")["x"] == points["x"]


def test_scrubbing_does_not_flood_the_history(lab):
    lab.press("End", "Reset")
    writes, entries = lab.page.locator("#timeline").evaluate(
        """async (timeline) => {
            const [replace, entries] = [history.replaceState.bind(history), history.length];
            let writes = 0;
            history.replaceState = (...args) => (writes++, replace(...args));
            for (let move = 1; move <= 500; move++) {
                timeline.value = timeline.closest(".lab").lab.player.spot(move % 30);
                timeline.dispatchEvent(new Event("input"));
                await null;
            }
            return [writes, history.length - entries];
        }"""
    )
    assert writes < 100
    assert entries == 0
    wait_for_address(lab, "20-3")


def test_a_link_pasted_into_an_open_tab_opens_and_back_returns(lab, visit):
    other = visit()
    other.choose("Data set", "Two rings")
    other.press("Step", "Step")
    wait_for_address(lab, "0-3")
    lab.page.goto(wait_for_address(other, "2-3"))
    expect(lab.iteration).to_have_text("Iteration 2")
    expect(lab.page.get_by_label("Data set")).to_have_value("rings")
    lab.page.go_back()
    expect(lab.page.get_by_label("Data set")).to_have_value("groups")


def test_a_damaged_link_opens_the_default_with_a_message(visit, server):
    lab = visit(server.address + "#v1/damaged/4-1")
    expect(lab.page.get_by_role("alert")).to_contain_text("could not be opened")
    expect(lab.iteration).to_have_text("Iteration 0")
    assert lab.page.url.endswith("damaged/4-1")  # so that it can be mended or tried again
    lab.press("Step")
    wait_for_address(lab, "1-3")


def test_copy_works_without_the_clipboard_interface(lab):
    lab.page.evaluate("delete Navigator.prototype.clipboard")  # as over plain HTTP
    link = shared_link(lab)
    assert link == wait_for_address(lab, "0-3")
    lab.press("Copy", "Close")
    field = lab.page.get_by_label("Damping", exact=True)
    field.clear()
    field.press("ControlOrMeta+v")
    expect(field).to_have_value(link)


def test_large_data_survive_a_reload_and_travel_as_a_scenario(lab, visit, tmp_path):
    table = tmp_path / "wide.csv"
    np.savetxt(table, np.random.default_rng(0).normal(size=(40, 400)), delimiter=",")
    lab.open_tab("Data")
    lab.page.locator("[data-do=upload]").set_input_files(table)
    expect(lab.page).to_have_url(re.compile("/~"))
    lab.press("Step", "Share")
    expect(lab.page.get_by_role("dialog")).to_contain_text("too large for a link")
    with lab.page.expect_download() as download:
        lab.press("Save scenario")
    address, points = wait_for_address(lab, "1-3"), lab.drawn("points")["x"]
    reload(lab)
    assert lab.drawn("points")["x"] == points

    other = visit(address)
    expect(other.page.get_by_role("alert")).to_contain_text("scenario file")
    other.press("Share")
    other.page.get_by_label("Open scenario").set_input_files(download.value.path())
    expect(other.iteration).to_have_text("Iteration 1")
    expect(other.page.get_by_role("dialog")).to_be_hidden()
    assert other.drawn("points")["x"] == points


def test_the_dialog_fits_a_phone(visit):
    lab = visit(size=(390, 700))
    shared_link(lab)
    assert lab.page.get_by_role("dialog").evaluate("box => box.scrollWidth <= box.clientWidth")
    lab.press("Close")


def test_a_link_that_others_can_open_gets_a_code_for_the_back_row(lab):
    code = lab.page.get_by_role("img", name="QR code")
    shared_link(lab)
    expect(code).to_have_count(0)
    lab.page.locator(".lab").evaluate(
        "root => root.lab.command('share', {address: 'https://example.edu/lab/'})"
    )
    assert code.bounding_box()["height"] > 550
