"""The one reader behind upload, paste and the command line."""

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS
from aplab.app.data.options import Reading, ReadOptions
from aplab.app.reading.preferences import read_preferences
from aplab.app.reading.reader import read_dataset

__all__ = [
    "PAGE_BYTES",
    "PAGE_POINTS",
    "NeedsChoice",
    "ReadError",
    "ReadOptions",
    "Reading",
    "read_dataset",
    "read_preferences",
]
