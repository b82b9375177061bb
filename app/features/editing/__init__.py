"""The Data tab: drawing, loading and reshaping data, and each point's own preference."""

from aplab.app.model import undo
from aplab.app.model.feature import Feature, commands_in

from . import drawing, loading, shaping, weighing
from .tab import data_tab

EDITING = Feature(
    commands=commands_in(drawing, loading, shaping, weighing, undo),
    tab=("data", data_tab),
)
