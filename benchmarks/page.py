"""One visitor in Chromium, beside a plain Panel app that redraws the same scene from Python."""

from collections.abc import Callable, Iterable, Iterator
from statistics import median

from playwright.sync_api import Browser

from benchmarks.drivers import Driver, Ours, Plain
from benchmarks.harness import PLAIN, RIVAL, damping_for, points_file, serving
from benchmarks.launching import SERVE, chromium
from benchmarks.report import Row

FPS = "frames/s"
LARGEST_SWEEP = 300  # beyond this the map takes minutes, and starts only on request
RATIO_TARGETS = {  # the ratio, and the sizes at which it is wanted
    "Step to paint": (2, (25, 100, 300)),
    "Play": (2, (25, 300, 2000)),
    "Play, a message in Why?": (2, (2000,)),
    "Play, Matrices open": (2, (2000,)),
    "Slider": (4, (2000,)),
    "Selection": (4, (2000,)),
    "Drag a point": (1.5, (25, 100, 300)),
    "Load a file": (1.5, (25, 100, 300)),
}
OWN_TARGETS = {
    ("First paint", 25): 1000,
    ("Downloaded", 25): 1,
    ("Play", 25): 60,
    ("Play", 100): 60,
    ("Play", 300): 40,
    ("Re-clusterings in a drag", 25): 30,
    ("Play, a message in Why?", 100): 20,
    ("Play, Matrices open", 100): 20,
    ("Slider", 25): 150,
    ("Slider", 100): 150,
    ("Selection", 100): 100,
    ("Explore map", 25): 2000,
    ("Peak memory above idle", 2000): 150,
}

Figures = dict[str, tuple[float, str]]


def measure(quick: bool) -> Iterator[Row]:
    with chromium() as browser:
        for size in (25, 300) if quick else (25, 100, 300, 2000):
            repeats = 1 if size > 1000 else 2 if quick else 3
            ours = visit(browser, SERVE, Ours, size, repeats)
            theirs = visit(browser, PLAIN, Plain, size, repeats)
            for work, (value, unit) in ours.items():
                yield from rows(work, size, value, theirs.get(work, [None])[0], unit)


def rows(work: str, size: int, ours: float, theirs: float | None, unit: str) -> Iterator[Row]:
    if theirs is not None:
        ratio, sizes = RATIO_TARGETS.get(work, (None, ()))
        target = ratio if size in sizes else None
        yield Row(work, size, ours, theirs, unit, RIVAL, target, unit == FPS)
    if theirs is None or (work, size) in OWN_TARGETS:
        yield Row(work, size, ours, None, unit, "", OWN_TARGETS.get((work, size)), unit == FPS)


def visit(
    browser: Browser, command: list[str], kind: type[Driver], size: int, repeats: int
) -> Figures:
    with (
        points_file(size) as file,
        serving(command, file, "--damping", damping_for(size)) as server,
    ):
        paints = [(driver := kind(browser, server)).first_paint]
        for _ in range(2 if repeats > 2 else 0):  # each in a new profile, with nothing cached
            driver.page.context.close()
            driver = kind(browser, server)
            paints.append(driver.first_paint)
        figures = dict(gestures(driver, size, repeats))
        driver.page.context.close()
    return {
        "Server start-up": (1000 * server.start_up, "ms"),
        "First paint": (median(paints), "ms"),
        **figures,
        "Peak memory above idle": (server.peak - server.idle, "MB"),
    }


def gestures(driver: Driver, size: int, repeats: int) -> Iterator[tuple[str, tuple[float, str]]]:
    def typical(gesture: Callable[..., float], values: Iterable[object]) -> tuple[float, str]:
        times = []
        for value in list(values)[:repeats]:
            driver.rest()
            times.append(gesture(value))
        return median(times), "ms"

    def play() -> tuple[float, str]:
        driver.rest()
        driver.scrub(1)
        driver.rest()
        return driver.frame_rate(frames=30, seconds=2), FPS

    driver.rest()
    yield "Downloaded", (driver.downloaded(), "MB")
    yield "Step to paint", (median(driver.step() for _ in range(5 * repeats)), "ms")
    driver.set_speed(60)
    yield "Play", play()
    driver.rest()
    driver.scrub(0)
    yield "Scrub", typical(driver.scrub, (36, 12, 28, 20, 10))
    yield "Selection", typical(driver.select, (3, 7, 11, 15, 19))
    yield "Play, a message in Why?", play()
    driver.open_tab("matrices")
    yield "Play, Matrices open", play()
    driver.open_tab("why")
    driver.rest()
    driver.scrub(0)
    driver.rest()
    driver.scrub(10)
    yield "Slider", typical(driver.slide, (70, 90, 60, 100, 80))
    if isinstance(driver, Ours) and size <= LARGEST_SWEEP:
        driver.rest()
        yield "Explore map", (driver.sweep(), "ms")
    driver.open_tab("why")
    yield "Drag a point", typical(driver.drag, range(repeats))
    if isinstance(driver, Ours):
        if size <= LARGEST_SWEEP:
            driver.rest()
            yield "Re-clusterings in a drag", (driver.reclusterings(), FPS)
        driver.rest()
        yield "How good is it?", (driver.judge(), "ms")
        driver.open_tab("data")
        driver.rest()
        yield "Export of assignments", (driver.export(), "ms")
    driver.rest()
    driver.scrub(0)  # where our page opens new data
    with points_file(size, seed=2) as other:
        yield "Load a file", typical(driver.load, [other])
