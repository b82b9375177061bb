"""Hundreds of hasty actions, after which the screen must still agree with the engine."""

import random

import numpy as np
from playwright.sync_api import expect

from aplab.app.data.catalog import example
from aplab.app.model.setup import Source
from aplab.engine import AffinityPropagation
from aplab.engine.notation import number

ACTIONS = 300
POINT_SETS = ("groups", "moons", "grid", "line", "outliers")
KEYS = ("Space", "Space", "ArrowRight", "ArrowLeft", "Home", "End", "PageDown")
BUTTONS = ("Step", "Back", "End", "Responsibility", "Availability", "Decision", "Slow motion")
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

    actions = [
        press_key,
        press_key,
        lambda: click(page.get_by_role("button", name=chance.choice(BUTTONS), exact=True)),
        lambda: click(page.get_by_role("tab", name=chance.choice(TABS))),
        lambda: click(page.get_by_label("Responsibility arrows")),
        lambda: slide("Preference slider", chance.randrange(201)),
        lambda: slide("Damping slider", chance.randrange(20) / 20),
        lambda: page.get_by_label("Speed").select_option(chance.choice(("5", "30", "60"))),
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
        lab.press("Back", "Step", "Decision")
        assert_screen_agrees_with_engine(lab)


def assert_screen_agrees_with_engine(lab):
    page = lab.page
    dataset = example(*Source.opening(page.get_by_label("Data set").input_value()))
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
