"""Searching the corpus only as far as a page of matches needs: in its order, or at random."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from plfcore.corpus.block import Block
from plfcore.query.matching import Search, Slot
from plfcore.threads import in_threads
from plfcore.warehouse.sentences import Shard, shards
from plfcore.warehouse.snapshot import Snapshot

#: The corpus is searched in stretches of about this many tokens, or of one block if that is longer.
_STRETCH = 300_000
#: A sample is drawn evenly from this many stretches, chosen at random, and then from as many more as it needs.
_STRETCHES_A_ROUND = 48


class Hit(NamedTuple):
    document: int
    left: str
    match: str
    right: str


class Query(NamedTuple):
    slots: Sequence[Slot]
    search: Callable[[Block, Sequence[Slot]], Search] = Search
    total: int | None = None  #: the matches in the whole corpus, where a table knows it


def hits_in_order(snapshot: Snapshot, query: Query, wanted: int | None) -> Iterator[list[Hit]]:
    """The first hits, a block's at a time."""
    wanted = _at_most(wanted, query.total)
    for search in _searches(_stretches(snapshot), query):
        hits = list(islice((hit for number in search.sentences.tolist() for hit in _hits(search, number)), wanted))
        yield hits
        if wanted is not None and not (wanted := wanted - len(hits)):
            return


def hits_at_random(snapshot: Snapshot, query: Query, wanted: int | None, seed: int) -> Iterator[list[Hit]]:
    """The first hits in a random order, which depends on the seed and not on how many are wanted."""
    wanted, stretches = _at_most(wanted, query.total), _stretches(snapshot)
    order = np.random.default_rng([seed, 1]).permutation(len(stretches))
    random = np.random.default_rng(seed)
    for places in np.array_split(order, max(1, len(order) // _STRETCHES_A_ROUND)):
        hits = _drawn(_searches([stretches[place] for place in sorted(places)], query), wanted, random)
        yield hits
        if wanted is not None and not (wanted := wanted - len(hits)):
            return


def _at_most(*limits: int | None) -> int | None:
    return min(filter(None, limits), default=None)


def _stretches(snapshot: Snapshot) -> list[Shard]:
    return shards(snapshot, 1 + snapshot.tokens // _STRETCH)


def _searches(stretches: Sequence[Shard], query: Query) -> Iterator[Search]:
    words = [slot.spellings for slot in query.slots]

    def searched(stretch: Shard) -> list[Search]:
        return [query.search(block, query.slots) for block in stretch.blocks(words)]

    return chain.from_iterable(in_threads(searched, stretches))


def _drawn(searches: Iterator[Search], wanted: int | None, random: np.random.Generator) -> list[Hit]:
    """The hits of the sentences that draw the highest lots. A sentence whose lot is too low is never matched."""
    serial = count(0, -1)
    best: list[tuple[float, int, Hit]] = []
    for search in searches:
        lots = random.random(len(search.sentences))
        for place in np.argsort(-lots):
            if len(best) == wanted and lots[place] < best[0][0]:
                break
            for hit in _hits(search, search.sentences[place]):
                (heapq.heappushpop if len(best) == wanted else heapq.heappush)(best, (lots[place], next(serial), hit))
    return [hit for _, _, hit in sorted(best, reverse=True)]


def _hits(search: Search, sentence: int) -> Iterator[Hit]:
    block = search.block
    start, stop = block.starts[sentence : sentence + 2].tolist()
    for first, last in ((match[0], match[-1]) for match in search.matches(sentence)):
        texts = block.text(start, first), block.text(first, last + 1), block.text(last + 1, stop)
        yield Hit(int(block.document[sentence]), *texts)
