"""A square matrix of similarities or distances."""

from dataclasses import dataclass, replace

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import ReadError
from aplab.app.data.options import ReadOptions
from aplab.app.data.words import listed, unique
from aplab.app.reading import similarities
from aplab.app.reading.columns import (
    are_whole,
    counts_rows,
    find_preference_column,
    is_headed_as_id,
    preferences_in,
)
from aplab.app.reading.labels import AXIS
from aplab.app.reading.numbers import is_missing
from aplab.app.reading.points import names_in
from aplab.app.reading.table import Table
from aplab.engine.arrays import Floats
from aplab.engine.notation import counted, letter_names


@dataclass(frozen=True)
class Square:
    columns: list[int]  # in the order of the rows
    name: int | None
    preference: int | None
    labels_match: bool  # the rows and the columns name the same things


def find_square(table: Table, options: ReadOptions) -> Square | None:
    preference = find_preference_column(table, options.preference_column)
    columns = [c for c in range(len(table.labels)) if c != preference]
    numeric = set(table.numeric)
    if len(columns) < len(table) or len(numeric) > len(table) + 2:
        return None
    texts = [c for c in columns if c not in numeric][:20]
    # The last column of a triangle may hold nothing at all, and still belongs to the matrix.
    texts = [c for c in texts if not all(map(is_missing, table.texts(c)))]
    columns = [column for column in columns if column not in texts]
    name = texts[0] if texts else None
    if len(columns) == len(table) + 1 and columns[0] == 0:
        first, heads = columns[0], [table.headings[column] for column in columns[1:]]
        counting = counts_rows(table.values[:, first])
        if counting or is_headed_as_id(table, first) or table.texts(first) == heads:
            name = first if name is None else name
            del columns[0]
    if len(columns) != len(table):
        return None
    if name is not None:
        rows = [text.casefold() for text in table.texts(name)]
        by_heading = {table.headings[column].casefold(): column for column in columns}
        if len(by_heading) == len(rows) and set(rows) == set(by_heading) and table.has_header:
            return Square([by_heading[row] for row in rows], name, preference, labels_match=True)
    return Square(columns, name, preference, labels_match=False)


def names_its_rows_in_the_header(table: Table) -> bool:
    """The mark of a matrix, even of one that has lost a row or gained a column."""
    if not table.has_header or 0 in table.numeric:
        return False
    shared = set(table.texts(0)) & set(table.headings[1:]) - {""}
    return len(shared) >= max(2, 0.6 * len(table), 0.6 * len(table.numeric))


def is_matrix(table: Table, square: Square) -> bool | None:
    """None where it could as well be as many points as dimensions."""
    count = len(table)
    headings = [table.headings[column] for column in square.columns]
    if count == 1 or (
        all(map(AXIS.fullmatch, headings)) and count <= 3 and not square.labels_match
    ):
        return False
    if is_headed_as_id(table, square.columns[0]) and not square.labels_match:
        return False
    if square.labels_match and (square.name not in table.numeric or count > 3):
        return True
    links, diagonal = _links_and_diagonal(table, square)
    if np.isinf(links).any() or np.isnan(diagonal).all():
        return True
    symmetric = all(
        np.allclose(links[row], links[:, row], rtol=1e-4, atol=0, equal_nan=True)
        for row in range(min(count, 100))
    )
    own = diagonal[0]
    one_sided = not ((links > own).any() and (links < own).any()) or not (links >= 0).any()
    marked_diagonal = bool((diagonal == own).all() and one_sided and (links != own).sum() > count)
    if count == 2:
        return None if marked_diagonal and (symmetric or own == 0) else False
    if symmetric or marked_diagonal:
        return True if (symmetric and marked_diagonal) or count > 3 or own == 0 else None
    # Rows and columns that name different things, or a small table's id column.
    if square.name is not None and (table.has_header or count <= 3) and not square.labels_match:
        numbered = all(heading.isdecimal() for heading in headings)
        return None if numbered and are_whole(diagonal) and count > 3 else False
    return None


def read_matrix(table: Table, title: str, options: ReadOptions) -> tuple[Dataset, ReadOptions]:
    square = find_square(table, options)
    if square is None:
        raise ReadError(
            f"A matrix must be square, but this table has {counted(len(table), 'row')} and "
            f"{counted(len(table.numeric), 'column')} of numbers."
        )
    links, diagonal = _links_and_diagonal(table, square)
    faulty = similarities.unusable(links)
    np.fill_diagonal(faulty, False)
    table.refuse(faulty, square.columns, "A missing link is -inf (inf among distances).")
    values = options.values or similarities.decide_values(links, diagonal)
    table.refuse(
        similarities.impossible(links, values), square.columns, similarities.advice(values)
    )
    similarity, preferences, note = similarities.as_similarity(links, diagonal, values)
    if preferences is not None:
        table.refuse(np.diag(np.isnan(preferences)), square.columns)
    used = {*square.columns, square.name, square.preference}
    if left_out := [label for column, label in enumerate(table.labels) if column not in used]:
        note += f"; left out {listed(left_out)}"
    if square.preference is not None:
        preferences = preferences_in(table, square.preference)
        note += f"; preferences from {table.labels[square.preference]}"

    if square.name is not None:
        names = names_in(table, square.name)
    elif table.has_header:
        names = unique(table.labels[column] for column in square.columns)
    else:
        names = letter_names(len(table))
    note = f"a {len(table):,} × {len(table):,} matrix of {note}"
    dataset = Dataset(title, names, similarity=similarity, own_preferences=preferences, note=note)
    return dataset, replace(options, values=values, columns=None)


def _links_and_diagonal(table: Table, square: Square) -> tuple[Floats, Floats]:
    links = table.values.take(square.columns, axis=1)
    diagonal = links.diagonal().copy()
    np.fill_diagonal(links, np.nan)
    absent = np.isnan(links)
    below = np.tri(len(links), dtype=bool)
    if len(links) > 2 and (absent[below].all() or absent[~below].all()):
        links[absent] = links.T[absent]  # only one triangle is written out
    return links, diagonal
