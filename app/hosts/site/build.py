"""Puts a site together: one page, and compressed files that are named by their content."""

import json
import lzma
import pickle
import zlib
from functools import partial
from pathlib import Path

from markupsafe import Markup

from aplab.app.features.lessons.library import Library
from aplab.app.hosts import bundle
from aplab.app.model.setup import Setup
from aplab.app.scene.frames import as_json
from aplab.app.scene.markup import html
from aplab.assets import FOLDER

from . import archives, folder, runtime
from .notices import notices
from .opening import openings
from .worker import Course, ReadLibrary

# A plain server compresses nothing. Browsers inflate by themselves; what is needed only once Python
# runs can be xz, which is a third smaller.
DEFLATE, XZ = partial(zlib.compress, level=9), ("libraries", "aplab", "highs")
OWN = ("opening", "course")  # these hold the user's data, which go nowhere but into the site


def build(
    home: Setup, library: Library, output: Path, unpacked: Path | None, report: runtime.Report
) -> int:
    """Gives the number of bytes written."""
    packages, wheels = runtime.packages(unpacked, report), runtime.wheels(report)
    python = {
        "standard": archives.standard_library(packages),
        "libraries": archives.libraries(wheels),
        "aplab": archives.affinity_lab(),
    }
    zips = {name: archives.compiled(name, part, packages, report) for name, part in python.items()}
    report("Recording the opening run")
    course = Course(home, ReadLibrary(library.lessons), bundle.inline_script("handout"))
    lock = packages / "pyodide/pyodide-lock.json"
    waves = [  # a browser puts each to use while the next is downloading
        {"bokeh": bundle.bokeh(), "opening": openings(home, library)},
        {
            "loader": (packages / "pyodide/pyodide.mjs").read_bytes(),
            "lock": as_json(json.loads(lock.read_bytes()) | {"packages": {}}),
            "glue": (packages / "pyodide/pyodide.asm.mjs").read_bytes(),
            "python": (packages / "pyodide/pyodide.asm.wasm").read_bytes(),
            "standard": zips["standard"],
        },
        {"libraries": zips["libraries"], "aplab": zips["aplab"]},
        {
            "course": pickle.dumps(course, protocol=5),
            "highs-glue": (packages / "highs/build/highs.mjs").read_bytes(),
            "highs": (packages / "highs/build/highs.wasm").read_bytes(),
        },
    ]
    report("Compressing")
    files, listing = {}, []
    for wave, contents in enumerate(waves):
        for name, content in contents.items():
            packed = _compressed(name, content)
            files[address := f"{name}-{folder.digest(packed)}.bin"] = packed
            listing.append({"name": name, "address": address, "size": len(packed), "wave": wave})
    files["LICENSES.txt"] = notices(packages, wheels)
    files["offline.js"] = (FOLDER / "player" / "site" / "offline.js").read_bytes()
    files["index.html"] = _page({"files": listing, "worker": bundle.joined("site/worker")[0]})
    folder.write(output, files)
    return sum(map(len, files.values()))


def _compressed(name: str, content: bytes) -> bytes:
    compress = lzma.compress if name in XZ else DEFLATE
    return compress(content) if name in OWN else archives.compressed(name, content, compress)


def _page(site: dict[str, object]) -> bytes:
    player = bundle.inline_script("site")
    site["build"] = folder.digest(as_json([site, player, html("site", player="", site="")]))
    described = Markup(as_json(site).decode().replace("<", r"\u003c"))
    return html("site", player=player, site=described).encode()
