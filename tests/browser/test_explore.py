import re

import pytest
from playwright.sync_api import expect

TOOLS = ("Map", "Compare", "Find K", "How good is it?", "k-medoids", "Refined")


def open_map(lab):
    lab.open_tab("Explore")
    expect(lab.panel.get_by_role("progressbar")).to_have_count(0)


def expect_run_of(lab, tip):
    clusters, iterations = re.search(r"(\d+) clusters? after (\d+)", tip).groups()
    expect(lab.status).to_contain_text(f"Converged · {clusters} exemplar")
    expect(lab.iteration).to_have_text(f"Iteration {iterations}")


def test_a_bar_of_the_curve_sets_its_preference(lab):
    bar = lab.page.locator(".counts .settled").first
    tip = bar.get_attribute("data-tip")
    bar.click(position={"x": 2, "y": 2})
    lab.settle()
    lab.press("End")
    expect_run_of(lab, tip)


def test_a_clicked_cell_opens_the_run_it_showed(lab):
    open_map(lab)
    cell = lab.panel.locator(".settled").nth(45)
    cell.click()
    expect_run_of(lab, cell.get_attribute("data-tip"))


def test_the_map_works_by_keyboard(lab):
    open_map(lab)
    lab.panel.get_by_role("slider", name="Map column").focus()
    for key in ("ArrowLeft", "Tab", "ArrowUp"):
        lab.page.keyboard.press(key)
        lab.settle()
    expect(lab.page.get_by_label("Damping", exact=True)).to_have_value("0.8")
    expect_run_of(lab, lab.panel.locator(".map-reading").inner_text())


def test_exemplars_are_picked_by_pointer_or_keyboard(lab):
    lab.open_tab("Explore")
    lab.press("How good is it?")
    lab.click_point(0)
    lab.panel.get_by_label("Point to add or remove").focus()
    for key in ("ArrowDown", "Tab", "Enter"):
        lab.page.keyboard.press(key)
    expect(lab.panel.locator(".picks button")).to_have_text(["A ×", "B ×"])
    expect(lab.panel).to_contain_text("The algorithm is ahead")


def test_asking_for_two_clusters(lab):
    lab.open_tab("Explore")
    lab.press("Find K")
    lab.type("Number of clusters", "2")
    lab.press("Show")
    expect(lab.status).to_contain_text("Converged · 2 exemplars")


@pytest.mark.parametrize("size", [(1280, 720), (390, 800)])
def test_every_tool_fits_without_scrolling(visit, size):
    lab = visit(size=size)
    lab.open_tab("Explore")
    for tool in TOOLS:
        lab.press(tool)
        expect(lab.panel.get_by_role("progressbar")).to_have_count(0)
        assert lab.panel.evaluate(
            "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight"
        ), tool
