"""Python and its libraries for the browser, fetched once with the user's own npm and pip."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

PACKAGES = {"pyodide": "314.0.8", "highs": "1.15.4"}
WHEELS = (
    "annotated-types==0.9.0",
    "cachetools==8.0.5",
    "charset-normalizer==3.5.3",
    "jinja2==3.1.6",
    "markupsafe==3.0.4",
    "msgspec==0.23.0",
    "numpy==2.6.0",
    "pydantic==2.14.4",
    "pydantic-core==2.50.5",
    "python-calamine==0.12.0",
    "pyyaml==6.0.5",
    "segno==1.6.6",
    "typing-extensions==4.16.0",
    "typing-inspection==0.4.5",
)
# MarkupSafe and PyYAML have no wheel for the browser, but a Linux one works without its binary.
TARGET = (
    "--python-version=3.14",
    "--platform=pyemscripten_2026_0_wasm32",
    "--platform=manylinux2014_x86_64",
)
UNPACKED = " and ".join(f"{name} {version} as DIR/{name}" for name, version in PACKAGES.items())
NO_NPM = (
    "Building a site takes npm, which comes with Node.js: install that from https://nodejs.org. "
    f"Or unpack the npm packages {UNPACKED}, and add --runtime DIR."
)

Report = Callable[[str], None]


def packages(unpacked: Path | None, report: Report) -> Path:
    """A folder that holds each of the npm packages under its name."""

    def install(folder: Path) -> None:
        if not (npm := shutil.which("npm")):
            raise ValueError(NO_NPM)
        names = [f"{name}@{version}" for name, version in PACKAGES.items()]
        report(f"Fetching {' and '.join(names)} with npm")
        quietly = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-save", "--loglevel=error")
        run("npm", [npm, "install", "--prefix", folder, *quietly, *names])

    folder = unpacked or cached("npm", repr(PACKAGES).encode(), install) / "node_modules"
    for name, version in PACKAGES.items():
        about = folder / name / "package.json"
        if not about.is_file() or json.loads(about.read_bytes()).get("version") != version:
            raise ValueError(f"{about.parent} is not {name} {version}. --runtime needs {UNPACKED}.")
    return folder


def wheels(report: Report) -> list[Path]:
    def download(folder: Path) -> None:
        report(f"Fetching {len(WHEELS)} Python libraries with pip")
        pip = [sys.executable, "-m", "pip"] if find_spec("pip") else ["pip"]
        only = ("--no-deps", "--only-binary=:all:", "--disable-pip-version-check")
        run("pip", [*pip, "download", "--dest", folder, *only, *TARGET, *WHEELS])

    return sorted(cached("wheels", repr((WHEELS, TARGET)).encode(), download).glob("*.whl"))


def cached(name: str, recipe: bytes, fill: Callable[[Path], None]) -> Path:
    """A folder that is filled once for each recipe, and is there either whole or not at all."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "aplab"
    folder = cache / f"{name}-{sha256(recipe).hexdigest()[:16]}"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            (draft := Path(scratch, name)).mkdir()
            fill(draft)
            if not folder.exists():  # another build may have been quicker
                draft.rename(folder)
    return folder


def run(name: str, command: list[str | Path]) -> None:
    """The program shows its own progress and its own complaints."""
    try:
        subprocess.run(command, check=True, stdout=sys.__stderr__)
    except FileNotFoundError:
        raise OSError(f"Building a site takes {name}, which is not installed.") from None
    except subprocess.CalledProcessError:
        raise OSError(f"{name} failed, for the reason above. The site is unchanged.") from None
