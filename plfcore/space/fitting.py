"""Fitting the space: the word matrix is streamed from its table, weighted and reduced."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.sparse import csr_array

from plfcore.counting.sums import summed
from plfcore.ids import IdIndex
from plfcore.jit import kernel
from plfcore.settings.space import SpaceSettings
from plfcore.space.counts import Cells
from plfcore.space.projection import Projection
from plfcore.space.svd import truncated_svd
from plfcore.space.vectors import unit
from plfcore.space.weighting import Weighting, context_shares

#: Reads the counts afresh at each call.
Scan = Callable[[], Iterable[Cells]]


@kernel
def _scatter(rows: np.ndarray, columns: np.ndarray, counts: np.ndarray, cursor: np.ndarray, indices: np.ndarray,
             data: np.ndarray) -> None:  # fmt: skip
    for cell in range(len(rows)):
        if columns[cell] >= 0:
            place = cursor[rows[cell]]
            indices[place], data[place] = columns[cell], counts[cell]
            cursor[rows[cell]] = place + 1


def commonest_contexts(scan: Scan, limit: int) -> np.ndarray:
    """The keys of the `limit` commonest contexts, commonest first."""
    keys, totals = np.empty((2, 0), np.int64)
    for cells in scan():
        keys, totals = summed(np.append(keys, cells.context), np.append(totals, cells.times))
    return keys[np.argsort(-totals, kind="stable")[:limit]]


def word_matrix(scan: Scan, words: np.ndarray, contexts: np.ndarray) -> tuple[csr_array, np.ndarray]:
    """The float32 counts, with each row's cells in the order read, and the exact column totals.

    One pass sizes the rows and another fills them, so nothing as large as the matrix is held beside it.
    """
    row_of, column_of = IdIndex(words), IdIndex(contexts)
    sizes, totals = np.zeros(len(words), np.int64), np.zeros(len(contexts))
    for cells in scan():
        columns = column_of.lookup(cells.context) + 1
        sizes += np.bincount(row_of.lookup(cells.owner)[columns > 0], minlength=len(words))
        totals += np.bincount(columns, cells.times, len(contexts) + 1)[1:]
    ends = np.append(0, np.cumsum(sizes))
    index_type = np.int32 if ends[-1] < 1 << 31 else np.int64
    cursor, indices, data = ends.copy(), np.empty(ends[-1], index_type), np.empty(ends[-1], np.float32)
    for cells in scan():
        rows, columns = row_of.lookup(cells.owner), column_of.lookup(cells.context)
        _scatter(rows, columns, cells.times.astype(np.float32), cursor, indices, data)
    return csr_array((data, indices, ends.astype(index_type)), (len(words), len(contexts))), totals


def fit_space(
    scan: Scan, words: np.ndarray, settings: SpaceSettings, threads: int = 1
) -> tuple[np.ndarray, Projection]:
    """The unit vector of each of these word ids, zeros for a word with no context, and the projection."""
    contexts = commonest_contexts(scan, settings.max_contexts) if settings.contexts == "dependency" else words
    matrix, totals = word_matrix(scan, words, contexts)
    weighting = Weighting(settings.weighting, context_shares(totals, settings.smoothing), settings.shift)
    # Transposing sorts the indices, so transposing back removes every trace of the order of the table's rows.
    transposed = weighting.apply(matrix).T.tocsr()
    del matrix
    svd = truncated_svd(transposed.T.tocsr(), transposed, settings.dimensions, settings.seed, threads)
    scale = (svd.values ** (settings.exponent - 1)).astype(np.float32)
    return unit(svd.scores * scale), Projection(contexts, weighting, svd.basis * scale)
