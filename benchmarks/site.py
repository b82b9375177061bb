"""The static site in Chromium, served by `python -m http.server`."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser

from benchmarks.drivers import Ours
from benchmarks.harness import MEGABYTE, damping_for, points_file
from benchmarks.launching import build_site, chromium, file_server
from benchmarks.page import FPS, gestures
from benchmarks.report import Row

STOPWATCH = Path(__file__).with_name("stopwatch.js")
THROTTLED = {
    "offline": False,
    "latency": 20,
    "downloadThroughput": 20e6 / 8,
    "uploadThroughput": -1,
}
LIVE = "document.querySelector('#loading[hidden]') && performance.now()"
BYTES = """pattern => performance.getEntries().filter(({ name }) => RegExp(pattern).test(name))
    .reduce((sum, { transferSize = 0 }) => sum + transferSize, 0)"""
TARGETS = {"Slider": 50, "Selection": 50, "Play": 60, "Explore map": 3000}  # at 25 points


class Tab:
    """What a driver asks of a server, answered for the browser's largest page process."""

    def __init__(self, address: str) -> None:
        self.address = address

    @property
    def process(self) -> psutil.Process:
        started = psutil.Process().children(recursive=True)
        pages = (each for each in started if "--type=renderer" in " ".join(each.cmdline()))
        return max(pages, key=lambda each: each.memory_info().rss)

    def memory(self) -> float:
        """Without the browser's own code, which all pages share."""
        return self.process.memory_full_info().uss / MEGABYTE

    def wait_until_idle(self, patience: float = 120) -> None:
        process, end = self.process, time.monotonic() + patience
        while process.cpu_percent(0.15) > 20 and time.monotonic() < end:
            pass


def measure(quick: bool) -> Iterator[Row]:
    with TemporaryDirectory() as root, file_server(root) as server, chromium() as browser:
        build_site(Path(root, "default"))
        for network in (None, THROTTLED):
            yield from loading(browser, f"{server.address}default/", network, 3 if quick else 5)
        for size in (25,) if quick else (25, 2000):
            with points_file(size) as file:
                build_site(Path(root, str(size)), file, "--damping", damping_for(size))
            yield from using(browser, Tab(f"{server.address}{size}/"), size)


def loading(browser: Browser, address: str, network: dict | None, repeats: int) -> Iterator[Row]:
    visits = []
    for _ in range(repeats):  # each in a new profile, with nothing cached
        with browser.new_context(viewport={"width": 1280, "height": 720}) as profile:
            page = profile.new_page()
            page.add_init_script(path=STOPWATCH)
            if network:
                devtools = profile.new_cdp_session(page)
                devtools.send("Network.enable")
                devtools.send("Network.emulateNetworkConditions", network)
            page.goto(address, wait_until="commit")
            times = [
                page.wait_for_function(moment, polling=20).json_value()
                for moment in ("window.stopwatch?.paints[0]", LIVE)
            ]
            sizes = [page.evaluate(BYTES, names) / MEGABYTE for names in ("/$|bokeh|opening", "")]
            visits.append((*times, *sizes))
    playable, live, first, whole = map(median, zip(*visits, strict=True))
    where = "20 Mbit/s" if network else "loopback"
    yield Row(f"Site: playable, {where}", 21, playable, target=1000)
    yield Row(f"Site: Python live, {where}", 21, live, target=None if network else 2000)
    if not network:
        yield Row("Site: downloaded until playable", 21, first, unit="MB", target=1)
        yield Row("Site: downloaded in all", 21, whole, unit="MB", target=11)


def using(browser: Browser, tab: Tab, size: int) -> Iterator[Row]:
    driver = Ours(browser, tab)
    driver.page.wait_for_function(LIVE)
    driver.rest()
    most = 300 if size == 25 else None
    yield Row("Site: memory once live", size, tab.memory(), unit="MB", target=most)
    for work, (value, unit) in gestures(driver, size, 5 if size < 1000 else 1):
        target = TARGETS.get(work) if size == 25 else None
        if work != "Downloaded":
            yield Row(f"Site: {work}", size, value, None, unit, "", target, unit == FPS)
    yield Row("Site: memory after all this", size, tab.memory(), unit="MB", target=most)
    driver.page.context.close()
