"""The text of names and column headings, and what a heading says about its column."""

import re
import unicodedata

from aplab.app.data.errors import ReadError
from aplab.app.data.words import listed

AXIS = re.compile(r"[xyz]|(x|pc|dim)[ _]?\d+", re.IGNORECASE)
NAME = re.compile(r"(.*[ _])?name|item|gene|country|city|sample", re.IGNORECASE)
ID = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _].*|index|idx|#|no\.?|nr\.?|num|number|row([ _]?(no|num|number|id))?"
    r"|rownames|unnamed: \d+|key)|.*[a-z]I[dD]"
)
CLASS = re.compile(r"class|label|cluster|group|target|species|category", re.IGNORECASE)
PREFERENCE = re.compile(r"pref(erences?)?", re.IGNORECASE)

_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]")


def tidy(text: str) -> str:
    """One line, safe to print, with accents stored in one way so that equal names match."""
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).split())


def find_column(wanted: str, labels: tuple[str, ...]) -> int:
    """By its label, in any letter case, or by its position."""
    if wanted in labels:
        return labels.index(wanted)
    for index, label in enumerate(labels):
        if label.casefold() == tidy(wanted).casefold():
            return index
    if wanted.isdecimal() and 1 <= int(wanted) <= len(labels):
        return int(wanted) - 1
    raise ReadError(f"There is no column “{wanted}”. The columns are {listed(labels, 20)}.")
