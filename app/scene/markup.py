"""HTML from the templates in assets/. Every value is escaped, so users' text stays text."""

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


def part(macro: str, /, *values: object) -> Markup:
    """A macro of parts.html."""
    markup: Markup = getattr(_template("parts").module, macro)(*values)
    return markup


# For the little that frame after frame, or answer after answer, would render alike.
usual_part = lru_cache(maxsize=512)(part)
usual_html = lru_cache(maxsize=256)(html)


@cache
def _template(name: str) -> Template:
    return templates.get_template(f"{name}.html")
