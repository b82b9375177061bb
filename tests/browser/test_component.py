"""The lab in someone else's Panel app and in JupyterLab, through Panel's own channels."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.launching import free_port, jupyterlab, launched, run_notebook

APP = """
import panel as pn
from aplab.app.notebook import show

lab, other = show([0, 1, 3, 7, 8, 10], preference=-20, damping=0.5), show()

def report(iteration, status, exemplars, preference):
    return f"Python has {iteration} {status} {exemplars} {preference} {lab.engine.R[0, 1]:.2f}"

names = ("iteration", "status", "exemplars", "preference")
page = pn.Column(
    pn.pane.Str(pn.bind(report, *(lab.param[name] for name in names))),
    pn.widgets.FloatSlider.from_param(lab.param.damping, css_classes=["outside"]),
    pn.widgets.IntInput.from_param(lab.param.iteration, css_classes=["goto"]),
    lab,
    other,
    sizing_mode="stretch_width",
)
page.servable()
"""


@pytest.fixture
def page(browser):
    context, errors = browser.new_context(viewport={"width": 1400, "height": 1800}), []
    opened = context.new_page()
    opened.set_default_timeout(60_000)
    opened.on("pageerror", lambda error: errors.append(str(error)))
    context.route(re.compile(r"^https?://(?!localhost)"), lambda route: route.abort())
    yield opened
    context.close()
    assert not errors


def assert_linked_both_ways(page):
    first, second = (page.locator(".lab:not(.empty)").nth(n) for n in (0, 1))
    report = page.get_by_text(re.compile(r"^Python has \d"))
    expect(second.get_by_role("status")).to_have_text("Ready")

    first.get_by_role("button", name="Step").click()
    expect(report).to_have_text("Python has 1 no-exemplars-yet [] -20.0 4.00")
    page.locator(".outside .noUi-handle").press("ArrowRight")
    expect(first.get_by_label("Damping", exact=True)).to_have_value("0.55")
    page.locator(".goto input").fill("4")
    page.locator(".goto input").blur()
    expect(first.locator(".iteration")).to_have_text("Iteration 4")

    for label, text in (("Damping", "0.8"), ("Preference", "-25")):
        first.get_by_label(label, exact=True).select_text()
        page.keyboard.type(f"{text}\n")  # key by key, since a notebook has shortcuts of its own
    expect(page.locator(".outside")).to_contain_text("0.8")
    first.get_by_label("Speed").select_option("60")
    first.get_by_role("button", name="Play").click()
    expect(first.get_by_role("status")).to_contain_text("Converged")
    expect(report).to_contain_text("converged [1, 4] -25")
    shown = first.locator(".iteration b").inner_text()
    expect(page.locator(".goto input")).to_have_value(shown)

    expect(second.locator(".iteration")).to_have_text("Iteration 0")
    second.get_by_role("button", name="End").click()
    expect(second.get_by_role("status")).to_contain_text("3 exemplars")
    expect(first.get_by_role("status")).to_contain_text("2 exemplars")


@pytest.mark.parametrize("options", [(), ("--num-threads", 2)], ids=["plain", "threads"])
def test_under_panel_serve(page, tmp_path, options):
    (tmp_path / "app.py").write_text(APP)
    command = [sys.executable, "-m", "panel", "serve", tmp_path / "app.py", *options]
    where = ("--address", "127.0.0.1", "--port", free_port())
    with launched([*map(str, command)], *where, stderr=subprocess.STDOUT) as server:
        page.goto(f"{server.address}app")
        assert_linked_both_ways(page)


@pytest.mark.parametrize("editor", [{}, {"VSCODE_PID": "1"}], ids=["JupyterLab", "jupyter_bokeh"])
def test_in_a_notebook(page, tmp_path, editor):
    with jupyterlab(tmp_path, APP, editor) as server:
        run_notebook(page, server)
        assert_linked_both_ways(page)
