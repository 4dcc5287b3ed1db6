"""Whether a candidate's words can be swapped for near-synonyms (after Lin 1999, and Fazly and Stevenson 2006)."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from plfcore.ids import IdIndex, text_ids
from plfcore.space.words import Space

NEIGHBOURS = 10
#: Near-synonyms come from this many of the commonest words of a part of speech. Rarer ones form few variants.
_POOL = 6000
_ROWS_AT_ONCE = 256
#: Variants, seen or expected, count for little until they reach this share of the candidate's own frequency.
_SMOOTHING = 0.1


def near_synonyms(space: Space) -> np.ndarray:
    """For each word, the rows of the nearest others of its part of speech, padded with -1."""
    nearest = np.full((len(space), NEIGHBOURS), -1, np.int32)
    for pos in set(space.pos):
        rows = space.commonest(pos)
        pool = rows[:_POOL]
        count, targets = min(NEIGHBOURS, len(pool) - 1), -space.vectors[pool].T
        for start in range(0, len(rows) if count else 0, _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE]
            distance = space.vectors[block] @ targets
            itself = np.arange(start, min(start + len(block), len(pool)))
            distance[itself - start, itself] = np.inf
            nearest[block, :count] = pool[np.argpartition(distance, count - 1, axis=1)[:, :count]]
    return nearest


@dataclass(frozen=True, eq=False)
class Variants:
    """The candidates, as what a swap may lead to."""

    index: IdIndex  #: of their ids. An id is the sum of its lemmas' ids, so a swap subtracts one and adds one
    freq: np.ndarray
    synonyms: np.ndarray  #: from `near_synonyms`
    lemma_ids: np.ndarray  #: by row of the space
    word_freq: np.ndarray

    @classmethod
    def of(cls, candidates: pa.Table, space: Space) -> "Variants":
        index = IdIndex(candidates["candidate_id"].to_numpy())
        return cls(index, candidates["freq"].to_numpy(), near_synonyms(space), text_ids(list(space.lemmas)), space.freq)

    def measure(self, ids: np.ndarray, freq: np.ndarray, rows: np.ndarray) -> dict[str, np.ndarray]:
        """`swap_share` and `swap_lift`. `rows` has each candidate's words as rows of the space, padded with -1."""
        owner, place = np.nonzero((rows >= 0) & (freq > 0)[:, None])
        word = rows[owner, place]
        synonyms = self.synonyms[word]
        usable = (synonyms >= 0) & (synonyms[:, :, None] != rows[owner][:, None, :]).all(axis=2)
        swapped = (ids[owner] - self.lemma_ids[word])[:, None] + self.lemma_ids[synonyms]
        variant = self.index.lookup(swapped.ravel()).reshape(swapped.shape)
        seen = (self.freq[variant] * (usable & (variant >= 0))).sum(axis=1) / freq[owner]
        # What the variants would reach if each synonym entered the phrase as readily as the word itself.
        expected = (self.word_freq[synonyms] * usable).sum(axis=1) / self.word_freq[word]
        lift = np.log2((expected + _SMOOTHING) / (seen + _SMOOTHING))

        words = np.bincount(owner, minlength=len(ids))
        known = np.where(words > 0, 1, np.nan)
        total = np.bincount(owner, seen, len(ids)) * known
        return {"swap_share": total / (1 + total), "swap_lift": np.bincount(owner, lift, len(ids)) / (words * known)}
