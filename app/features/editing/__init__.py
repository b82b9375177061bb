"""The Data tab: drawing, loading and reshaping data, and each point's own preference."""

from aplab.app.model import undo
from aplab.app.model.feature import Feature

from . import drawing, loading, shaping, weighing
from .tab import data_tab

EDITING = Feature(
    commands=(
        *(drawing.start_drawing, drawing.add_point, drawing.move_point, drawing.delete_point),
        *(loading.upload, loading.paste, loading.reread, loading.use_column, loading.forget_file),
        *(loading.upload_preferences, loading.refuse_large_file),
        *(shaping.reshape, shaping.set_similarity, weighing.weigh, weighing.clear_preferences),
        *(undo.undo, undo.redo),
    ),
    tab=("data", data_tab),
)
