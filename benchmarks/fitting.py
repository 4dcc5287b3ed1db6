"""PPMI with SVD beside scikit-learn's `randomized_svd`, and the functors beside `RidgeCV` in a loop."""

import random

import numpy as np
import pyarrow as pa
from sklearn.linear_model import RidgeCV
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from benchmarks.bench import Bench, line, require
from benchmarks.measure import timed
from plfcore.composition.fitting import MatrixFitter
from plfcore.composition.regression import PENALTIES, ridge
from plfcore.settings.load import load_settings
from plfcore.space.counts import CountTable
from plfcore.space.fitting import fit_space, word_matrix
from plfcore.space.observed import Observed
from plfcore.space.phrases import Functor
from plfcore.space.svd import product
from plfcore.space.words import Space
from plfcore.tables.counts import VOCABULARY
from plfcore.tables.space import FUNCTORS

_SAMPLED_FUNCTORS = 1500


def svd(bench: Bench) -> None:
    """Our time includes reading the table and weighting it. The peer is handed the finished float32 matrix."""
    snapshot, settings = bench.snapshot, load_settings(bench.snapshot.settings).space
    counts, words = CountTable.of_words(snapshot.settings), snapshot[VOCABULARY].read()["word_id"].to_numpy()
    files = snapshot[counts.table].files
    (_, projection), ours = timed(lambda: fit_space(lambda: counts.scan(files), words, settings, pa.cpu_count()))
    matrix = projection.weighting.apply(word_matrix(lambda: counts.scan(files), words, words)[0])
    matrix.sort_indices()
    (_, _, rows), theirs = timed(lambda: randomized_svd(matrix, projection.basis.shape[1], random_state=0))
    whole = np.square(matrix.data, dtype=np.float64).sum()
    own, peer = (
        np.square(product(matrix, np.linalg.qr(basis)[0], pa.cpu_count()), dtype=np.float64).sum() / whole
        for basis in (projection.basis, rows.T)
    )
    line(f"PPMI and SVD, {matrix.nnz:,} positive cells", ours, f"{own:.3%} of the energy")
    line("randomized_svd", theirs, f"{peer:.3%} of the energy", f"{theirs / ours:.2f} times ours")


def functors(bench: Bench) -> None:
    """Both sides fit the same arrays on one thread. RidgeCV picks its penalty by leave-one-out, not by GCV."""
    snapshot = bench.snapshot
    space, fitter = Space.load(snapshot), MatrixFitter.of(snapshot)
    rows = snapshot[FUNCTORS].read(["relation", "functor"], {"model": ["plf"]}).to_pylist()
    chosen = random.Random(0).sample(rows, min(len(rows), _SAMPLED_FUNCTORS))
    sample = [Functor(row["relation"], row["functor"]) for row in chosen]
    ours = theirs = 0.0
    with threadpool_limits(1):
        for examples in Observed(snapshot, space).examples(sample).values():
            x, y = examples.x, examples.y
            ours += timed(lambda: fitter.fit("plf", x[0], examples))[1]  # noqa: B023
            peer, seconds = timed(lambda: RidgeCV(PENALTIES, fit_intercept=False).fit(x, y))  # noqa: B023
            theirs += seconds
            same = ridge(x, y, penalties=np.array([peer.alpha_]))
            require(np.allclose(x @ same.left @ same.right, peer.predict(x), atol=5e-3), "a ridge fit")
    line(f"{len(sample):,} of {len(rows):,} functors, one core", ours)
    line("RidgeCV in a loop", theirs, f"{theirs / ours:.2f} times ours", "the same fits at the same penalties")
