"""`aplab serve`: open the visualizer."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from . import inputs

if TYPE_CHECKING:
    from aplab.app.model.setup import Setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", metavar="FILE", help="data to open, not an example")
    port = os.environ.get("PORT") or "5006"
    add("--port", type=_port, default=port, metavar="N", help="default: $PORT, or 5006")
    add("--no-browser", action="store_true", help="only print the address")
    add = parser.add_argument_group("serving a class").add_argument
    add("--share", action="store_true", help="let the local network in, and print the address")
    add("--lessons", type=Path, metavar="DIR", help="a folder of your own lessons")
    add("--public-url", metavar="URL", help="what visitors type, with any path prefix of a proxy")
    add("--listen", metavar="IP", help="default: 127.0.0.1, or 0.0.0.0 with --share")
    add(
        "--memory",
        type=int,
        metavar="MB",
        help="for all visitors; default: 2000, less in a small container",
    )
    inputs.add_data_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from aplab.app.features.lessons.library import Library
    from aplab.app.hosts.panel.addresses import EVERYWHERE, LOOPBACK, Site
    from aplab.app.hosts.panel.budget import default_megabytes
    from aplab.app.hosts.panel.server import serve

    listen = args.listen or (EVERYWHERE if args.share else LOOPBACK)
    site = Site(args.port, listen, args.public_url, args.share)
    # The file may hold columns that were left out on purpose, so nobody else gets to see it.
    library, home = Library(args.lessons), page_setup(args, with_file=site.is_private)
    megabytes = default_megabytes() if args.memory is None else args.memory
    serve(home, site, library, open_browser=not args.no_browser, megabytes=megabytes)
    return 0


def page_setup(args: argparse.Namespace, *, with_file: bool = False) -> "Setup":
    """What the data arguments ask for, within the page's limits."""
    from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS

    return inputs.load(args, max_points=PAGE_POINTS, max_bytes=PAGE_BYTES, with_file=with_file)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)
