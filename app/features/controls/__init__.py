"""What is always on the page: the data menu, sliders, selection, tabs and notices."""

from aplab.app.model import downloads
from aplab.app.model.feature import Feature, commands_in

from . import looking, slots, tuning

CONTROLS = Feature(
    commands=commands_in(looking, tuning, downloads),
    part=downloads.Download,
    reconcile=downloads.deliver,
    render=slots.render,
)
