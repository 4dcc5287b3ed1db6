"""What the passes over candidates ask about each token, packed into one integer.

Kernels of `describe` and `observe` compile these constants in: after changing one, touch those files too.
"""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Block, Lexicon
from plfcore.corpus.tags import FEATURES, UPOS_CODE, Flag
from plfcore.mwe.extraction.dictionary import Dictionary
from plfcore.mwe.grammar.model import MAX_WORDS, Grammar
from plfcore.mwe.grammar.type_tests import has_capital, usable_types

# Where each field of a token's traits starts. The lowest `FORM_BITS` are its form's rank.
CASING = 6  #: 2 bits
FILLER = 8  #: 3 bits: the number, from 1, of the filler just before it
INFLECTION = 11  #: 5 bits
TAG = 16  #: 4 bits: its UPOS code, with SYM stored as X
PARTICLES = 20  #: 2 bits
FOREIGN, FIRST_WORD, CAPITAL, HYPHEN, JOINED = 22, 23, 24, 25, 26  #: JOINED: its filler touches the word before

LOWER, TITLE, IRREGULAR, UNKNOWN = range(4)  #: casings; a capital that opens a sentence says nothing
NOMINATIVE, PLURAL, PARTICIPLE, GENDER = 1, 2, 4, 3  #: three bits of the inflection, and where its gender starts
REFLEXIVE, NEGATED = 1, 2  #: bits of the particles

#: Row `i` is the ordering whose Lehmer code is `i`; `LEHMER` has the worth of each digit.
ORDERINGS = np.array(list(permutations(range(MAX_WORDS))))
LEHMER = np.array([24, 6, 2, 1, 1])
ORDER_BITS = 7

NOUNS = (UPOS_CODE["NOUN"], UPOS_CODE["PROPN"])
_HYPHENS = ("-", "‐", "‑")


def flags(array: pa.Array) -> np.ndarray:
    return array.to_numpy(zero_copy_only=False)


def _casings(forms: pa.StringArray, lowered: pa.StringArray) -> np.ndarray:
    is_lower, is_title = flags(pc.equal(forms, lowered)), flags(pc.equal(forms, pc.utf8_capitalize(lowered)))
    return np.where(is_lower, LOWER, np.where(is_title, TITLE, IRREGULAR))


@dataclass(frozen=True)
class Tokens:
    """A block as the passes over candidates see it."""

    block: Block
    # One value a type
    type_ids: np.ndarray  #: lemma ids, with spellings merged
    type_traits: np.ndarray
    usable: np.ndarray
    # One value a token
    lemma: np.ndarray  #: int32 number in the dictionary, or -1
    traits: np.ndarray  #: int32
    sentence: np.ndarray  #: int32

    @classmethod
    def of(cls, block: Block, dictionary: Dictionary, grammar: Grammar) -> "Tokens":
        lexicon, types = block.lexicon, block.type.astype(np.intp)
        ids, numbers, ranks = dictionary.encode(lexicon)
        usable = usable_types(lexicon) & (numbers >= 0)
        type_traits = _type_traits(lexicon, ranks, grammar)
        traits = type_traits.take(types)
        sentence = np.repeat(np.arange(len(block.starts) - 1, dtype=np.int32), np.diff(block.starts))
        _mark_first_words(traits, block, types)
        _mark_fillers(traits, block, types, grammar.fillers)
        _mark_particles(traits, block, types, grammar)
        traits[block.space_after] &= ~(1 << HYPHEN)
        return cls(block, ids, type_traits, usable, numbers.take(types), traits, sentence)


def _type_traits(lexicon: Lexicon, ranks: np.ndarray, grammar: Grammar) -> np.ndarray:
    case, number, gender, verb_form = (FEATURES[name] for name in ("Case", "Number", "Gender", "VerbForm"))
    feats = lexicon.feats
    inflection = (
        NOMINATIVE * ((feats & case.mask == 0) | (feats & case.mask == case.bits("Nom")))
        | PLURAL * (feats & number.mask == number.bits("Plur"))
        | PARTICIPLE * np.isin(feats & verb_form.mask, [verb_form.bits(name) for name in grammar.participles])
        | (feats & gender.mask) >> gender.shift << GENDER
    )
    traits = (
        ranks
        | _casings(lexicon.form, lexicon.lower_form) << CASING
        | inflection << INFLECTION
        | (lexicon.upos & 15).astype(np.int64) << TAG
        | (feats & Flag.FOREIGN != 0) << FOREIGN
        | has_capital(lexicon.form) << CAPITAL
        | flags(pc.is_in(lexicon.lower_form, pa.array(_HYPHENS))) << HYPHEN
    )
    return traits.astype(np.int32)


def _mark_first_words(traits: np.ndarray, block: Block, types: np.ndarray) -> None:
    """A sentence's first word is its first token that is not punctuation."""
    upos, first, last = block.lexicon.upos, block.starts[:-1].copy(), block.starts[1:] - 1
    waiting = np.arange(len(first))
    while len(waiting):
        waiting = waiting[(upos[types[first[waiting]]] == UPOS_CODE["PUNCT"]) & (first[waiting] < last[waiting])]
        first[waiting] += 1
    doubtful = (traits[first] >> CASING & 3 == TITLE) & (upos[types[first]] != UPOS_CODE["PROPN"])
    traits[first[doubtful]] |= UNKNOWN << CASING
    traits[first] |= 1 << FIRST_WORD


def _mark_fillers(traits: np.ndarray, block: Block, types: np.ndarray, fillers: tuple[str, ...]) -> None:
    texts = pa.array([filler.strip() for filler in fillers], pa.string())
    numbers = pc.index_in(block.lexicon.lower_form, texts).fill_null(-1).to_numpy().astype(np.int8).take(types[:-1])
    places = np.flatnonzero(numbers >= 0)
    spaced = np.array([filler.endswith(" ") for filler in fillers], np.bool_)
    places = places[spaced[numbers[places]] == block.space_after[places]]
    marks = [number << FILLER | (filler[0] != " ") << JOINED for number, filler in enumerate(fillers, 1)]
    traits[places + 1] |= np.array(marks, np.int32)[numbers[places]]


def _mark_particles(traits: np.ndarray, block: Block, types: np.ndarray, grammar: Grammar) -> None:
    """Mark the words that a reflexive or a negation depends on."""
    negative = (block.lexicon.feats & Flag.NEGATIVE != 0) & (block.lexicon.upos == UPOS_CODE["AUX"])
    for bit, form, also in (REFLEXIVE, grammar.reflexive, False), (NEGATED, grammar.negation, negative):
        if form:
            places = np.flatnonzero((flags(pc.equal(block.lexicon.lower_form, form)) | also).take(types))
            traits[places + block.head[places]] |= bit << PARTICLES
