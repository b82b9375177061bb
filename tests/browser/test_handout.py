from playwright.sync_api import expect

from aplab.app.cli import main


def test_a_saved_handout_plays_offline_like_the_live_page(lab, visit, tmp_path):
    lab.choose("Point", "J")
    lab.press("Step", "Step", "Share")
    with lab.page.expect_download() as download:
        lab.press("Save handout")
    download.value.save_as(tmp_path / "run.html")
    handout = visit((tmp_path / "run.html").as_uri(), offline=True)
    expect(handout.iteration).to_have_text("Iteration 2")

    for button in ("Step", "Responsibility", "Availability", "Back", "Decision", "End"):
        for each in (lab, handout):
            each.press(button)
        for part in (".iteration", ".status", ".caption", ".explanation"):
            assert handout.page.inner_text(part) == lab.page.inner_text(part)
        assert handout.drawn("responsibility")["k"] == lab.drawn("responsibility")["k"]

    handout.scrub(30)
    expect(handout.iteration).to_have_text("Iteration 30")
    handout.choose("Speed", "60 a second")
    handout.press("Play")
    expect(handout.status).to_contain_text("Converged")

    handout.open_tab("Matrices")
    handout.page.locator("[data-matrix=R]").hover()
    expect(handout.page.locator(".tip")).to_contain_text("r(K,K) =")
    expect(handout.page.get_by_label("Damping slider")).to_be_disabled()
    handout.click_point(0)
    expect(handout.page.locator(".notice")).to_contain_text("plays one run")
    handout.press("OK")
    expect(handout.page.locator(".notice")).to_be_hidden()


def test_names_in_a_handout_stay_text(visit, tmp_path):
    name, table, file = "</script><img src=x>", tmp_path / "t.csv", tmp_path / "run.html"
    table.write_text(f"name,x,y\n{name},0,0\nB,1,0\nC,5,1\n")
    assert main(["export", str(table), "-o", str(file), "--point", name]) == 0
    handout = visit(file.as_uri(), offline=True)
    handout.press("Step")
    expect(handout.panel).to_contain_text(name)
    assert handout.page.locator("img[src=x]").count() == 0
