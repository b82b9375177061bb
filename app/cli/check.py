"""`aplab check`: check a student's own iteration against the equations."""

import argparse
import sys
from pathlib import Path

HAS_MISTAKES = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE.py", help="defines step(S, R, A, damping), and is run"
    )


def main(args: argparse.Namespace) -> int:
    from importlib.util import decode_source

    from aplab.engine.checking.check import check_source

    try:
        source = decode_source(args.file.read_bytes())
    except (SyntaxError, UnicodeError):
        raise ValueError(f"{args.file} is not Python text. Save it as UTF-8.") from None
    sys.path.insert(0, str(args.file.resolve().parent))  # as `python FILE.py` does
    report, _ = check_source(source, str(args.file))
    print(report)
    return 0 if report.ok else HAS_MISTAKES
