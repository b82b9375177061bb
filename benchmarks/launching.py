"""Starts a server or a browser on this machine, for tests, benchmarks and pictures."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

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


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def jupyterlab(folder: Path, source: str, environment: dict[str, str]) -> Iterator[Launched]:
    """With a notebook of one cell."""
    cell = {"cell_type": "code", "source": source, "id": "a", "metadata": {}, "outputs": []}
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = {"cells": [cell | {"execution_count": None}], "metadata": {"kernelspec": kernel}}
    (folder / "a.ipynb").write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | environment | dict.fromkeys(folders, str(folder / "home"))
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--IdentityProvider.token=test", "--LabApp.news_url=None"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    command += ["--LabApp.extension_manager=readonly", f"--port={free_port()}"]
    with launched(command, cwd=folder, env=env, stderr=subprocess.STDOUT) as server:
        try:
            yield server
        finally:
            server.terminate()  # so that it stops its kernel
            server.communicate(timeout=60)


def run_notebook(page: Page, server: Launched) -> None:
    page.goto(f"{server.address}lab/tree/a.ipynb?token=test")
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Cell .cm-content").click()
    page.keyboard.press("Control+Enter")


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
