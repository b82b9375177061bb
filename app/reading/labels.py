"""The text of names and column headings, and what it says about a row or a column."""

import re
import unicodedata

AXIS = re.compile(r"[xyz]|(x|pc|dim)[ _]?\d+", re.IGNORECASE)
NAME = re.compile(r"(.*[ _])?names?|words?|item|gene|country|city|sample", re.IGNORECASE)
ID = re.compile(
    r"(?i:(.*[ _.-])?id|id[ _].*|index|idx|#|no\.?|nr\.?|num|number|row([ _]?(no|num|number|id))?"
    r"|rownames|unnamed: \d+|key)|.*[a-z]I[dD]"
)
CLASS = re.compile(r"(.*[ _])?(class|label|cluster|group|target|species|category)", re.IGNORECASE)
PREFERENCE = re.compile(r"pref(erences?)?", re.IGNORECASE)
TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
STATISTIC = re.compile(r"(?i)(mean|average|avg|median|sd|std?\W*(dev)?|standard \w+|min|max)\W?")

_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]")


def tidy(text: str) -> str:
    """One line, safe to print, with accents stored in one way so that equal names match."""
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).split())


def is_label(heading: str) -> bool:
    """Would whole numbers under this heading name or class the rows, and not measure them?"""
    return any(kind.fullmatch(heading) for kind in (ID, NAME, CLASS))
