"""The Data tab. Frames fill in its list of clusters."""

import numpy as np

from aplab.app.data.catalog import EXAMPLES, MAX_SIZE, MIN_SIZE
from aplab.app.data.globe import fits_globe
from aplab.app.data.limits import PAGE_BYTES, SHOWN_COLUMNS
from aplab.app.data.options import ENCODINGS
from aplab.app.model.state import State
from aplab.app.model.undo import Edits
from aplab.app.scene.markup import html
from aplab.app.scene.pictures import thumbnails

from .loading import Upload

METRICS = {
    "sqeuclidean": "− squared distance",
    "euclidean": "− distance",
    "manhattan": "− Manhattan distance",
    "cosine": "cosine − 1",
    "correlation": "correlation − 1",
}
ON_GLOBE = {"great-circle": "− great-circle km"}
ORDERS = {np.inf: "force", -np.inf: "forbid"}


def data_tab(state: State) -> str:
    dataset, source, point = state.dataset, state.setup.source, state.view.point
    own = dataset.own_preferences
    return html(
        "data_tab",
        state=state,
        dataset=dataset,
        source=source,
        example=source and EXAMPLES[source.key],
        sizes=(MIN_SIZE, MAX_SIZE),
        edits=state.part(Edits),
        question=state.part(Upload).question,
        reading=state.setup.file and state.setup.file.how,
        limit=PAGE_BYTES,
        metrics=METRICS | (ON_GLOBE if fits_globe(dataset) else {}),
        encodings=ENCODINGS,
        shown_columns=SHOWN_COLUMNS,
        own=None if own is None or point is None or np.isnan(own[point]) else float(own[point]),
        order=None if own is None or point is None else ORDERS.get(own[point]),
        weighted=0 if own is None else int(np.count_nonzero(~np.isnan(own))),
        thumbnails=thumbnails(dataset),
    )
