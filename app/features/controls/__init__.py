"""What is always on the page: the data menu, sliders, selection, tabs and notices."""

from aplab.app.model import downloads
from aplab.app.model.feature import Feature

from . import looking, slots, tuning

CONTROLS = Feature(
    commands=(
        *(looking.look, looking.open_tab, looking.resize, looking.use_tool),
        *(looking.select, looking.touch, looking.dismiss, looking.refuse),
        *(tuning.choose_example, tuning.set_preference, tuning.slide_preference),
        *(tuning.set_damping, tuning.set_stopping, tuning.halt, downloads.cancel_download),
    ),
    part=downloads.Download,
    reconcile=downloads.deliver,
    render=slots.render,
)
