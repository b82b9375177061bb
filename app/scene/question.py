"""The stage while a question is open: what is asked about, and nothing that answers it."""

from aplab.app.scene.arrows import blank_arrows
from aplab.app.scene.moment import Moment
from aplab.app.scene.points import points
from aplab.app.scene.roles import ends_of_selection
from aplab.app.scene.stage import Columns

WORDS = {"caption": "The results are hidden until you have answered.", "change": "–"}


def without_results(moment: Moment) -> tuple[dict[str, Columns], dict[str, str]]:
    return points(moment, ends_of_selection(moment)) | blank_arrows(moment), WORDS
