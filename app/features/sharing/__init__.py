"""Handing a view to someone else, or to oneself after a reload: links and scenario files."""

from collections.abc import Sequence

from aplab.app.model.feature import Feature

from . import address_bar
from . import commands as do
from .visit import Sharing


def sharing(others: Sequence[Feature], has_address: bool, class_address: str | None) -> Feature:
    """The other features add their own fields to a link."""
    return Feature(
        commands=(do.share, do.open_link, do.open_scenario, do.save_scenario, do.report_unkept),
        part=lambda: Sharing(others, has_address, class_address),
        arrive=do.open_stored_link,
        reconcile=address_bar.keep_up,
        render=address_bar.render,
    )
