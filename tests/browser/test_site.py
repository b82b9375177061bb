"""What only a static site has: its opening, its cache, and the ways in which it can fail."""

import io
import re
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from playwright.sync_api import expect

from aplab.app.data.catalog import EXAMPLES, example
from aplab.app.features.lessons.library import BUILT_IN, Library
from aplab.engine import AffinityPropagation, optimum
from benchmarks.launching import build_site, file_server

POINTS = np.array([[0, 0], [1, 0.5], [3, 0], [17, 4], [18, 5.5], [20, 5], [9, 30]])
TABLE = "x,y\n" + "".join(f"{x},{y}\n" for x, y in POINTS)
IS_KEPT = "async () => (await navigator.serviceWorker.ready).active.state"
ICON = '<link rel="icon" href="data:,">'
STEP = """\
import numpy as np

def step(S, R, A, damping):
    points = range(len(S))
    for i, k in np.ndindex(S.shape):
        rival = max(A[i, j] + S[i, j] for j in points if j != k)
        R[i, k] = damping * R[i, k] + (1 - damping) * (S[i, k] - rival)
    for i, k in np.ndindex(S.shape):
        votes = sum(max(0, R[j, k]) for j in points if j not in (i, k))
        A[i, k] = damping * A[i, k] + (1 - damping) * (votes if i == k else min(0, R[k, k] + votes))
    return R, A
"""


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["x", "y"], *POINTS.tolist()]:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def upload(lab, name, content):
    lab.open_tab("Data")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    lab.page.locator("input[data-do=upload]").set_input_files(file)
    expect(lab.page.get_by_label("Data set")).to_contain_text(name)
    lab.settle()


def open_lesson(lab, title):
    lab.open_tab("Lessons")
    lab.panel.get_by_role("button", name=title).first.click()
    lab.settle()
    return lab.page.get_by_role("region", name="Lesson", exact=True)


def expect_optimum(lab, points):
    lab.open_tab("Explore")
    lab.press("How good is it?", "You")
    expect(lab.panel).to_contain_text("proved by an exact solver")
    shown = lab.panel.locator(".net_similarity td").last.inner_text()
    best = optimum(AffinityPropagation(points).problem).net_similarity
    assert float(re.sub(r"[^\d.-]", "", shown.replace("−", "-"))) == pytest.approx(best, rel=1e-3)


def wait_until_kept(lab):
    while lab.page.evaluate(IS_KEPT) != "activated":
        lab.page.wait_for_timeout(50)


def cached(lab):
    return lab.page.evaluate(
        """async () => (await Promise.all((await caches.keys()).map(async (name) =>
            (await (await caches.open(name)).keys()).map(({ url }) => new URL(url).pathname)
        ))).flat()"""
    )


@pytest.fixture
def own_copy(site, tmp_path):
    """The site on a server of the test's own, which it may change or stop."""
    folder = shutil.copytree(site.folder, tmp_path / "www" / "a" / "lab")
    with file_server(tmp_path / "www") as process:
        process.folder, process.address = folder, f"{process.address}a/lab/"
        yield process


def test_a_lesson_a_file_and_the_optimum_online_and_then_offline(visit, own_copy):
    requests = []
    lab = visit(own_copy.address, prepare=lambda page: page.context.on("request", requests.append))

    def study(title, name, content):
        lab.settle()
        card = open_lesson(lab, title)
        lab.press("Next")
        lab.page.get_by_label("Your answer").fill("12345")
        lab.press("Check")
        expect(card.locator(".lesson-wrong")).to_be_visible()
        lab.press("Leave")
        upload(lab, name, content)
        expect_optimum(lab, POINTS)

    study("Exemplars", "first.csv", TABLE.encode())
    wait_until_kept(lab)
    assert {request.method for request in requests} == {"GET"}
    assert all(r.url.startswith((own_copy.address, "blob:", "data:")) for r in requests)

    own_copy.kill()
    lab.page.goto("about:blank")
    lab.page.goto(own_copy.address)
    lab.settle()
    lab.open_tab("Lessons")
    lab.panel.get_by_role("button", name="Exemplars").first.click()
    lab.press("Previous card", "Leave")
    study("Exemplars", "second.xlsx", workbook())


@pytest.fixture
def visit_before_python(visit, site):
    """Gives the page once its recording shows, and a function that lets Python's download go on."""

    def open_page(**options):
        held = []
        lab = visit(
            site.address,
            prepare=lambda page: page.route("**/python-*", lambda route: held.append(route)),
            **options,
        )
        lab.settle()
        return lab, lambda: held[0].continue_()

    return open_page


def test_the_opening_plays_before_python_and_is_handed_over_in_place(visit_before_python):
    lab, let_python_come = visit_before_python(
        size=(1400, 700),
        reduced_motion="reduce",  # or the first picture might be caught while it eases in
    )
    lab.press("Step", "Step", "Availability")
    expect(lab.page.locator("#loading")).to_contain_text(re.compile(r"Python: \d+ of \d+ MB"))
    before = lab.drawn("points"), lab.drawn("availability"), lab.caption.inner_text()
    drawn = "Bokeh.documents[0].get_model_by_name('availability').data"
    lab.page.evaluate(f"void (window.recorded = {drawn})")
    let_python_come()
    lab.page.wait_for_function(f"recorded !== {drawn}")
    lab.settle()
    assert (lab.drawn("points"), lab.drawn("availability"), lab.caption.inner_text()) == before
    expect(lab.iteration).to_have_text("Iteration 2")


def test_play_goes_on_and_changes_made_meanwhile_are_applied(visit_before_python):
    lab, let_python_come = visit_before_python()
    lab.choose("Speed", "Slow motion")
    lab.press("Play")
    lab.page.get_by_label("Damping slider").fill("0.9")
    lab.page.get_by_role("tab", name="Matrices").click()
    expect(lab.page.locator("#loading")).to_have_class("owing")
    let_python_come()
    lab.wait_for_python()
    expect(lab.page.get_by_label("Damping", exact=True)).to_have_value("0.9")
    expect(lab.page.locator("[data-matrix=R]")).to_be_visible()
    expect(lab.page.get_by_role("button", name="Pause")).to_be_visible()


def test_play_waits_for_an_example_that_was_chosen_before_python_came(visit_before_python):
    lab, let_python_come = visit_before_python()
    lab.choose("Speed", "60 a second")
    lab.page.get_by_label("Data set").select_option("moons")
    lab.page.get_by_role("button", name="Play", exact=True).click()
    lab.page.wait_for_timeout(500)
    expect(lab.iteration).to_have_text("Iteration 0")
    let_python_come()
    expect(lab.status).to_contain_text("Converged")
    assert len(lab.drawn("points")["x"]) == len(example("moons"))


def test_the_recordings_offer_of_a_tour_goes_once_it_is_taken(visit_before_python):
    lab, let_python_come = visit_before_python(size=(390, 844))
    (offer := lab.page.get_by_role("button", name="New here?")).click()
    expect(lab.page.locator("#loading")).to_have_class("owing")
    let_python_come()
    lab.wait_for_python()
    expect(lab.page.get_by_role("heading", name="Seven villages")).to_be_visible()
    expect(offer).to_be_hidden()


def test_every_example_ends_as_on_a_server_and_links_open_on_both(visit, site, server):
    here, there = visit(site.address), visit(server.address)
    for key in EXAMPLES:
        for lab in (here, there):
            lab.page.get_by_label("Data set").select_option(key)
            lab.settle()
            lab.press("End")
        expect(here.iteration).to_have_text(there.iteration.inner_text())
        expect(here.status).to_have_text(there.status.inner_text())
        assert len(here.drawn("points")["x"]) == len(example(key))

    upload(here, "mine.csv", TABLE.encode())
    here.press("Step", "Step")
    here.click_point(3)
    here.page.wait_for_url(re.compile(r"/2-3$"))
    here.page.wait_for_timeout(500)  # the address bar is written at a pace
    there.page.goto(f"{server.address}#{here.page.url.split('#')[1]}")
    expect(there.caption).to_have_text(here.caption.inner_text())
    assert there.drawn("points")["x"] == here.drawn("points")["x"]


def test_every_card_of_every_lesson_opens(visit, site):
    lab = visit(site.address)
    for lesson in Library().lessons.values():
        card = open_lesson(lab, re.compile(rf"^[\d▸]+\s*{re.escape(lesson.title)}"))
        for index, each in enumerate(lesson.cards):
            if index:
                card.locator(".lesson-next").dispatch_event("click")
            expect(card.get_by_role("heading").first).to_have_text(each.title)
            lab.settle()
            assert lab.page.locator(".notice.error").count() == 0
        lab.press("Leave")


def test_a_rebuilt_site_replaces_the_cached_one_and_leaves_its_neighbour_alone(
    visit, own_copy, tmp_path
):
    shutil.copytree(own_copy.folder, own_copy.folder.with_name("other"))
    other = own_copy.address.replace("/lab/", "/other/")
    lab = visit(other)
    lab.press("Not now")
    wait_until_kept(lab)
    lab.page.goto(own_copy.address)
    lab.settle()
    lab.wait_for_python()
    expect(lab.page.get_by_role("button", name="Not now")).to_be_visible()
    wait_until_kept(lab)
    neighbours = {path for path in cached(lab) if path.startswith("/a/other/")}

    (tmp_path / "towns.csv").write_text(TABLE)
    (lessons := tmp_path / "lessons").mkdir()
    text = (BUILT_IN / "1-exemplars.yaml").read_text(encoding="utf-8")
    own_lesson = re.sub("(?m)^title: .*", "title: My <b>own</b>", text)
    (lessons / "mine.yaml").write_text(own_lesson, encoding="utf-8")
    build_site(own_copy.folder, tmp_path / "towns.csv", "--damping", 0.6, "--lessons", lessons)
    lab.page.goto("about:blank")
    lab.page.goto(own_copy.address)
    lab.settle()
    expect(lab.page.get_by_label("Damping", exact=True)).to_have_value("0.6")
    assert len(lab.drawn("points")["x"]) == len(POINTS)
    expect(open_lesson(lab, "My <b>own</b>")).to_contain_text("My <b>own</b>")
    files = {f"/a/lab/{file.name}" for file in own_copy.folder.glob("*.bin")}
    assert set(cached(lab)) == {"/a/lab/", *files, *neighbours}


@pytest.mark.parametrize("fault", ["failed", "cut", "damaged"])
def test_a_broken_download_can_be_tried_again(visit, site, fault):
    whole = next(site.folder.glob("libraries-*")).read_bytes()
    body = whole[:1000] if fault == "cut" else whole[::-1]

    def spoil(route):
        route.abort() if fault == "failed" else route.fulfill(body=body)

    lab = visit(site.address, prepare=lambda page: page.route("**/libraries-*", spoil, times=1))
    expect(lab.page.locator("#loading")).to_contain_text("did not finish")
    lab.press("Step", "Try again")
    lab.choose("Point", "J")
    expect(lab.panel).to_contain_text("r(J,")
    expect(lab.iteration).to_have_text("Iteration 1")
    lab.problems[:] = [problem for problem in lab.problems if "ERR_FAILED" not in problem]


def test_a_dead_worker_comes_back_with_the_work_but_not_for_ever(visit, site):
    lab = visit(site.address)
    upload(lab, "mine.csv", TABLE.encode())
    lab.type("Damping", "0.8")
    lab.press("Step", "Step")
    before = lab.drawn("points")["x"], lab.caption.inner_text()

    lab.page.workers[0].evaluate("setTimeout(close)")
    expect(lab.page.locator(".notice")).to_contain_text("Python stopped and was started again")
    lab.press("OK")
    assert (lab.drawn("points")["x"], lab.caption.inner_text()) == before

    lab.page.workers[-1].evaluate("setTimeout(close)")
    lab.page.get_by_role("button", name="Try again").click()
    expect(lab.page.locator(".notice")).to_contain_text("started again")
    expect(lab.page.get_by_label("Damping", exact=True)).to_have_value("0.8")


def test_running_out_of_memory_loses_nothing(visit, site):
    lab = visit(site.address)
    upload(lab, "mine.csv", TABLE.encode())
    lab.page.workers[0].evaluate(
        "void (WebAssembly.Memory.prototype.grow = () => { throw new RangeError('no room'); })"
    )
    large = io.BytesIO()
    np.savetxt(large, np.random.RandomState(0).rand(2000, 2), "%.4f", ",")
    file = {"name": "large.csv", "mimeType": "text/csv", "buffer": large.getvalue()}
    lab.page.locator("input[data-do=upload]").set_input_files(file)
    expect(lab.page.locator(".notice")).to_contain_text("memory")
    lab.press("OK")
    lab.choose("Data set", "mine.csv")
    lab.press("End")
    assert len(lab.drawn("points")["x"]) == len(POINTS)


def test_opened_as_a_file_it_says_what_to_do(visit, site):
    lab = visit((site.folder / "index.html").as_uri(), prepare=lambda page: None)
    expect(lab.page.locator("#loading")).to_contain_text("python -m http.server")


def test_it_works_inside_a_course_page_of_another_origin(visit, site, tmp_path):
    sandbox = "allow-scripts allow-same-origin allow-forms allow-downloads"
    manual = (Path(__file__).parents[2] / "docs" / "site.md").read_text(encoding="utf-8")
    frame = re.search("<iframe.*</iframe>", manual, re.S)[0]
    frame = frame.replace('"https://example.edu/lab/"', f'"{site.address}" sandbox="{sandbox}"')
    (tmp_path / "index.html").write_text(ICON + frame)
    with file_server(tmp_path) as course:
        lab = visit(f"http://127.0.0.1:{course.port}/", prepare=lambda page: None)
        inside = lab.page.frame_locator("iframe")
        inside.get_by_role("button", name="Step", exact=True).click()
        inside.get_by_role("combobox", name="Point", exact=True).select_option(label="J")
        expect(inside.get_by_role("tabpanel")).to_contain_text("r(J,")

        inside.get_by_role("tab", name="Lessons").click()
        inside.get_by_role("button", name="Build it").click()
        inside.get_by_role("button", name="Share").click()
        inside.get_by_role("button", name="Copy").click()
        expect(inside.get_by_role("button", name="Copied")).to_be_visible()
        link = inside.get_by_role("textbox", name="Link").input_value()
        with lab.page.expect_download():
            inside.get_by_role("button", name="Save scenario").click()

        (tmp_path / "card.html").write_text(ICON + frame.replace(site.address, link))
        lab.page.goto(f"http://127.0.0.1:{course.port}/card.html")
        inside.get_by_label("Your code").fill(STEP)
        inside.get_by_role("button", name="Run", exact=True).click()
        expect(inside.get_by_label("Report")).to_contain_text("Every message is right")
    lab.problems[:] = [problem for problem in lab.problems if "autofocus" not in problem]


def run_code(lab, code):
    lab.page.get_by_label("Your code").fill(code)
    lab.press("Run")
    expect(lab.page.locator("[data-act=run]")).to_have_text("Run")
    lab.settle()
    return lab.page.get_by_label("Report")


def test_a_students_code_is_checked_and_plays_even_offline(visit, own_copy):
    lab = visit(own_copy.address)
    wait_until_kept(lab)
    assert len(lab.page.workers) == 1
    own_copy.kill()
    lab.page.reload()
    lab.wait_for_python()
    open_lesson(lab, "Build it")
    whose = lab.page.locator(".whose b")
    expect(whose).to_have_text("The correct messages")

    report = run_code(lab, "print('<b>hello</b>')\n" + STEP.replace(" if j != k", ""))
    expect(report).to_contain_text("the max includes k")
    expect(report).to_contain_text("<b>hello</b>")
    expect(whose).to_have_text("Your code’s messages")
    lab.press("Pause", "Reset", "Step", "Responsibility")
    assert "r(Ash,Birch) = 0" in lab.drawn("responsibility")["tip"]
    lab.press("Show correct")
    assert "r(Ash,Birch) = 5.1" in lab.drawn("responsibility")["tip"]  # 0.3 × (−8 + 25)

    expect(run_code(lab, "while True: pass")).to_contain_text("was stopped after")
    expect(whose).to_have_text("The correct messages")
    expect(run_code(lab, "import os\nos._exit(1)")).to_contain_text("stopped")
    expect(run_code(lab, STEP)).to_contain_text("Every message is right")
    lab.press("End")
    expect(lab.status).to_contain_text("Converged")
    with lab.page.workers[-1].expect_event("close"):
        lab.press("Leave")
    expect(whose).to_be_hidden()
    assert len(lab.drawn("points")["x"]) == len(example("groups"))


def test_code_stays_in_the_browser_and_runs_only_when_asked(visit, site):
    lab, requests = visit(site.address), []
    open_lesson(lab, "Build it")
    lab.page.wait_for_timeout(500)  # the address bar is written at a pace
    address, editor = lab.page.url.rpartition("/")[0], lab.page.get_by_label("Your code")
    lab.page.context.on("request", requests.append)
    editor.fill("def step(S, R, A, damping):")
    editor.press("Enter")
    editor.press_sequentially("if R.size:\nprint('secret')\n")
    editor.press("Shift+Tab")
    editor.press_sequentially("return S, S")
    code = "def step(S, R, A, damping):\n    if R.size:\n        print('secret')\n    return S, S"
    editor.press("Control+Enter")
    expect(lab.page.get_by_label("Report")).to_contain_text("secret")
    lab.press("Share")
    expect(lab.page.locator(".whose b")).to_have_text("The correct messages")
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Save scenario").click()
    assert b"secret" not in download.value.path().read_bytes()
    assert lab.page.url.rpartition("/")[0] == address
    assert [request.url for request in requests if request.url.startswith("http")] == []

    lab.page.reload()
    lab.wait_for_python()
    expect(editor).to_have_value(code)
    expect(lab.page.get_by_label("Report")).not_to_contain_text("secret")
    other_tab = lab.page.context.new_page()
    other_tab.goto(lab.page.url)
    other_tab.get_by_label("Your code").fill("newer")
    expect(editor).to_have_value("newer")


def test_a_served_page_points_to_the_command(lab):
    expect(open_lesson(lab, "Build it")).to_contain_text("aplab check step.py")
    expect(lab.page.get_by_role("button", name="Run", exact=True)).to_be_hidden()
