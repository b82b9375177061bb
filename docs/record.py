"""Records docs/run.gif from the real app: `make pictures`."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.harness import serving
from benchmarks.launching import SCRUB, SERVE, chromium

with serving(SERVE) as server, chromium() as browser:
    page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.goto(server.address)
    shots, durations = [], []

    def shoot(milliseconds):
        page.mouse.move(0, 719)
        page.locator(".lab:not(.empty, .asking, .waiting)").wait_for()
        page.wait_for_timeout(300)
        shots.append(Image.open(BytesIO(page.screenshot())).convert("RGB"))
        durations.append(milliseconds)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    # The first frame is the finished run, for viewers that do not animate.
    press("Not now")
    press("End")
    page.wait_for_timeout(1000)
    shoot(2500)
    for iteration in (*range(11), 12, 14, 17, 21, 30):
        page.get_by_label("Timeline").evaluate(SCRUB, iteration)
        shoot(450)
    page.get_by_label("Timeline").evaluate(SCRUB, 4)
    page.get_by_label("Point", exact=True).select_option(label="J")
    for phase in ("Responsibility", "Availability", "Decision"):
        press(phase)
        shoot(2500)

first, *rest = (shot.quantize(255, Image.Quantize.MEDIANCUT) for shot in shots)
first.save(
    Path(__file__).with_name("run.gif"),
    save_all=True,
    append_images=rest,
    duration=durations,
    loop=0,
)
