"""A class on one process: everyone plays, and changes a slider or a selection every 10 s."""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from time import perf_counter
from typing import NamedTuple

import numpy as np

from benchmarks import drivers
from benchmarks.harness import PLAIN, RIVAL, Server, points_file, serving
from benchmarks.launching import SERVE, chromium
from benchmarks.report import Row
from benchmarks.visitors import CHANGE_EVERY, POINTS, SPEED, OurVisitor, PlainVisitor, Visitor

PROMPT = 500  # ms within which 95% of the changes must be answered
SMOOTH = 0.9 * SPEED  # iterations a second that still count as playing
SETTLING = 2 * CHANGE_EVERY  # newcomers share their frames, which would flatter the server
DOORS_CLOSE = 40  # seconds; whoever is not in by then is left out of the other figures


class Lesson(NamedTuple):
    """What was seen while a class of one size was at work."""

    visitors: int
    admitted: int
    joining: float  # seconds
    answer: float  # ms, the 95th percentile; a change that is never answered counts by its age
    speed: float
    cpu: float  # per cent of one core
    memory: float
    browser: float | None = None  # ms, the real browser's slowest answer

    @property
    def went_well(self) -> bool:
        return self.admitted == self.visitors and self.answer <= PROMPT and self.speed >= SMOOTH


class App(NamedTuple):
    command: list[str]
    visitor: type[Visitor]
    driver: type[drivers.Driver]


AFFINITY_LAB, PLAIN_APP = (
    App(SERVE, OurVisitor, drivers.Ours),
    App(PLAIN, PlainVisitor, drivers.Plain),
)


def measure(quick: bool) -> Iterator[Row]:
    size = 20 if quick else 100
    ours = teach(
        AFFINITY_LAB, [size] if quick else [size, 150, 175, 200, 300, 400], with_browser=True
    )
    theirs = teach(PLAIN_APP, [size], with_browser=True)
    for work, field, unit, target in [
        ("time for all to join", "joining", "s", 10),
        (f"in after {DOORS_CLOSE} s", "admitted", "visitors", None),
        ("95% of changes answered in", "answer", "ms", PROMPT),
        ("the browser's slowest answer", "browser", "ms", None),
        ("playing speed", "speed", "iterations/s", SMOOTH),
        ("server CPU", "cpu", "%", None),
        ("server's peak memory", "memory", "MB", 1000),
    ]:
        work, more = f"Class of {size}: {work}", field in ("admitted", "speed")
        mine, rivals = getattr(ours[0], field), getattr(theirs[0], field)
        yield Row(work, POINTS, mine, rivals, unit, RIVAL, None, more)
        if target:
            yield Row(work, POINTS, mine, None, unit, "", target, more)
    if not quick:
        rivals = size if theirs[0].went_well else held(teach(PLAIN_APP, [10, 20, 30, 45, 60, 80]))
        yield Row("Visitors held, in steps", POINTS, held(ours), rivals, "visitors", RIVAL, 2, True)


def held(lessons: list[Lesson]) -> int:
    return max((lesson.visitors for lesson in lessons if lesson.went_well), default=0)


def teach(app: App, sizes: list[int], with_browser: bool = False) -> list[Lesson]:
    """The class grows from size to size, until the server cannot keep up."""
    with (
        points_file(POINTS) as file,
        serving(app.command, file) as server,
        ThreadPoolExecutor() as threads,  # Playwright and the clients each need their own loop
    ):
        ready, begun, over = Event(), Event(), Event()
        if with_browser:
            answers = threads.submit(browse, app, server, ready, begun, over)
            answers.add_done_callback(lambda _: ready.set())
            ready.wait()
        try:
            lessons = asyncio.run(grow(app, server, sizes, begun, over))
        finally:
            begun.set()
            over.set()
        if with_browser:
            lessons[0] = lessons[0]._replace(browser=max(answers.result()))
        return lessons


def browse(app: App, server: Server, ready: Event, begun: Event, over: Event) -> list[float]:
    """A real browser among the first class. It plays, and stops now and then to move a slider."""
    with chromium() as browser:
        driver, answers = app.driver(browser, server), []
        driver.rest()
        driver.step()  # at iteration 0 a slider changes nothing on the plot
        ready.set()
        begun.wait()
        while not (answers and over.is_set()):
            answers.append(driver.slide(60 + 7 * len(answers)))
            driver.button("Play").click()
            over.wait(CHANGE_EVERY / 3)
            driver.pause()
            driver.page.evaluate("stopwatch.rest(300)")
        return answers


async def grow(
    app: App, server: Server, sizes: list[int], begun: Event, over: Event
) -> list[Lesson]:
    visitors, tasks, lessons = [], [], []
    for size in sizes:
        start = perf_counter()
        for seed in range(len(visitors), size):
            visitors.append(app.visitor(server.address, seed))
            tasks.append(asyncio.create_task(visitors[-1].attend()))
        with suppress(TimeoutError):
            await asyncio.wait_for(
                asyncio.gather(*(v.joined.wait() for v in visitors)), DOORS_CLOSE
            )
        joining = perf_counter() - start
        await asyncio.sleep(SETTLING)
        begun.set()
        lessons.append(await observe(server, visitors, joining))
        over.set()
        if not lessons[-1].went_well:
            break
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    return lessons


async def observe(server: Server, visitors: list[Visitor], joining: float) -> Lesson:
    present = [visitor for visitor in visitors if visitor.joined.is_set()]
    if not present:
        raise RuntimeError("Nobody could join.")
    start, cpu, played = perf_counter(), server.cpu_seconds(), sum(v.frames_played for v in present)
    await asyncio.sleep(CHANGE_EVERY)
    end = perf_counter()
    speed = (sum(v.frames_played for v in present) - played) / (end - start) / len(present)
    load = 100 * (server.cpu_seconds() - cpu) / (end - start)
    await asyncio.sleep(1.2 * PROMPT / 1000)  # so that the last changes can be judged too
    waits = [
        1000 * ((answered or perf_counter()) - asked)
        for visitor in present
        for asked, answered in visitor.changes
        if start <= asked <= end
    ]
    answer = float(np.percentile(waits, 95))
    return Lesson(len(visitors), len(present), joining, answer, speed, load, server.peak)
