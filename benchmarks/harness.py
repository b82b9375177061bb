"""The servers and data files that the parts share. Everything stays on loopback."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

import numpy as np
import psutil

from benchmarks.engine import groups
from benchmarks.launching import APLAB as APLAB
from benchmarks.launching import Launched, launched

RIVAL = "plain Panel app"
PLAIN = [sys.executable, str(Path(__file__).with_name("plain_app.py"))]
MEGABYTE = 1e6


class Server:
    def __init__(self, process: Launched, started: float) -> None:
        self.address, self.process = (
            f"http://127.0.0.1:{process.port}/",
            psutil.Process(process.pid),
        )
        self.start_up = time.perf_counter() - started
        self.idle = self.peak = self.memory()
        Thread(target=self._watch, daemon=True).start()

    def memory(self) -> float:
        return self.process.memory_info().rss / MEGABYTE

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def wait_until_idle(self, patience: float = 60) -> None:
        for _ in range(int(patience / 0.15)):
            if self.process.cpu_percent(0.15) < 10:
                return

    def _watch(self) -> None:
        with suppress(psutil.Error):
            while self.process.is_running():
                self.peak = max(self.peak, self.memory())
                time.sleep(0.02)


@contextmanager
def serving(command: list[str], *arguments: object) -> Iterator[Server]:
    started = time.perf_counter()
    with launched(command, *arguments, "--port", 0) as process:
        yield Server(process, started)


@contextmanager
def points_file(size: int, seed: int = 1) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.csv")
        np.savetxt(path, groups(size, seed), "%.4f", ",", header="x,y", comments="")
        yield path


def damping_for(size: int) -> float:
    """The default, except where it would oscillate to the iteration limit."""
    return 0.7 if size < 1000 else 0.9
