"""Finding where all lemmas of a known set stand within a span of twice their number.

Every near pair of tokens is tried against a filter of bits. A pair that passes is looked up as a set of two,
or as the two lemmas that a longer set is filed under: those of its lemmas that the fewest sets have.
"""

import numpy as np

from plfcore.counting.sums import run_starts
from plfcore.ids import IdIndex
from plfcore.jit import kernel
from plfcore.mwe.extraction.lemma_sets import LemmaSets, present
from plfcore.mwe.grammar.model import MAX_WORDS

#: The farthest that two words of a set can be apart.
_REACH = 2 * MAX_WORDS - 1
# A window is one integer: its number of words, its span, its first token, a bit for each token from there, its set.
SET_BITS, FIRST, SPAN, _WORDS = 22, 32, 56, 60
SET_MASK, FIRST_MASK = (1 << SET_BITS) - 1, (1 << SPAN - FIRST) - 1
#: Added to a pair's id for each step of two in distance.
_STRIDE = 0x1E3779B97F4A7C15
_FILTER_BITS_A_KEY = 16


def _filter(keys: np.ndarray) -> np.ndarray:
    bits = np.zeros(_FILTER_BITS_A_KEY << len(keys).bit_length(), np.bool_)
    bits[keys & len(bits) - 1] = True
    return np.packbits(bits, bitorder="little")


@kernel
def _near_pairs(ids: np.ndarray, left: np.ndarray, distance: int, salt: int, allowed: np.ndarray, tokens: np.ndarray,
                keys: np.ndarray) -> int:  # fmt: skip
    """The tokens whose pair at this distance passes the filter. `left` has how many tokens follow in the sentence."""
    size, mask = 0, np.uint64(8 * len(allowed) - 1)
    for token in range(len(ids) - distance):
        key = ids[token] + ids[np.uint64(token + distance)]
        bit = np.uint64(key + salt) & mask
        tokens[np.uint64(size)], keys[np.uint64(size)] = token, key
        size += (allowed[bit >> np.uint64(3)] >> (bit & np.uint64(7)) & np.uint64(1) != 0) & (left[token] >= distance)
    return size


@kernel
def _longer(tokens: np.ndarray, distance: int, ranges: np.ndarray, entries: np.ndarray, ids: np.ndarray,
            left: np.ndarray, signs: np.ndarray, out: np.ndarray) -> int:  # fmt: skip
    """Complete each pair to the sets filed under it. Returns how many there are, even if `out` holds fewer."""
    masks = np.empty(1 << 13, np.int64)
    size = 0
    for row in range(len(tokens)):
        token = np.int64(tokens[row])
        base, absent = token - _REACH, ~signs[token]
        for entry in range(ranges[row, 0], ranges[row, 1]):
            words = entries[entry, 0] >> SET_BITS
            if distance >= 2 * words or entries[entry, 1] & absent:
                continue
            masks[0], begin, end = (1 | 1 << distance) << _REACH, 0, 1
            low, high = max(token + distance - 2 * words + 1, 0), token + min(2 * words - 1, left[token])
            for word in range(2, words):
                stop = end
                for other in range(low, high + 1):
                    if ids[other] == entries[entry, word] and other + left[other] >= token:
                        for partial in range(begin, stop):
                            masks[end] = mask = masks[partial] | 1 << other - base
                            end += mask != masks[partial] and mask < (mask & -mask) << 2 * words
                begin = stop
            for partial in range(begin, end):
                mask, first, span = masks[partial], base, words
                while not mask & 1:
                    mask, first = mask >> 1, first + 1
                while mask >> span:
                    span += 1
                if size < len(out):
                    out[size] = words << _WORDS | span << SPAN | first << FIRST | mask << SET_BITS
                    out[size] |= entries[entry, 0] & SET_MASK
                size += 1
    return size


def _signs(ids: np.ndarray) -> np.ndarray:
    """One of 64 bits for each lemma, and none for no lemma."""
    return (ids != 0).astype(np.int64) << (ids >> 32 & 63)


class WindowFinder:
    def __init__(self, sets: LemmaSets, index: IdIndex) -> None:
        """`index` is of the sets' ids."""
        self._index, self._pair_filter = index, _filter(index.ids[sets.sizes == 2])
        _, lemma, spread = np.unique(sets.lemma_id, return_inverse=True, return_counts=True)
        rarity = np.where(present(sets.sizes), spread[lemma], np.iinfo(np.int64).max)
        long = np.flatnonzero(sets.sizes > 2)
        entries = np.take_along_axis(sets.lemma_id[long], np.argsort(rarity[long], axis=1, kind="stable"), axis=1)
        pairs, sizes = entries[:, 0] + entries[:, 1], sets.sizes[long]
        # An entry: the set's size and number, the signs of its other lemmas, and those lemmas.
        entries[:, 0], entries[:, 1] = sizes << SET_BITS | long, np.bitwise_or.reduce(_signs(entries[:, 2:]), axis=1)
        order = np.argsort(pairs)
        starts = run_starts(pairs[order])
        self._entries, self._filed = entries[order], IdIndex(pairs[order][starts])
        # The last range is empty, for a pair that nothing is filed under.
        self._ranges = np.zeros((len(starts) + 1, 2), np.int32)
        self._ranges[:-1, 0], self._ranges[:-1, 1] = starts, starts + np.diff(starts, append=len(order))
        steps = range(MAX_WORDS - 2)
        self._filter = _filter(np.concatenate([pairs[sizes > step + 2] + step * _STRIDE for step in steps]))

    def find(self, ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """The windows, sorted. `ids` has each token's lemma id or 0, and `starts` the sentences' bounds."""
        left = np.minimum(np.repeat(starts[1:] - 1, np.diff(starts)) - np.arange(len(ids)), _REACH).astype(np.int8)
        signs = np.pad(_signs(ids), _REACH)
        for shift in 1, 2, 4, 8, 2 * _REACH - 15:
            signs = signs[:-shift] | signs[shift:]
        tokens, keys, found = np.empty(len(ids), np.int32), np.empty(len(ids), np.int64), []
        for distance in range(1, _REACH + 1):
            if distance < 4:
                size = _near_pairs(ids, left, distance, 0, self._pair_filter, tokens, keys)
                owners = self._index.lookup(keys[:size])
                shape = 2 << _WORDS | distance + 1 << SPAN | (1 | 1 << distance) << SET_BITS
                found.append((tokens[:size].astype(np.int64) << FIRST | owners | shape).compress(owners >= 0))
            size = _near_pairs(ids, left, distance, max(distance // 2 - 2, 0) * _STRIDE, self._filter, tokens, keys)
            pairs = tokens[:size], distance, self._ranges.take(self._filed.lookup(keys[:size]), axis=0)
            out = np.empty(0, np.int64)
            while size > len(out):
                out = np.empty(2 * size, np.int64)
                size = _longer(*pairs, self._entries, ids, left, signs, out)
            found.append(out[:size])
        return np.sort(np.concatenate(found))
