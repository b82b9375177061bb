"""The player's modules joined into one script, so that running it takes no Node and no requests.

Only `import { a, b } from "./file.js"` and `export` before a declaration are understood.
"""

import re
from functools import cache
from pathlib import Path

import msgspec
from markupsafe import Markup

from aplab.app.scene.markup import html
from aplab.assets import FOLDER

IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+?)";', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async )?(?:function|class|const) (\w+))", re.MULTILINE)
COMMENT = re.compile(r"^ *(//.*|/\*\*.*\*/)\n", re.MULTILINE)  # on a line of its own


@cache
def script(transport: str) -> str:
    """Defines `transport`, that module's exports, and `parts`, the empty page and plot."""
    from bokeh.embed import json_item

    from .plot import stage_plot

    styles = (file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("styles/*.css")))
    shell = f"<style>{''.join(styles)}</style>{html('shell')!s}"
    parts = msgspec.json.encode({"shell": shell, "plot": json_item(stage_plot())}).decode()
    code, entry = joined(f"transports/{transport}")
    return f"{code}const transport = {entry}, parts = {parts};\n"


def inline_script(transport: str) -> Markup:
    """The same, to stand inside a script element."""
    return Markup(script(transport).replace("</script", r"<\/script"))


def joined(module: str) -> tuple[str, str]:
    """A module with all that it imports, and the name of its exports."""
    modules: dict[Path, str] = {}
    entry = _include(FOLDER / "player" / f"{module}.js", modules)
    return "".join(modules.values()), entry


def bokeh() -> bytes:
    """BokehJS, as a JSON string."""
    from bokeh.util.paths import static_path

    return msgspec.json.encode((static_path() / "js" / "bokeh.min.js").read_text(encoding="utf-8"))


def _include(file: Path, modules: dict[Path, str]) -> str:
    """Add a module after those that it imports, and give the name of its exports."""
    file, name = file.resolve(), f"{file.resolve().parent.name}_{file.stem}"
    if file not in modules:
        source = COMMENT.sub("", file.read_text(encoding="utf-8"))
        body = IMPORT.sub(
            lambda m: f"const {m[1]} = {_include(file.parent / m[2], modules)};", source
        )
        exports = ", ".join(match[2] for match in EXPORT.finditer(body))
        body = EXPORT.sub(r"\1", body)
        modules[file] = f"const {name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
    return name
