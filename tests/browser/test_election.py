"""The picture of the election, as a visitor handles it."""

from playwright.sync_api import expect

PHONE = {"size": (390, 800), "has_touch": True, "is_mobile": True}


def test_the_clusters_follow_a_drag_with_no_tool_chosen(lab):
    lab.page.mouse.move(*lab.point(0))
    lab.page.mouse.down()
    x, y = lab.point(15)
    lab.page.mouse.move(x + 25, y + 25, steps=10)
    expect(lab.caption).to_contain_text("Preview")
    lab.page.wait_for_function(
        """() => { const { colour } = Bokeh.documents.at(-1).get_model_by_name("points").data;
            return colour[0] == colour[15]; }"""
    )
    lab.page.mouse.up()
    lab.press("Step", "Back")
    assert len(set(lab.drawn("points")["colour"])) == 1


def test_the_timeline_marks_an_election_only_once_it_is_reached(lab):
    def marks():
        script = "marks => marks.filter(m => m.getBoundingClientRect().width).map(m => m.innerText)"
        return [text.strip() for text in lab.page.locator(".event").evaluate_all(script)]

    lab.scrub(5)
    assert marks() == []
    lab.scrub(7)
    assert marks() == ["P", "B"]


def test_a_bar_a_term_and_a_point_light_up_together(lab):
    lab.press("Step", "Responsibility")
    lab.choose("Point", "J")
    rival = lab.panel.locator("tr.rival")
    point = int(rival.get_attribute("data-point"))
    rival.hover()
    expect(lab.panel.locator(".terms .lit")).to_have_count(2)
    assert lab.drawn("lit")["x"] == [lab.drawn("points")["x"][point]]
    lab.page.mouse.move(*lab.point(0))
    expect(rival).not_to_contain_class("lit")
    lab.page.mouse.move(*lab.point(point))
    expect(rival).to_contain_class("lit")


def test_a_sum_is_copied_as_latex(visit):
    lab = visit(permissions=["clipboard-read", "clipboard-write"])
    lab.press("Step", "Availability")
    lab.choose("Point", "J")
    lab.press("LaTeX")
    expect(lab.page.get_by_role("button", name="Copied")).to_be_visible()
    assert r"&= \min(0, -" in lab.page.evaluate("navigator.clipboard.readText()")


def test_on_a_phone_step_is_in_reach_beside_the_arithmetic(visit):
    lab = visit(**PHONE)
    lab.press("Step")
    lab.page.touchscreen.tap(*lab.point(9))
    lab.press("The arithmetic ↓")
    expect(lab.panel.locator(".verdict")).to_be_in_viewport()
    expect(lab.page.get_by_role("button", name="Step", exact=True)).to_be_in_viewport()


def test_a_saved_plot_shows_the_preview_that_is_on_screen(lab):
    lab.open_tab("Data")
    lab.type("Preference", "-5")
    expect(lab.caption).to_contain_text("Preview")
    with lab.page.expect_download() as download:
        lab.panel.get_by_role("button", name="Plot SVG").dispatch_event("click")
    svg = download.value.path().read_text(encoding="utf-8")
    assert "Preview: this run ends in" in svg
    assert all(colour in svg for colour in lab.drawn("points")["colour"])
