"""HTML from the templates in assets/. Every value is escaped, so users' text stays text."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from aplab.app.data.words import difference
from aplab.assets import FOLDER
from aplab.engine import notation

templates = Environment(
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


@cache
def _template(name: str) -> Template:
    return templates.get_template(f"{name}.html")
