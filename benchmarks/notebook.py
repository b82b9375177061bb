"""The page's gestures on `show()` in JupyterLab."""

import re
from collections.abc import Iterator

from benchmarks.drivers import Ours
from benchmarks.harness import Server, damping_for, points_file
from benchmarks.launching import Launched, chromium, jupyterlab, run_notebook
from benchmarks.page import FPS, gestures
from benchmarks.report import Row

CELL = """import pandas as pd
from aplab.app.notebook import show
show(pd.read_csv("points.csv"), damping={})"""


class Kernel(Server):
    def __init__(self, lab: Launched) -> None:
        super().__init__(lab, 0)
        self.lab = lab


class InNotebook(Ours):
    screen = (1700, 1200)  # which leaves the lab about the room that it has on a page of its own

    def open(self) -> None:
        self.page.route(re.compile(r"^https?://(?!localhost)"), lambda route: route.abort())
        run_notebook(self.page, self.server.lab)
        [self.server.process] = self.server.process.children()


def measure(quick: bool) -> Iterator[Row]:
    with chromium() as browser:
        for size in (25,) if quick else (25, 2000):
            source = CELL.format(damping_for(size))
            with points_file(size) as file, jupyterlab(file.parent, source, {}) as lab:
                driver = InNotebook(browser, Kernel(lab))
                for work, (value, unit) in gestures(driver, size, 3 if size < 1000 else 1):
                    if work != "Downloaded":
                        yield Row(
                            f"Notebook: {work}", size, value, None, unit, "", None, unit == FPS
                        )
                driver.page.context.close()
