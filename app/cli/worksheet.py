"""`aplab worksheet`: write a different worksheet for each student, and the key."""

import argparse
from pathlib import Path

MOST_SHEETS = 1_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add_one_of = parser.add_mutually_exclusive_group(required=True).add_argument
    add_one_of("--count", type=int, metavar="N", help="this many sheets, with room for a name")
    add_one_of("--names", type=Path, metavar="FILE", help="one name a line, or a CSV with a header")
    add("--seed", type=int, default=0, metavar="S", help="picks the set of problems; default: 0")
    add("--public-url", metavar="URL", help="where the app is, for links in the key")


def main(args: argparse.Namespace) -> int:
    from aplab.app.hosts.site.folder import write
    from aplab.app.worksheets.class_list import read_names
    from aplab.app.worksheets.papers import papers
    from aplab.engine.notation import counted

    address = _app_address(args.public_url) if args.public_url else None
    names = read_names(args.names) if args.names else []
    count = len(names) or args.count
    if not 1 <= count <= MOST_SHEETS:
        raise ValueError(f"There can be 1 to {MOST_SHEETS:,} sheets, not {count:,}.")
    write(args.output, papers(names or [""] * count, args.seed, address), "worksheet")
    whose = f", from {names[0]!r} to {names[-1]!r}" if names else ""
    print(f"Wrote {counted(count, 'sheet')} to {args.output}{whose}.")
    print("Print sheets.html from a browser. The answers are in key.html and answers.csv.")
    return 0


def _app_address(public_url: str) -> str:
    from aplab.app.hosts.panel.addresses import Site

    (address,) = Site(port=0, public_url=public_url).class_addresses()
    return address.replace(".html/", ".html")  # a static site may be named by its page
