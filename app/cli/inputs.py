"""The options that say which data to cluster and how, shared by serve, run and export."""

import argparse
import csv
import io
import math
import sys
from contextlib import nullcontext
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aplab.app.data.errors import Answer
    from aplab.app.model.setup import Setup

METRICS = ("sqeuclidean", "euclidean", "manhattan", "cosine", "correlation", "great-circle")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("clustering").add_argument
    add("--preference", type=float, metavar="P", help="default: the median similarity")
    add("--preferences", metavar="FILE", help="one preference per point")
    add("--damping", type=float, metavar="D", help="default: 0.7")
    add("--metric", choices=METRICS, help="similarity is minus this; default: sqeuclidean")
    add("--standardize", action="store_true", help="scale every column to variance 1")
    add = parser.add_argument_group("reading the file (decided from it by default)").add_argument
    add("--kind", choices=("points", "matrix", "pairs", "words"))
    add("--values", choices=("similarity", "distance"), help="what a matrix or pairs hold")
    add("--both-ways", choices=("yes", "no"), help="does a pair listed once link both ways?")
    add("--ignore-case", choices=("yes", "no"), help="among pairs, are Ayr and AYR one point?")
    add("--columns", type=_labels, metavar="A,B", help="the coordinates")
    add("--name-column", metavar="NAME")
    add("--class-column", metavar="NAME", help="the known classes")
    add("--preference-column", metavar="NAME")
    add("--transpose", action="store_true", help="cluster the columns, not the rows")
    add("--skip-rows", type=_rows, metavar="1,2", help="rows of the file to leave out")
    add("--skip-columns", type=_labels, metavar="A,B", help="columns to leave out")
    add("--drop-incomplete", action="store_true", help="leave out rows with a missing value")
    add("--decimal", choices=(".", ","), metavar=".|,")
    add("--header", choices=("yes", "no"))
    add("--sheet", metavar="NAME", help="which sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as cp1251")


def load(
    args: argparse.Namespace, *, max_points: int, max_bytes: int | None, with_file: bool = False
) -> "Setup":
    """The file, or without one the default example, under the settings asked for."""
    from aplab.app.data.settings import Settings, with_preferences
    from aplab.app.model.setup import Setup, Source
    from aplab.app.reading import read_preferences

    if args.file is None:
        setup = Setup.of_example(Source.opening())
    else:
        setup = _read(args, max_points, max_bytes, with_file)
    dataset = setup.dataset
    own = dataset.own_preferences
    if args.preferences:
        content = _content(args.preferences, max_bytes)
        own = read_preferences(content, dataset.names, max_bytes=max_bytes)
    settings = Settings(standardize=True) if args.standardize else Settings(metric=dataset.metric)
    dataset, settings = with_preferences(dataset, settings, own)
    own = dataset.own_preferences
    if args.preference is not None and own is not None and not any(map(math.isnan, own)):
        raise ValueError("Every point has its own preference, so --preference would do nothing.")
    if dataset.points is None and (args.metric or args.standardize):
        raise ValueError("--metric and --standardize are for points; this file has similarities.")
    if args.standardize and args.metric == "great-circle":
        raise ValueError("Latitudes and longitudes cannot be standardized.")
    asked = {name: getattr(args, name) for name in ("preference", "damping", "metric")}
    settings = replace(settings, **{k: v for k, v in asked.items() if v is not None})
    return replace(setup, dataset=dataset, settings=settings)


def _read(
    args: argparse.Namespace, max_points: int, max_bytes: int | None, with_file: bool
) -> "Setup":
    from aplab.app.data.settings import Settings
    from aplab.app.model.setup import File, Setup
    from aplab.app.reading import NeedsChoice, ReadOptions, read_dataset

    options = ReadOptions(
        **{field.name: getattr(args, field.name) for field in fields(ReadOptions)}
    )
    content, title = _content(args.file, max_bytes), Path(args.file).name
    try:
        reading = read_dataset(content, title, options, max_points=max_points, max_bytes=max_bytes)
    except NeedsChoice as question:
        lines = (f"  {_flags_for(answer)}: {label}" for label, answer in question.answers.items())
        raise ValueError("\n".join([str(question), *lines])) from None
    file = File.of(content, options, reading.how) if with_file else None
    return Setup(reading.dataset, Settings(), file=file)


def _flags_for(answer: "Answer") -> str:
    from shlex import quote

    flags = []
    for option, value in answer.items():
        if isinstance(value, tuple):
            csv.writer(line := io.StringIO(), lineterminator="").writerow(value)
            value = line.getvalue()
        joint = "=" if str(value).startswith("-") else " "
        flags.append(
            f"--{option.replace('_', '-')}" + ("" if value is True else joint + quote(str(value)))
        )
    return " ".join(flags)


def _content(path: str, max_bytes: int | None) -> bytes:
    """One byte past the limit is enough for the reader to refuse the file."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            return file.read(-1 if max_bytes is None else max_bytes + 1)
    except OSError as error:
        raise OSError(f"Cannot read {path}: {error.strerror}.") from None


def _labels(text: str) -> tuple[str, ...]:
    return tuple(label.strip() for label in next(csv.reader([text], skipinitialspace=True)))


def _rows(text: str) -> tuple[int, ...]:
    if not all(map(str.isdecimal, _labels(text))):
        raise argparse.ArgumentTypeError(f"rows are numbers with commas between, not {text!r}")
    return tuple(map(int, _labels(text)))
