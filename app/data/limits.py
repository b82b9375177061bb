"""How much the page and the reader take."""

from .errors import ReadError

MEGABYTE = 1_000_000
PAGE_POINTS = 2_000
PAGE_BYTES = 25 * MEGABYTE
PAGE_ITERATIONS = 10_000
MAX_COLUMNS = 100_000
SHOWN_COLUMNS = 200
LETTERS_PER_POINT = 20


def check_size(size: int, max_bytes: int | None) -> None:
    if max_bytes is not None and size > max_bytes:
        raise ReadError(f"The file is too large: the limit is {max_bytes / MEGABYTE:g} MB.")


def check_points(count: int, max_points: int) -> None:
    if count > max_points:
        raise ReadError(f"The file has too many points: the limit is {max_points:,}.")


def check_iterations(count: int) -> None:
    if count > PAGE_ITERATIONS:
        raise ValueError(f"The page takes at most {PAGE_ITERATIONS:,} iterations.")


def check_letters(count: int, max_points: int) -> None:
    # Edit distance compares every letter with every other.
    if count > (limit := LETTERS_PER_POINT * max(max_points, PAGE_POINTS)):
        raise ReadError(f"The words have {count:,} letters in all: the limit is {limit:,}.")


def check_cells(height: int, width: int, max_points: int) -> None:
    # Enough for the largest matrix written as pairs, the most wasteful form.
    limit = 3 * max(max_points, PAGE_POINTS) ** 2 + MAX_COLUMNS
    if height * width > limit:
        raise ReadError(
            f"The table spans {height:,} rows by {width:,} columns: the limit is {limit:,} cells."
        )


def check_lines(count: int, max_points: int) -> None:
    if count > (max(max_points, PAGE_POINTS) + 1) ** 2:
        raise ReadError(
            f"The file has {count:,} lines, more than pairs need: "
            f"the limit is {max_points:,} points."
        )


def check_columns(width: int) -> None:
    if width > MAX_COLUMNS:
        raise ReadError(f"The table has too many columns: the limit is {MAX_COLUMNS:,}.")


def max_unpacked_bytes(max_bytes: int | None) -> int:
    return 2_000 * MEGABYTE if max_bytes is None else 6 * max_bytes
