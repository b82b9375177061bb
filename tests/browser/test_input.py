"""Fingers, drags, clickers and the keyboard."""

import pytest
from playwright.sync_api import expect

PHONE = {"size": (390, 700), "has_touch": True, "is_mobile": True}


def swipe(lab, slider, across, down):
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    x, y = box["x"] + 0.85 * box["width"], box["y"] + box["height"] / 2
    browser = lab.page.context.new_cdp_session(lab.page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 10, "touchEnd"]):
        points = [{"x": x + across * step / 10, "y": y + down * step / 10}] * (kind != "touchEnd")
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        lab.page.wait_for_timeout(20)
    lab.page.wait_for_timeout(300)
    lab.settle()


@pytest.mark.parametrize("label", ["Preference slider", "Damping slider", "Timeline"])
def test_a_swipe_up_from_a_slider_only_scrolls(visit, label):
    lab = visit(**PHONE)
    slider = lab.page.get_by_label(label)
    slider.scroll_into_view_if_needed()
    before = slider.input_value(), lab.page.evaluate("scrollY")
    swipe(lab, slider, 3, -150)
    assert slider.input_value() == before[0]
    assert lab.page.evaluate("scrollY") > before[1]
    swipe(lab, slider, -170, 3)
    assert slider.input_value() != before[0]


def test_a_tap_moves_a_slider_and_shows_a_cells_value(visit):
    lab = visit(**PHONE)
    lab.page.get_by_label("Timeline").tap()
    expect(lab.iteration).not_to_have_text("Iteration 0")
    lab.open_tab("Matrices")
    lab.page.locator("[data-matrix=R]").tap()
    expect(lab.page.locator(".tip")).to_be_visible()
    expect(lab.page.locator(".tip")).to_contain_text("r(K,K) =")


def test_dragging_a_slider_through_shorter_runs_keeps_the_place_and_plays_on(lab):
    lab.type("Damping", "0")
    lab.scrub(70)
    lab.choose("Speed", "Slow motion")
    lab.press("Play")
    box = lab.page.get_by_label("Damping slider").bounding_box()
    lab.page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    lab.page.mouse.down()
    for step in range(1, 11):
        lab.page.mouse.move(box["x"] + box["width"] * step / 10, box["y"] + box["height"] / 2)
        lab.settle()
        lab.page.wait_for_timeout(50)
    lab.page.mouse.up()
    lab.press("Pause")
    assert 70 <= int(lab.iteration.inner_text().split()[1]) < 150


def test_a_clicker_works_after_typing_and_turns_cards(lab):
    lab.page.get_by_label("Damping", exact=True).fill("0.8")
    for key in ("Enter", "PageDown", "ArrowRight"):
        lab.page.keyboard.press(key)
    expect(lab.iteration).to_have_text("Iteration 2")
    lab.open_tab("Lessons")
    lab.panel.get_by_role("button", name="Exemplars").click()
    lab.press("Presenter mode")
    card = lab.page.get_by_role("region", name="Lesson", exact=True)
    for key, words in [("PageDown", "2 of"), ("PageDown", "Answer: −16"), ("PageUp", "1 of")]:
        lab.page.keyboard.press(key)
        expect(card).to_contain_text(words)


def test_escape_works_without_focus_in_the_lab(lab):
    lab.choose("Point", "J")
    lab.page.evaluate("document.activeElement.blur()")
    lab.page.keyboard.press("Escape")
    expect(lab.page.get_by_label("Point", exact=True)).to_have_value("")


@pytest.mark.parametrize("tab", ["Why?", "Data"])
def test_every_stop_of_the_tab_key_has_a_name(lab, tab):
    lab.choose("Data set", "Text summary")
    lab.press("End")
    lab.open_tab(tab)
    for _ in range(60):
        lab.page.keyboard.press("Tab")
        assert lab.page.evaluate(
            """() => {
                let e = document.activeElement;
                while (e.shadowRoot?.activeElement) e = e.shadowRoot.activeElement;
                const isControl = e.matches("body, button, summary") && e.textContent.trim();
                return Boolean(isControl || e.ariaLabel || e.labels?.length);
            }"""
        )


def test_enter_in_the_link_field_downloads_nothing(lab):
    lab.press("Share")
    lab.page.get_by_label("Link", exact=True).press("Enter")
    lab.settle()
    expect(lab.page.get_by_role("dialog")).to_be_visible()


def test_presenter_mode_does_not_shrink_the_plot_or_clip_the_panel(lab):
    before = lab.page.locator(".stage").bounding_box()
    lab.press("Presenter mode")
    after = lab.page.locator(".stage").bounding_box()
    assert after["width"] >= before["width"] - 8
    assert after["height"] >= before["height"]
    assert lab.panel.evaluate("e => e.scrollHeight <= e.clientHeight")


@pytest.mark.parametrize(
    ("way", "rest"), [(1, 1000), (-1, 0)], ids=["up after a rest", "down at once"]
)
def test_a_finger_drags_a_point(visit, way, rest):
    lab = visit(**PHONE)
    (x, y), browser = lab.point(9), lab.page.context.new_cdp_session(lab.page)
    for kind, up in [("Start", 0), *(("Move", up) for up in range(20, 81, 20)), ("End", None)]:
        points = [] if up is None else [{"x": x, "y": y - way * up}]
        browser.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        if kind == "Start":
            lab.page.wait_for_timeout(rest)
    lab.page.wait_for_timeout(300)
    lab.settle()
    assert lab.point(9)[1] == pytest.approx(y - way * 80, abs=2)
