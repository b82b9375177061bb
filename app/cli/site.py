"""`aplab site`: write the whole app as a static site."""

import argparse
import sys
from functools import partial
from pathlib import Path

from . import inputs, serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="data to open, which the site then publishes")
    add("-o", "--output", type=Path, default="site", metavar="DIR", help="default: site")
    add("--lessons", type=Path, metavar="DIR", help="a folder of your own lessons")
    add("--runtime", type=Path, metavar="DIR", help="holds pyodide/ and highs/, in place of npm")
    inputs.add_data_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from shlex import quote

    from aplab.app.features.lessons.library import Library
    from aplab.app.hosts.site.build import build
    from aplab.app.session import Session

    library, home = Library(args.lessons), serve.page_setup(args)
    Session((), home)  # refuses a bad setup before anything is fetched
    size = build(home, library, args.output, args.runtime, partial(print, file=sys.stderr))
    print(f"Wrote {args.output} ({size / 1e6:.1f} MB). Upload it to any web server, or try it with")
    print(f"  python -m http.server --bind 127.0.0.1 --directory {quote(str(args.output))}")
    return 0
