"""HTML from the templates in assets/. Values are escaped, except the blanks of `filled`."""

import re
from collections.abc import Hashable
from functools import cache, lru_cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from aplab.app.data.words import difference
from aplab.assets import FOLDER
from aplab.engine import notation


class Templates(Environment):
    def make_globals(self, d: Any) -> dict[str, Any]:
        """Jinja's own is a chain of maps, which takes longer to copy than a slot to render."""
        return {**self.globals, **(d or {})}


templates = Templates(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(
    difference=difference,
    number=notation.number,
    significant=notation.significant,
    counted=notation.counted,
)


def html(template: str, /, **values: object) -> Markup:
    return Markup(_template(template).render(values))


usual_html = lru_cache(maxsize=256)(html)  # for what answer after answer would render alike


def filled(template: str, blanks: dict[str, str], /, **values: Hashable) -> str:
    """For what every frame has: it is rendered once, and only the blanks are filled each time.

    They go in as they are, so each has to be a number, or to have been escaped.
    """
    return _form(template, *blanks, **values) % blanks


@lru_cache(maxsize=1024)
def _form(template: str, /, *blanks: str, **values: Hashable) -> str:
    marks = {name: Markup(f"<={name}>") for name in blanks}  # escaped text has no such thing
    text = str(html(template, **values, **marks)).replace("%", "%%")
    return re.sub(r"<=(\w+)>", r"%(\1)s", text)


@cache
def _template(name: str) -> Template:
    return templates.get_template(f"{name}.html")
