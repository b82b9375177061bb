"""A setup and a view as the format's `Work`, and back."""

from collections.abc import Callable
from typing import Any

from aplab.app.data.dataset import Dataset
from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup, Source
from aplab.app.model.view import View

from .datasets import digest, preferences_of, weighted
from .format import Example, Work

# The format's name for each field of the settings and of the view that it holds.
SETTINGS = (
    *("preference", "damping", "metric", "standardize"),
    *("naive_stop", "convergence_iter", "max_iter"),
)
VIEW = {
    **{name: name for name in ("tab", "point", "candidate", "enlarged", "by_cluster", "by_class")},
    **{name: name for name in ("tool", "picks", "refined", "window")},
    "responsibility": "show_responsibility",
    "availability": "show_availability",
}


def fields_of(setup: Setup, view: View) -> dict[str, Any]:
    return {
        "data": setup.source._asdict() if setup.source else digest(setup.dataset),
        "preferences": preferences_of(setup.dataset),
        **{name: getattr(setup.settings, name) for name in SETTINGS},
        **{name: getattr(view, field) for name, field in VIEW.items()},
    }


def setup_of(work: Work, find: Callable[[str], Dataset]) -> Setup:
    """`find` gives the dataset that has a digest."""
    source = Source(**vars(work.data)) if isinstance(work.data, Example) else None
    dataset = Setup.of_example(source).dataset if source else find(str(work.data))
    settings = Settings(**{name: getattr(work, name) for name in SETTINGS})
    return Setup(weighted(dataset, work.preferences), settings, source)


def view_of(work: Work, now: View) -> View:
    fields = {field: getattr(work, name) for name, field in VIEW.items()}
    fields["picks"] = sorted(set(work.picks))
    fields["window"] = work.window if work.window and _is_drawable(*work.window) else None
    return View(**fields, width=now.width, height=now.height)


def _is_drawable(x: float, y: float, width: float) -> bool:
    """Can grid lines be told apart in this window? If not, the stage fits itself to the data."""
    return 1e-200 < width < 1e200 and max(abs(x), abs(y)) < 1e14 * width
