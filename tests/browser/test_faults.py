"""Lost servers, full servers, long uploads and proxies, as a visitor meets them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.launching import free_port

MANUAL = Path(__file__).parents[2] / "docs" / "classroom.md"

# What the console says of a killed server, also for a request that was just on its way.
WHILE_DOWN = re.compile("net::ERR_|not connected so cannot send")


def iteration(lab):
    return int(lab.iteration.inner_text().split()[-1])


def test_play_outlasts_the_server_and_the_page_returns_where_it_was(visit, start_server):
    server = start_server()
    lab = visit(server.address)
    lab.type("Damping", "0")
    lab.open_tab("Data")
    lab.press("Add")
    box = lab.page.locator(".stage").bounding_box()
    lab.page.mouse.click(box["x"] + box["width"] - 40, box["y"] + 40)
    lab.settle()
    points = lab.drawn("points")["x"]
    assert len(points) == 22
    lab.press(*["Step"] * 8, "Reset")  # by now these frames are loaded
    lab.choose("Speed", "10 a second")

    server.kill()
    notice = lab.page.get_by_text("The server is out of reach")
    expect(notice).to_be_visible()
    lab.press("Play")
    expect(lab.iteration).to_have_text(re.compile(r"Iteration ([3-9]|\d\d+)$"))

    with lab.page.expect_event("load", timeout=120_000):
        start_server(port=server.port)
    expect(lab.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(notice).to_be_hidden()
    assert iteration(lab) >= 3
    assert lab.drawn("points")["x"] == pytest.approx(points, abs=1)
    expect(lab.page.get_by_label("Damping", exact=True)).to_have_value("0")
    expect(lab.page.get_by_label("Speed")).to_have_value("10")
    lab.problems[:] = [problem for problem in lab.problems if not WHILE_DOWN.search(problem)]


def test_a_long_file_arrives_whole_and_stays_its_owners(visit):
    owner, other = visit(), visit()
    owner.open_tab("Data")
    comments = '# 🙂 "quoted" \\ é\n' * 30_000
    owner.page.locator("textarea").evaluate(
        "(area, text) => { area.value = text; area.form.requestSubmit(); }",
        comments + "name,x,y\nAda🙂,0,0\nBo,1,0\nCy,5,5\n",
    )
    owner.settle()
    assert len(owner.drawn("points")["x"]) == 3
    expect(owner.panel).to_contain_text("Ada🙂")
    other.press("Step")
    assert len(other.drawn("points")["x"]) == 21


def test_data_beyond_the_budget_are_refused_and_the_work_stays(visit, start_server):
    lab = visit(start_server("--memory", 100).address)
    lab.open_tab("Data")
    lab.type("Size", "2000")
    expect(lab.page.get_by_role("alert")).to_contain_text("no room")
    lab.press("End")
    expect(lab.status).to_contain_text("Converged")


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_the_manuals_proxy_serves_it_under_a_prefix(visit, start_server, tmp_path):
    port = free_port()
    address = f"http://127.0.0.1:{port}/aplab/"
    server = start_server("--public-url", address)
    location = re.search(r"```nginx\n(location .*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (tmp_path / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {" ".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{ listen 127.0.0.1:{port}; {location.replace("5006", str(server.port))} }}
        }}"""
    )
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            while not (tmp_path / "nginx.pid").exists():
                assert nginx.poll() is None
            lab = visit(address.rstrip("/"))
            lab.press("End")
            expect(lab.status).to_contain_text("Converged")
            assert lab.page.evaluate("fetch('health').then((answer) => answer.ok)")
            lab.page.close()
        finally:
            nginx.terminate()


def test_a_restart_loses_neither_undo_nor_a_typed_answer(visit, start_server):
    server = start_server()
    lab = visit(server.address)
    lab.open_tab("Data")
    lab.press("Add")
    lab.page.mouse.click(*lab.on_screen(20, 380))
    lab.open_tab("Lessons")
    lab.panel.get_by_role("button", name="Exemplars").click()
    lab.press("Next")
    lab.page.get_by_label("Your answer").fill("-1")

    server.kill()
    for name in ("Check", "Leave", "Share"):
        expect(lab.page.get_by_role("button", name=name)).to_be_disabled()
    expect(lab.page.get_by_label("Data set")).to_be_disabled()
    with lab.page.expect_event("load", timeout=120_000):
        start_server(port=server.port)
    expect(lab.page.get_by_label("Your answer")).to_have_value("-1")
    lab.press("Leave")
    assert len(lab.drawn("points")["x"]) == 22
    lab.open_tab("Data")
    lab.press("Undo")
    assert len(lab.drawn("points")["x"]) == 21
    lab.problems[:] = [problem for problem in lab.problems if not WHILE_DOWN.search(problem)]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("delete window.DecompressionStream", "too old.*Safari 16.4"),
        ("window.WebSocket = class { constructor() { throw new Error('no'); } }", "WebSockets"),
    ],
    ids=["an old browser", "no socket"],
)
def test_a_page_that_cannot_start_says_why(browser, start_server, fault, words):
    with browser.new_context() as context:
        context.add_init_script(fault)
        page = context.new_page()
        page.goto(start_server().address)
        expect(page.get_by_role("alert")).to_contain_text(re.compile(words))
