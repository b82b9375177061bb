import pytest
from axe_playwright_python.sync_playwright import Axe

TABS = ("Why?", "Matrices", "Explore", "Data", "Lessons")
SPILLS = "element => element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1"  # noqa: E501
FIXED_PARTS = (".bar", ".caption", ".legend", ".status", ".pace")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_everything_fits_and_nothing_moves(visit, size):
    lab = visit(size=size)
    page = lab.page
    boxes = [page.locator(part).bounding_box() for part in (".stage", ".status", ".panel")]
    for button in ("Step", "Responsibility", "Availability", "End", "Decision"):
        lab.press(button)
        lab.choose("Point", "J")
        for part in ("html", ".panel", *FIXED_PARTS):
            assert not page.locator(part).evaluate(SPILLS), (button, part)
    lab.open_tab("Matrices")
    assert not lab.panel.evaluate(SPILLS)
    assert boxes == [page.locator(part).bounding_box() for part in (".stage", ".status", ".panel")]


def test_a_phone_never_scrolls_sideways(visit):
    lab = visit(size=(360, 740), has_touch=True, is_mobile=True)
    lab.press("End")
    for tab in TABS:
        lab.open_tab(tab)
        assert lab.page.evaluate("document.documentElement.scrollWidth") == 360, tab
        for part in (".panel", *FIXED_PARTS):
            assert not lab.page.locator(part).evaluate(SPILLS), (tab, part)


def test_presenter_mode_enlarges_the_type_and_hides_the_rest(lab):
    size = "element => parseFloat(getComputedStyle(element).fontSize)"
    before = lab.caption.evaluate(size)
    lab.press("Presenter mode")
    assert lab.caption.evaluate(size) > before >= 18
    assert lab.page.get_by_text("Largest change").is_hidden()


def test_axe_finds_nothing_serious(lab):
    def serious():
        violations = Axe().run(lab.page).response["violations"]
        return [
            (violation["id"], [node["html"][:120] for node in violation["nodes"][:3]])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]

    assert not serious()
    lab.press("End")
    lab.choose("Point", "J")
    for phase in ("Responsibility", "Availability", "Decision"):
        lab.press(phase)
        assert not serious(), phase
    for tab in TABS[1:]:
        lab.open_tab(tab)
        assert not serious(), tab
