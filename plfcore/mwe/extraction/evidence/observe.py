"""The third pass: what each candidate's occurrences look like, and what stands around them.

Here a candidate's slots follow its `lemmas`. The streams are:

    forms       order of the slots in the text | each slot's form
    marks       the bits named below
    contexts    kind of context | lemma, for a sample of each candidate's occurrences
    words       the same for a sample of each of their lemmas' own tokens, windows only
    examples    sentences, as text
    sizes       the tokens of each document
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import perm

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Block
from plfcore.corpus.tags import CONTENT_POS, RELATIONS, UPOS, relation_codes
from plfcore.counting.counter import Counter
from plfcore.counting.parcels import Parcel
from plfcore.ids import pair_ids
from plfcore.jit import kernel
from plfcore.mwe.extraction import traits as t
from plfcore.mwe.extraction.dictionary import FORM_BITS, LEMMA_BITS, RARE_FORM, Dictionary
from plfcore.mwe.extraction.evidence.dispersion import document_sizes, send_sizes
from plfcore.mwe.extraction.examples import ExampleSender, sentence_ranks
from plfcore.mwe.extraction.lemma_sets import LemmaSets, padded
from plfcore.mwe.extraction.occurrences import OccurrenceFinder
from plfcore.mwe.extraction.tally import CAPACITY, VALUE_BITS
from plfcore.mwe.grammar.model import MAX_WORDS, Grammar

#: About how many occurrences a context histogram comes from, and how many content words it takes on each side.
SAMPLE, WINDOW_WORDS = 100, 5

ORDER = MAX_WORDS * FORM_BITS
#: Where the marks start: four with a bit for each slot, then single bits.
CAPITAL, FIRST_WORD, FOREIGN, FRESH = range(0, 4 * MAX_WORDS, MAX_WORDS)
UNBROKEN, HYPHENATED, HEAD_MODIFIED, INNER_MODIFIED, BOUND, SAMPLED = range(4 * MAX_WORDS, 4 * MAX_WORDS + 6)
#: Kinds of context: content words, and then the very next word of any kind.
BEFORE, AFTER, WINDOW, LEFT, RIGHT = range(5)
KIND_BITS = 3
CONTEXT_BITS = KIND_BITS + LEMMA_BITS

_DRAW_BITS = 31
#: What a common candidate's sampling rate assumes.
_OCCURRENCES_A_MATCH = 1.4
_IS_CONTENT = np.isin(UPOS, CONTENT_POS)
#: What an arc does to its head: it modifies it, it makes one name or compound with it, or it makes a mere part of it.
_MODIFIES, _BINDS, _IS_PART = 1, 2, 4
_ARCS = np.zeros(len(RELATIONS), np.uint8)
for _kind, _labels in {
    _MODIFIES: ("amod", "nmod", "nummod", "acl", "det", "compound"),
    _BINDS: ("flat", "fixed", "compound"),
    _IS_PART: ("flat", "fixed", "compound", "amod"),
}.items():
    _ARCS[[code for label in _labels for code in relation_codes(label)]] |= _kind


@kernel
def _observe(owners: np.ndarray, places: np.ndarray, fresh: np.ndarray, traits: np.ndarray, head: np.ndarray,
             arcs: np.ndarray, keys: np.ndarray, ends: np.ndarray) -> None:  # fmt: skip
    """Fill each occurrence's two keys, and its first and last token."""
    modifiers, bound = np.zeros(len(head), np.int16), np.zeros(len(head), np.int16)
    for token in range(len(head)):
        modifiers[token + head[token]] += arcs[token] & _MODIFIES != 0
        bound[token + head[token]] += arcs[token] & _BINDS != 0
    for row in range(len(owners)):
        words = 2
        while words < MAX_WORDS and places[row, words] >= 0:
            words += 1
        low = high = places[row, 0]
        forms = order = hyphens = top_modifiers = inner_modifiers = ties = 0
        marks = np.int64(fresh[row]) << FRESH
        for slot in range(words):
            token = places[row, slot]
            earlier, is_inner, outside = 0, False, modifiers[token]
            for other_slot in range(words):
                other = places[row, other_slot]
                earlier += (other_slot > slot) & (other < token)
                is_inner |= (other != token) & (other == token + head[token])
                outside -= (other + head[other] == token) & (arcs[other] & _MODIFIES != 0)
                hyphens += (other == token + 2) & (traits[min(token + 1, len(head) - 1)] >> t.HYPHEN & 1)
            trait = traits[token]
            low, high, order = min(low, token), max(high, token), order + earlier * t.LEHMER[slot]
            forms |= (trait & RARE_FORM) << FORM_BITS * slot
            marks |= (trait >> t.CAPITAL & 1) << CAPITAL + slot | (trait >> t.FIRST_WORD & 1) << FIRST_WORD + slot
            marks |= (trait >> t.FOREIGN & 1) << FOREIGN + slot
            top_modifiers += outside * (not is_inner)
            inner_modifiers += outside * is_inner
            ties += bound[token] - (is_inner & (arcs[token] & _BINDS != 0))
            ties += (not is_inner) & (arcs[token] & _IS_PART != 0)
        marks |= (high - low < words + hyphens) << UNBROKEN | (hyphens > 0) << HYPHENATED | (ties > 0) << BOUND
        marks |= (top_modifiers > 0) << HEAD_MODIFIED | (inner_modifiers > 0) << INNER_MODIFIED
        owner = np.int64(owners[row]) << VALUE_BITS
        keys[0, row], keys[1, row] = owner | order << ORDER | forms, owner | marks
        ends[0, row], ends[1, row] = low, high


@kernel
def _contexts(owners: np.ndarray, places: np.ndarray, lows: np.ndarray, highs: np.ndarray, sentence: np.ndarray,
              starts: np.ndarray, lemma: np.ndarray, content: np.ndarray, passed: np.ndarray, all_kinds: bool,
              keys: np.ndarray) -> int:  # fmt: skip
    """`content` has the content words' places, and `passed` how many of them come before each token."""
    size = 0
    for row in range(len(owners)):
        owner, low, high = np.int64(owners[row]) << CONTEXT_BITS, lows[row], highs[row]
        start, stop = starts[sentence[low]], starts[sentence[low] + 1]
        before, after = passed[low], passed[high + 1]
        for place in range(max(before - WINDOW_WORDS, passed[start]), min(after + WINDOW_WORDS, passed[stop])):
            token, is_outside = content[place], True
            for slot in range(places.shape[1]):
                is_outside &= places[row, slot] != token
            keys[size] = owner | WINDOW << LEMMA_BITS | lemma[token]
            size += is_outside
        if all_kinds:
            for kind, neighbour in (
                (BEFORE, content[before - 1] if before > passed[start] else -1),
                (AFTER, content[after] if after < passed[stop] else -1),
                (LEFT, low - 1 if low > start else -1),
                (RIGHT, high + 1 if high + 1 < stop else -1),
            ):
                keys[size] = owner | kind << LEMMA_BITS | lemma[neighbour]
                size += (neighbour >= 0) & (lemma[neighbour] >= 0)
    return size


def _limits(freq: np.ndarray) -> np.ndarray:
    """A draw below this limit samples about `SAMPLE` of `freq` things."""
    return np.minimum((SAMPLE << _DRAW_BITS) // np.maximum(freq, 1), 1 << _DRAW_BITS).astype(np.uint32)


@dataclass(frozen=True)
class Known:
    """The rows of `mwe_candidates`, numbered so that each bucket gets one range of ids, and each file with it."""

    COLUMNS = (
        "candidate_id",
        "words",
        "tags",
        "freq",
        "doc_freq",
        "top_doc_freq",
        "sentence_freq",
        "example_cutoff",
        "word_freqs",
    )

    rows: pa.Table
    grammar: Grammar
    tokens: int
    buckets: int

    @classmethod
    def of(cls, rows: pa.Table, grammar: Grammar, tokens: int, buckets: int) -> "Known":
        numbers = np.concatenate([np.arange(bucket, len(rows), buckets) for bucket in range(buckets)])
        return cls(rows.sort_by("candidate_id").take(np.argsort(numbers)), grammar, tokens, buckets)

    def of_bucket(self, bucket: int) -> pa.Table:
        return self.rows.take(np.arange(bucket, len(self.rows), self.buckets))

    @cached_property
    def sets(self) -> LemmaSets:
        return LemmaSets.of_words(self.rows["words"])

    @property
    def word_freqs(self) -> np.ndarray:
        return pc.list_flatten(self.rows["word_freqs"]).to_numpy()

    @cached_property
    def limits(self) -> np.ndarray:
        """Two sampling limits for each candidate: for its matches, and for its other occurrences.

        Going by distinct sentences leaves no histogram empty, however often a sentence is repeated.
        Very common words also meet by chance, far more often than they match.
        """
        sentences, sizes = self.rows["sentence_freq"].to_numpy(), self.sets.sizes
        sentences = np.where(sentences > SAMPLE, sentences * _OCCURRENCES_A_MATCH, sentences).astype(np.int64)
        ways = np.array([size * perm(2 * size - 1, size - 1) if size else 0 for size in range(MAX_WORDS + 1)])
        chance = self.tokens * ways[sizes] * padded(self.word_freqs / self.tokens, sizes, 1).prod(axis=1)
        return _limits(np.column_stack([sentences, np.maximum(sentences, chance.astype(np.int64))])).ravel()

    @cached_property
    def finder(self) -> OccurrenceFinder:
        return OccurrenceFinder(self.sets, self.grammar)


class _Surroundings:
    """The content words of a block, and two independent draws for each token."""

    def __init__(self, tokens: t.Tokens) -> None:
        block, self._tokens = tokens.block, tokens
        is_content = (_IS_CONTENT[block.lexicon.pos] & tokens.usable).take(block.type)
        self._content = np.flatnonzero(is_content)
        self._passed = np.concatenate([[0], np.cumsum(is_content)])
        place = np.arange(len(block)) - block.starts.take(tokens.sentence)
        hashes, mask = pair_ids(block.sentence_hash.take(tokens.sentence), place), (1 << _DRAW_BITS) - 1
        self.draws = (hashes & mask).astype(np.uint32), (hashes >> _DRAW_BITS & mask).astype(np.uint32)

    def keys(
        self, owners: np.ndarray, places: np.ndarray, low: np.ndarray, high: np.ndarray, kinds: bool
    ) -> np.ndarray:
        tokens = self._tokens
        keys = np.empty((high - low).sum() + (2 * WINDOW_WORDS + 5) * len(owners), np.int64)
        text = tokens.sentence, tokens.block.starts, tokens.lemma, self._content, self._passed
        return keys[: _contexts(owners, places, low, high, *text, kinds, keys)]


def _arcs(tokens: t.Tokens) -> np.ndarray:
    """What each token's arc does. An article, which the grammar lists as a filler, modifies nothing."""
    arcs = _ARCS.take(tokens.block.relation)
    arcs[:-1] *= tokens.traits[1:] >> t.FILLER & 7 == 0
    return arcs * (tokens.block.head != 0)


def send_observations(blocks: Iterable[Block], known: Known, dictionary: Dictionary) -> Iterator[Parcel]:
    buckets = known.buckets
    forms, marks = (Counter(stream, buckets, VALUE_BITS, CAPACITY) for stream in ("forms", "marks"))
    contexts, words = (Counter(stream, buckets, CONTEXT_BITS, CAPACITY) for stream in ("contexts", "words"))
    examples, cutoffs = ExampleSender(buckets), known.rows["example_cutoff"].to_numpy()
    limits, word_limits = known.limits, np.zeros(len(dictionary) + 1, np.uint32)
    word_limits[dictionary.numbers(known.sets.flat)] = _limits(known.word_freqs)

    sizes = []
    for block in blocks:
        sizes.append(document_sizes(block))
        tokens = t.Tokens.of(block, dictionary, known.grammar)
        found, around = known.finder.find(block, tokens.type_ids, tokens.usable), _Surroundings(tokens)
        keys, ends = np.empty((2, len(found.owner)), np.int64), np.empty((2, len(found.owner)), np.int32)
        _observe(found.owner, found.places, found.fresh, tokens.traits, block.head, _arcs(tokens), keys, ends)

        sampled = np.flatnonzero(around.draws[0].take(ends[0]) < limits.take(2 * found.owner + (found.pattern < 0)))
        keys[1, sampled] |= 1 << SAMPLED
        yield from forms.add(keys[0])
        yield from marks.add(keys[1])
        places = found.places.take(sampled, axis=0)
        yield from contexts.add(around.keys(found.owner[sampled], places, ends[0, sampled], ends[1, sampled], True))
        own = np.flatnonzero(around.draws[1] < word_limits.take(tokens.lemma)).astype(np.int32)
        yield from words.add(around.keys(tokens.lemma[own], own.reshape(-1, 1), own, own, False))

        ranks, sentence = sentence_ranks(block), tokens.sentence.take(ends[0])
        drawn = np.flatnonzero(ranks.take(sentence) <= cutoffs.take(found.owner))
        drawn = drawn[(found.pattern[drawn] >= 0) | (keys[1, drawn] >> UNBROKEN & 1 > 0)]
        yield from examples.add(block, found.owner[drawn], sentence[drawn], ranks)
    for sender in forms, marks, contexts, words, examples:
        yield from sender.flush()
    yield from send_sizes(sizes, buckets)
