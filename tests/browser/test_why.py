from playwright.sync_api import expect


def hand_worked(lab):
    lab.choose("Data set", "Six on a line")
    lab.type("Damping", "0.5")
    lab.press("Step")


def test_the_hand_worked_example_can_be_read_off_the_screen(lab):
    hand_worked(lab)
    lab.choose("Point", "A")
    lab.choose("Candidate", "B")
    lab.press("Responsibility")
    for line in ("s(A,B) − [a(A,C) + s(A,C)]", "= −1 − (−9) = 8", "0.5 × 0 + 0.5 × 8 = 4"):
        expect(lab.panel).to_contain_text(line)
    assert sorted(lab.drawn("tags")["text"]) == ["candidate", "r = 4", "rival"]
    expect(lab.panel.get_by_role("img", name="raw and the damped")).to_be_visible()
    lab.press("Availability")
    for line in ("B’s own case", "= min(0, −9.5 + 2.5) = −7", "0.5 × 0 + 0.5 × (−7) = −3.5"):
        expect(lab.panel).to_contain_text(line)
    expect(lab.panel).to_contain_text("A’s own, 4, is left out")
    lab.press("Decision")
    expect(lab.panel).to_contain_text("A chose B, which is not an exemplar yet.")
    lab.press("End")
    expect(lab.panel).to_contain_text("A chose B, which is an exemplar.")
    expect(lab.caption).to_contain_text("A chose B")


def test_clicking_a_point_or_an_arrow_explains_it(lab):
    hand_worked(lab)
    arrows = lab.drawn("availability")
    c = arrows["i"].index(2)
    middle = [
        (arrows[f"{axis}0"][c] + 2 * arrows[f"c{axis}"][c] + arrows[f"{axis}1"][c]) / 4
        for axis in "xy"
    ]
    lab.page.mouse.click(*lab.on_screen(*middle))
    expect(lab.panel).to_contain_text("Availability a(C,B)")
    lab.click_point(5)
    expect(lab.panel).to_contain_text("Availability a(F,E)")


def test_matrix_cells_show_exact_values_and_select_their_message(lab):
    hand_worked(lab)
    lab.open_tab("Matrices")
    R = lab.page.locator("[data-matrix=R]")
    expect(R.locator(".numbers span").nth(1)).to_have_text("4")
    side = R.bounding_box()["width"] / 6
    R.click(position={"x": 1.5 * side, "y": 0.5 * side})
    expect(lab.page.locator(".tip")).to_have_text("r(A,B) = 4")
    expect(lab.caption).to_have_text("For A, its similarity to B beats the best other offer (C).")
    lab.click_point(5)
    expect(R.locator("rect.line")).to_have_attribute("y", "5")
    expect(lab.page.locator("[data-matrix=A] rect.line")).to_have_attribute("x", "4")
    lab.page.get_by_role("button", name="Responsibility R").click()
    expect(lab.page.locator("[data-matrix]")).to_have_count(1)
