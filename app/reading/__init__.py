"""The one reader behind upload, paste and the command line.

Bytes become a Sheet of cells (`delimited`, `workbook`), the sheet a Table (`layout`, `table`),
and the table a Dataset (`points`, `matrix`, `pairs`, `words`).
"""

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS
from aplab.app.data.options import ReadOptions
from aplab.app.reading.preferences import read_preferences
from aplab.app.reading.reader import Reading, read_dataset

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
