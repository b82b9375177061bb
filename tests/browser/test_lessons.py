import pytest
from playwright.sync_api import expect


def open_lesson(lab, title):
    lab.open_tab("Lessons")
    lab.panel.get_by_role("button", name=title).click()
    lab.settle()
    return lab.page.get_by_role("region", name="Lesson", exact=True)


def answer(lab, text):
    lab.page.get_by_label("Your answer").fill(text)
    lab.press("Check")


def test_a_lesson_is_completed_with_wrong_and_right_answers(lab):
    lab.choose("Data set", "Two moons")
    card = open_lesson(lab, "Responsibility")
    expect(lab.panel).to_contain_text("r(Ash,Birch)")
    expect(lab.page.get_by_label("Damping slider")).to_be_hidden()

    lab.press("Next")
    (x, y), (to_x, to_y) = lab.point(3), lab.point(4)
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(to_x, to_y + 50, steps=8)
    expect(lab.panel).to_contain_text("Fir: rival")
    expect(card).not_to_contain_text("You did it")
    lab.page.mouse.up()
    expect(card).to_contain_text("✓ You did it")

    for turns, wrong, hint, right in [
        (["Next"], "5", "Check the sign", "-5"),
        (["Next", "Skip"], "-19", "forgot the damping", "−9.5"),
    ]:
        lab.press(*turns)
        answer(lab, wrong)
        expect(card).to_contain_text(hint)
        answer(lab, right)
        expect(card).to_contain_text("✓ Right")

    lab.press("Another one")
    expect(lab.page.get_by_label("Your answer")).to_be_empty()
    lab.press("Skip", "Next lesson", "Leave")
    expect(card).to_be_hidden()
    expect(lab.page.get_by_label("Data set")).to_have_value("moons")
    expect(lab.panel.get_by_role("button", name="Responsibility")).to_contain_text("finished")


def test_progress_survives_a_new_visit(lab, server):
    card = open_lesson(lab, "Exemplars")
    lab.press("Next")
    answer(lab, "-16")
    lab.page.goto("about:blank")
    lab.page.goto(server.address)
    lab.settle()
    open_lesson(lab, "Exemplars")
    expect(card).to_contain_text("Answer: −16")


def test_a_reload_keeps_the_card_and_the_students_own_work(lab):
    lab.choose("Data set", "Two rings")
    card = open_lesson(lab, "Availability")
    address = lab.page.url
    lab.press("Next")
    lab.page.wait_for_function("address => location.href != address", arg=address)
    lab.page.reload()
    lab.settle()
    expect(card).to_contain_text("2 of")
    expect(lab.panel).to_contain_text("a(F,E) = ?")
    lab.press("Leave")
    expect(lab.page.get_by_label("Data set")).to_have_value("rings")


def test_a_goal_is_noticed_as_the_student_works(lab):
    card = open_lesson(lab, "Preference")
    lab.press("Skip", "Skip")
    expect(card).to_contain_text("Clusters now: 3")
    lab.type("Preference", "-150")
    expect(card).to_contain_text("✓ You did it")


def test_the_similarities_are_hidden_while_one_is_asked_for(lab):
    open_lesson(lab, "Exemplars")
    lab.press("Next")
    lab.page.locator("#tab-matrices").dispatch_event("click")  # a link may open it, out of sight
    lab.settle()
    lab.page.locator(".lab").evaluate("root => root.removeAttribute('data-needs')")
    expect(lab.panel.locator("[data-matrix=S]")).to_be_hidden()
    answer(lab, "-16")
    expect(lab.panel.locator("[data-matrix=S]")).to_be_visible()


@pytest.mark.parametrize("size", [(1280, 720), (900, 700), (390, 800)])
def test_the_card_covers_nothing(visit, size):
    lab = visit(size=size)
    card = open_lesson(lab, "Deciding")
    expect(card).to_be_in_viewport()
    box = card.bounding_box()
    for other in (lab.page.locator(".stage").bounding_box(), lab.panel.bounding_box()):
        assert other["x"] >= box["x"] + box["width"] or other["y"] >= box["y"] + box["height"]
        assert other["x"] + other["width"] <= size[0]


def test_two_tabs_keep_each_others_progress(lab):
    other = type(lab)(lab.page.context.new_page())
    other.page.goto(lab.page.url)
    other.open_tab("Lessons")
    other.panel.get_by_text("Responsibility").first.click()
    other.press("Next")
    lab.press("Take the one-minute tour", "Next")
    key = "Object.keys(localStorage).find((key) => key.startsWith('aplab.progress'))"
    lessons = lab.page.evaluate(f"JSON.parse(localStorage[{key}]).lessons")
    assert [lessons[key]["card"] for key in ("0-tour", "2-responsibility")] == [1, 1]


def test_a_click_on_a_point_answers(lab):
    card = open_lesson(lab, "Deciding")
    lab.click_point(4)
    expect(card).to_contain_text("Not E.")
    lab.click_point(1)
    expect(card).to_contain_text("✓ Right: B")


def test_the_tour_is_offered_after_a_step_and_plays_itself(lab):
    lab.press("Step", "Take the one-minute tour")
    for card in range(1, 7):
        expect(lab.page.get_by_text(f"{card} of 7")).to_be_visible()
        if card == 6:
            expect(lab.status).to_contain_text("2 exemplars")
        lab.page.locator(".countdown").evaluate("bar => bar.getAnimations()[0].finish()")
    expect(lab.page.get_by_role("heading", name="That is Affinity Propagation")).to_be_visible()
    expect(lab.status).to_contain_text("Converged · 2 exemplars")
    lab.press("Lesson 1")
    expect(lab.page.get_by_role("heading", name="Who stands for whom?")).to_be_visible()


@pytest.mark.parametrize("size", [(360, 640), (844, 390)])
def test_a_small_phone_shows_the_whole_tour_at_once(visit, size):
    lab = visit(size=size, has_touch=True, is_mobile=True)
    lab.press("New here? See the tour", "Wait")
    for _ in range(6):
        lab.press("Next")
        stage = lab.page.locator(".stage").bounding_box()
        assert stage["y"] + stage["height"] <= lab.page.locator(".transport").bounding_box()["y"]
        expect(lab.page.locator(".lesson")).to_be_in_viewport(ratio=0.99)


def test_a_finger_drags_a_village_upwards_at_the_end_of_the_tour(visit):
    lab = visit(size=(390, 844), has_touch=True, is_mobile=True)
    lab.press("New here? See the tour", "Wait", *["Next"] * 6)
    (x, y), touch = lab.point(3), lab.page.context.new_cdp_session(lab.page)
    for step in range(7):
        kind, at = "touchMove" if step else "touchStart", {"x": x, "y": y - 20 * step}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [at]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    lab.settle()
    assert lab.point(3) == pytest.approx((x, y - 120), abs=2)


def test_on_a_phone_play_finds_the_plot_and_feedback_leaves_it_alone(visit):
    lab = visit(size=(360, 640), has_touch=True, is_mobile=True)
    card = open_lesson(lab, "Exemplars")
    lab.press("Next", "Skip", "Skip", "Skip", "Play")
    expect(lab.page.locator(".stage")).to_be_in_viewport(ratio=0.95)
    lab.press("End")
    lab.page.touchscreen.tap(*(spot := lab.point(5)))
    expect(card).to_contain_text("Not F")
    lab.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    assert lab.point(5) == pytest.approx(spot, abs=2)
