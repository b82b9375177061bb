"""Hundreds of hasty actions, after which the screen must still agree with the engine."""

import random

import numpy as np
from playwright.sync_api import expect

from aplab.app.data.catalog import example
from aplab.app.features.sharing.datasets import dataset_of
from aplab.app.features.sharing.links import read_link
from aplab.app.model.host import Host
from aplab.app.model.setup import Source
from aplab.engine import AffinityPropagation
from aplab.engine.notation import number

ACTIONS = 450
POINT_SETS = ("groups", "moons", "grid", "line", "outliers")
KEYS = ("Space", "Space", "ArrowRight", "ArrowLeft", "Home", "End", "PageDown")
BUTTONS = ("Step", "Back", "End", "Responsibility", "Availability", "Decision")
TABS = ("Why?", "Matrices", "Explore", "Data", "Lessons")


def test_the_screen_agrees_with_the_engine_after_random_use(lab):
    page, chance = lab.page, random.Random(2007)
    stage = page.locator(".stage").bounding_box()

    def click(locator):
        locator.dispatch_event("click")  # without waiting for anything

    def press_key():
        page.locator(".lab").focus()
        page.keyboard.press(chance.choice(KEYS))

    def slide(label, value):
        page.get_by_label(label).fill(f"{value:g}")

    def drag(start, reach):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*(at + chance.uniform(-reach, reach) for at in start), steps=4)
        page.mouse.up()

    def middle(label):
        box = page.get_by_label(label).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click_any(selector):
        script = "(all, share) => all[Math.floor(share * all.length)]?.click()"
        page.locator(selector).evaluate_all(script, chance.random())

    def undo():
        page.locator(".lab").focus()
        page.keyboard.press(chance.choice(("Control+z", "Control+Shift+z")))

    actions = [
        lambda: drag(lab.point(chance.randrange(6)), 60),
        lambda: drag(
            middle(chance.choice(("Preference slider", "Damping slider", "Timeline"))), 80
        ),
        lambda: page.mouse.move(*lab.point(chance.randrange(6))),
        lambda: click_any("[data-do=explore]"),
        lambda: click_any("[data-do=explore]"),
        lambda: click_any("[name=by_class], [data-do=open_preference], [data-do=take_advice]"),
        undo,
        press_key,
        press_key,
        lambda: click(page.get_by_role("button", name=chance.choice(BUTTONS), exact=True)),
        lambda: click(page.get_by_role("tab", name=chance.choice(TABS))),
        lambda: click(page.get_by_label("Responsibility arrows")),
        lambda: slide("Preference slider", chance.randrange(201)),
        lambda: slide("Damping slider", chance.randrange(20) / 20),
        lambda: page.get_by_label("Speed").select_option(chance.choice(("slow", "0", "10", "60"))),
        lambda: page.get_by_label("Data set").select_option(chance.choice(POINT_SETS)),
        lambda: page.mouse.click(*lab.point(chance.randrange(6))),
        lambda: page.mouse.click(
            stage["x"] + chance.random() * stage["width"],
            stage["y"] + chance.random() * stage["height"],
        ),
    ]
    for _ in range(3):
        for _ in range(ACTIONS // 3):
            chance.choice(actions)()
        lab.settle()
        lab.open_tab("Why?")
        lab.press("Back", "Step", "Decision")
        assert_screen_agrees_with_engine(lab)


def assert_screen_agrees_with_engine(lab):
    page = lab.page
    lab.press("Share")
    link = page.get_by_label("Link", exact=True).input_value().partition("#")[2]
    page.keyboard.press("Escape")
    scenario, key = read_link(link, "", Host()), page.get_by_label("Data set").input_value()
    dataset = dataset_of(*scenario.data) if scenario.data else example(*Source.opening(key))
    follows_median = page.get_by_role("button", name="median").get_attribute("aria-pressed")
    typed = page.get_by_label("Preference", exact=True).input_value().replace("−", "-")
    damping = float(page.get_by_label("Damping", exact=True).input_value())
    ap = AffinityPropagation(
        dataset.points, None if follows_median == "true" else float(typed), damping
    )
    ap.seek(int(lab.iteration.inner_text().split()[1]))

    markers = np.array(lab.drawn("points")["marker"])
    assert np.flatnonzero(markers == "square").tolist() == ap.exemplars.tolist()
    expect(lab.status.locator("span")).to_have_class(ap.status)
    arrows = lab.drawn("availability")
    for i, k, tip in zip(arrows["i"], arrows["k"], arrows["tip"], strict=True):
        assert tip.endswith(f"= {number(ap.A[i, k], ap.problem.decimals)}")
    expect(page.get_by_role("alert")).to_have_count(0)
