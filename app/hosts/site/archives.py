"""The Python files that a browser needs, without those that it never imports."""

import re
import shutil
from collections.abc import Callable, Iterable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from aplab import app, engine
from aplab.app.scene.markup import templates
from aplab.assets import FOLDER

from .runtime import PACKAGES, Report, cached, run

Files = dict[str, bytes]

UNUSED_STANDARD = re.compile(
    r"""(_pyrepl|_pydatetime|_pyio|argparse|bdb|cmd|configparser|cProfile|doctest|ftplib|gettext
    |html/parser|http/(cookie|server)\w*|imaplib|mailbox|mimetypes|modulefinder|multiprocessing|optparse|pdb
    |pickletools|plistlib|poplib|profile|pstats|pydoc|smtplib|socketserver|sqlite3|statistics
    |tarfile|tomllib|trace|unittest|wave|webbrowser|wsgiref|xml/(dom|etree)|xmlrpc)\b
    |email/(_header_value_parser|contentmanager|generator|headerregistry|mime|policy)
    |encodings/(?!__init__|aliases|ascii|cp125[0-4]|cp437|idna|latin_1|mac_roman|.*unicode|utf_)""",
    re.VERBOSE,
)
UNUSED_IN_WHEELS = re.compile(
    r""".*(/tests/|_tests\.|\.dist-info/|linux-gnu\.so$|(?<!\.py)(?<!\.so)$)
    |numpy/(_pyinstaller|conftest|ctypeslib|f2py|fft|polynomial|testing|linalg/lapack_lite)
    |numpy/random/_examples|pydantic/(v1/|experimental/|mypy)|charset_normalizer/.*\.so""",
    re.VERBOSE,
)
UNUSED_OF_OURS = re.compile(
    r"""(.*/)?__pycache__/|app/(cli|hosts/panel|notebook|worksheets)
    |app/hosts/site/(?!__init__|sandbox|worker)
    |assets/(lessons|player|styles|templates)/""",
    re.VERBOSE,
)


def standard_library(packages: Path) -> Files:
    return _read([packages / "pyodide" / "python_stdlib.zip"], UNUSED_STANDARD)


def libraries(wheels: Iterable[Path]) -> Files:
    return _read(wheels, UNUSED_IN_WHEELS)


def affinity_lab() -> Files:
    folders = {"app": Path(app.__path__[0]), "engine": Path(engine.__path__[0]), "assets": FOLDER}
    files = {
        f"{top}/{file.relative_to(folder).as_posix()}": file
        for top, folder in folders.items()
        for file in folder.rglob("*")
    }
    return _compiled_templates() | {
        f"aplab/{name}": file.read_bytes()
        for name, file in files.items()
        if file.is_file() and not UNUSED_OF_OURS.match(name)
    }


def compiled(name: str, files: Files, packages: Path, report: Report) -> bytes:
    """A zip of bytecode, which only Pyodide's own Python can make. Without Node, of sources."""
    if not (node := shutil.which("node")):
        report(f"Not compiling {name}: without Node.js, the site starts more slowly")
        return zipped(files)
    compiler = FOLDER / "player" / "site" / "compile.mjs"

    def fill(folder: Path) -> None:
        report(f"Compiling {name}")
        with ZipFile(BytesIO(sources)) as archive:
            archive.extractall(tree := folder / "tree")
        run("node", [node, compiler, (packages / "pyodide/pyodide.mjs").resolve().as_uri(), tree])
        kept = (file for file in tree.rglob("*") if file.is_file() and file.suffix != ".py")
        bytecode = {file.relative_to(tree).as_posix(): file.read_bytes() for file in kept}
        (folder / "compiled.zip").write_bytes(zipped(bytecode))
        shutil.rmtree(tree)

    sources = zipped(files)
    recipe = sources + compiler.read_bytes() + PACKAGES["pyodide"].encode()
    return (cached(name, recipe, fill) / "compiled.zip").read_bytes()


def compressed(name: str, content: bytes, compress: Callable[[bytes], bytes]) -> bytes:
    """Kept, because the large ones take seconds and seldom change."""

    def fill(folder: Path) -> None:
        (folder / name).write_bytes(compress(content))

    return (cached(name, content + compress(b""), fill) / name).read_bytes()


def zipped(files: Files) -> bytes:
    """Undated, so that equal files give equal bytes, and uncompressed, to be compressed whole."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name])
    return content.getvalue()


def _compiled_templates() -> Files:
    with TemporaryDirectory() as folder:
        templates.compile_templates(folder, zip=None, ignore_errors=False)
        modules = Path(folder).iterdir()
        return {f"aplab/assets/templates/{file.name}": file.read_bytes() for file in modules}


def _read(archives: Iterable[Path], unused: re.Pattern[str]) -> Files:
    files: Files = {}
    for path in archives:
        with ZipFile(path) as archive:
            names = (name for name in archive.namelist() if not unused.match(name))
            files |= {name: archive.read(name) for name in names if not name.endswith("/")}
    return files
