"""Handing a view to someone else, or to oneself after a reload: links and scenario files."""

from collections.abc import Sequence

from aplab.app.model.feature import Feature, commands_in

from . import address_bar, commands
from .visit import Sharing


def sharing(others: Sequence[Feature], has_address: bool, class_address: str | None) -> Feature:
    """The other features add their own fields to a link."""
    return Feature(
        commands=commands_in(commands),
        part=lambda: Sharing(others, has_address, class_address),
        arrive=commands.open_stored_link,
        reconcile=address_bar.keep_up,
        render=address_bar.render,
    )
