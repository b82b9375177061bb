"""The `aplab` command. Each subcommand imports what it needs only once it has been chosen."""

import argparse
import re
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from aplab.app import VERSION

from . import check, cluster, export, lessons, serve, site, worksheet

BAD_INPUT, INTERRUPTED = 2, 130
SUBCOMMANDS = {
    "serve": (serve, "open the visualizer in a browser (the default)"),
    "run": (cluster, "cluster a file and print the answer"),
    "export": (export, "write a run as one HTML file that plays offline"),
    "site": (site, "write the whole app as a folder for any plain file server"),
    "lessons": (lessons, "list and check lessons"),
    "check": (check, "check your own implementation of one iteration"),
    "worksheet": (worksheet, "write a different worksheet for each student, and the key"),
}


def main(argv: Sequence[str] | None = None) -> int:
    words: list[str] = []
    for word in sys.argv[1:] if argv is None else argv:
        # argparse would take -1e3 for an option.
        is_value = words and re.fullmatch(r"--[a-z-]+", words[-1]) and re.match(r"-\.?\d", word)
        words.append(f"{words.pop()}={word}" if is_value else word)
    if not words or words[0] not in (*SUBCOMMANDS, "-h", "--help", "--version"):
        words.insert(0, "serve")
    parser = argparse.ArgumentParser(
        prog="aplab", description="Affinity Lab: watch Affinity Propagation pass its messages."
    )
    parser.add_argument("--version", action="version", version=f"aplab {VERSION}")
    subparsers = parser.add_subparsers(required=True)
    for name, (module, summary) in SUBCOMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        module.add_arguments(subparser)
        subparser.set_defaults(main=module.main)
    args = parser.parse_args(words)
    if isinstance(sys.stdout, TextIOWrapper):  # one name must not cost the whole result
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(args.main(args))
    except (ValueError, OSError) as error:
        print(f"aplab: {error}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("aplab: there is not enough memory for that. Use fewer points.", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
