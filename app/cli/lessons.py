"""`aplab lessons`: list lessons, and check each against the engine."""

import argparse
from pathlib import Path

HAS_MISTAKES = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="your lessons, not the built-in ones"
    )


def main(args: argparse.Namespace) -> int:
    from aplab.app.features.lessons.checker import checked_lesson
    from aplab.app.features.lessons.library import BUILT_IN
    from aplab.app.features.lessons.reading import lesson_files
    from aplab.engine.notation import counted

    status = 0
    for file in lesson_files(args.folder or BUILT_IN):
        try:
            lesson = checked_lesson(file)
        except ValueError as error:
            print(f"ERROR {' '.join(str(error).split())}")
            status = HAS_MISTAKES
        else:
            questions = counted(sum(card.ask is not None for card in lesson.cards), "question")
            cards = counted(len(lesson.cards), "card")
            print(f"ok    {file.name}: {lesson.title} ({cards}, {questions})")
    return status
