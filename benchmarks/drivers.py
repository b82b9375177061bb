"""The same gestures on our page and on the plain app. Each returns milliseconds to the paint."""

import random
import re
import time
from pathlib import Path

from playwright.sync_api import Browser, Locator

from benchmarks.harness import Server
from benchmarks.launching import SCRUB

PATIENCE = 45_000
WITHIN_PATIENCE = (
    f"new Promise((_, fail) => setTimeout(fail, {PATIENCE}, new Error('nothing was painted')))"
)


class Driver:
    screen = (1280, 720)

    def __init__(self, browser: Browser, server: Server) -> None:
        self.server = server
        self.page = page = browser.new_page(
            viewport={"width": self.screen[0], "height": self.screen[1]},
            reduced_motion="reduce",  # or the easing of one gesture would pass for the next's paint
        )
        page.set_default_timeout(PATIENCE)
        page.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        self.open()
        self.first_paint = page.wait_for_function("window.stopwatch?.paints[0]").json_value()

    def open(self) -> None:
        self.page.goto(self.server.address, wait_until="commit")

    def downloaded(self) -> float:
        """Megabytes fetched over HTTP."""
        return self.page.evaluate(
            "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0) / 1e6"
        )

    def rest(self) -> None:
        self.server.wait_until_idle()
        self.page.evaluate("stopwatch.rest(100)")

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def step(self) -> float:
        self.page.wait_for_timeout(random.uniform(60, 80))  # anywhere between two screen refreshes
        return self.timed(self.button("Step"), "element.click()")

    def frame_rate(self, frames: int, seconds: float) -> float:
        script = "(e, [frames, ms]) => stopwatch.frameRate(() => e.click(), frames, ms)"
        rate = self.button("Play").evaluate(script, [frames, 1000 * seconds])
        self.pause()
        return rate

    def grab(self, index: int) -> tuple[float, float]:
        x, y = self.page.evaluate(
            """index => { const { view: { el, frame }, points: { data } } = stopwatch.plot;
                const { left, top } = el.getBoundingClientRect();
                return [left + frame.x_scale.compute(data.x[index]),
                        top + frame.y_scale.compute(data.y[index])]; }""",
            index,
        )
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        return x, y

    def drag(self, index: int) -> float:
        """From the input that moves a point until its run is painted."""
        x, y = self.grab(index)
        self.page.mouse.move(x + 10, y + 8, steps=3)
        self.page.evaluate("stopwatch.startOn('pointerup')")
        self.page.mouse.up()
        return self.result()

    def load(self, file: Path) -> float:
        self.page.evaluate("stopwatch.startOn('input')")
        self.file_field().set_input_files(file)
        return self.result()

    def result(self) -> float:
        return self.page.evaluate(f"Promise.race([stopwatch.result, {WITHIN_PATIENCE}])")

    def timed(self, element: Locator, action: str) -> float:
        element.evaluate(
            f"element => {{ stopwatch.result = stopwatch.time(() => {{ {action} }}); }}"
        )
        return self.result()


class Ours(Driver):
    def _set(self, selector: str, value: object, event: str = "input") -> float:
        dispatch = f"element.dispatchEvent(new Event('{event}', {{ bubbles: true }}))"
        return self.timed(self.page.locator(selector), f"element.value = '{value}'; {dispatch}")

    def scrub(self, iteration: int) -> float:
        return self.timed(self.page.locator("#timeline"), f"({SCRUB})(element, {iteration})")

    def drag(self, index: int) -> float:
        x, y = self.grab(index)
        self.page.evaluate("stopwatch.startOn('pointermove')")
        self.page.mouse.move(x + 10, y + 8)
        milliseconds = self.result()
        self.page.mouse.up()
        return milliseconds

    def reclusterings(self) -> float:
        """Paints a second while a point is dragged about."""
        x, y = self.grab(0)
        before = self.page.evaluate("stopwatch.paints.length")
        for step in range(90):
            self.page.mouse.move(x + 2 * step, y - step)
        paints = self.page.evaluate(f"stopwatch.paints.slice({before})")
        self.page.mouse.up()
        return 1000 * (len(paints) - 1) / (paints[-1] - paints[0])

    def slide(self, step: int) -> float:
        return self._set("[data-do=slide_preference]", step)

    def select(self, point: int) -> float:
        return self._set("#point", point, "change")

    def set_speed(self, speed: int) -> None:
        self.page.locator("#speed").select_option(str(speed))

    def pause(self) -> None:
        self.page.locator("[data-act=play]").evaluate("e => e.textContent == 'Pause' && e.click()")

    def open_tab(self, name: str) -> None:
        self.page.locator(f"#tab-{name}").click()
        self.page.locator(f"#tab-{name}[aria-selected=true]").wait_for()

    def file_field(self) -> Locator:
        return self.page.locator("input[data-do=upload]")

    def sweep(self) -> float:
        start = time.perf_counter()
        self.open_tab("explore")
        if self.button("Start").count():
            self.button("Start").click()
        self.page.get_by_label("Runs finished").wait_for(state="detached")
        return 1000 * (time.perf_counter() - start)

    def judge(self) -> float:
        """Until the scores, and k-means beside them, are there."""
        self.open_tab("explore")
        start = time.perf_counter()
        self.button("How good is it?").click()
        self.button("k-means").get_by_text(re.compile(r"\d")).wait_for()
        milliseconds = 1000 * (time.perf_counter() - start)
        self.button("Map").click()
        return milliseconds

    def export(self) -> float:
        with self.page.expect_download():
            start = time.perf_counter()
            self.page.locator("[data-with*=assignments]").evaluate("element => element.click()")
        return 1000 * (time.perf_counter() - start)


class Plain(Driver):
    def _assignment(self, title: str, value: object) -> str:
        models = "[...Bokeh.documents[0].all_models]"
        return f"{models}.find((model) => model.title == '{title}').value = {value!r}"

    def _set(self, title: str, value: object) -> float:
        return self.timed(self.page.locator("body"), self._assignment(title, value))

    def scrub(self, iteration: int) -> float:
        return self._set("Timeline", iteration)

    def slide(self, step: int) -> float:
        return self._set("Preference", step)

    def select(self, point: int) -> float:
        return self._set("Point", point)

    def set_speed(self, speed: int) -> None:
        self.page.evaluate(self._assignment("Speed", speed))

    def pause(self) -> None:
        self.button("Play").evaluate("element => element.click()")

    def open_tab(self, name: str) -> None:
        self.page.evaluate(self._assignment("Tab", name))

    def file_field(self) -> Locator:
        return self.page.locator("input[type=file]")
