"""Which features the page has. They are reconciled, and take up what is stored, in this order."""

from aplab.app.features.advice import ADVICE
from aplab.app.features.controls import CONTROLS
from aplab.app.features.editing import EDITING
from aplab.app.features.explore import CURVE, EXPLORE
from aplab.app.features.exports import WriteHandout, exports
from aplab.app.features.lessons import lessons
from aplab.app.features.lessons.library import Library
from aplab.app.features.matrices import MATRICES
from aplab.app.features.sharing import sharing
from aplab.app.features.why import CHARTS, WHY
from aplab.app.model.feature import Feature

WATCHING = (CONTROLS, WHY, CHARTS, MATRICES, CURVE)  # all that a handout has


def page_features(
    library: Library | None = None,
    write_handout: WriteHandout | None = None,
    has_address: bool = True,
    class_address: str | None = None,
) -> tuple[Feature, ...]:
    others = (
        *WATCHING,
        EDITING,
        EXPLORE,
        ADVICE,
        exports(write_handout),
        lessons(library or Library()),
    )
    return *others, sharing(others, has_address, class_address)
