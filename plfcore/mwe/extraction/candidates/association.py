"""Association measures, and how candidates nest in each other."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pyarrow as pa

from plfcore.counting.sums import run_starts, summed
from plfcore.ids import IdIndex
from plfcore.mwe.extraction.lemma_sets import LemmaSets, present
from plfcore.mwe.grammar.model import MAX_WORDS


def _subsets(sets: LemmaSets) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """For each way to leave out some words and keep two or more: the sets, the ids of what is kept, and how many go."""
    for size in range(3, MAX_WORDS + 1):
        rows = np.flatnonzero(sets.sizes == size)
        ids = sets.lemma_id[rows]
        for kept in range(2, size):
            for places in combinations(range(size), kept):
                yield rows, ids[:, places].sum(axis=1), size - kept


def _best(keys: np.ndarray, others: np.ndarray, worth: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """For each set, the one of highest worth and then of least id among the `others` that it is the key of, or -1."""
    order = np.lexsort((ids[others], -worth[others], keys))
    first = order[run_starts(keys[order])]
    best = np.full(len(worth), -1)
    best[keys[first]] = others[first]
    return best


def nesting(sets: LemmaSets, freq: np.ndarray, dice: np.ndarray) -> dict[str, pa.Array]:
    """The `longer_` and `shorter_` columns."""
    ids = sets.ids
    index = IdIndex(ids)
    long, short = map(
        np.concatenate, zip(*((rows, index.lookup(part)) for rows, part, _ in _subsets(sets)), strict=True)
    )
    seen = (short >= 0) & (freq[long] > 0) & (freq[short] > 0)
    longer, shorter = _best(short[seen], long[seen], freq, ids), _best(long[seen], short[seen], dice, ids)
    whole = np.maximum(freq, 1)
    return {
        "longer_id": pa.array(ids[longer], mask=longer < 0),
        "longer_share": pa.array(np.minimum(freq[longer] / whole, 1).astype(np.float32), mask=longer < 0),
        "shorter_id": pa.array(ids[shorter], mask=shorter < 0),
        "shorter_share": pa.array(np.minimum(freq / whole[shorter], 1).astype(np.float32), mask=shorter < 0),
        "shorter_dice": pa.array(dice[shorter].astype(np.float32), mask=shorter < 0),
    }


def weakest_split(sets: LemmaSets, freq: np.ndarray, word_freqs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frequencies of the first and last words of each set, cut where their product is greatest.

    A part of several words has its own frequency if it is a candidate, and otherwise the sum of the
    candidates that add one word to it. No part is rarer than the whole.
    """
    nearly = [(part, freq[rows]) for rows, part, gone in _subsets(sets) if gone == 1]
    part_ids, part_freqs = summed(*map(np.concatenate, zip(*nearly, strict=True)))
    parts, candidates = IdIndex(part_ids), IdIndex(sets.ids)

    def frequency(rows: np.ndarray, start: int, stop: int) -> np.ndarray:
        rarest = word_freqs[rows, start:stop].min(axis=1)
        if stop - start > 1:
            ids = sets.lemma_id[rows, start:stop].sum(axis=1)
            own, added = candidates.lookup(ids), np.append(part_freqs, 0)[parts.lookup(ids)]
            rarest = np.minimum(rarest, np.where(own >= 0, freq[own], added))
        return np.maximum(rarest, freq[rows])

    left, right = np.zeros((2, len(sets)))
    for size in range(2, MAX_WORDS + 1):
        rows = np.flatnonzero(sets.sizes == size)
        for cut in range(1, size):
            first, last = frequency(rows, 0, cut).astype(float), frequency(rows, cut, size)
            weaker = first * last > left[rows] * right[rows]
            left[rows[weaker]], right[rows[weaker]] = first[weaker], last[weaker]
    return left, right


def association(sets: LemmaSets, freq: np.ndarray, word_freqs: np.ndarray, tokens: int) -> dict[str, pa.Array]:
    """The association columns. `word_freqs` is padded with zeros. A candidate never seen has a Dice of 0 only."""
    left, right = weakest_split(sets, freq, word_freqs)
    total = np.maximum(tokens, left + right - freq)
    observed = np.array([freq, left - freq, right - freq, total - left - right + freq])
    margins = np.array([left * right, left * (total - right), (total - left) * right, (total - left) * (total - right)])
    dice = sets.sizes * freq / np.maximum(word_freqs.sum(axis=1), 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        expected = margins / total
        chance = np.where(present(sets.sizes), np.log2(word_freqs / tokens), 0).sum(axis=1)
        g2 = 2 * np.where(observed > 0, observed * np.log(observed / expected), 0).sum(axis=0)
        measures = {
            "log_dice": 14 + np.log2(dice),
            "pmi": np.log2(freq / tokens) - chance,
            "log_likelihood": np.sign(freq - expected[0]) * g2,
            "t_score": (freq - expected[0]) / np.sqrt(freq),
            "delta_p": freq / left - (right - freq) / (total - left),
            "delta_p_back": freq / right - (left - freq) / (total - right),
        }
    masked = {name: pa.array(values, mask=(freq == 0) | ~np.isfinite(values)) for name, values in measures.items()}
    return {"dice": pa.array(dice), **masked}
