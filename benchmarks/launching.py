"""Starts a server or a browser on this machine, for tests, benchmarks and pictures."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

APLAB = [sys.executable, "-m", "aplab.app"]
SERVE = [*APLAB, "serve", "--no-browser"]
SCRUB = """(timeline, iteration) => {
    timeline.value = timeline.closest(".lab").lab.player.spot(iteration);
    timeline.dispatchEvent(new Event("input", { bubbles: true }));
}"""
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


class Launched(subprocess.Popen):
    port: int
    address: str


@contextmanager
def launched(command: list[str], *arguments: object, **options: Any) -> Iterator[Launched]:
    """Waits until the command has printed the address that it listens at."""
    words = [*command, *map(str, arguments)]
    with Launched(words, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            ports = (re.search(r"http://\S+?:(\d+)", line) for line in process.stdout)
            if (found := next(filter(None, ports), None)) is None:
                raise RuntimeError(f"The server did not start: {words}")
            process.port, process.address = int(found[1]), f"http://localhost:{found[1]}/"
            yield process
        finally:
            process.kill()


def file_server(root: object) -> AbstractContextManager[Launched]:
    command = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory"]
    return launched(command, root, 0, stderr=subprocess.DEVNULL)


def build_site(folder: Path, *arguments: object) -> Path:
    command = [*APLAB, "site", "-o", folder, *arguments]
    subprocess.run([*map(str, command)], check=True, stdout=subprocess.DEVNULL)
    return folder


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path) as browser,
    ):
        yield browser
