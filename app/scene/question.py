"""The stage while a question is open: what is asked about, and nothing that answers it."""

from .arrows import blank_arrows
from .moment import Moment
from .points import points
from .roles import ends_of_selection
from .stage import Columns

WORDS = {"caption": "The results are hidden until you have answered.", "change": "–"}


def without_results(moment: Moment) -> tuple[dict[str, Columns], dict[str, str]]:
    return points(moment, ends_of_selection(moment), blank_arrows(moment)), WORDS
