import re

import pytest
from playwright.sync_api import expect

TOOLS = (
    "Map",
    "Compare",
    "Find K",
    "How good is it?",
    "k-medoids",
    "k-means",
    "This run",
    "Refined",
)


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


def test_advice_on_pasted_data_leads_to_the_groups_that_a_wide_column_hid(lab):
    rows = (f"p{i},{i * 37 % 30 * 100},{i % 2 * 9 + i % 3},{i % 2 * 9 + i % 5}" for i in range(30))
    lab.open_tab("Data")
    lab.panel.get_by_text("Paste a table").click()
    lab.panel.get_by_label("Pasted table").fill("\n".join(["name,pay,a,b", *rows]))
    lab.press("Load pasted data")
    expect(lab.page.locator(".advice").get_by_text("“pay” has over 99.9%")).to_be_visible()
    lab.press("Use that")
    expect(lab.page.locator(".advice p")).to_have_count(0)
    lab.open_tab("Explore")
    lab.press("Find K")
    expect(lab.panel).to_contain_text("for 2 clusters")
    lab.panel.get_by_role("button", name=re.compile("^2 clusters: silhouette")).click()
    expect(lab.status).to_contain_text("Converged · 2 exemplars")


def test_colouring_by_known_classes(lab):
    lab.open_tab("Explore")
    lab.press("How good is it?", "This run")
    expect(lab.panel).to_contain_text("Adjusted Rand index 0.853")  # L lies nearer to another group
    by_cluster = lab.drawn("points")["colour"]
    lab.panel.get_by_label("Colour the points by their known classes").check()
    expect(lab.page.locator(".legend")).to_contain_text("middle")
    lab.settle()
    assert not set(lab.drawn("points")["colour"]) & set(by_cluster)
    lab.page.locator(".legend").get_by_label("Classes").click()
    lab.settle()
    assert lab.drawn("points")["colour"] == by_cluster


def test_switching_to_scikit_learns_stopping_rule(lab):
    lab.press("End")
    lab.open_tab("Explore")
    lab.press("How good is it?", "Refined")
    lab.panel.get_by_label("Stop by scikit-learn’s rule").check()
    expect(lab.status).to_contain_text("Naive stop")
    lab.type("Damping", "0.95")
    expect(lab.page.locator(".advice").get_by_text("too early")).to_be_visible()


def test_the_centres_of_k_means_are_on_the_stage_while_it_is_open(lab):
    crosses = "Bokeh.documents.at(-1).get_model_by_name('centres').get_length()"
    lab.open_tab("Explore")
    lab.press("How good is it?", "k-means")
    lab.page.wait_for_function(f"{crosses} == 3")
    expect(lab.panel).to_contain_text("Of 100 random starts")
    first_group = lab.drawn("points")["x"][:7]
    assert abs(min(lab.drawn("centres")["x"]) - sum(first_group) / 7) < 0.2
    lab.open_tab("Why?")
    lab.page.wait_for_function(f"{crosses} == 0")
