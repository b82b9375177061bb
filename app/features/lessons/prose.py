"""A card's text as HTML: paragraphs, **bold**, `formulas` and {quantities}. The rest is text."""

import re
from difflib import get_close_matches

from markupsafe import Markup, escape

from .probe import Probe
from .quantities import QUANTITIES, measured, written

MARKED = re.compile(r"\*\*(.+?)\*\*|`(.+?)`")
FORMULA_END = re.compile(r"`([^`]+)`([.,:?]?)")  # its punctuation must not wrap to a line alone
QUOTED = re.compile(r"(?P<operator>[−+×] )?\{(?P<reference> *[A-Za-z][^{}]*)\}")


def paragraphs(probe: Probe, text: str) -> Markup:
    blocks = filter(str.strip, re.split(r"\n\s*\n", text))
    return Markup().join(Markup("<p>{}</p>").format(inline(probe, block)) for block in blocks)


def inline(probe: Probe, text: str) -> Markup:
    def filled(plain: str) -> Markup:
        return escape(QUOTED.sub(lambda match: _quoted(probe, match), plain))

    parts = MARKED.split(FORMULA_END.sub(r"`\1\2`", " ".join(text.split())))
    forms = (Markup("{}"), Markup("<b>{}</b>"), Markup('<span class="math">{}</span>'))
    return Markup().join(forms[n % 3].format(filled(part)) for n, part in enumerate(parts) if part)


def _quoted(probe: Probe, match: re.Match[str]) -> str:
    """After an operator a negative number gets brackets: 1 − (−9)."""
    name, bracket, points = match["reference"].partition("(")
    # Braces around a set such as {A, B} are text, but {Preference} was meant as a quantity.
    is_word = len(name.strip()) > 3 and get_close_matches(name.strip().lower(), QUANTITIES, 1, 0.85)
    is_message = bracket and name.strip().lower() in QUANTITIES
    if not (name[0].islower() or is_word or is_message):
        return match[0]
    value = measured(probe, name.lower() + bracket + points)
    text, operator = written(probe, value), match["operator"] or ""
    return operator + (f"({text})" if operator and text.startswith("−") else text)
