"""Regressions from argument vectors X (n by d) to phrase vectors Y (n by k), with no intercept."""

from typing import NamedTuple

import numpy as np

from plfcore.composition.matrices import Matrix

PENALTIES = np.logspace(-3, 3, 25)

#: Eigenvalues under this share of the greatest, and differences in GCV under this share of it, are rounding error.
_NOISE = 1e-7
#: From this many rows, iterating finds one singular vector sooner than factorising does.
_ROWS_TO_ITERATE = 120


class Spectrum(NamedTuple):
    """X = U S V', from one eigendecomposition of the smaller Gram matrix."""

    directions: np.ndarray  #: V, d by r
    squares: np.ndarray  #: S², none of them zero
    targets: np.ndarray  #: U'Y, r by k


def spectrum(x: np.ndarray, y: np.ndarray) -> Spectrum:
    few = len(x) <= x.shape[1]
    squares, vectors = np.linalg.eigh((x @ x.T if few else x.T @ x).astype(np.float64))
    weak = np.count_nonzero(squares <= _NOISE * squares[-1])
    squares, vectors = squares[weak:], vectors[:, weak:].astype(x.dtype)
    values = np.sqrt(squares).astype(x.dtype)
    if few:
        return Spectrum(x.T @ (vectors / values), squares, vectors.T @ y)
    return Spectrum(vectors, squares, (vectors / values).T @ (x.T @ y))


def ridge(x: np.ndarray, y: np.ndarray, max_rank: int | None = None, penalties: np.ndarray = PENALTIES) -> Matrix:
    """M = (X'X + pI)^-1 X'Y for the penalty p with the least GCV = (|Y - XM|² / n) / (1 - trace(hat) / n)².

    A tie takes the larger penalty. Under `max_rank`, M keeps the directions of X that explain most of Y.
    """
    directions, squares, targets = spectrum(x, y)
    energy = np.einsum("ij,ij->i", targets, targets, dtype=np.float64)
    beyond = max(np.einsum("ij,ij->", y, y, dtype=np.float64) - energy.sum(), 0) if len(squares) < len(x) else 0
    unfitted = penalties[:, None] / (squares + penalties[:, None])
    gcv = (unfitted**2 @ energy + beyond) / (len(x) - len(squares) + unfitted.sum(axis=1)) ** 2
    best = np.flatnonzero(gcv <= gcv.min() * (1 + _NOISE))[-1]
    gains = (np.sqrt(squares) / (squares + penalties[best])).astype(x.dtype)
    if max_rank is not None and len(squares) > max_rank:
        kept = np.argsort((1 - unfitted[best]) ** 2 * energy)[-max_rank:]
        directions, gains, targets = directions[:, kept], gains[kept], targets[kept]
    return Matrix(directions, gains[:, None] * targets, len(x), float(penalties[best]))


def partial_least_squares(x: np.ndarray, y: np.ndarray, components: int) -> Matrix:
    """PLS2 by the kernel algorithm (Dayal and MacGregor), in the coordinates of X's own directions."""
    directions, squares, targets = spectrum(x, y)
    cross = np.sqrt(squares)[:, None] * targets
    size, whole = len(squares), np.sum(cross**2)
    rotations, loadings, outputs = np.empty((size, 0)), np.empty((size, 0)), np.empty((0, y.shape[1]))
    while len(outputs) < min(components, size) and np.vdot(cross, cross) > _NOISE**2 * whole:
        weights = _leading_direction(cross)
        rotation = weights - rotations @ (loadings.T @ weights)
        variance = rotation @ (squares * rotation)
        loading, output = squares * rotation / variance, rotation @ cross / variance
        cross -= np.outer(variance * loading, output)
        rotations, loadings = np.column_stack([rotations, rotation]), np.column_stack([loadings, loading])
        outputs = np.vstack([outputs, output])
    return Matrix((directions @ rotations).astype(x.dtype), outputs.astype(x.dtype), len(x))


def _leading_direction(matrix: np.ndarray) -> np.ndarray:
    """Its first left singular vector."""
    from scipy.linalg import eigh
    from scipy.sparse.linalg import LinearOperator, eigsh

    size = len(matrix)
    if size < _ROWS_TO_ITERATE:
        return eigh(matrix @ matrix.T, subset_by_index=[size - 1, size - 1], check_finite=False)[1][:, 0]
    gram = LinearOperator((size, size), lambda vector: matrix @ (vector @ matrix), dtype=matrix.dtype)
    return eigsh(gram, 1, v0=np.random.default_rng(0).normal(size=size), tol=1e-9)[1][:, 0]
