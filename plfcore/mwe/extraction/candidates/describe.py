"""The second pass: how each candidate's matches are written, and where they are.

A candidate's words are held in slots, in the order of their lemmas' numbers. Each match adds a key to each stream:

    forms       inflection of the word cited in the nominative | order of the slots in the text | each slot's form
    shapes      pattern | each slot's place in the pattern | each slot's tag
    styles      check sum of the lemmas | particles | each slot's filler | each slot's casing
    documents   document
    sentences   rank of the sentence
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plfcore.corpus.block import Block
from plfcore.counting.counter import Counter
from plfcore.counting.parcels import Parcel
from plfcore.ids import IdIndex
from plfcore.jit import kernel
from plfcore.mwe.extraction import traits as t
from plfcore.mwe.extraction.candidates.casing import CasingSender
from plfcore.mwe.extraction.dictionary import FORM_BITS, LEMMA_BITS, RARE_FORM, Dictionary
from plfcore.mwe.extraction.examples import sentence_ranks
from plfcore.mwe.extraction.lemma_sets import LemmaSets
from plfcore.mwe.extraction.occurrences import OccurrenceFinder
from plfcore.mwe.extraction.tally import CAPACITY, VALUE_BITS
from plfcore.mwe.grammar.matcher import Matcher, Matches
from plfcore.mwe.grammar.model import MAX_WORDS, Grammar

STREAMS = ("forms", "shapes", "styles", "documents", "sentences", "lemmas")
CITING_ROLES = ("as-lemma", "nominative", "agrees")

# Where the fields of the keys start.
ORDER = MAX_WORDS * FORM_BITS
INFLECTION = ORDER + t.ORDER_BITS
ROLES = MAX_WORDS * 4
PATTERN = ROLES + t.ORDER_BITS
FILLERS = MAX_WORDS * 2
PARTICLES = FILLERS + MAX_WORDS * 3
CHECK = PARTICLES + 2


def role_table(grammar: Grammar, role: str) -> np.ndarray:
    """For each pattern, and last for a listed candidate, which of its words have this role."""
    table = np.zeros((len(grammar.patterns) + 1, MAX_WORDS), np.bool_)
    for number, pattern in enumerate(grammar.patterns):
        table[number, : len(pattern.words)] = [role in word.roles for word in pattern.words]
    return table


def head_places(grammar: Grammar) -> np.ndarray:
    return np.array([pattern.head for pattern in grammar.patterns] + [0])


@kernel
def _describe(places: np.ndarray, pattern: np.ndarray, owners: np.ndarray, lemma: np.ndarray, traits: np.ndarray,
              heads: np.ndarray, as_lemma: np.ndarray, nominative: np.ndarray, agrees: np.ndarray, seen: np.ndarray,
              keys: np.ndarray, lemma_keys: np.ndarray) -> int:  # fmt: skip
    """Fill the first three streams' keys. A task names a candidate's lemmas once; returns how many it named."""
    named = 0
    for row in range(len(owners)):
        number, owner, words = pattern[row], np.int64(owners[row]) << VALUE_BITS, 2
        while words < MAX_WORDS and places[row, words] >= 0:
            words += 1
        forms = shape = style = order = roles = inflection = check = 0
        agreeing, is_new = True, not seen[owners[row]]
        for word in range(words):
            token = places[row, word]
            slot = later_in_text = later_in_pattern = 0
            follows = touches = skips_one = False
            for other_word in range(words):
                other = places[row, other_word]
                higher = (lemma[other] > lemma[token]) | (lemma[other] == lemma[token]) & (other > token)
                slot += (other != token) & (not higher)
                later_in_text += higher & (other < token)
                later_in_pattern += higher & (other_word < word)
                follows, touches = follows | (other < token), touches | (other == token - 1)
                skips_one |= other == token - 2
            trait = traits[token]
            has_filler = follows & (not touches) & (skips_one | (not trait >> t.JOINED & 1))
            forms |= (trait & RARE_FORM) << FORM_BITS * slot
            shape |= (trait >> t.TAG & 15) << 4 * slot
            style |= (trait >> t.CASING & 3) << 2 * slot | has_filler * (trait >> t.FILLER & 7) << FILLERS + 3 * slot
            order, roles = order + later_in_text * t.LEHMER[slot], roles + later_in_pattern * t.LEHMER[slot]
            wanted = nominative[number, word] * (31 - t.PARTICIPLE) | as_lemma[number, word] * t.PARTICIPLE
            inflection |= trait >> t.INFLECTION & wanted
            agreeing &= (not agrees[number, word]) | (trait >> t.INFLECTION & t.NOMINATIVE != 0)
            check += lemma[token]
            if is_new:
                lemma_keys[named] = owner | slot << LEMMA_BITS | lemma[token]
                named += 1
        seen[owners[row]] = True
        inflection &= ~(t.NOMINATIVE * (not agreeing))
        particles = traits[places[row, heads[number]]] >> t.PARTICLES & 3
        keys[0, row] = owner | inflection << INFLECTION | order << ORDER | forms
        keys[1, row] = owner | np.int64(number) << PATTERN | roles << ROLES | shape
        keys[2, row] = owner | (check & (1 << VALUE_BITS - CHECK) - 1) << CHECK | particles << PARTICLES | style
    return named


@dataclass(frozen=True)
class Wanted:
    """The candidates to describe. The counted ones are numbered first, and then the listed ones."""

    grammar: Grammar
    counted: np.ndarray  #: ids
    listed: LemmaSets

    def __len__(self) -> int:
        return len(self.counted) + len(self.listed)

    @cached_property
    def _index(self) -> IdIndex:
        return IdIndex(self.counted)

    @cached_property
    def _finder(self) -> OccurrenceFinder:
        return OccurrenceFinder(self.listed, self.grammar)

    def among(self, matches: Matches, tokens: t.Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The places, pattern and candidate of each match of a candidate.

        A listed candidate is also matched wherever its lemmas stand side by side.
        """
        owners = self._index.lookup(matches.key)
        kept = np.flatnonzero(owners >= 0)
        found = [(matches.places.take(kept, axis=0), matches.pattern[kept], owners[kept])]
        if len(self.listed):
            listed = self._finder.complete(tokens.block, tokens.type_ids, matches)
            sizes = self.listed.sizes[listed.owner]
            low = np.where(listed.places < 0, len(tokens.block), listed.places).min(axis=1)
            bare = (listed.pattern < 0) & (listed.places.max(axis=1) - low < sizes)
            kept = np.flatnonzero(np.isin(matches.key, self.listed.ids))
            owners = np.concatenate([listed.owner[: len(kept)], listed.owner[bare]]) + np.int32(len(self.counted))
            places = np.concatenate([matches.places[kept], listed.places[bare]])
            pattern = np.concatenate([matches.pattern[kept], np.full(bare.sum(), len(self.grammar.patterns), np.int32)])
            found.append((places, pattern, owners))
        places, pattern, owners = map(np.concatenate, zip(*found, strict=True))
        return places, pattern, owners


def send_descriptions(
    blocks: Iterable[Block], wanted: Wanted, dictionary: Dictionary, buckets: int
) -> Iterator[Parcel]:
    grammar = wanted.grammar
    matcher, casings, seen = Matcher(grammar.patterns), CasingSender(buckets), np.zeros(len(wanted), np.bool_)
    roles = head_places(grammar), *(role_table(grammar, role) for role in CITING_ROLES)
    counters = [Counter(stream, buckets, VALUE_BITS, CAPACITY) for stream in STREAMS]
    for block in blocks:
        tokens = t.Tokens.of(block, dictionary, grammar)
        matches = matcher.find(block, tokens.usable, tokens.type_ids.take(block.type))
        places, pattern, owners = wanted.among(matches, tokens)
        keys, lemma_keys = np.empty((3, len(owners)), np.int64), np.empty(places.size, np.int64)
        named = _describe(places, pattern, owners, tokens.lemma, tokens.traits, *roles, seen, keys, lemma_keys)
        high, sentence = owners.astype(np.int64) << VALUE_BITS, tokens.sentence.take(places[:, 0])
        where = high | block.document.take(sentence), high | sentence_ranks(block).take(sentence)
        for counter, some in zip(counters, [*keys, *where, lemma_keys[:named]], strict=True):
            yield from counter.add(some)
        yield from casings.add(tokens)
    for counter in counters:
        yield from counter.flush()
    yield from casings.flush()
