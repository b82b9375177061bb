"""A card's text as HTML: paragraphs, **bold**, `formulas` and {quantities}. The rest is text."""

import re

from markupsafe import Markup, escape

from .probe import Probe
from .quantities import measured, written

MARKED = re.compile(r"\*\*(.+?)\*\*|`(.+?)`")
QUOTED = re.compile(r"(?P<operator>[−+×] )?\{(?P<reference>[a-z][^{}]*)\}")


def paragraphs(probe: Probe, text: str) -> Markup:
    blocks = filter(str.strip, re.split(r"\n\s*\n", text))
    return Markup().join(Markup("<p>{}</p>").format(inline(probe, block)) for block in blocks)


def inline(probe: Probe, text: str) -> Markup:
    def filled(plain: str) -> Markup:
        return escape(QUOTED.sub(lambda match: _quoted(probe, match), plain))

    parts = MARKED.split(" ".join(text.split()))
    forms = (Markup("{}"), Markup("<b>{}</b>"), Markup('<span class="math">{}</span>'))
    return Markup().join(forms[n % 3].format(filled(part)) for n, part in enumerate(parts) if part)


def _quoted(probe: Probe, match: re.Match[str]) -> str:
    """After an operator a negative number gets brackets: 1 − (−9)."""
    text, operator = written(probe, measured(probe, match["reference"])), match["operator"] or ""
    return operator + (f"({text})" if operator and text.startswith("−") else text)
