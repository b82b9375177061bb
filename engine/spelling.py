"""How far apart words are in their spelling."""

from collections.abc import Sequence

import numpy as np

from aplab.engine.arrays import Floats


def edit_distances(words: Sequence[str]) -> Floats:
    """The fewest letters to insert, delete or replace, between every two words (Levenshtein).

    This is the textbook table, filled a row at a time against all earlier words laid end to end.
    A cell holds its distance less its place in the word, so that an insertion costs nothing and
    a running minimum makes them all. Each word lies far below the last, to start that afresh.
    """
    lengths = np.array([len(word) for word in words])
    ends = np.cumsum(lengths + 1) - 1
    letters = np.array([code for word in words for code in (-1, *map(ord, word))], np.int32)
    floors = -2 * (lengths.max() + 1) * np.arange(len(words))
    first_row = np.repeat(floors, lengths + 1).astype(np.int32)

    distances = np.zeros((len(words), len(words)))
    for i in range(1, len(words)):
        row = first_row[: ends[i - 1] + 1].copy()
        for letter in words[i]:
            replaced = row[:-1] - (letters[1 : len(row)] == ord(letter))
            row += 1  # deleted
            np.minimum(row[1:], replaced, out=row[1:])
            np.minimum.accumulate(row, out=row)  # inserted
        distances[i, :i] = distances[:i, i] = row[ends[:i]] - floors[:i] + lengths[:i]
    return distances
