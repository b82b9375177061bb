"""A real server and a real browser. Every page fails its test on an error or an outside request.

With APLAB_HOST=site the same tests visit the static site, on a plain file server.
"""

import os
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect

from benchmarks.launching import SCRUB, SERVE, build_site, chromium, file_server, launched

PATIENCE = 30_000
ON_SITE = os.environ.get("APLAB_HOST") == "site"
QUICK = ("test_election", "test_playback", "test_why")  # the other files are slow

expect.set_options(timeout=PATIENCE)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The site's pass leaves out what is about a server, and what has chosen its host itself."""

    def is_for_either_host(item):
        file = item.path.stem
        if file == "test_faults":
            return "start_server" not in item.fixturenames
        return not file.startswith(("test_component", "test_network", "test_site", "test_other"))

    for item in items:
        if item.path.parent == Path(__file__).parent and item.path.stem not in QUICK:
            item.add_marker("slow")
    if ON_SITE:
        items[:] = filter(is_for_either_host, items)


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        skip(f"the tests that need {' and '.join(missing)}")


def skip(reason):
    (pytest.fail if os.environ.get("APLAB_REQUIRE_BROWSER") else pytest.skip)(reason)


@contextmanager
def hosting(*arguments):
    """A site, built with these arguments, in a subfolder of a plain file server."""
    require("npm")
    with TemporaryDirectory() as root, file_server(root) as process:
        process.folder = build_site(Path(root, "course", "lab"), *arguments)
        process.address += "course/lab/"
        yield process


def serving(*arguments, port=0):
    return hosting(*arguments) if ON_SITE else launched(SERVE, *arguments, "--port", port)


@pytest.fixture(scope="session")
def server():
    with serving() as process:
        yield process


@pytest.fixture(scope="session")
def site():
    with hosting() as process:
        yield process


@pytest.fixture(name="require")
def require_fixture():
    return require


@pytest.fixture
def start_server():
    """Starts `aplab serve` with arguments of the test's own."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture(scope="package")
def browser():
    with ExitStack() as stack:
        try:
            opened = stack.enter_context(chromium())
        except Error:
            skip("the browser tests. Install Chromium or run `playwright install chromium`")
        yield opened


class Lab:
    """The page as a visitor handles it."""

    def __init__(self, page):
        self.page, self.problems = page, []
        page.set_default_timeout(PATIENCE)
        page.on("console", lambda m: m.type == "error" and self.problems.append(m.text))
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", self._check_is_local)
        self.status = page.get_by_role("status")
        self.caption = page.locator(".caption")
        self.iteration = page.locator(".iteration")
        self.panel = page.get_by_role("tabpanel")

    def settle(self):
        """Wait until every command is answered and the frame under the cursor is drawn."""
        self.page.locator(".lab[tabindex]:not(.empty, .asking, .waiting)").wait_for()

    def wait_for_python(self):
        """A site plays a recording until then. Other hosts have no such notice."""
        self.page.locator("#loading").wait_for(state="hidden")
        self.settle()

    def press(self, *names):
        for name in names:
            self.page.get_by_role("button", name=name, exact=True).click()
            self.settle()

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
        self.settle()

    def type(self, label, text):
        field = self.page.get_by_label(label, exact=True)
        field.fill(text)
        field.press("Enter")
        field.blur()
        self.settle()

    def scrub(self, iteration):
        """The timeline reaches only as far as the run has been computed."""
        player = self.page.locator(".lab").evaluate_handle("root => root.lab.player")
        is_there = "([{ outline }, iteration]) => !outline.computing || outline.last >= iteration"
        self.page.wait_for_function(is_there, arg=[player, iteration])
        self.page.get_by_label("Timeline").evaluate(SCRUB, iteration)
        self.settle()

    def drawn(self, source):
        """The columns that Bokeh is drawing from."""
        return self.page.evaluate(
            """name => Object.fromEntries(Object.entries(
                Bokeh.documents.at(-1).get_model_by_name(name).data
            ).map(([k, v]) => [k, [...v]]))""",
            source,
        )

    def on_screen(self, x, y):
        """The page position of a place on the stage."""
        box = self.page.locator(".stage").bounding_box()
        left, right, bottom, top = self.page.evaluate(
            """() => { const {x_range: x, y_range: y} =
                [...Bokeh.documents.at(-1).all_models].find(model => model.type == "Plot");
                return [x.start, x.end, y.start, y.end]; }"""
        )
        return (
            box["x"] + box["width"] * (x - left) / (right - left),
            box["y"] + box["height"] * (top - y) / (top - bottom),
        )

    def point(self, index):
        points = self.drawn("points")
        return self.on_screen(points["x"][index], points["y"][index])

    def click_point(self, index):
        self.page.mouse.click(*self.point(index))
        self.settle()

    def _check_is_local(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("localhost", "127.0.0.1"):
            self.problems.append(f"request to {request.url}")


@pytest.fixture
def visit(browser, server):
    """Opens an address in a fresh browser profile; further options go to the profile.

    With `prepare`, which is given the blank page, it does not wait for the lab.
    """
    labs = []

    def open_page(address=None, size=(1280, 720), prepare=None, **options):
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        lab = Lab(context.new_page())
        labs.append(lab)
        if prepare:
            prepare(lab.page)
        lab.page.goto(address or server.address)
        if not prepare:
            lab.settle()
            lab.wait_for_python()
        return lab

    yield open_page
    problems = [problem for lab in labs for problem in lab.problems]
    for lab in labs:
        lab.page.context.close()
    assert not problems


@pytest.fixture
def lab(visit):
    return visit()
