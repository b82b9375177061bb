"""The licence notices of everything that a site ships."""

import re
import sysconfig
from collections.abc import Iterator
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

from .runtime import PACKAGES

LICENCE_FILE = re.compile(r"\.dist-info/(licenses/.*[^/]|(LICEN[CS]E|COPYING|NOTICE)[^/]*)$")
PYODIDE = """\
Pyodide is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source, which names the libraries built into it, is at https://github.com/pyodide/pyodide
It is built with Emscripten (MIT licence, © the Emscripten authors) from CPython, whose
standard library is here with unused modules left out and the rest compiled."""
PYTHON = "© Python Software Foundation, under the licence at https://docs.python.org/3/license.html"


def notices(packages: Path, wheels: list[Path]) -> bytes:
    sections = (
        f"{'=' * 79}\n{name}\n{'=' * 79}\n\n{text}" for name, text in _all(packages, wheels)
    )
    return "\n\n".join(sections).encode()


def _all(packages: Path, wheels: list[Path]) -> Iterator[tuple[str, str]]:
    yield f"Pyodide {PACKAGES['pyodide']}", PYODIDE
    python = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    yield "Python", python.read_text("utf-8") if python.exists() else PYTHON
    yield f"highs {PACKAGES['highs']}", (packages / "highs" / "LICENSE").read_text("utf-8")
    for name, package in (("Affinity Lab", "aplab"), ("BokehJS", "bokeh")):
        for installed in distributions(name=package):
            for file in installed.files or ():
                if LICENCE_FILE.search(file.as_posix()):
                    yield f"{name} {installed.version}: {file.name}", file.read_text("utf-8")
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            for name in filter(LICENCE_FILE.search, archive.namelist()):
                yield name.replace(".dist-info", ""), archive.read(name).decode(errors="replace")
