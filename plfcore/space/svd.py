"""A seeded truncated SVD of a large sparse matrix: shifted subspace iteration over a compiled, threaded product."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from plfcore.jit import kernel

SPARE_DIMENSIONS = 20
_ITERATIONS = 6
#: The times that the matrix is multiplied.
PRODUCTS = 2 * _ITERATIONS + 2
#: A tile's rows of the dense factor and of the result stay in a core's own cache.
_TILE_ROWS, _TILE_COLUMNS = 256, 512
#: Directions weaker than this share of the strongest are rounding error in float32.
_NOISE = 1e-5


class Svd(NamedTuple):
    scores: np.ndarray  #: U S, a row for each row of the matrix
    values: np.ndarray  #: S, falling
    basis: np.ndarray  #: V, a row for each column of the matrix


@kernel
def _multiply(ends: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray, out: np.ndarray) -> None:
    """Add the product of some CSR rows, whose columns rise, and `dense` to `out`. Four cells share a pass."""
    width = dense.shape[1]
    cursor = ends[:-1].copy()
    for top in range(0, len(out), _TILE_ROWS):
        for limit in range(_TILE_COLUMNS, len(dense) + _TILE_COLUMNS, _TILE_COLUMNS):
            for row in range(top, min(top + _TILE_ROWS, len(out))):
                at, end, sums = cursor[row], ends[row + 1], out[row]
                while at + 3 < end and columns[at + 3] < limit:
                    a, b, c, d = (
                        dense[columns[at]],
                        dense[columns[at + 1]],
                        dense[columns[at + 2]],
                        dense[columns[at + 3]],
                    )
                    p, q, r, s = values[at], values[at + 1], values[at + 2], values[at + 3]
                    for k in range(width):
                        sums[k] += (p * a[k] + q * b[k]) + (r * c[k] + s * d[k])
                    at += 4
                cursor[row] = at
        for row in range(top, min(top + _TILE_ROWS, len(out))):
            for at in range(cursor[row], ends[row + 1]):
                for k in range(width):
                    out[row, k] += values[at] * dense[columns[at], k]


def _aligned_zeros(rows: int, width: int) -> np.ndarray:
    """A float32 matrix that starts on a cache line."""
    memory = np.zeros(rows * width + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * width].reshape(rows, width)


def product(matrix: csr_array, dense: np.ndarray, threads: int = 1) -> np.ndarray:
    """`matrix @ dense` in float32, the same whatever the number of threads."""
    factor, out = _aligned_zeros(*dense.shape), _aligned_zeros(matrix.shape[0], dense.shape[1])
    factor[:] = dense
    ends = matrix.indptr.astype(np.int64)
    cuts = [*np.searchsorted(ends, np.linspace(0, ends[-1], 8 * threads, endpoint=False)), len(out)]

    def multiply(rows: tuple[int, int]) -> None:
        _multiply(ends[rows[0] : rows[1] + 1], matrix.indices, matrix.data, factor, out[rows[0] : rows[1]])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(multiply, pairwise(cuts)))
    return out


def _directions(tall: np.ndarray, precision: type = np.float64) -> tuple[np.ndarray, np.ndarray]:
    """The falling singular values and the right singular vectors of a tall matrix, from its Gram matrix."""
    gram = np.zeros((tall.shape[1],) * 2)
    for start in range(0, len(tall), 2048):
        block: np.ndarray = tall[start : start + 2048].astype(precision, copy=False)
        gram += block.T @ block
    squares, vectors = np.linalg.eigh(gram)
    kept = np.flatnonzero(squares > _NOISE**2 * squares.max(initial=0))[::-1]
    return np.sqrt(squares[kept]), vectors[:, kept]


def _orthonormal(tall: np.ndarray, precision: type = np.float64) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = _directions(tall, precision)
    return tall @ (vectors / values).astype(np.float32), values


def truncated_svd(matrix: csr_array, transposed: csr_array, dimensions: int, seed: int = 0, threads: int = 1) -> Svd:
    """The strongest `dimensions` directions, or as many as the matrix has. Each one's largest entry is positive.

    Both forms of the matrix have sorted indices. Iterating with (A'A - shift I), where the shift stays under half
    of the weakest eigenvalue kept, converges in fewer passes than with A'A (Feng, Yu, Xie and Tang's dashSVD).
    """
    width = min(dimensions + SPARE_DIMENSIONS, *matrix.shape)
    start = np.random.default_rng(seed).random((matrix.shape[0], width), np.float32) - np.float32(0.5)
    span, _ = _orthonormal(product(transposed, start, threads))
    shift = 0.0
    iterations = _ITERATIONS if width < min(matrix.shape) else 0
    for iteration in range(iterations):
        moved = product(transposed, product(matrix, span, threads), threads)
        moved -= np.multiply(span, np.float32(shift), out=span)
        # Once each column is near a singular vector, their products no longer cancel, and single precision does.
        span, values = _orthonormal(moved, np.float32 if iteration else np.float64)
        shift = max(shift, (shift + values[-1]) / 2) if len(values) else 0.0
    if not iterations:
        span, _ = _orthonormal(span)
    scores = product(matrix, span, threads)
    values, vectors = _directions(scores)
    turn = vectors[:, :dimensions].astype(np.float32)
    basis = span @ turn
    signs = np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(basis.shape[1])]) if basis.size else np.float32(1)
    return Svd(scores @ (turn * signs), values[:dimensions], basis * signs)
