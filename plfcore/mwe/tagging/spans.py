"""Spans: the token sets that might be expressions. A span is a row of rising token places, padded with -1."""

from collections.abc import Sequence

import numpy as np

from plfcore.corpus.block import Block
from plfcore.ids import IdIndex, text_ids
from plfcore.jit import inline, kernel

#: The most words that a tagged expression can have.
WIDTH = 8
#: How two tokens are joined: by an arc, by two arcs through another token, or not closely at all.
ARC, TWO_ARCS, APART = 1, 2, 3
#: Two members of a subtree are at most this far apart among their root's members, which bounds the work a token.
_MOST_MEMBERS = 12


def padded(places: Sequence[Sequence[int]]) -> np.ndarray:
    return np.array([[*row, *[-1] * (WIDTH - len(row))] for row in places], np.int32).reshape(-1, WIDTH)


def sizes(spans: np.ndarray) -> np.ndarray:
    return (spans >= 0).sum(axis=1)


def distinct(spans: np.ndarray) -> np.ndarray:
    """In rising order, each once. `np.unique` is ten times slower on rows."""
    ordered = spans[np.lexsort(spans.T[::-1])]
    return ordered[np.diff(ordered, axis=0, prepend=-2).any(axis=1)]


def gaps(spans: np.ndarray) -> np.ndarray:
    """The number of other tokens inside each span."""
    return spans.max(axis=1, initial=-1) - spans[:, 0] + 1 - sizes(spans)


@inline
def _link(head: np.ndarray, a: int, b: int) -> int:
    above_a, above_b = a + head[a], b + head[b]
    if above_a == b or above_b == a:
        return ARC
    if above_a == above_b or above_a + head[above_a] == b or above_b + head[above_b] == a:
        return TWO_ARCS
    return APART


@kernel
def looseness(spans: np.ndarray, head: np.ndarray) -> np.ndarray:
    """The loosest link that is needed to join all tokens of each span."""
    found, joined = np.zeros(len(spans), np.int64), np.empty(WIDTH, np.int64)
    for row in range(len(spans)):
        size = 0
        while size < WIDTH and spans[row, size] >= 0:
            joined[size] = APART
            size += 1
        newest = 0
        for _ in range(size - 1):  # Prim's algorithm; 0 marks a token that is in the tree.
            joined[newest], nearest = 0, -1
            for other in range(size):
                if joined[other]:
                    joined[other] = min(joined[other], _link(head, spans[row, newest], spans[row, other]))
                    nearest = other if nearest < 0 or joined[other] < joined[nearest] else nearest
            found[row], newest = max(found[row], joined[nearest]), nearest
    return found


@kernel
def _match(
    lemma: np.ndarray, head: np.ndarray, starts: np.ndarray, words: np.ndarray, first: np.ndarray, out: np.ndarray
) -> int:
    """Write a span for each token and each row of `words` that starts with its lemma. Returns how many there are."""
    latest, earlier = np.full(len(first), -1, np.int64), np.empty(len(lemma), np.int64)
    span, size = np.empty(WIDTH, np.int64), 0
    for sentence in range(len(starts) - 1):
        start, stop = starts[sentence], starts[sentence + 1]
        for token in range(start, stop):
            if lemma[token] >= 0:
                earlier[token], latest[lemma[token]] = latest[lemma[token]], token
        for token in range(start, stop):
            if lemma[token] < 0:
                continue
            for row in range(first[lemma[token]], first[lemma[token] + 1]):
                span[0], taken = token, 1
                while taken < WIDTH and words[row, taken] >= 0:
                    best, least, other = -1, 1 << 40, latest[words[row, taken]]
                    while other >= start:
                        cost, free = 1 << 40, True
                        for member in range(taken):
                            free &= span[member] != other
                            cost = min(cost, _link(head, span[member], other) << 20 | abs(span[member] - other))
                        if free and cost <= least:
                            best, least = other, cost
                        other = earlier[other]
                    if best < 0:
                        taken = 0
                        break
                    place = taken
                    while place and span[place - 1] > best:
                        span[place] = span[place - 1]
                        place -= 1
                    span[place], taken = best, taken + 1
                if taken and size < len(out):
                    for member in range(WIDTH):
                        out[size, member] = span[member] if member < taken else -1
                size += taken > 0
    return size


class Matcher:
    """Finds each expression's lemmas in one sentence, in any order, preferring the tokens nearest in the tree."""

    def __init__(self, expressions: Sequence[Sequence[str]]) -> None:
        lengths = np.array([len(lemmas) for lemmas in expressions], np.int64)
        ids = text_ids([lemma for lemmas in expressions for lemma in lemmas])
        distinct, numbers, uses = np.unique(ids, return_inverse=True, return_counts=True)
        self._index = IdIndex(distinct)
        # The lemma that fewest expressions have comes first: it is the one that a search starts from.
        rarest_first = np.lexsort((uses[numbers], np.repeat(np.arange(len(lengths)), lengths)))
        words = np.full((len(lengths), WIDTH), -1, np.int64)
        words[np.arange(WIDTH) < lengths[:, None]] = numbers[rarest_first]
        self._words = words[np.argsort(words[:, 0], kind="stable")]
        self._first = np.searchsorted(self._words[:, 0], np.arange(len(distinct) + 1))

    def spans(self, block: Block, lemma_ids: np.ndarray | None = None) -> np.ndarray:
        """`lemma_ids` has one for each type of the block, in place of its own."""
        lemma = self._index.lookup(block.lexicon.lemma_id if lemma_ids is None else lemma_ids)[block.type]
        room = len(block)
        while True:
            out = np.empty((room, WIDTH), np.int32)
            needed = _match(lemma, block.head, block.starts, self._words, self._first, out)
            if needed <= room:
                return out[:needed]
            room = needed


def subtrees(block: Block, is_root: np.ndarray, is_member: np.ndarray) -> np.ndarray:
    """Each root with one or two members that hang at most two arcs below it."""
    above = np.arange(len(block)) + block.head
    child = np.flatnonzero(is_member & (block.head != 0))
    grandchild = child[block.head[above[child]] != 0]
    roots, members = np.concatenate([above[child], above[above[grandchild]]]), np.concatenate([child, grandchild])
    order = np.flatnonzero(is_root[roots])
    order = order[np.argsort(roots[order], kind="stable")]
    roots, members = roots[order], members[order]
    found = [np.stack([roots, members], axis=1)]
    for step in range(1, _MOST_MEMBERS):
        same = np.flatnonzero(roots[step:] == roots[:-step])
        found.append(np.stack([roots[same], members[same], members[same + step]], axis=1))
    spans = np.full((sum(map(len, found)), WIDTH), -1, np.int32)
    spans[: len(roots), :2] = np.sort(found[0])
    spans[len(roots) :, :3] = np.sort(np.concatenate(found[1:]))
    return spans


@kernel
def without_overlap(spans: np.ndarray, order: np.ndarray, tokens: int) -> np.ndarray:
    """Of the rows in `order`, those that share no token with an earlier one that was taken."""
    used, taken = np.zeros(tokens + 1, np.bool_), np.zeros(len(order), np.bool_)
    for place in range(len(order)):
        used[-1], taken[place] = False, True
        for token in spans[order[place]]:
            taken[place] &= not used[token]
        for token in spans[order[place]]:
            used[token] |= taken[place]
    return order[taken]
