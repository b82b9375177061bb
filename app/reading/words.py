"""A list of words, which are alike as far as they are spelt alike."""

import numpy as np

from aplab.app.data.limits import check_letters
from aplab.app.data.options import ReadOptions
from aplab.app.reading.labels import CLASS, NAME
from aplab.app.reading.table import Found, Table
from aplab.engine.notation import counted
from aplab.engine.spelling import edit_distances


def read_words(table: Table, options: ReadOptions, max_points: int) -> Found:
    if (column := table.column(options.name_column, NAME)) is None:
        column = next((c for c in range(len(table.labels)) if c not in table.numeric), 0)
    known = table.column(options.class_column, CLASS)
    table = table.complete(np.array([[not w] for w in table.texts(column)]), [column], options, {})
    words = table.texts(column)
    check_letters(sum(map(len, words)), max_points)
    dataset = table.items(column, known, None, similarity=0.0 - edit_distances(words))
    note = f"{counted(len(words), 'word')}, whose similarity is minus their edit distance"
    decided = {"name_column": table.label(column), "class_column": table.label(known)}
    return Found(dataset, table, note, [], decided)
