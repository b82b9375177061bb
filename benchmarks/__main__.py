"""Everything beside its best alternative: `python -m benchmarks [--quick] [part ...]`."""

import argparse
from importlib import import_module

from benchmarks.report import print_table

PARTS = ("engine", "page", "site", "notebook", "classroom", "cli")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--quick", action="store_true", help="fewer sizes, repeats and visitors")
parser.add_argument("parts", nargs="*", metavar="part", help=f"any of {', '.join(PARTS)}")
args = parser.parse_args()
if unknown := set(args.parts) - set(PARTS):
    parser.error(f"there is no part called {unknown.pop()}")

modules = (import_module(f"benchmarks.{part}") for part in args.parts or PARTS)
print_table(row for module in modules for row in module.measure(args.quick))
