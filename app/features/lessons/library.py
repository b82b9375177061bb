"""The lessons on offer: the built-in ones, then a teacher's own."""

from functools import cache
from pathlib import Path

from aplab.assets import FOLDER

from .checker import checked_lesson
from .format import Lesson
from .reading import lesson_files, read_lesson

BUILT_IN = FOLDER / "lessons"


class Library:
    def __init__(self, folder: Path | None = None) -> None:
        """Every lesson in the folder is checked, and one mistake refuses them all."""
        self._own: dict[str, Lesson] = {}
        for file in lesson_files(folder) if folder else ():
            if file.stem in self.lessons:
                raise ValueError(f"{file.name}: Another lesson has this name. Rename the file.")
            self._own[file.stem] = checked_lesson(file)

    @property
    def lessons(self) -> dict[str, Lesson]:
        """By key, which is the file's name without its extension."""
        return _built_in() | self._own

    def __getitem__(self, key: str) -> Lesson:
        if key not in self.lessons:
            raise ValueError(f"There is no lesson “{key[:40]}” here.")
        return self.lessons[key]


@cache
def _built_in() -> dict[str, Lesson]:
    return {file.stem: read_lesson(file) for file in lesson_files(BUILT_IN)}
