"""How usual each word is in its place, among the candidates that differ in that word alone."""

import numpy as np

from plfcore.space.words import Space

_FILLERS_AT_ONCE = 4096


def slot_fits(
    ids: np.ndarray, freq: np.ndarray, rows: np.ndarray, lemma_ids: np.ndarray, space: Space
) -> tuple[np.ndarray, np.ndarray]:
    """For each word in `rows`: its mean cosine with the other words that fill its place, and its share of the place.

    The others count by the root of their frequency. NaN stands for no word, and in the cosines for no other filler.
    """
    from scipy.sparse import csr_array

    owner, place = np.nonzero((rows >= 0) & (freq > 0)[:, None])
    word = rows[owner, place]
    # An id is the sum of its lemmas' ids, so what remains without one names the place.
    slots = ids[owner] - lemma_ids[word] + np.unique(space.pos, return_inverse=True)[1][word]
    order = np.lexsort((word, slots))
    owner, place, word = owner[order], place[order], word[order]
    _, starts, slot, sizes = np.unique(slots[order], return_index=True, return_inverse=True, return_counts=True)
    weight = np.sqrt(freq[owner]).astype(np.float32)
    fillers = csr_array((weight, word, np.append(starts, len(word))), shape=(len(starts), len(space)))
    others = np.bincount(slot, weight)[slot] - weight

    fit, share = np.full((2, *rows.shape), np.nan, np.float32)
    share[owner, place] = freq[owner] / np.bincount(slot, freq[owner])[slot]
    accompanied = np.flatnonzero(sizes[slot] > 1)
    for start in range(0, len(accompanied), _FILLERS_AT_ONCE):
        own = accompanied[start : start + _FILLERS_AT_ONCE]
        used, which = np.unique(slot[own], return_inverse=True)
        with_all = np.einsum("ij,ij->i", (fillers[used] @ space.vectors)[which], space.vectors[word[own]])
        fit[owner[own], place[own]] = (with_all - weight[own]) / others[own]
    return fit, share
